"""Sparse features with names: a word's spelling, and the terms of its n-grams and paradigms."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

import numpy as np

from prgraph.base.settings import Settings
from prgraph.base.stored import Stored, numbered
from prgraph.data.corpus import Corpus
from prgraph.features.group import WINDOW, Block, FeatureGroup, Sources
from prgraph.features.spelling import (
    Template,
    affix_features,
    feature_matrix,
    fold,
    folded_features,
    folded_features_with_length,
    paper_features,
)
from prgraph.features.terms import Terms
from prgraph.features.vocabulary import Vocabulary
from prgraph.numeric.linalg import SparseRows


class Spelling(NamedTuple):
    template: Template
    offsets: tuple[int, ...]
    scales: Mapping[str, float] | None = None
    """A feature's value, by its name up to the `=`; otherwise 1."""


SPELLINGS = {
    "paper": Spelling(paper_features, WINDOW),
    "affixes": Spelling(affix_features, WINDOW),
    "centre": Spelling(folded_features_with_length, (0,), {"s": 0.7, "p": 0.7, "shorter": 0.5}),
    "sides": Spelling(folded_features, (-1, 1), {"w": 0.7, "s": 0.3, "p": 0.3, "shape": 0.4, "is": 0.4}),
}
# Blocks of the vocabulary's TF-IDF terms, and the length of their rows.
_TERM_SCALES = {"ngrams": 2.5, "endings": 1.0, "beginnings": 1.0}
FEATURE_SETS = {
    "paper": ("paper",),
    "affixes": ("affixes",),
    "scaled": ("centre", "sides"),
    "ngrams": ("centre", "sides", "ngrams"),
    "paradigms": ("centre", "sides", "ngrams", "endings", "beginnings"),
}


@dataclass(frozen=True, eq=False)
class NamedFeatures(FeatureGroup):
    indexes: Mapping[str, Mapping[str, int]]
    """For each block, its features' columns by name. They are empty until the group is fitted."""
    vocabulary: Vocabulary | None = None
    _maps: dict[str, np.ndarray] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def of(cls, sources: Sources, settings: Settings) -> Self | None:
        vectors = sources.inputs.get("vectors")
        indexes: dict[str, dict[str, int]] = {name: {} for name in FEATURE_SETS.get(settings.features, ())}
        return cls(indexes, vectors and vectors.vocabulary) if indexes else None

    def fitted(self, corpus: Corpus) -> tuple[Self, dict[str, Block]]:
        """Every feature that occurs in the corpus."""
        indexes: dict[str, Mapping[str, int]] = {}
        group, blocks = replace(self, indexes=indexes), {}
        for name in self.indexes:
            if name in SPELLINGS:
                rows, indexes[name] = feature_matrix(corpus.words, SPELLINGS[name].template)
            else:
                rows = self._terms(name).of(list(map(fold, corpus.words)))
                indexes[name] = numbered(self._terms(name).names(np.unique(rows.indices)))
            block = group._scaled(name, rows)
            blocks[name] = block._replace(matrix=block.matrix.tocsr())
        return group, blocks

    def blocks(self, corpus: Corpus) -> dict[str, Block]:
        blocks, folded = {}, list(map(fold, corpus.words)) if self.vocabulary else []
        for name, index in self.indexes.items():
            if name in SPELLINGS:
                rows = feature_matrix(corpus.words, SPELLINGS[name].template, index)[0]
            else:
                rows = self._terms(name).of(folded)
            blocks[name] = self._scaled(name, rows)
        return blocks

    def columns(self) -> Mapping[str, Mapping[str, int]]:
        return self.indexes

    def restricted(self, words: Sequence[str], other: Callable[[str], Any]) -> Self:
        group = replace(self, vocabulary=self.vocabulary and other("vectors").vocabulary)
        theirs = group.fitted(Corpus.of_words(words))[0].indexes
        kept = {name: [each for each in own if each in theirs[name]] for name, own in self.indexes.items()}
        return replace(group, indexes={name: numbered(names) for name, names in kept.items()})

    def stored(self) -> Stored:
        return Stored({"features": {name: list(index) for name, index in self.indexes.items()}}, {})

    @classmethod
    def restored(cls, stored: Stored, other: Callable[[str], Any]) -> Self | None:
        if "features" not in stored.header:
            return None
        indexes = {name: numbered(names) for name, names in stored.header["features"].items()}
        if set(indexes) not in map(set, FEATURE_SETS.values()):
            raise ValueError("unknown set of features")
        return cls(indexes, other("vectors") and other("vectors").vocabulary)

    def _terms(self, name: str) -> Terms:
        if self.vocabulary is None:
            raise ValueError("terms need a vocabulary")
        return self.vocabulary.terms(name)

    def _scaled(self, name: str, rows: SparseRows) -> Block:
        """Terms come with the vocabulary's columns, so that a row's length does not depend on the index."""
        if name not in self._maps:
            self._maps[name] = self._values(name) if name in SPELLINGS else self._columns_of_terms(name)
        found = self._maps[name].take(rows.indices)
        if name in SPELLINGS:
            return Block(SparseRows(rows.indptr, rows.indices, found, rows.width), SPELLINGS[name].offsets)
        return Block(
            SparseRows(rows.indptr, found, rows.data * _TERM_SCALES[name], len(self.indexes[name])), (0,)
        )

    def _values(self, name: str) -> np.ndarray:
        """Each feature's value, and last that of one which is not in the index."""
        scales, index = SPELLINGS[name].scales or {}, self.indexes[name]
        values = np.ones(len(index) + 1, np.float32)
        starts = np.array([*index, ""], f"U{max(map(len, scales), default=0) + 1}")
        for kind, scale in scales.items():
            values[np.strings.startswith(starts, kind + "=")] = scale
        return values

    def _columns_of_terms(self, name: str) -> np.ndarray:
        terms, names = self._terms(name), list(self.indexes[name])
        columns = np.full(len(terms), -1, np.int32)
        columns[terms.numbers(names)] = np.arange(len(names))
        return columns
