"""Kernels know a feature by a 64-bit hash of its name, so no string is made until a model is stored.

A table has a row for each slot: a key and its number plus one, or zeros.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from prgraph.numeric.compiling import inline, kernel
from prgraph.numeric.simd import pointer, prefetch

Letters = tuple[np.ndarray, np.ndarray]
"""Code points, and where each word starts among them."""
NUL = 0x110000
"""Stands for the null character within an encoded word."""
SEED = 1
_AHEAD = 16


def terminated(words: Sequence[str]) -> str:
    return "\0".join(words) + "\0" if words else ""


def encoded(words: Sequence[str], text: str | None = None) -> np.ndarray:
    """Code points, with a zero after each word. Give the `terminated` text if it is at hand."""
    text = terminated(words) if text is None else text
    codes = np.ndarray(len(text), np.int32, np.array(text))
    if text.count("\0") != len(words):
        codes[codes == 0] = NUL
        codes[np.cumsum([len(word) + 1 for word in words]) - 1] = 0
    return codes


@kernel
def split(codes: np.ndarray) -> Letters:
    """The words that were `encoded`."""
    letters, offsets, count, words = np.empty(len(codes), np.int32), np.empty(len(codes) + 1, np.int64), 0, 0
    offsets[0] = 0
    for code in codes:
        pointer(letters)[count] = 0 if code == NUL else code
        count += code != 0
        pointer(offsets)[words + 1] = count
        words += code == 0
    return letters[:count], offsets[: words + 1]


def letters_of(words: Sequence[str]) -> Letters:
    return split(encoded(words))


def text_of(codes: np.ndarray) -> str:
    return codes.tobytes().decode("utf-32-le", "surrogatepass")


@inline
def mixed(key: np.int64, code: int) -> np.int64:
    """The key of a name that is one letter longer."""
    key = (key ^ (code + 1)) * -7046029254386353131
    return key ^ ((key >> 32) & 0xFFFFFFFF)


@inline
def extended(key: np.int64, codes: Any, start: int, stop: int) -> np.int64:
    for at in range(start, stop):
        key = mixed(key, codes[at])
    return key


@inline
def _slot(table: Any, size: int, key: np.int64) -> np.int64:
    """Where the key stands or would stand."""
    slot = key & (size - 1)
    while (table[2 * slot + 1] != 0) & (table[2 * slot] != key):
        slot = (slot + 1) & (size - 1)
    return slot


@inline
def number_of(table: Any, size: int, key: np.int64) -> np.int64:
    return table[2 * _slot(table, size, key) + 1] - 1


@kernel
def numbers_of(keys: np.ndarray, table: np.ndarray) -> np.ndarray:
    """-1 for a key that the table lacks."""
    numbers, slots, size = np.empty(len(keys), np.int32), pointer(table), len(table)
    for at in range(-_AHEAD, len(keys)):
        if at + _AHEAD < len(keys):
            prefetch(slots, 2 * (pointer(keys)[at + _AHEAD] & (size - 1)))
        if at >= 0:
            numbers[at] = number_of(slots, size, keys[at])
    return numbers


@inline
def entered(table: Any, size: int, key: np.int64, number: int) -> np.int64:
    """The key's number, which is the one given if the table lacked it."""
    slot = _slot(table, size, key)
    if not table[2 * slot + 1]:
        table[2 * slot], table[2 * slot + 1] = key, number + 1
    return table[2 * slot + 1] - 1


@kernel
def word_keys(letters: Letters) -> np.ndarray:
    codes, offsets = letters
    keys = np.empty(len(offsets) - 1, np.int64)
    for word in range(len(keys)):
        keys[word] = extended(np.int64(SEED), pointer(codes), offsets[word], offsets[word + 1])
    return keys


def keys_of(names: Sequence[str]) -> np.ndarray:
    return word_keys(letters_of(names))


def _blank(keys: int) -> np.ndarray:
    return np.zeros((2 << keys.bit_length(), 2), np.int64)


@kernel
def _enter_all(old: np.ndarray, new: np.ndarray) -> None:
    for slot in range(len(old)):
        if old[slot, 1]:
            entered(pointer(new), len(new), old[slot, 0], old[slot, 1] - 1)


def enlarged(table: np.ndarray, keys: int) -> np.ndarray:
    """With room for this many."""
    _enter_all(table, new := _blank(keys))
    return new


@kernel
def _number(keys: np.ndarray, table: np.ndarray, numbers: np.ndarray, firsts: np.ndarray) -> int:
    count = 0
    for at in range(len(keys)):
        numbers[at], firsts[count] = entered(pointer(table), len(table), keys[at], count), at
        count += numbers[at] == count
    return count


def numbered_keys(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A table of the keys in order of first use, each key's number, and each number's first place."""
    table = _blank(len(keys))
    numbers, firsts = np.empty((2, len(keys)), np.int32)
    return table, numbers, firsts[: _number(keys, table, numbers, firsts)]
