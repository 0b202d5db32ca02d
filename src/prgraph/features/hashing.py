"""Kernels know a feature by a 64-bit hash of its name, so no string is made until a model is stored."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from prgraph.numeric.compiling import inline, kernel
from prgraph.numeric.simd import pointer

Letters = tuple[np.ndarray, np.ndarray]
"""Code points, and where each word starts among them."""
NUL = 0x110000
"""Stands for the null character within an encoded word."""
SEED = 1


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


@kernel
def word_keys(letters: Letters) -> np.ndarray:
    codes, offsets = letters
    keys = np.empty(len(offsets) - 1, np.int64)
    for word in range(len(keys)):
        keys[word] = extended(np.int64(SEED), pointer(codes), offsets[word], offsets[word + 1])
    return keys


def keys_of(names: Sequence[str]) -> np.ndarray:
    return word_keys(letters_of(names))
