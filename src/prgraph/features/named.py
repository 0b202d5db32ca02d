"""Sparse features with names: a word's spelling, and the terms of its n-grams and paradigms."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

import numpy as np
from scipy import sparse

from prgraph.corpus import Corpus
from prgraph.features.group import WINDOW, Block, FeatureGroup, Sources, Stored, numbered
from prgraph.features.spelling import (
    Template,
    affix_features,
    feature_matrix,
    folded_features,
    folded_features_with_length,
    paper_features,
)
from prgraph.features.vocabulary import Vocabulary
from prgraph.settings import Settings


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
    _maps: dict[str, sparse.csr_array] = field(default_factory=dict, init=False, repr=False)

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
            matrix, index = group._unscaled(name, corpus, None)
            if name in _TERM_SCALES:
                names = list(index)
                index = {names[column]: number for number, column in enumerate(np.unique(matrix.indices))}
            indexes[name] = index
            blocks[name] = group._scaled(name, matrix)
        return group, blocks

    def blocks(self, corpus: Corpus) -> dict[str, Block]:
        return {
            name: self._scaled(name, self._unscaled(name, corpus, index)[0])
            for name, index in self.indexes.items()
        }

    def columns(self) -> Mapping[str, Mapping[str, int]]:
        return self.indexes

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

    def _unscaled(
        self, name: str, corpus: Corpus, index: Mapping[str, int] | None
    ) -> tuple[sparse.csr_array, Mapping[str, int]]:
        """Terms have the vocabulary's columns, so that a row's length does not depend on `index`."""
        if name in SPELLINGS:
            return feature_matrix(corpus.words, SPELLINGS[name].template, index)
        if self.vocabulary is None:
            raise ValueError("terms need a vocabulary")
        return self.vocabulary.term_rows(name, corpus.words), self.vocabulary.terms(name).index

    def _scaled(self, name: str, matrix: sparse.csr_array) -> Block:
        spelling = SPELLINGS.get(name)
        if spelling and not spelling.scales:
            return Block(matrix, spelling.offsets)
        if name not in self._maps:
            self._maps[name] = self._column_map(name, matrix.shape[1])
        return Block(matrix @ self._maps[name], spelling.offsets if spelling else (0,))

    def _column_map(self, name: str, width: int) -> sparse.csr_array:
        """From the unscaled matrix's columns to the block's."""
        index = self.indexes[name]
        if name in SPELLINGS:
            scales = SPELLINGS[name].scales or {}
            sources = list(range(len(index)))
            values = [scales.get(feature.partition("=")[0], 1) for feature in index]
        else:
            assert self.vocabulary
            sources = list(map(self.vocabulary.terms(name).index.__getitem__, index))
            values = [_TERM_SCALES[name]] * len(index)
        entries = np.array(values, np.float32), (np.array(sources, np.int32), np.arange(len(index)))
        return sparse.csr_array(entries, shape=(width, len(index)))
