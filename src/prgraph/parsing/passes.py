"""The parser's two CRFs. The first weighs arcs among projective trees, and so guides the second, which
chooses any tree of the likeliest arcs, and their relations.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from prgraph.base.stored import Stored, nested, part
from prgraph.learning.crf import Crf
from prgraph.numeric.parallel import parallel_map
from prgraph.parsing import templates
from prgraph.parsing.context import Context, Guide, guided_context, plain_context, sides
from prgraph.parsing.design import ArcDesign, FeatureSet
from prgraph.parsing.examples import UNKNOWN, Trees
from prgraph.parsing.words import Words
from prgraph.structure.tree.arcs import ABSENT, Arcs
from prgraph.structure.tree.projective import ProjectiveTrees, without_crossings
from prgraph.structure.tree.spanning import SpanningTrees

_FIRST_SIGMA, _SECOND_SIGMA = 0.28, 0.25
_FIRST_MARGIN, _SECOND_MARGIN = 2.0, 5.0
_ITERATIONS, _TOLERANCE = 60, 5e-3
_CANDIDATES, _CROSSING_CANDIDATES = 5, 2
_LEAST_REACH, _STRETCH = 4, 2
_ARCS_PER_BATCH = 60_000
_LAST_RESORT = 200
_SURE = 15
"""What the first pass adds to a given arc. It cannot insist on one, which may cross another."""


def _needed(arcs: Arcs, heads: np.ndarray, relations: np.ndarray | int = -1) -> np.ndarray:
    """The given arcs and, so that what is given always fits a tree, every arc of its sentence's gaps."""
    labels, given = (
        arcs.labels(heads),
        np.append(0, np.cumsum(np.maximum(heads, relations) >= 0))[arcs.sentences],
    )
    return (labels > 0) | (labels < 0) & np.repeat(np.diff(given) > 0, np.diff(arcs.starts[arcs.sentences]))


def taken(crf: Crf, stored: np.ndarray) -> np.ndarray:
    """A pass's weights, as those of one of its CRFs."""
    assert isinstance(crf.design, ArcDesign)
    local, shared = np.split(stored, [crf.design.stored_size])
    return np.concatenate([crf.design.pack({"arcs": local}), shared])


def centred(crf: Crf, prior: np.ndarray) -> Crf:
    """`prior` is a pass's weights, which are empty for a blank one."""
    crf.mean = taken(crf, prior) if len(prior) else None
    return crf


def put(crf: Crf, own: np.ndarray, prior: np.ndarray) -> np.ndarray:
    """The inverse of `taken`, for a CRF that is centred on the prior."""
    local, shared = crf.unpack(crf.deviation(own))
    change = np.concatenate([local["arcs"], *map(np.ravel, shared)])
    return change + prior if len(prior) else change


def _fitted(crf: Crf, labels: np.ndarray, prior: np.ndarray) -> np.ndarray:
    return put(crf, centred(crf, prior).fit(crf.hard_target(labels), None, _ITERATIONS, _TOLERANCE), prior)


def _ties(words: Words, arcs: Arcs) -> tuple[np.ndarray, ...]:
    return sides(arcs), words.kinds[arcs.heads], words.kinds[arcs.dependents]


