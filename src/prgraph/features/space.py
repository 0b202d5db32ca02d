"""A model's features, and their values on a corpus."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from prgraph.corpus import Corpus
from prgraph.features.design import Block
from prgraph.features.spelling import (
    Template,
    affix_features,
    character_ngrams,
    feature_matrix,
    paper_features,
)
from prgraph.features.states import Reduction, States
from prgraph.features.vectors import WordVectors

WINDOW = (-1, 0, 1)


class Spelling(NamedTuple):
    template: Template
    offsets: tuple[int, ...]


SPELLINGS = {
    "paper": Spelling(paper_features, WINDOW),
    "affixes": Spelling(affix_features, WINDOW),
    "ngrams": Spelling(character_ngrams, (0,)),
}
FEATURE_SETS = {"paper": ("paper",), "affixes": ("affixes",), "ngrams": ("affixes", "ngrams")}


@dataclass(frozen=True, eq=False)
class Text:
    """A corpus, with the dense features that were computed from all of it."""

    corpus: Corpus
    vectors: WordVectors | None = None
    states: States | None = None

    def select(self, sentences: np.ndarray) -> Self:
        states = self.states and replace(
            self.states, matrix=self.states.matrix[self.corpus.token_indices(sentences)]
        )
        return replace(self, corpus=self.corpus.select(sentences), states=states)


@dataclass(frozen=True, eq=False)
class FeatureSpace:
    indexes: Mapping[str, Mapping[str, int]]
    """For each spelling block, its features' columns by name."""
    vectors: WordVectors | None = None
    reduction: Reduction | None = None

    @classmethod
    def of(cls, text: Text, feature_set: str) -> tuple[Self, dict[str, Block]]:
        """Every feature that occurs in the text, and their values there."""
        indexes, blocks = {}, {}
        for name in FEATURE_SETS[feature_set]:
            blocks[name], indexes[name] = _spelling_block(name, text.corpus, None)
        space = cls(indexes, text.vectors, text.states.reduction if text.states else None)
        return space, blocks | space._dense_blocks(text.corpus, text.states)

    def blocks(self, corpus: Corpus, states: States | None = None) -> dict[str, Block]:
        """`states` are the corpus's, if they have been computed already."""
        spelling = {name: _spelling_block(name, corpus, index)[0] for name, index in self.indexes.items()}
        return spelling | self._dense_blocks(corpus, states)

    def _dense_blocks(self, corpus: Corpus, states: States | None) -> dict[str, Block]:
        blocks = {}
        if self.vectors:
            blocks["vectors"] = Block(self.vectors.lookup(corpus.words), WINDOW)
        if self.reduction:
            matrix = states.matrix if states else self.reduction.states(corpus)
            blocks["states"] = Block(matrix, (0,), per_token=True)
        return blocks


def _spelling_block(
    name: str, corpus: Corpus, index: Mapping[str, int] | None
) -> tuple[Block, Mapping[str, int]]:
    matrix, index = feature_matrix(corpus.words, SPELLINGS[name].template, index)
    return Block(matrix, SPELLINGS[name].offsets), index
