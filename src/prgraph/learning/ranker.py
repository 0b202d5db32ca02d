"""A log-linear choice of one among several candidates that have named features."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from prgraph.base.stored import Stored, numbered
from prgraph.numeric.lbfgs import LBFGS

Description = Mapping[str, float]
"""A candidate's features, by name."""

_MEMORY = 8
_ITERATIONS = 200
_TOLERANCE = 2e-3


def description_matrix(
    descriptions: Iterable[Description], index: Mapping[str, int] | None = None
) -> tuple[sparse.csr_array, Mapping[str, int]]:
    """A row for each, over the features in `index`, or over all that occur."""
    names: list[str] = []
    values: list[float] = []
    ends = [0]
    for description in descriptions:
        names += description
        values += description.values()
        ends.append(len(names))
    if index is None:
        index = {name: column for column, name in enumerate(dict.fromkeys(names))}
    columns = np.fromiter(map(index.get, names, repeat(-1)), np.int32, len(names))
    known = columns >= 0
    entries = np.array(values, np.float32)[known], columns[known], np.append(0, np.cumsum(known))[ends]
    return sparse.csr_array(entries, shape=(len(ends) - 1, len(index))), index


class Options(NamedTuple):
    """A row of features for each candidate, and the number of candidates of each choice, which is never 0."""

    matrix: sparse.csr_array
    sizes: np.ndarray

    @classmethod
    def of(
        cls, choices: Sequence[Sequence[Description]], index: Mapping[str, int] | None = None
    ) -> tuple[Self, Mapping[str, int]]:
        matrix, index = description_matrix((each for choice in choices for each in choice), index)
        return cls(matrix, np.array([len(choice) for choice in choices], int)), index

    def log_probabilities(self, weights: np.ndarray) -> np.ndarray:
        scores, starts = self.matrix @ weights, np.cumsum(self.sizes) - self.sizes
        scores -= np.repeat(np.maximum.reduceat(scores, starts), self.sizes)
        return scores - np.repeat(np.log(np.add.reduceat(np.exp(scores), starts)), self.sizes)

    def probabilities(self, weights: np.ndarray) -> list[np.ndarray]:
        return np.split(np.exp(self.log_probabilities(weights)), np.cumsum(self.sizes))[:-1]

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
    index: Mapping[str, int]
    weights: np.ndarray

    @classmethod
    def blank(cls) -> Self:
        return cls({}, np.zeros(0, np.float32))

    @classmethod
    def fit(cls, choices: Sequence[Sequence[Description]], counts: Iterable[float], sigma: float) -> Self:
        """`counts` runs over the candidates of all the choices."""
        described, index = Options.of(choices)
        return cls(index, described.fit(np.fromiter(counts, np.float32), sigma))

    def probabilities(self, choices: Sequence[Sequence[Description]]) -> list[np.ndarray]:
        return Options.of(choices, self.index)[0].probabilities(self.weights) if choices else []

    def stored(self) -> Stored:
        return Stored({"features": list(self.index)}, {"weights": self.weights})

    @classmethod
    def restored(cls, stored: Stored) -> Self:
        index = numbered(stored.header["features"])
        return cls(index, stored.array("weights", len(index)))
