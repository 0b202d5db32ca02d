"""The CRF over any structure: weights -> scores, and the one objective that every method minimises.

value    = sum_i w_i (log Z_i - target_i) + |weights - mean|^2 / 2 sigma^2
gradient = expected feature counts - the target's counts + (weights - mean) / sigma^2
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Protocol

import numpy as np

from prgraph.numeric.lbfgs import LBFGS, Objective
from prgraph.numeric.linalg import combine, dot
from prgraph.structure.protocol import Posterior, Scores, Structure, expected_score

Target = Callable[[Scores], tuple[float, Posterior]]
"""Gives the score to be matched and the distribution that is its gradient, weighted by sentence."""

_MEMORY = 4
_PRECONDITIONER_POWER = 0.75
# How many uses of a feature curve the objective as much as a prior with sigma = 1.
_PRIOR_USES = 30


class LinearMap(Protocol):
    """From (rows, tags) weights to the local scores, as `features.design.Design` is for a chain."""

    rows: int
    tags: int

    def emissions(self, weights: np.ndarray, out: np.ndarray | None = None) -> np.ndarray: ...
    def feature_counts(self, per_token: np.ndarray, out: np.ndarray) -> None: ...
    def frequencies(self, token_weights: np.ndarray) -> np.ndarray: ...
    def pack(self, named: Mapping[str, np.ndarray]) -> np.ndarray: ...
    def unpack(self, weights: np.ndarray) -> dict[str, np.ndarray]: ...


class Crf:
    """A CRF over one text. Its weights are one flat vector: those of the local scores, then the shared."""

    def __init__(
        self,
        design: LinearMap,
        structure: Structure,
        barrier: np.ndarray,
        shapes: Sequence[tuple[int, ...]],
        sigma: float,
        dtype: type = np.float32,
    ) -> None:
        """The shared scores are `barrier`, of 0 and -inf, plus weights of `shapes` that broadcast to it."""
        self.design, self.structure, self.sigma, self.dtype = design, structure, sigma, dtype
        self._barrier, self._shapes = barrier, shapes
        self._bounds = np.cumsum([design.rows * design.tags, *map(np.prod, shapes)])
        self.size = int(self._bounds[-1])
        self.mean: np.ndarray | None = None
        """Of the prior, if it is not zero. Fits start there."""

    def _split(self, weights: np.ndarray) -> tuple[np.ndarray, list[np.ndarray]]:
        if len(weights) != self.size:
            raise ValueError("the weights do not fit this CRF")
        local, *shared = np.split(weights, self._bounds[:-1])
        shaped = [part.reshape(shape) for part, shape in zip(shared, self._shapes, strict=True)]
        return local.reshape(-1, self.design.tags), shaped

    def pack(self, local: Mapping[str, np.ndarray], shared: list[np.ndarray]) -> np.ndarray:
        parts = self.design.pack(local), *shared
        return np.concatenate([part.ravel() for part in parts]).astype(self.dtype)

    def unpack(self, weights: np.ndarray) -> tuple[dict[str, np.ndarray], list[np.ndarray]]:
        local, shared = self._split(weights)
        return self.design.unpack(local), [part.astype(np.float32) for part in shared]

    def scores(self, weights: np.ndarray, out: np.ndarray | None = None) -> Scores:
        local, shared = self._split(weights)
        return Scores(self.design.emissions(local, out), sum(shared, self._barrier))

    def deviation(self, weights: np.ndarray) -> np.ndarray:
        return weights if self.mean is None else weights - self.mean

    def prior(self, weights: np.ndarray) -> float:
        return dot(deviation := self.deviation(weights), deviation) / (2 * self.sigma**2)

    def soft_target(self, q: Posterior) -> Target:
        """Match the expected counts of q, a distribution of this CRF's structure."""
        q = self.structure.weighted(q)
        return lambda scores: (expected_score(q, scores), q)

    def hard_target(self, labels: np.ndarray) -> Target:
        """Match the given labels. Gaps (labels below 0) are summed over."""
        structure, known = self.structure, np.flatnonzero(labels >= 0)
        if len(known) == len(labels):
            like = Scores(np.empty((0, self.design.tags), self.dtype), self._barrier)
            return self.soft_target(structure.point_mass(labels, like))
        allowed = np.eye(self.design.tags, dtype=bool)[labels[known]]

        def consistent_labellings(scores: Scores) -> tuple[float, Posterior]:
            q = structure.posterior(structure.restrict(scores, known, allowed))
            return dot(structure.weights, q.log_z), structure.weighted(q)

        return consistent_labellings

    def objective(self, target: Target) -> Objective:
        structure = self.structure
        buffers: np.ndarray = np.empty((2, structure.offsets[-1], self.design.tags), self.dtype)
        local_scores, marginals = buffers

        def value_and_gradient(weights: np.ndarray, gradient: np.ndarray) -> float:
            scores = self.scores(weights, local_scores)
            p = structure.posterior(scores, out=marginals)
            matched, q = target(scores)
            local, shared = self._split(gradient)
            # Subtracting per token keeps float32 sums over frequent words accurate.
            excess = combine(1, structure.weighted(p).marginals, -1, q.marginals, out=marginals)
            self.design.feature_counts(excess, local)
            for part in shared:
                unread = tuple(axis for axis, size in enumerate(part.shape) if size == 1)
                part[...] = (p.counts - q.counts).sum(axis=unread, keepdims=True)
            combine(1, gradient, self.sigma**-2, self.deviation(weights), out=gradient)
            return dot(structure.weights, p.log_z) - matched + self.prior(weights)

        return value_and_gradient

    @cached_property
    def _optimiser(self) -> LBFGS:
        """Rare features take longer steps, as the objective curves less along them."""
        uses: np.ndarray = np.repeat(self.structure.weights, np.diff(self.structure.offsets)).astype(
            self.dtype
        )
        frequency: np.ndarray = np.empty(self.size, self.dtype)
        local, shared = self._split(frequency)
        local[...] = self.design.frequencies(uses).reshape(len(local), -1)
        for part in shared:
            part[...] = uses.sum() * self.design.tags / part.size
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
        patience: int = 5,
    ) -> np.ndarray:
        if start is None:
            start = np.zeros(self.size, self.dtype) if self.mean is None else self.mean.copy()
        return self._optimiser.minimise(
            self.objective(target), start, iterations, tolerance, stage, patience
        )[0]
