"""The penalty g(m) on the token marginals of q: the interface, and the shipped penalties."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from prgraph.corpus import NO_TAG, Corpus, normalise
from prgraph.errors import InputError
from prgraph.graph.graph import Graph
from prgraph.numeric.linalg import SparseMatrix, combine, dot


class Regularizer(ABC):
    """A convex, differentiable function of the marginals. Regularisers add, and scale by weights."""

    @abstractmethod
    def value_and_gradient(self, marginals: np.ndarray) -> tuple[float, np.ndarray]:
        """g(m) and dg/dm. `marginals` is (tokens, tags), covers the whole corpus and must not be changed."""

    def __add__(self, other: "Regularizer") -> "Regularizer":
        return WeightedSum([(1.0, self), (1.0, other)])

    def __mul__(self, weight: float) -> "Regularizer":
        return WeightedSum([(weight, self)])

    __rmul__ = __mul__


class WeightedSum(Regularizer):
    def __init__(self, terms: Sequence[tuple[float, Regularizer]]) -> None:
        if any(not weight >= 0 for weight, _ in terms):
            raise InputError("a regulariser's weight must not be negative, or the penalty is not convex")
        self.terms = [(weight, term) for weight, term in terms if weight]

    def value_and_gradient(self, marginals: np.ndarray) -> tuple[float, np.ndarray]:
        value, gradient = 0.0, np.zeros_like(marginals)
        for weight, term in self.terms:
            part, slope = term.value_and_gradient(marginals)
            if np.shape(slope) != marginals.shape:
                raise InputError(
                    f"{type(term).__name__} gave a gradient of shape {np.shape(slope)}, not {marginals.shape}"
                )
            value += weight * float(part)
            combine(1, gradient, weight, np.asarray(slope), out=gradient)
        return value, gradient


class Laplacian(Regularizer):
    """strength * sum over edges of w_ab |v_a - v_b|^2, where v is the mean marginal of a vertex's tokens."""

    def __init__(self, graph: Graph, strength: float = 1.0) -> None:
        self._average = SparseMatrix(graph.averaging())
        self._twice_laplacian = SparseMatrix(graph.laplacian() * (2 * strength))

    def value_and_gradient(self, marginals: np.ndarray) -> tuple[float, np.ndarray]:
        vertices = self._average.times(marginals)
        pull = self._twice_laplacian.times(vertices)
        return dot(vertices, pull) / 2, self._average.transpose_times(pull)


def _tag_ids(corpus: Corpus, tags: Collection[str]) -> list[int]:
    if unknown := sorted(set(tags) - set(corpus.tagset)):
        raise InputError(
            f"a regulariser names the tag {unknown[0]!r}; the tags are {' '.join(corpus.tagset)}"
        )
    return [corpus.tagset.index(tag) for tag in tags]


class TagProportions(Regularizer):
    """tokens * |mean marginal - expected proportions|^2, over the tags that `proportions` names.

    By default the expected proportions are those of the labelled tokens.
    """

    def __init__(self, corpus: Corpus, proportions: Mapping[str, float] | None = None) -> None:
        if proportions is None:
            counts = np.bincount(corpus.tags[corpus.tags != NO_TAG], minlength=len(corpus.tagset))
            proportions = dict(zip(corpus.tagset, counts / counts.sum(), strict=True))
        self._tags = _tag_ids(corpus, proportions)
        self._expected = np.array(list(proportions.values()), float)

    def value_and_gradient(self, marginals: np.ndarray) -> tuple[float, np.ndarray]:
        excess = np.zeros(marginals.shape[1])
        excess[self._tags] = marginals.mean(axis=0, dtype=float)[self._tags] - self._expected
        return len(marginals) * (excess @ excess), np.tile(
            (2 * excess).astype(marginals.dtype), (len(marginals), 1)
        )


class LinearConstraints(Regularizer):
    """Expectation constraints A m <= b with squared slack: g = strength / 2 * |max(0, A m - b)|^2.

    A has a column for each (token, tag), tags running fastest. This is posterior regularisation (Ganchev
    et al. 2010); the constraints become hard as `strength` grows.
    """

    def __init__(self, matrix: Any, bounds: np.ndarray, strength: float = 1.0) -> None:
        self.matrix, self.bounds, self.strength = (
            sparse.csr_array(matrix),
            np.asarray(bounds, float),
            strength,
        )

    def value_and_gradient(self, marginals: np.ndarray) -> tuple[float, np.ndarray]:
        violation = np.maximum(0, self.matrix @ marginals.ravel() - self.bounds)
        gradient = self.strength * (self.matrix.T @ violation)
        return self.strength / 2 * (violation @ violation), gradient.reshape(marginals.shape).astype(
            marginals.dtype
        )


def _at_least(
    corpus: Corpus, groups: np.ndarray, tags: Collection[str], minimum: np.ndarray
) -> LinearConstraints:
    """Each group of tokens (-1 is none) carries the tags at least `minimum` times, in expectation."""
    tokens = np.flatnonzero(groups >= 0)
    members = sparse.csr_array(
        (np.ones(len(tokens)), (groups[tokens], tokens)), shape=(len(minimum), len(groups))
    )
    wanted = np.isin(np.arange(len(corpus.tagset)), _tag_ids(corpus, tags))
    return LinearConstraints(-sparse.kron(members, sparse.csr_array(wanted[None].astype(float))), -minimum)


def at_least_one(corpus: Corpus, tags: Collection[str]) -> LinearConstraints:
    """Every sentence has at least one of these tags: a verb, say."""
    return _at_least(corpus, corpus.sentence_of_token, tags, np.ones(len(corpus)))


def mostly(
    corpus: Corpus, words: Collection[str], tags: Collection[str], share: float = 0.8
) -> LinearConstraints:
    """Each of these words has one of these tags in at least `share` of its uses."""
    listed = set(map(normalise, words))
    is_listed = np.array([word in listed for word in corpus.words])
    groups = np.where(is_listed, np.cumsum(is_listed) - 1, -1)[corpus.tokens]
    return _at_least(
        corpus, groups, tags, share * np.bincount(groups[groups >= 0], minlength=is_listed.sum())
    )


def check_gradient(regularizer: Regularizer, corpus: Corpus, tolerance: float = 1e-4, seed: int = 0) -> float:
    """Compare the gradient with central differences along random directions, and probe convexity.

    Raises AssertionError on a mismatch. Returns the largest relative error.
    """
    random = np.random.default_rng(seed)
    worst, step = 0.0, 1e-6
    for concentration in (0.3, 1.0, 10.0) * 3:
        point, other = random.dirichlet(np.full(len(corpus.tagset), concentration), (2, len(corpus.tokens)))
        point = 0.99 * point + 0.01 / len(corpus.tagset)
        value, gradient = regularizer.value_and_gradient(point)
        direction = random.standard_normal(point.shape)
        ahead, behind = (
            regularizer.value_and_gradient(point + sign * step * direction)[0] for sign in (1, -1)
        )
        measured, claimed = (ahead - behind) / (2 * step), float(np.sum(gradient * direction))
        error = abs(measured - claimed) / max(abs(measured), float(np.linalg.norm(gradient)), 1e-8)
        if not error <= tolerance:
            raise AssertionError(
                f"the gradient gives a slope of {claimed:.6g}, but the value gives {measured:.6g}"
            )
        tangent = value + np.sum(gradient * (other - point))
        if regularizer.value_and_gradient(other)[0] < tangent - tolerance * max(1, abs(tangent)):
            raise AssertionError("the value falls below its tangent, so it is not convex")
        worst = max(worst, error)
    return worst
