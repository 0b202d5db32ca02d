"""Finding many 64-bit keys at once, among many others."""

from functools import cached_property

import numpy as np

from prgraph.numeric.compiling import inline, kernel
from prgraph.numeric.simd import pointer, prefetch

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_AHEAD = 16
_MIXER = np.uint64(0xBF58476D1CE4E5B9)


@inline
def _scrambled(key: int) -> np.uint64:
    mixed = np.uint64(key + 1) * _GOLDEN
    mixed = (mixed ^ (mixed >> np.uint64(32))) * _MIXER
    return mixed ^ (mixed >> np.uint64(29))


@kernel
def _scramble(keys: np.ndarray) -> None:
    for at in range(len(keys)):
        keys[at] = _scrambled(keys[at])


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
def _slot(slots: np.ndarray, key: np.uint64) -> np.uint64:
    """Where the key is, or belongs. A slot is 0, or a key whose lowest bits give way to its number from 1."""
    low = np.uint64(len(slots) - 1)
    slot = (key >> np.uint64(32)) & low
    # A product, since a branch on whether the key is known would often be mispredicted.
    while slots[slot] * np.uint64((slots[slot] ^ key) > low):
        slot = (slot + np.uint64(1)) & low
    return slot


@kernel
def _enter(slots: np.ndarray, keys: np.ndarray, numbers: np.ndarray, firsts: np.ndarray) -> int:
    count, low = 0, np.uint64(len(slots) - 1)
    for at in range(len(keys)):
        key = _scrambled(keys[at])
        slot = _slot(slots, key)
        if not slots[slot]:
            slots[slot], firsts[count] = key & ~low | np.uint64(count + 1), at
            count += 1
        numbers[at] = np.int64(slots[slot] & low) - 1
    return count


@kernel
def _find(slots: np.ndarray, keys: np.ndarray, numbers: np.ndarray) -> None:
    low, table = np.uint64(len(slots) - 1), pointer(slots)
    for at in range(len(keys)):
        numbers[at] = _scrambled(keys[at])
    for at in range(len(keys)):
        prefetch(table, (numbers[min(at + _AHEAD, len(keys) - 1)] >> 32) & (len(slots) - 1))
        numbers[at] = np.int64(slots[_slot(slots, np.uint64(numbers[at]))] & low) - 1


class KeyTable:
    """Distinct keys are numbered in order of first use.

    >>> table, asked = KeyTable(np.array([7, 3, 7])), np.array([3, 5, 7])
    >>> [each.tolist() for each in (table.find(asked), table.count(asked), *table.matches(asked))]
    [[1, -1, 0], [1, 0, 2], [0, 2, 2], [1, 0, 2]]
    """

    def __init__(self, keys: np.ndarray) -> None:
        self._slots = np.zeros(4 << len(keys).bit_length(), np.uint64)
        self.numbers = np.empty(len(keys), np.int64)
        """Of each given key."""
        firsts = np.empty_like(self.numbers)
        self.firsts = firsts[: _enter(self._slots, keys, self.numbers, firsts)]
        """Where each number is first used."""

    def __len__(self) -> int:
        return len(self.firsts)

    def find(self, keys: np.ndarray) -> np.ndarray:
        """Each one's number, or -1."""
        numbers = np.empty(len(keys), np.int64)
        _find(self._slots, keys, numbers)
        return numbers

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
