"""The CRF that is refitted between two batches of questions.

It is `crf_plus` without tag profiles. Every word's features are computed once, and a fit reads only the
tokens near an answer, so that its time follows the answers and not the text.
"""

from dataclasses import replace
from itertools import filterfalse
from typing import NamedTuple

import numpy as np
from scipy import sparse

from prgraph.data.corpus import NO_TAG, Corpus
from prgraph.features.design import Design
from prgraph.features.group import WINDOW, Features, joined
from prgraph.learning.crf import Crf
from prgraph.structure.chain.chain import Chain
from prgraph.structure.chain.layout import transition_shapes
from prgraph.structure.protocol import Scores
from prgraph.tagging.borrowing import Teacher
from prgraph.tagging.model.decoding import Decoder, Tagging
from prgraph.tagging.rules import TagRules

SIGMA = 0.8
"""Chosen answers are the hard and the odd ones, which need a stronger prior than running text does."""
_REACH = 2
# A sparse feature that more of the compared tokens have is quicker to multiply as a dense one.
_DENSE_ABOVE = 40
_WARM_ITERATIONS = 25
_COLD_ITERATIONS = 100
_TOLERANCE = 3e-3


class Weights(NamedTuple):
    emission: dict[str, np.ndarray]
    transition: list[np.ndarray]


def _near_answers(corpus: Corpus) -> tuple[Corpus, np.ndarray, np.ndarray]:
    """The runs of tokens within reach of a tag, as sentences, and which words and tokens those were."""
    is_near = np.any(
        [corpus.shifted(corpus.tags, step, NO_TAG) != NO_TAG for step in range(-_REACH, _REACH + 1)], axis=0
    )
    opens = ~corpus.shifted(is_near, -1, False)[is_near]
    words, tokens = np.unique(corpus.tokens[is_near], return_inverse=True)
    offsets = np.append(np.flatnonzero(opens), len(tokens))
    runs = replace(corpus, words=(), tokens=tokens, offsets=offsets, tags=corpus.tags[is_near])
    return runs, words, is_near


class QuickCrf:
    """Over one text and one tag set."""

    def __init__(self, corpus: Corpus, features: Features, teacher: Teacher | None = None) -> None:
        self._corpus, self._rules, self._teacher = corpus, TagRules(corpus.tagset), teacher
        self._blocks = joined(group.fitted(group.attached(corpus))[1] for group in features.values())
        self._tags, self._barrier = len(corpus.tagset), self._rules.barrier(1)
        self._design, self._shapes = (
            Design(corpus, self._blocks, self._tags),
            transition_shapes(self._tags, 1),
        )
        self.trust = 1.0
        """In the teacher, whose weights are the mean of the prior."""

    def _mean(self, labelled: Corpus) -> Weights:
        if self._teacher and self.trust:
            model = self._teacher.mean(labelled, self.trust)
            return Weights(dict(model.emission), model.transition)
        emission = {
            name: np.zeros((block.matrix.shape[1], len(block.offsets), self._tags), np.float32)
            for name, block in self._blocks.items()
        }
        return Weights(emission, [np.zeros(shape, np.float32) for shape in self._shapes])

    def fit(self, labelled: Corpus, start: Weights | None = None) -> Weights:
        """`labelled` is the whole text."""
        mean = self._mean(labelled)
        if (labelled.tags == NO_TAG).all():
            return mean
        runs, words, tokens = _near_answers(labelled)
        blocks, columns = {}, {}
        for name, block in self._blocks.items():
            rows = block.matrix[tokens if block.per_token else words]
            columns[name] = np.unique(rows.indices) if sparse.issparse(rows) else slice(None)
            blocks[name] = block._replace(matrix=rows[:, columns[name]])
        crf = Crf(Design(runs, blocks, self._tags), Chain(runs.offsets), self._barrier, self._shapes, SIGMA)

        def packed(weights: Weights) -> np.ndarray:
            return crf.pack(
                {name: weights.emission[name][columns[name]] for name in blocks}, weights.transition
            )

        crf.mean = packed(mean) if self._teacher else None
        first, iterations = (packed(start), _WARM_ITERATIONS) if start else (None, _COLD_ITERATIONS)
        fitted = crf.fit(crf.hard_target(runs.tags), first, iterations, _TOLERANCE)
        emission, transition = crf.unpack(crf.deviation(fitted))
        for name, used in columns.items():
            mean.emission[name][used] += emission[name]
        return Weights(mean.emission, list(map(np.add, mean.transition, transition)))

    def tag(self, weights: Weights, known: Corpus) -> Tagging:
        """`known` is the whole text, and its tags are kept."""
        emissions = self._design.emissions(self._design.pack(weights.emission).astype(np.float32))
        return Decoder(known, self._rules)(Scores(emissions, sum(weights.transition, self._barrier)))

    def covariance(self, tokens: np.ndarray) -> np.ndarray:
        """Of these tokens' emission scores for any one tag, under the prior."""
        words = {offset: self._corpus.shifted(self._corpus.tokens, offset, -1)[tokens] for offset in WINDOW}
        parts = [
            block.matrix[tokens if block.per_token else words[offset]]
            * (np.float32(SIGMA) * (words[offset][:, None] >= 0))
            for block in self._blocks.values()
            for offset in block.offsets
        ]
        named = sparse.hstack(list(filter(sparse.issparse, parts)), format="csc")
        is_common = np.diff(named.indptr) > _DENSE_ABOVE
        dense = np.hstack([*filterfalse(sparse.issparse, parts), named[:, is_common].toarray()])
        rare = named[:, ~is_common].tocsr()
        return dense @ dense.T + (rare @ rare.T).toarray()
