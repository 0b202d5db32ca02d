"""A graph over the training text's words, which brings a word what is believed about its relatives."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from prgraph.learning.ranker import description_matrix
from prgraph.morphology.text import Entry, Text

# Two entries are related if they agree in one of these. All but the first leave out the word itself.
_RELATIONS: tuple[Callable[[Entry], str], ...] = (
    lambda entry: f"{entry.tag} {entry.word}",
    lambda entry: f"{entry.tag} {entry.lemma}",
    lambda entry: f"{entry.tag} {entry.word[:5]}",
    lambda entry: f"{entry.tag} {entry.word[-4:]}",
)
SOURCES = 2 * len(_RELATIONS)
"""Each relation is followed into the raw text, and into the labels."""


class Profiles(NamedTuple):
    """For each entry, its weight and then its weighted beliefs. Weights grow as the root of its uses."""

    raw: np.ndarray
    labelled: np.ndarray

    @classmethod
    def of(cls, text: Text, beliefs: np.ndarray, is_raw: np.ndarray, is_labelled: np.ndarray) -> Self:
        def sums(tokens: np.ndarray) -> np.ndarray:
            entries = text.entry_of_token[tokens]
            weights = np.bincount(entries)[entries].astype(np.float32) ** -0.5
            members = sparse.csr_array((weights, (entries, tokens)), shape=(len(text.entries), len(beliefs)))
            return np.column_stack([members.sum(axis=1), members @ beliefs])

        return cls(sums(np.flatnonzero(is_raw)), sums(np.flatnonzero(is_labelled)))


class Kin:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self.entries = entries
        self._groups = [description_matrix({key(entry): 1.0} for entry in entries) for key in _RELATIONS]

    def beliefs(self, asked: Sequence[Entry], profiles: Profiles) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """For each source, the weight of each asked entry's relatives, and their mean belief, shrunk."""
        related = [
            description_matrix(({key(entry): 1.0} for entry in asked), index)[0]
            for key, (_, index) in zip(_RELATIONS, self._groups, strict=True)
        ]
        for table in profiles:
            own = None
            for matrix, (members, _) in zip(related, self._groups, strict=True):
                used = np.unique(matrix.indices)
                sums = matrix[:, used] @ (members[:, used].T @ table)
                own, sums = (sums, sums) if own is None else (own, np.maximum(sums - own, 0))
                yield sums[:, 0], sums[:, 1:] / (sums[:, :1] + np.float32(0.5))
