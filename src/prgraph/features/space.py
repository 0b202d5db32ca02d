"""A model's features, and their values on a corpus."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from prgraph.corpus import Corpus
from prgraph.features.design import Block
from prgraph.features.pretrained import Pretrained
from prgraph.features.spelling import (
    Template,
    affix_features,
    feature_matrix,
    folded_features,
    folded_features_with_length,
    paper_features,
)
from prgraph.features.states import Reduction, States
from prgraph.features.vectors import CENTRE, SIDES, WordVectors

WINDOW = (-1, 0, 1)
_STATES_SCALE = 5.0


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
class Text:
    """A corpus, with the dense features that were computed from all of it."""

    corpus: Corpus
    vectors: WordVectors | None = None
    states: States | None = None
    pretrained: Pretrained | None = None

    def select(self, sentences: np.ndarray) -> Self:
        states = self.states and replace(
            self.states, matrix=self.states.matrix[self.corpus.token_indices(sentences)]
        )
        return replace(self, corpus=self.corpus.select(sentences), states=states)


@dataclass(frozen=True, eq=False)
class FeatureSpace:
    indexes: Mapping[str, Mapping[str, int]]
    """For each sparse block, its features' columns by name."""
    vectors: WordVectors | None = None
    reduction: Reduction | None = None
    pretrained: Pretrained | None = None
    _maps: dict[str, sparse.csr_array] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def of(cls, text: Text, feature_set: str) -> tuple[Self, dict[str, Block]]:
        """Every feature that occurs in the text, and their values there."""
        indexes: dict[str, Mapping[str, int]] = {}
        space = cls(indexes, text.vectors, text.states.reduction if text.states else None, text.pretrained)
        blocks = {}
        for name in FEATURE_SETS[feature_set]:
            matrix, index = space._unscaled(name, text.corpus, None)
            if name in _TERM_SCALES:
                names = list(index)
                index = {names[column]: number for number, column in enumerate(np.unique(matrix.indices))}
            indexes[name] = index
            blocks[name] = space._scaled(name, matrix)
        return space, blocks | space._dense_blocks(text.corpus, text.states)

    def blocks(self, corpus: Corpus, states: States | None = None) -> dict[str, Block]:
        """`states` are the corpus's, if they have been computed already."""
        named = {
            name: self._scaled(name, self._unscaled(name, corpus, index)[0])
            for name, index in self.indexes.items()
        }
        return named | self._dense_blocks(corpus, states)

    def _unscaled(
        self, name: str, corpus: Corpus, index: Mapping[str, int] | None
    ) -> tuple[sparse.csr_array, Mapping[str, int]]:
        """Terms have the vocabulary's columns, so that a row's length does not depend on `index`."""
        if name in SPELLINGS:
            return feature_matrix(corpus.words, SPELLINGS[name].template, index)
        assert self.vectors
        vocabulary = self.vectors.vocabulary
        return vocabulary.term_rows(name, corpus.words), vocabulary.terms(name).index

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
            assert self.vectors
            sources = list(map(self.vectors.vocabulary.terms(name).index.__getitem__, index))
            values = [_TERM_SCALES[name]] * len(index)
        entries = np.array(values, np.float32), (np.array(sources, np.int32), np.arange(len(index)))
        return sparse.csr_array(entries, shape=(width, len(index)))

    def _dense_blocks(self, corpus: Corpus, states: States | None) -> dict[str, Block]:
        blocks = {}
        if self.vectors:
            centre, sides = self.vectors.features(corpus.words, CENTRE, SIDES)
            blocks["vectors"] = Block(centre, (0,))
            if sides.shape[1]:
                blocks["side_vectors"] = Block(sides, (-1, 1))
        if self.pretrained:
            blocks["pretrained"] = Block(self.pretrained.features(corpus.words), WINDOW)
        if self.reduction:
            matrix = states.matrix if states else self.reduction.states(corpus)
            blocks["states"] = Block(np.float32(_STATES_SCALE) * matrix, (0,), per_token=True)
        return blocks
