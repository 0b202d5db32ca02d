"""The penalty g(m) on the token marginals of q: the interface, and the shipped penalties."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np
from scipy import sparse

from prgraph.base.errors import InputError
from prgraph.data.corpus import NO_TAG, Corpus, normalise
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


def _checked_weight(weight: Any) -> float:
    # A negative weight would make the penalty concave.
    if not (isinstance(weight, Real) and 0 <= float(weight) < np.inf):
        raise InputError(
            f"a regulariser's weight must be a finite number that is not negative, not {weight!r}"
        )
    return float(weight)


def checked_result(result: Any, marginals: np.ndarray, name: str) -> tuple[float, np.ndarray]:
    """The value and gradient of a regulariser that may be a user's, and so may give anything."""
    if not (isinstance(result, tuple | list) and len(result) == 2):
        raise InputError(f"{name} must give a pair: its value and its gradient")
    value, gradient = map(np.asarray, result)
    if value.size != 1:
        raise InputError(f"{name} gave a value of shape {value.shape}; sum it to one number")
    if gradient.shape != marginals.shape:
        raise InputError(f"{name} gave a gradient of shape {gradient.shape}, not {marginals.shape}")
    return float(value.item()), gradient


class WeightedSum(Regularizer):
    def __init__(self, terms: Sequence[tuple[float, Regularizer]]) -> None:
        self.terms = [(float(weight), term) for weight, term in terms if _checked_weight(weight)]

    def value_and_gradient(self, marginals: np.ndarray) -> tuple[float, np.ndarray]:
        value, gradient = 0.0, np.zeros_like(marginals)
        for weight, term in self.terms:
            part, slope = checked_result(term.value_and_gradient(marginals), marginals, type(term).__name__)
            value += weight * part
            combine(1, gradient, weight, slope, out=gradient)
        return value, gradient


class Laplacian(Regularizer):
    """strength * sum over edges of w_ab |v_a - v_b|^2, where v is the mean marginal of a vertex's tokens."""

    def __init__(self, graph: Graph | sparse.sparray | sparse.spmatrix, strength: float = 1.0) -> None:
        graph = graph if isinstance(graph, Graph) else Graph.given(graph)
        self._average = SparseMatrix(graph.averaging())
        self._twice_laplacian = SparseMatrix(graph.laplacian() * (2 * _checked_weight(strength)))

    def value_and_gradient(self, marginals: np.ndarray) -> tuple[float, np.ndarray]:
        vertices = self._average.times(marginals)
        pull = self._twice_laplacian.times(vertices)
        return dot(vertices, pull) / 2, self._average.transpose_times(pull)


class Pooled(Regularizer):
    """A regulariser of sums of the marginals. `sums` maps them, flattened, to its own `rows`, flattened."""

    def __init__(self, regularizer: Regularizer, sums: sparse.csr_array, rows: int) -> None:
        self._regularizer, self._sums, self._rows = regularizer, sums.tocoo(), rows

    def value_and_gradient(self, marginals: np.ndarray) -> tuple[float, np.ndarray]:
        pooled = (self._sums @ marginals.ravel()).reshape(self._rows, -1)
        value, gradient = self._regularizer.value_and_gradient(pooled)
        return value, (self._sums.T @ gradient.ravel()).reshape(marginals.shape)


def _names(names: Collection[str]) -> list[str]:
    """In the corpus's spelling. A lone string is one name, not its letters."""
    listed = [names] if isinstance(names, str) else list(names)
    if others := [name for name in listed if not isinstance(name, str)]:
        raise InputError(f"a regulariser's words and tags must be strings, not {others[0]!r}; quote it")
    return [normalise(name) for name in listed]


def _tag_ids(corpus: Corpus, tags: Collection[str]) -> list[int]:
    tags = _names(tags)
    if unknown := sorted(set(tags) - set(corpus.tagset)):
        raise InputError(
            f"a regulariser names the tag {unknown[0]!r}; the tags are {' '.join(corpus.tagset)}"
        )
    return [corpus.tagset.index(tag) for tag in tags]


def _checked_share(share: Any) -> float:
    if not (isinstance(share, Real) and 0 <= float(share) <= 1):
        raise InputError(f"a regulariser's proportion must be a number from 0 to 1, not {share!r}")
    return float(share)


class TagProportions(Regularizer):
    """tokens * |mean marginal - expected proportions|^2, over the tags that `proportions` names.

    By default the expected proportions are those of the labelled tokens.
    """

    def __init__(self, corpus: Corpus, proportions: Mapping[str, float] | None = None) -> None:
        if proportions is None:
            counts = np.bincount(corpus.tags[corpus.tags != NO_TAG], minlength=len(corpus.tagset))
            if not counts.any():
                raise InputError("the corpus has no tags to take proportions from; give `proportions`")
            proportions = dict(zip(corpus.tagset, counts / counts.sum(), strict=True))
        self._tags = _tag_ids(corpus, proportions)
        self._expected = np.array([_checked_share(share) for share in proportions.values()])

    def value_and_gradient(self, marginals: np.ndarray) -> tuple[float, np.ndarray]:
        excess = np.zeros(marginals.shape[1])
        excess[self._tags] = marginals.mean(axis=0, dtype=float)[self._tags] - self._expected
        slope = (2 * excess).astype(marginals.dtype)
        return len(marginals) * float(excess @ excess), np.tile(slope, (len(marginals), 1))


