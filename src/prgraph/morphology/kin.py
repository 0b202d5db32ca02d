"""A graph over the training text's words, which brings a word what is believed about its relatives."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from prgraph.morphology.text import Entry, Text, in_columns
from prgraph.numeric.keys import KeyTable, paired


def _relations(entries: Sequence[Entry]) -> list[np.ndarray]:
    """Two entries are related if they agree in one of these keys. All but the first leave out the word."""
    word, tag, lemma = in_columns(entries)
    return [paired(each.keys, tag) for each in (word, lemma, word[:5], word[-4:])]


_LEAST_WEIGHT = 0.1
SOURCES = 8
"""Each relation is followed into the raw text, and into the labels."""


def _members(groups: np.ndarray, rows: np.ndarray, weights: np.ndarray, *shape: int) -> sparse.csr_array:
    return sparse.csr_array((weights, (groups, rows)), shape=shape)


class Profiles(NamedTuple):
    """For each entry, its weight and then its weighted beliefs. Weights grow as the root of its uses."""

    raw: np.ndarray
    labelled: np.ndarray

    @classmethod
    def of(cls, text: Text, beliefs: np.ndarray, is_raw: np.ndarray, is_labelled: np.ndarray) -> Self:
        def sums(tokens: np.ndarray) -> np.ndarray:
            entries = text.entry_of_token[tokens]
            weights = np.bincount(entries)[entries].astype(np.float32) ** -0.5
            members = _members(entries, tokens, weights, len(text.entries), len(beliefs))
            return np.column_stack([members.sum(axis=1), members @ beliefs])

        return cls(sums(np.flatnonzero(is_raw)), sums(np.flatnonzero(is_labelled)))


class Kin:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self.entries, size = entries, len(entries)
        self._groups = list(map(KeyTable, _relations(entries)))
        # The last group is empty, for those who have no relatives.
        self._members = [
            _members(each.numbers, np.arange(size), np.ones(size, np.float32), len(each) + 1, size)
            for each in self._groups
        ]

    def beliefs(
        self, asked: Sequence[Entry], profiles: Profiles
    ) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """For each source, the asked entries with relatives, whose weight and shrunk mean belief follow."""
        groups = [table.find(keys) for table, keys in zip(self._groups, _relations(asked), strict=True)]
        used = [np.unique(found, return_inverse=True) for found in groups]
        related = [(members[own], rows) for members, (own, rows) in zip(self._members, used, strict=True)]
        for table in profiles:
            own = None
            for members, rows in related:
                sums = (members @ table)[rows]
                own, sums = (sums, sums) if own is None else (own, np.maximum(sums - own, 0))
                heard = np.flatnonzero(sums[:, 0] > _LEAST_WEIGHT)
                sums = sums[heard]
                yield heard, sums[:, 0], sums[:, 1:] / (sums[:, :1] + np.float32(0.5))