@dataclass(frozen=True, eq=False)
class FirstPass:
    features: FeatureSet
    reach: np.ndarray
    """The longest arc that is weighed, by its side and the kinds of its head and its dependent."""
    weights: np.ndarray

    @classmethod
    def blank(cls, *parsed: tuple[Words, np.ndarray]) -> Self:
        reach, contexts = np.full((3, *[parsed[0][0].kind_count] * 2), _LEAST_REACH), []
        for words, heads in parsed:
            arcs = Arcs(words.corpus.offsets, np.flatnonzero(heads >= 0), heads[heads >= 0])
            lengths = abs(arcs.heads - arcs.dependents)
            np.maximum.at(reach, _ties(words, arcs), _STRETCH * lengths + _LEAST_REACH)
            contexts.append((plain_context(words, arcs), heads))
        return cls(FeatureSet.seen(templates.FIRST, contexts), reach, np.zeros(0))

    def _crf(self, words: Words, arcs: Arcs, labels: np.ndarray | None, weights: np.ndarray | None) -> Crf:
        context, k = plain_context(words, arcs), words.kind_count
        design = ArcDesign(context, self.features, None, np.zeros((2, 2)), labels, _FIRST_MARGIN)
        shapes = [(2, k, k + 1, k + 1), (2, 1, k + 1, k + 1), (2, k, k + 1, 1), (2, k, 1, k + 1)]
        return Crf(
            design, ProjectiveTrees(arcs, words.kinds, weights), np.zeros(shapes[0]), shapes, _FIRST_SIGMA
        )

    def _weighed(self, words: Words, given: np.ndarray) -> tuple[Arcs, np.ndarray]:
        """With whether each of `Arcs.every` is among them."""
        every = Arcs.every(words.corpus.offsets)
        is_weighed = abs(every.heads - every.dependents) <= self.reach[_ties(words, every)]
        is_weighed |= _needed(every, given)
        return every.where(is_weighed), is_weighed

    def fitted(self, words: Words, heads: np.ndarray, weights: np.ndarray | None = None) -> Self:
        """Its own weights are the mean of the prior."""
        arcs, _ = self._weighed(words, heads := without_crossings(heads, words.corpus.offsets))
        crf = self._crf(words, arcs, labels := arcs.labels(heads), weights)
        return replace(self, weights=_fitted(crf, labels, self.weights))

    def guide(self, words: Words, given: np.ndarray | None = None) -> Guide:
        """In batches that stay in the processor's cache."""
        heads = np.full(len(words.kinds), -1) if given is None else given
        turns, trees = np.cumsum(words.corpus.lengths**2) // _ARCS_PER_BATCH, Trees(heads, heads)
        batches = np.split(np.arange(len(turns)), np.flatnonzero(np.diff(turns)) + 1)
        parts = [(words.select(batch), trees.select(words.corpus, batch).heads) for batch in batches]
        return Guide.joined(parallel_map(lambda each: self._guide(*each), parts))

    def _guide(self, words: Words, given: np.ndarray) -> Guide:
        arcs, is_weighed = self._weighed(words, given)
        scores = (crf := self._crf(words, arcs, None, None)).scores(taken(crf, self.weights))
        scores.local[:, 1] += _SURE * (arcs.labels(given) > 0)
        chances, is_likely = np.zeros(len(is_weighed), np.float32), np.zeros_like(is_weighed)
        own, is_best = crf.structure.posterior(scores).marginals[:, 1], crf.structure.best(scores) > 0
        # A crossing arc has no chance here, however well it scores alone.
        is_good_alone = arcs.top(scores.local[:, 1] - scores.local[:, ABSENT], _CROSSING_CANDIDATES)
        chances[is_weighed], is_likely[is_weighed] = own, is_best | is_good_alone | arcs.top(own, _CANDIDATES)
        return Guide(arcs.heads[is_best], chances, is_likely)

    def stored(self) -> Stored:
        return nested(
            {},
            features=self.features.stored(),
            own=Stored({}, {"reach": self.reach, "weights": self.weights}),
        )

    @classmethod
    def restored(cls, stored: Stored, kinds: int) -> Self:
        features, reach = part(stored, "features"), stored.array("own/reach", 3, kinds, kinds, dtype=np.int64)
        return cls(FeatureSet.restored(features), np.maximum(reach, 1), stored.array("own/weights", None))


def second_context(words: Words, guide: Guide, given: Trees) -> Context:
    return guided_context(words, guide, guide.is_likely | _needed(Arcs.every(words.corpus.offsets), *given))


@dataclass(frozen=True, eq=False)
class SecondPass:
    presence: FeatureSet
    relations: FeatureSet
    is_possible: np.ndarray
    """(2, classes): for most arcs, and for the root's."""
    weights: np.ndarray

    @classmethod
    def blank(cls, is_possible: np.ndarray, *parsed: tuple[Context, np.ndarray]) -> Self:
        presence, relations = (
            FeatureSet.seen(names, parsed) for names in (templates.SECOND, templates.RELATIONS)
        )
        return cls(presence, relations, is_possible, np.zeros(0))

    def crf(
        self, context: Context, labels: np.ndarray | None = None, weights: np.ndarray | None = None
    ) -> Crf:
        barrier = np.where(self.is_possible, np.float32(0), np.float32(-np.inf))
        design = ArcDesign(context, self.presence, self.relations, barrier, labels, _SECOND_MARGIN)
        return Crf(design, SpanningTrees(context.arcs, weights), np.zeros(0), [], _SECOND_SIGMA)

    def fitted(self, context: Context, trees: Trees) -> Self:
        crf = self.crf(context, labels := context.arcs.labels(*trees))
        return replace(self, weights=_fitted(crf, labels, self.weights))

    def marginals(self, context: Context, given: Trees | None = None) -> np.ndarray:
        """Among the trees that have the given heads. Given relations weigh on the others."""
        crf, arcs = self.crf(context), context.arcs
        scores = crf.scores(taken(crf, self.weights))
        if given:
            scores.local[arcs.labels(given.heads) == ABSENT, 1:] = -np.inf
            relations, is_root = given.relations[arcs.dependents], arcs.heads == arcs.dependents
            named = np.flatnonzero(relations > 0)
            scores.local[named, relations[named]] += 2 * _SURE
            is_for_root = self.is_possible[1, relations] & (relations != UNKNOWN)
            scores.local[is_root & (relations >= 0) & ~is_for_root, 1:] -= _LAST_RESORT
        return crf.structure.posterior(scores).marginals

    def stored(self) -> Stored:
        own = Stored({}, {"is_possible": self.is_possible, "weights": self.weights})
        return nested({}, presence=self.presence.stored(), relations=self.relations.stored(), own=own)

    @classmethod
    def restored(cls, stored: Stored, classes: int) -> Self:
        presence, relations = (FeatureSet.restored(part(stored, name)) for name in ("presence", "relations"))
        is_possible = stored.array("own/is_possible", 2, classes, dtype=bool)
        if not (is_possible[:, ABSENT].all() and is_possible[:, 1:].any(axis=1).all()):
            raise ValueError("an arc can have no relation")
        return cls(presence, relations, is_possible, stored.array("own/weights", None))
