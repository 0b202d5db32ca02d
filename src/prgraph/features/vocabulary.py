"""The folded words of a text, and what their spellings share."""

from collections.abc import Iterable, Sequence

import numpy as np

from prgraph.features.hashing import keys_of, letters_of
from prgraph.features.lookup import LIKENESSES, Likenesses, Lookup, looked_up
from prgraph.features.spelling import fold
from prgraph.features.terms import Terms
from prgraph.numeric.keys import slots_of


class Vocabulary:
    def __init__(self, folded_words: Iterable[str]) -> None:
        self.words = tuple(dict.fromkeys(folded_words))
        self._rows = dict(zip(self.words, range(len(self.words)), strict=True))
        self._terms: dict[str, Terms] = {}

    def __len__(self) -> int:
        return len(self.words)

    def locate(self, words: Sequence[str]) -> tuple[np.ndarray, list[str]]:
        """Each word's row, and the new words, whose rows follow the vocabulary's."""
        known, size = self._rows, len(self.words)
        new: dict[str, int] = {}
        rows = (
            known[word] if word in known else new.setdefault(word, size + len(new))
            for word in map(fold, words)
        )
        return np.fromiter(rows, np.int64, len(words)), list(new)

    def likenesses(self, neighbours: np.ndarray, similarities: np.ndarray) -> Likenesses:
        """The first words have these neighbours. With no kinds of them, no terms are indexed."""
        terms = [self.terms(kind) if neighbours.shape[1] else Terms([], kind) for kind in LIKENESSES]
        indexes, lists = tuple(each.index for each in terms), tuple(each.lists for each in terms)
        table = slots_of(keys_of(self.words[: len(neighbours)]))
        return Likenesses(table, neighbours, similarities, indexes, lists)

    def linked(self, count: int) -> Lookup:
        """Each word's neighbours among the others."""
        none = (np.zeros((0, len(LIKENESSES), count), dtype) for dtype in (np.int32, np.float32))
        return looked_up(letters_of(self.words), self.likenesses(*none), are_own=True)

    def terms(self, kind: str) -> Terms:
        if kind not in self._terms:
            self._terms[kind] = Terms(self.words, kind)
        return self._terms[kind]
