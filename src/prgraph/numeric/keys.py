"""Finding many 64-bit keys at once, among many others."""

from functools import cached_property

import numpy as np

from prgraph.numeric.compiling import inline, kernel

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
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
def _slot(slots: np.ndarray, distinct: np.ndarray, key: int) -> np.uint64:
    """Where the key's number is, or belongs."""
    last = np.uint64(len(slots) - 1)
    slot = ((np.uint64(key) * _GOLDEN) >> np.uint64(32)) & last
    # A product, since a branch on whether the key is known would often be mispredicted.
    while np.int64(slots[slot] >= 0) * np.int64(distinct[slots[slot]] != key):
        slot = (slot + np.uint64(1)) & last
    return slot


@kernel
def _enter(
    slots: np.ndarray, distinct: np.ndarray, keys: np.ndarray, numbers: np.ndarray, firsts: np.ndarray
) -> int:
    count = 0
    for at in range(len(keys)):
        slot = _slot(slots, distinct, keys[at])
        if slots[slot] < 0:
            slots[slot], distinct[count], firsts[count] = count, keys[at], at
            count += 1
        numbers[at] = slots[slot]
    return count


@kernel
def _find(slots: np.ndarray, distinct: np.ndarray, keys: np.ndarray, numbers: np.ndarray) -> None:
    for at in range(len(keys)):
        numbers[at] = slots[_slot(slots, distinct, keys[at])]


class KeyTable:
    """Distinct keys are numbered in order of first use.

    >>> table, asked = KeyTable(np.array([7, 3, 7])), np.array([3, 5, 7])
    >>> [each.tolist() for each in (table.find(asked), table.count(asked), *table.matches(asked))]
    [[1, -1, 0], [1, 0, 2], [0, 2, 2], [1, 0, 2]]
    """

    def __init__(self, keys: np.ndarray) -> None:
        self._slots = np.full(2 << len(keys).bit_length(), -1, np.int32)
        # An empty slot reads the last, spare key.
        self._distinct = np.empty(len(keys) + 1, np.int64)
        self.numbers = np.empty(len(keys), np.int64)
        """Of each given key."""
        firsts = np.empty_like(self.numbers)
        self.firsts = firsts[: _enter(self._slots, self._distinct, keys, self.numbers, firsts)]
        """Where each number is first used."""

    def __len__(self) -> int:
        return len(self.firsts)

    def find(self, keys: np.ndarray) -> np.ndarray:
        """Each one's number, or -1."""
        numbers = np.empty(len(keys), np.int64)
        _find(self._slots, self._distinct, keys, numbers)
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