class LinearConstraints(Regularizer):
    """Expectation constraints A m <= b with squared slack: g = strength / 2 * |max(0, A m - b)|^2.

    A has a column for each (token, tag), tags running fastest. This is posterior regularisation (Ganchev
    et al. 2010); the constraints become hard as `strength` grows.
    """

    def __init__(self, matrix: Any, bounds: np.ndarray, strength: float = 1.0) -> None:
        self.matrix, self.bounds = sparse.csr_array(matrix), np.asarray(bounds, float)
        self.strength = _checked_weight(strength)
        if self.matrix.ndim != 2 or self.bounds.shape != self.matrix.shape[:1]:
            raise InputError("linear constraints need a matrix, and one bound for each of its rows")

    def value_and_gradient(self, marginals: np.ndarray) -> tuple[float, np.ndarray]:
        violation = np.maximum(0, self.matrix @ marginals.ravel() - self.bounds)
        gradient = (self.matrix.T @ (self.strength * violation)).astype(marginals.dtype)
        return self.strength / 2 * (violation @ violation), gradient.reshape(marginals.shape)


def _at_least(
    corpus: Corpus, groups: np.ndarray, tags: Collection[str], minimum: np.ndarray, strength: float
) -> LinearConstraints:
    """Each group of tokens (-1 is none) carries the tags at least `minimum` times, in expectation."""
    tokens = np.flatnonzero(groups >= 0)
    members = sparse.csr_array(
        (np.ones(len(tokens)), (groups[tokens], tokens)), shape=(len(minimum), len(groups))
    )
    wanted = np.isin(np.arange(len(corpus.tagset)), _tag_ids(corpus, tags))
    counts = sparse.kron(members, sparse.csr_array(wanted[None].astype(float)), format="csr")
    return LinearConstraints(-counts, -minimum, strength)


def at_least_one(corpus: Corpus, tags: Collection[str], strength: float = 1.0) -> LinearConstraints:
    """Every sentence that is not empty has at least one of these tags: a verb, say."""
    return _at_least(corpus, corpus.sentence_of_token, tags, np.minimum(corpus.lengths, 1.0), strength)


def mostly(
    corpus: Corpus, words: Collection[str], tags: Collection[str], share: float = 0.8, strength: float = 1.0
) -> LinearConstraints:
    """Each of these words has one of these tags in at least `share` of its uses."""
    listed = set(_names(words))
    is_listed = np.array([word in listed for word in corpus.words])
    groups = np.where(is_listed, np.cumsum(is_listed) - 1, -1)[corpus.tokens]
    uses = np.bincount(groups[groups >= 0], minlength=is_listed.sum())
    return _at_least(corpus, groups, tags, _checked_share(share) * uses, strength)


def _probes(tokens: int, tags: int, random: np.random.Generator) -> Iterator[np.ndarray]:
    """Marginals that are peaked, that are even, and that favour each tag in turn.

    Only the last kind breaks a constraint such as "at least one verb", whose gradient is otherwise zero.
    """
    for concentration in (0.3, 1.0, 10.0):
        yield 0.99 * random.dirichlet(np.full(tags, concentration), tokens) + 0.01 / tags
    for favoured in np.eye(tags):
        yield 0.99 * favoured + 0.01 * random.dirichlet(np.full(tags, 10.0), tokens)


def _guarded_call(regularizer: Regularizer, marginals: np.ndarray) -> tuple[float, np.ndarray]:
    given = marginals.copy()
    result = regularizer.value_and_gradient(given)
    try:
        value, gradient = checked_result(result, marginals, type(regularizer).__name__)
    except InputError as error:
        raise AssertionError(str(error)) from error
    if not np.array_equal(given, marginals):
        raise AssertionError("the regulariser changed the marginals; work on a copy")
    # A regulariser may reuse its array at the next call.
    return value, np.array(gradient, float)


def check_gradient(regularizer: Regularizer, corpus: Corpus, tolerance: float = 1e-4, seed: int = 0) -> float:
    """Compare the gradient with central differences along random directions, and probe convexity.

    Raises AssertionError on a mismatch. Returns the largest relative error.
    """
    tokens, tags = len(corpus.tokens), len(corpus.tagset)
    if not (tokens and tags):
        raise InputError("the gradient check needs a corpus with words and a tag set")
    random = np.random.default_rng(seed)
    worst, step = 0.0, min(1e-6, 1e-5 / tags)
    for point in _probes(tokens, tags, random):
        value, gradient = _guarded_call(regularizer, point)
        direction = random.standard_normal(point.shape)
        ahead, behind = (_guarded_call(regularizer, point + sign * step * direction)[0] for sign in (1, -1))
        measured, claimed = (ahead - behind) / (2 * step), float(np.sum(gradient * direction))
        error = abs(measured - claimed) / max(abs(measured), float(np.linalg.norm(gradient)), 1e-8)
        if not error <= tolerance:
            raise AssertionError(
                f"the gradient gives a slope of {claimed:.6g}, but the value gives {measured:.6g}"
            )
        other = random.dirichlet(np.ones(tags), tokens)
        tangent = value + np.sum(gradient * (other - point))
        if _guarded_call(regularizer, other)[0] < tangent - tolerance * max(1, abs(tangent)):
            raise AssertionError("the value falls below its tangent, so it is not convex")
        worst = max(worst, error)
    return worst
