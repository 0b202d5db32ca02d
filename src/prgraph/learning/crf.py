"""The CRF: weights -> chain scores, and the one objective that every method minimises.

value    = sum_i w_i (log Z_i - target_i) + |weights|^2 / 2 sigma^2
gradient = expected feature counts - the target's counts + weights / sigma^2
"""

from collections.abc import Callable, Mapping
from functools import cached_property

import numpy as np

from prgraph.features.design import Design
from prgraph.numeric.lbfgs import LBFGS, Objective
from prgraph.numeric.linalg import combine, dot
from prgraph.structure.chain.inference import ChainPosterior, ChainScores, expected_score, posterior, restrict
from prgraph.structure.chain.layout import Batches, transition_shapes
from prgraph.structure.chain.paths import point_mass

Target = Callable[[ChainScores], tuple[float, ChainPosterior]]
"""Gives the score to be matched and the distribution that is its gradient, weighted by sentence."""

_MEMORY = 4
_PRECONDITIONER_POWER = 0.75
# How many uses of a feature curve the objective as much as a prior with sigma = 1.
_PRIOR_USES = 30


class Crf:
    """A CRF over one corpus. Its weights are one flat vector: emissions, then transitions."""

    def __init__(
        self, design: Design, batches: Batches, barrier: np.ndarray, sigma: float, dtype: type = np.float32
    ) -> None:
        """`barrier` is -inf at forbidden transitions and 0 elsewhere; its number of axes sets the order."""
        self.design, self.batches, self.sigma, self.dtype = design, batches, sigma, dtype
        self._barrier = barrier
        self._shapes = transition_shapes(design.tags, barrier.ndim - 1)
        self._bounds = np.cumsum([design.rows * design.tags, *map(np.prod, self._shapes)])
        self.size = int(self._bounds[-1])
        self._token_weights: np.ndarray = np.repeat(batches.weights, np.diff(batches.offsets)).astype(dtype)
        self._is_weighted = bool((batches.weights != 1).any())

    def _split(self, weights: np.ndarray) -> tuple[np.ndarray, list[np.ndarray]]:
        emission, *transition = np.split(weights, self._bounds[:-1])
        shaped = [part.reshape(shape) for part, shape in zip(transition, self._shapes, strict=True)]
        return emission.reshape(-1, self.design.tags), shaped

    def pack(self, emission: Mapping[str, np.ndarray], transition: list[np.ndarray]) -> np.ndarray:
        return np.concatenate([part.ravel() for part in (self.design.pack(emission), *transition)]).astype(
            self.dtype
        )

    def unpack(self, weights: np.ndarray) -> tuple[dict[str, np.ndarray], list[np.ndarray]]:
        emission, transition = self._split(weights)
        return self.design.unpack(emission), [part.astype(np.float32) for part in transition]

    def scores(self, weights: np.ndarray, out: np.ndarray | None = None) -> ChainScores:
        emission, transition = self._split(weights)
        return ChainScores(self.design.emissions(emission, out), sum(transition, self._barrier))

    def prior(self, weights: np.ndarray) -> float:
        return dot(weights, weights) / (2 * self.sigma**2)

    def _weighted(self, q: ChainPosterior) -> ChainPosterior:
        if self._is_weighted:
            np.multiply(q.marginals, self._token_weights[:, None], out=q.marginals)
        return q

    def soft_target(self, q: ChainPosterior) -> Target:
        """Match the expected counts of q, which came from `posterior` on this CRF's batches."""
        q = self._weighted(q._replace(marginals=q.marginals.copy())) if self._is_weighted else q
        return lambda scores: (expected_score(q, scores), q)

    def hard_target(self, tags: np.ndarray) -> Target:
        """Match the given tags. Gaps (tags below 0) are summed over."""
        if (tags >= 0).all():
            return self.soft_target(point_mass(tags, self.batches, self._barrier.shape, self.dtype))
        known = np.flatnonzero(tags >= 0)
        allowed = np.eye(self.design.tags, dtype=bool)[tags[known]]

        def consistent_sequences(scores: ChainScores) -> tuple[float, ChainPosterior]:
            q = self._weighted(posterior(restrict(scores, known, allowed), self.batches))
            return dot(self.batches.weights, q.log_z), q

        return consistent_sequences

    def objective(self, target: Target) -> Objective:
        buffers: np.ndarray = np.empty((2, len(self._token_weights), self.design.tags), self.dtype)
        emissions, marginals = buffers

        def value_and_gradient(weights: np.ndarray, gradient: np.ndarray) -> float:
            scores = self.scores(weights, emissions)
            p = self._weighted(posterior(scores, self.batches, out=marginals))
            matched, q = target(scores)
            emission, transition = self._split(gradient)
            # Subtracting per token keeps float32 sums over frequent words accurate.
            self.design.feature_counts(combine(1, p.marginals, -1, q.marginals, out=marginals), emission)
            for part, counts in zip(transition, self._transition_counts(p.counts - q.counts), strict=True):
                part[...] = counts
            combine(1, gradient, self.sigma**-2, weights, out=gradient)
            return dot(self.batches.weights, p.log_z) - matched + self.prior(weights)

        return value_and_gradient

    def _transition_counts(self, counts: np.ndarray) -> list[np.ndarray]:
        unread = [tuple(axis for axis, size in enumerate(shape) if size == 1) for shape in self._shapes]
        return [counts.sum(axis=axes, keepdims=True) for axes in unread]

    @cached_property
    def _optimiser(self) -> LBFGS:
        """Rare features take longer steps, as the objective curves less along them."""
        frequency: np.ndarray = np.empty(self.size, self.dtype)
        emission, transition = self._split(frequency)
        emission[...] = self.design.frequencies(self._token_weights)[:, None]
        for part in transition:
            part[...] = self._token_weights.sum() * self.design.tags / part.size
        return LBFGS(
            (frequency + self.dtype(1 + _PRIOR_USES / self.sigma**2)) ** self.dtype(-_PRECONDITIONER_POWER),
            _MEMORY,
        )

    def fit(
        self,
        target: Target,
        start: np.ndarray | None,
        iterations: int,
        tolerance: float = 0.0,
        stage: str | None = None,
    ) -> np.ndarray:
        start = np.zeros(self.size, self.dtype) if start is None else start
        return self._optimiser.minimise(self.objective(target), start, iterations, tolerance, stage)[0]
