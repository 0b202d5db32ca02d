"""The parser's two CRFs. The first weighs every arc among projective trees, and so guides the second, which
chooses any tree of the likeliest arcs, and their relations.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from prgraph.learning.crf import Crf
from prgraph.parsing import templates
from prgraph.parsing.context import Context, Guide, guided_context, plain_context
from prgraph.parsing.design import ArcDesign, FeatureSet
from prgraph.parsing.keys import Index, Keys
from prgraph.parsing.words import Words
from prgraph.structure.protocol import Scores
from prgraph.structure.tree.arcs import Arcs
from prgraph.structure.tree.projective import ProjectiveTrees, without_crossings
from prgraph.structure.tree.spanning import SpanningTrees

_FIRST_SIGMA, _SECOND_SIGMA = 0.2, 0.3
_ITERATIONS, _TOLERANCE = 60, 5e-3
_CANDIDATES, _CROSSING_CANDIDATES = 5, 2


class Trees(NamedTuple):
    """Each word's head, as its place in the text, and its relation's class. -1 is a gap."""

    heads: np.ndarray
    relations: np.ndarray

    def select(self, words: Words, sentences: np.ndarray) -> "Trees":
        rows = words.corpus.token_indices(sentences)
        heads = np.where(self.heads[rows] < 0, -1, self.heads[rows] - rows + np.arange(len(rows)))
        return Trees(heads, self.relations[rows])


def _seen(context: Context, names: list[str], heads: np.ndarray) -> FeatureSet:
    arcs = np.flatnonzero(context.arcs.labels(heads) > 0)
    return FeatureSet(names, Index(np.unique(Keys(context, names)[arcs])))


def _ranks(arcs: Arcs, values: np.ndarray) -> np.ndarray:
    """Each arc's place among its word's, from the highest value."""
    ranks = np.empty(len(arcs), int)
    ranks[np.lexsort((-values, arcs.dependents))] = np.arange(len(arcs)) - arcs.starts[arcs.dependents]
    return ranks


@dataclass(frozen=True, eq=False)
class FirstPass:
    features: FeatureSet
    weights: np.ndarray

    @classmethod
    def fit(cls, words: Words, heads: np.ndarray) -> Self:
        context = plain_context(words, Arcs.every(words.corpus.offsets))
        blank = cls(_seen(context, templates.FIRST, heads), np.zeros(0))
        crf, labels = blank._crf(context), context.arcs.labels(without_crossings(heads, words.corpus.offsets))
        return replace(blank, weights=crf.fit(crf.hard_target(labels), None, _ITERATIONS, _TOLERANCE))

    def _crf(self, context: Context) -> Crf:
        k, design = context.words.kind_count, ArcDesign(context, self.features, None, np.zeros((2, 2)))
        shapes = [(2, k, k + 1, k + 1), (2, 1, k + 1, k + 1), (2, k, k + 1, 1), (2, k, 1, k + 1)]
        trees = ProjectiveTrees(context.arcs, context.words.kinds)
        return Crf(design, trees, np.zeros(shapes[0]), shapes, _FIRST_SIGMA)

    def guide(self, words: Words) -> tuple[Guide, np.ndarray]:
        """With whether each arc is worth a second look."""
        arcs = Arcs.every(words.corpus.offsets)
        crf = self._crf(plain_context(words, arcs))
        scores = crf.scores(self.weights)
        chances, is_best = crf.structure.posterior(scores).marginals[:, 1], crf.structure.best(scores) > 0
        # A crossing arc has no chance here, however well it scores alone.
        is_likely = (_ranks(arcs, chances) < _CANDIDATES) | (_ranks(arcs, -scores.local[:, 0]) < _CROSSING_CANDIDATES)
        return Guide(arcs.heads[is_best], chances), is_best | is_likely


@dataclass(frozen=True, eq=False)
class SecondPass:
    presence: FeatureSet
    relations: FeatureSet
    barrier: np.ndarray
    weights: np.ndarray

    @classmethod
    def blank(cls, context: Context, heads: np.ndarray, barrier: np.ndarray) -> Self:
        sets = (_seen(context, names, heads) for names in (templates.SECOND, templates.RELATIONS))
        return cls(*sets, barrier, np.zeros(0))

    def crf(self, context: Context, weights: np.ndarray | None = None) -> Crf:
        design = ArcDesign(context, self.presence, self.relations, self.barrier)
        return Crf(design, SpanningTrees(context.arcs, weights), np.zeros(0), [], _SECOND_SIGMA)

    def fitted(self, context: Context, trees: Trees) -> Self:
        crf = self.crf(context)
        target = crf.hard_target(context.arcs.labels(*trees))
        return replace(self, weights=crf.fit(target, None, _ITERATIONS, _TOLERANCE))
