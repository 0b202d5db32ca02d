"""A log-linear choice of one among several candidates that have named features."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from prgraph.base.stored import Stored
from prgraph.learning.descriptions import Descriptions, Index
from prgraph.numeric.lbfgs import LBFGS

Description = Mapping[str, float]
"""A candidate's features, by name."""

_MEMORY = 8
_ITERATIONS = 200
_TOLERANCE = 2e-3


class Choices(NamedTuple):
    """The candidates of one choice after another, and the number of each, which is never 0."""

    described: Descriptions
    sizes: np.ndarray

    @classmethod
    def listed(cls, choices: Sequence[Sequence[Description]]) -> Self:
        described = Descriptions.listed([each for choice in choices for each in choice])
        return cls(described, np.fromiter(map(len, choices), np.int64))


def best_of(chances: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The place, among all the candidates, of each choice's first likeliest."""
    starts = sizes.cumsum() - sizes
    best = np.flatnonzero(~(chances < np.maximum.reduceat(chances, starts).repeat(sizes)))
    return best[best.searchsorted(starts)]


class Options(NamedTuple):
    """Choices with a row of features for each candidate."""

    matrix: sparse.csr_array
    sizes: np.ndarray

    @classmethod
    def of(cls, choices: Choices, index: Index | None = None) -> tuple[Self, Index]:
        """Over the features in `index`, or over all that occur."""
        index = Index.of(choices.described) if index is None else index
        return cls(index.matrix(choices.described).tocsr(), choices.sizes), index

    def log_probabilities(self, weights: np.ndarray) -> np.ndarray:
        scores, starts = self.matrix @ weights, np.cumsum(self.sizes) - self.sizes
        scores -= np.repeat(np.maximum.reduceat(scores, starts), self.sizes)
        return scores - np.repeat(np.log(np.add.reduceat(np.exp(scores), starts)), self.sizes)

    def probabilities(self, weights: np.ndarray) -> np.ndarray:
        return np.exp(self.log_probabilities(weights))

    def fit(self, counts: np.ndarray, sigma: float, mean: np.ndarray | float = 0) -> np.ndarray:
        """The weights less their prior's `mean`, given its deviation and how often each was right."""
        start = np.zeros(self.matrix.shape[1], np.float32)
        if not (counts.any() and len(start)):
            return start
        totals = np.repeat(np.add.reduceat(counts, np.cumsum(self.sizes) - self.sizes), self.sizes)

        def objective(weights: np.ndarray, gradient: np.ndarray) -> float:
            log_p = self.log_probabilities(weights + mean)
            gradient[:] = self.matrix.T @ (totals * np.exp(log_p) - counts) + weights / sigma**2
            return np.sum(weights**2, dtype=float) / (2 * sigma**2) - np.sum(counts * log_p, dtype=float)

        uses = self.matrix.power(2).T @ (totals / np.repeat(self.sizes, self.sizes))
        steps = ((uses + 10 / sigma**2) ** -0.75).astype(np.float32)
        return LBFGS(steps, _MEMORY).minimise(objective, start, _ITERATIONS, _TOLERANCE)[0]


@dataclass(frozen=True, eq=False)
class Ranker:
    index: Index
    weights: np.ndarray

    @classmethod
    def blank(cls) -> Self:
        return cls(Index(), np.zeros(0, np.float32))

    @classmethod
    def fit(cls, choices: Choices, counts: Iterable[float], sigma: float) -> Self:
        """`counts` runs over the candidates of all the choices."""
        options, index = Options.of(choices)
        return cls(index, options.fit(np.fromiter(counts, np.float32), sigma))

    def probabilities(self, choices: Choices) -> np.ndarray:
        """Of the candidates of all the choices."""
        return Options.of(choices, self.index)[0].probabilities(self.weights)

    def stored(self) -> Stored:
        return Stored({"features": self.index.names}, {"weights": self.weights})

    @classmethod
    def restored(cls, stored: Stored) -> Self:
        index = Index.restored(stored.header["features"])
        return cls(index, stored.array("weights", len(index)))
