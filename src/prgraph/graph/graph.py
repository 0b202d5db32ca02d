"""A weighted, undirected graph whose vertices are groups of tokens."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from prgraph.features.group import Stored


@dataclass(frozen=True, eq=False)
class Graph:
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
        directed = sparse.csr_array(
            (similarities[listed], neighbours[listed], indptr), shape=(len(listed),) * 2
        )
        directed.has_canonical_format = True  # The search lists neighbours by index.
        return cls(vertex_of_token, directed.minimum(directed.T).copy())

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
        return sparse.diags_array(self.weights.sum(axis=1), format="csr") - self.weights

    def stored(self) -> Stored:
        edges = {"data": self.weights.data, "indices": self.weights.indices, "indptr": self.weights.indptr}
        return Stored({}, {"vertex_of_token": self.vertex_of_token, **edges})

    @classmethod
    def restored(cls, stored: Stored) -> Self:
        vertex_of_token, data, indices, indptr = stored.arrays.values()
        return cls(vertex_of_token, sparse.csr_array((data, indices, indptr), shape=(len(indptr) - 1,) * 2))
