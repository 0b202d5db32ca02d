"""Finding many 64-bit keys at once, among many others."""

from functools import cached_property
from typing import Any

import numpy as np

from prgraph.numeric.compiling import inline, kernel
from prgraph.numeric.simd import ones, pointer, prefetch

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_AHEAD, _SPARE = 16, 1 << 16
_MIXER = np.uint64(0xBF58476D1CE4E5B9)


@kernel
def _scramble(keys: np.ndarray) -> None:
    for at in range(len(keys)):
        key = np.uint64(keys[at] + 1) * _GOLDEN
        key = (key ^ (key >> np.uint64(32))) * _MIXER
        keys[at] = key ^ (key >> np.uint64(29))


def paired(first: np.ndarray, *others: np.ndarray | int) -> np.ndarray:
    """A key for each tuple of keys or small numbers. A linear mix would confuse those of like strings."""
    keys = first.astype(np.int64)
    for other in others:
        _scramble(keys)
        keys += other
    return keys


def runs(sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For runs of these sizes, end to end, each item's run and its place in that.

    >>> [each.tolist() for each in runs(np.array([2, 0, 3]))]
    [[0, 0, 2, 2, 2], [0, 1, 0, 1, 2]]
    """
    owners = np.arange(len(sizes)).repeat(sizes)
    return owners, np.arange(len(owners)) - (sizes.cumsum() - sizes)[owners]


@inline
def _home(key: int, size: int) -> int:
    return int(np.int64((np.uint64(key) * _GOLDEN) >> np.uint64(32))) & (size - 1)


@inline
def _slot(slots: Any, size: int, key: int) -> int:
    """Where the key is, or belongs."""
    slot = _home(key, size)
    # A product, since a branch on whether the key is known would often be mispredicted.
    while slots[2 * slot + 1] * ones(slots[2 * slot] ^ key):
        slot = (slot + 1) & (size - 1)
    return slot


@inline
def number_of(slots: Any, size: int, key: int) -> int:
    return slots[2 * _slot(slots, size, key) + 1] - 1


@inline
def entered(slots: Any, size: int, key: int, number: int) -> int:
    """The key's number, which is the one given if the slots lacked it."""
    slot = _slot(slots, size, key)
    if not slots[2 * slot + 1]:
        slots[2 * slot], slots[2 * slot + 1] = key, number + 1
    return slots[2 * slot + 1] - 1


@kernel
def numbers_of(keys: np.ndarray, slots: np.ndarray) -> np.ndarray:
    """-1 for a key that the slots lack."""
    numbers, table, size = np.empty(len(keys), np.int32), pointer(slots), len(slots)
    for at in range(min(_AHEAD, len(keys))):
        prefetch(table, 2 * _home(keys[at], size))
    for at in range(len(keys)):
        prefetch(table, 2 * _home(pointer(keys)[min(at + _AHEAD, len(keys) - 1)], size))
        numbers[at] = number_of(table, size, keys[at])
    return numbers


def blank_slots(keys: int) -> np.ndarray:
    """For up to so many keys. A slot is a key and its number from 1, or zeros."""
    return np.zeros((2 << keys.bit_length(), 2), np.int64)


@kernel
def move_keys(old: np.ndarray, new: np.ndarray) -> None:
    for slot in range(len(old)):
        if old[slot, 1]:
            entered(pointer(new), len(new), old[slot, 0], old[slot, 1] - 1)


@kernel
def _enter(slots: np.ndarray, keys: np.ndarray, numbers: np.ndarray, firsts: np.ndarray) -> int:
    count = 0
    for at in range(len(keys)):
        prefetch(pointer(slots), 2 * _home(keys[min(at + _AHEAD, len(keys) - 1)], len(slots)))
        numbers[at], firsts[count] = entered(pointer(slots), len(slots), keys[at], count), at
        count += numbers[at] == count
    return count


def _plain(keys: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(keys, np.int64)


def slots_of(keys: np.ndarray) -> np.ndarray:
    """For a kernel's searches. Each key's number is its place, so ValueError unless they are distinct."""
    slots, (numbers, firsts) = blank_slots(len(keys)), np.empty((2, len(keys)), np.int64)
    if _enter(slots, _plain(keys), numbers, firsts) < len(keys):
        raise ValueError("a key occurs twice")
    return slots


class KeyTable:
    """Distinct keys are numbered in order of first use.

    >>> table, asked = KeyTable(np.array([7, 3, 7])), np.array([3, 5, 7])
    >>> [each.tolist() for each in (table.find(asked), table.count(asked), *table.matches(asked))]
    [[1, -1, 0], [1, 0, 2], [0, 2, 2], [1, 0, 2]]
    """

    def __init__(self, keys: np.ndarray) -> None:
        # Spare slots shorten the searches, as long as they all stay in the cache.
        self._slots = blank_slots(len(keys) + min(len(keys), _SPARE))
        self.numbers = np.empty(len(keys), np.int64)
        """Of each given key."""
        firsts = np.empty_like(self.numbers)
        self.firsts = firsts[: _enter(self._slots, _plain(keys), self.numbers, firsts)]
        """Where each number is first used."""

    def __len__(self) -> int:
        return len(self.firsts)

    def find(self, keys: np.ndarray) -> np.ndarray:
        """Each one's number, or -1."""
        return numbers_of(_plain(keys), self._slots).astype(np.int64)

    @cached_property
    def counts(self) -> np.ndarray:
        """The uses of each number, and last a 0 for -1."""
        return np.bincount(self.numbers, minlength=len(self) + 1)

    def count(self, keys: np.ndarray) -> np.ndarray:
        return self.counts[self.find(keys)]

    @cached_property
    def _places(self) -> tuple[np.ndarray, np.ndarray]:
        return self.counts.cumsum() - self.counts, np.argsort(self.numbers, kind="stable")

    def matches(self, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Every pair of places, among these keys and among the given ones, that hold the same. In order."""
        numbers, (starts, places) = self.find(keys), self._places
        asked, ranks = runs(self.counts[numbers])
        return asked, places[starts[numbers[asked]] + ranks]
