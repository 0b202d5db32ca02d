"""The linear map from emission weights to each token's scores, and its transpose.

Features are scored once per word type, and each token then gathers the scores of its neighbours.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy import sparse

from prgraph.data.corpus import Corpus
from prgraph.features.group import Block
from prgraph.numeric.linalg import DenseMatrix, SparseMatrix


def _merge_private_features(matrix: sparse.csr_array) -> sparse.csr_array:
    """An orthonormal basis that joins the features that occur in one row only.

    Under an L2 prior their weights stay proportional, so one weight per row does the same work. That
    removes about half of all weights.
    """
    columns = sparse.csc_array(matrix)
    rows, features = matrix.shape
    private = np.flatnonzero(np.diff(columns.indptr) == 1)
    group, values = np.arange(features), np.ones(features)
    group[private] = features + columns.indices[columns.indptr[private]]
    values[private] = columns.data[columns.indptr[private]]
    values /= np.sqrt(np.bincount(group, values**2, features + rows))[group]
    groups, merged = np.unique(group, return_inverse=True)
    return sparse.csr_array((values, (np.arange(features), merged)), shape=(features, len(groups)))


class _Part(NamedTuple):
    matrix: SparseMatrix | DenseMatrix
    basis: sparse.csr_array | None
    offsets: int
    weights: slice
    table: slice


class Design:
    def __init__(self, corpus: Corpus, blocks: Mapping[str, Block], tags: int) -> None:
        """Weights are one (rows, tags) array."""
        self.tags = tags
        self._parts: dict[str, _Part] = {}
        self.rows = self._table_rows = 0
        gathered = []
        for name, block in blocks.items():
            basis = _merge_private_features(block.matrix) if sparse.issparse(block.matrix) else None
            values = block.matrix if basis is None else block.matrix @ basis
            matrix = SparseMatrix(values) if sparse.issparse(values) else DenseMatrix(values)
            width = len(block.offsets)
            weights = slice(self.rows, self.rows + matrix.shape[1] * width)
            table = slice(self._table_rows, self._table_rows + matrix.shape[0] * width)
            self._parts[name] = _Part(matrix, basis, width, weights, table)
            self.rows, self._table_rows = weights.stop, table.stop
            own = np.arange(len(corpus.tokens)) if block.per_token else corpus.tokens
            first = (table.start + own * width).astype(np.int32)
            for slot, offset in enumerate(block.offsets):
                gathered.append(corpus.shifted(first + slot, offset, -1))
        columns = np.stack(gathered, axis=1)
        inside = columns >= 0
        indptr = np.concatenate([[0], np.cumsum(inside.sum(axis=1))])
        entries = np.ones(indptr[-1], np.float32), columns[inside], indptr
        self._gather = SparseMatrix(sparse.csr_array(entries, shape=(len(columns), self._table_rows)))
        self._table = np.empty((0, tags))

    def _table_like(self, array: np.ndarray) -> np.ndarray:
        if self._table.dtype != array.dtype or len(self._table) != self._table_rows:
            self._table = np.empty((self._table_rows, self.tags), array.dtype)
        return self._table

    def emissions(self, weights: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
        table = self._table_like(weights)
        for part in self._parts.values():
            width = part.offsets * self.tags
            part.matrix.times(weights[part.weights].reshape(-1, width), table[part.table].reshape(-1, width))
        return self._gather.times(table, out)

    def feature_counts(self, per_token: np.ndarray, out: np.ndarray) -> None:
        """The transpose of `emissions`: for each feature and tag, the sum over tokens."""
        table = self._gather.transpose_times(per_token, self._table_like(per_token))
        for part in self._parts.values():
            width = part.offsets * self.tags
            sums, counts = table[part.table].reshape(-1, width), out[part.weights].reshape(-1, width)
            part.matrix.transpose_times(sums, counts)

    def frequencies(self, token_weights: np.ndarray) -> np.ndarray:
        """Each weight row's sum of squared feature values over the tokens."""
        uses = self._gather.transpose_times(token_weights[:, None])
        parts = self._parts.values()
        sums = ((part.matrix.matrix**2).T @ uses[part.table].reshape(-1, part.offsets) for part in parts)
        return np.concatenate([each.ravel() for each in sums])

    def pack(self, named: Mapping[str, np.ndarray]) -> np.ndarray:
        """One array from each block's (features, offsets, tags) weights."""
        rows = []
        for name, part in self._parts.items():
            flat = named[name].reshape(-1, part.offsets * self.tags)
            rows.append((flat if part.basis is None else part.basis.T @ flat).reshape(-1, self.tags))
        return np.concatenate(rows)

    def unpack(self, weights: np.ndarray) -> dict[str, np.ndarray]:
        named = {}
        for name, part in self._parts.items():
            flat = weights[part.weights].reshape(-1, part.offsets * self.tags)
            full = flat if part.basis is None else part.basis @ flat
            named[name] = full.astype(np.float32).reshape(-1, part.offsets, self.tags)
        return named
