"""A weighted, undirected graph whose vertices are groups of tokens."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from prgraph.base.errors import InputError
from prgraph.base.stored import Stored


@dataclass(frozen=True, eq=False)
class Graph:
    """Tokens with the same vertex are smoothed as one, by the mean of their tag probabilities."""

    vertex_of_token: np.ndarray
    """-1 for a token with no vertex."""
    weights: sparse.csr_array
    """Symmetric, with an empty diagonal."""

    @classmethod
    def mutual(cls, vertex_of_token: np.ndarray, neighbours: np.ndarray, similarities: np.ndarray) -> Self:
        """Join the vertices that list each other. Rows of `neighbours` are padded with -1."""
        listed = neighbours >= 0
        indptr = np.concatenate([[0], np.cumsum(listed.sum(axis=1))])
        indptr = indptr.astype(np.int32) if indptr[-1] < 2**31 else indptr
        entries = similarities[listed], neighbours[listed], indptr
        directed = sparse.csr_array(entries, shape=(len(listed),) * 2)
        directed.has_canonical_format = True  # The search lists neighbours by index.
        return cls(vertex_of_token, directed.minimum(directed.T).copy())

    @classmethod
    def given(
        cls, graph: "Graph | sparse.sparray | sparse.spmatrix | np.ndarray", tokens: int | None = None
    ) -> Self:
        """A user's graph, checked, less its empty vertices. In a bare matrix, each token is a vertex."""
        vertices, matrix = (
            (graph.vertex_of_token, graph.weights) if isinstance(graph, Graph) else (None, graph)
        )
        try:
            weights = sparse.csr_array(matrix, copy=True).astype(float, casting="same_kind")
            weights.check_format()
        except (TypeError, ValueError) as error:
            raise InputError("the graph must be a SciPy sparse matrix of real numbers, or a Graph") from error
        tokens = weights.shape[0] if tokens is None else tokens
        size = tokens if vertices is None else weights.shape[0]
        if weights.shape != (size, size):
            each = "token of X, in order" if vertices is None else "vertex"
            raise InputError(
                f"the graph has the shape {weights.shape}, not {size, size}: a row for each {each}"
            )
        vertices = np.arange(tokens) if vertices is None else np.asarray(vertices)
        if vertices.shape != (tokens,) or vertices.dtype.kind not in "iu":
            raise InputError(
                f"vertex_of_token must hold a whole number for each of the {tokens:,} tokens of X"
            )
        used = np.unique(vertices[vertices != -1])
        if len(strays := used[(used < 0) | (used >= size)]):
            raise InputError(
                f"vertex_of_token holds {strays[0]}, but vertices go from 0 to {size - 1}, or -1"
            )
        weights.sum_duplicates()
        if not (np.abs(weights.data) < 1e30).all():
            raise InputError("the graph has a weight that is NaN, infinite or above 1e30")
        if (weights.data < 0).any():
            raise InputError("the graph has a negative weight; weights are similarities, of 0 or more")
        if (abs(weights - weights.T) - 1e-4 * (weights + weights.T)).data.max(initial=0) > 0:
            raise InputError("the graph is not symmetric; try W.maximum(W.T), or W.minimum(W.T)")
        upper = sparse.triu(weights[used][:, used], 1, format="csr").astype(np.float32)
        renumbered = np.where(vertices == -1, -1, np.searchsorted(used, vertices))
        return cls(renumbered.astype(np.int32), upper + upper.T)

    @property
    def size(self) -> int:
        return self.weights.shape[0]

    def averaging(self) -> sparse.csr_array:
        """P: (vertices, tokens), the mean over each vertex's tokens."""
        tokens = np.flatnonzero(self.vertex_of_token >= 0)
        vertices = self.vertex_of_token[tokens]
        shares = 1 / np.bincount(vertices)[vertices]
        return sparse.csr_array((shares, (vertices, tokens)), shape=(self.size, len(self.vertex_of_token)))

    def laplacian(self) -> sparse.csr_array:
        weights = sparse.csr_array(self.weights)
        return sparse.diags_array(weights.sum(axis=1), format="csr") - weights

    def stored(self) -> Stored:
        edges = {"data": self.weights.data, "indices": self.weights.indices, "indptr": self.weights.indptr}
        return Stored({}, {"vertex_of_token": self.vertex_of_token, **edges})

    @classmethod
    def restored(cls, stored: Stored) -> Self:
        vertex_of_token, data, indices, indptr = stored.arrays.values()
        return cls(vertex_of_token, sparse.csr_array((data, indices, indptr), shape=(len(indptr) - 1,) * 2))
