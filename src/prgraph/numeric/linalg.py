"""Products and sums over fixed blocks, so that they use every thread and ignore how many there are."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from prgraph.numeric.compiling import inline, kernel
from prgraph.numeric.parallel import balanced_blocks, even_blocks, parallel_map
from prgraph.numeric.simd import LANES as L
from prgraph.numeric.simd import (
    filled_like,
    flush_subnormals,
    fma,
    load,
    load_first,
    pointer,
    restore_subnormals,
    splat,
    store,
    store_first,
    total,
    where_nonzero,
    widen,
    zeros_like,
)

ELEMENTS_PER_BLOCK = 1 << 17
Rows = tuple[np.ndarray, np.ndarray, np.ndarray]
"""The arrays of `SparseRows`, as kernels pass them."""


@inline
def _add_products(x: Any, y: Any, sums: Any) -> Any:
    return fma(widen(x), widen(where_nonzero(x, y)), sums)


@kernel
def _dot(a: np.ndarray, b: np.ndarray, start: int, stop: int) -> float:
    mode = flush_subnormals()
    x, y, last = pointer(a), pointer(b), stop - (stop - start) % L
    result = widen(zeros_like(x))
    for i in range(start, last, L):
        result = _add_products(load(x, i), load(y, i), result)
    result = _add_products(load_first(x, last, stop - last), load_first(y, last, stop - last), result)
    restore_subnormals(mode)
    return total(result)


@kernel
def _combine(
    a: float, x: np.ndarray, b: float, y: np.ndarray, out: np.ndarray, start: int, stop: int
) -> None:
    mode = flush_subnormals()
    u, v, last = filled_like(pointer(x), a), filled_like(pointer(x), b), stop - (stop - start) % L
    for i in range(start, last, L):
        store(pointer(out), i, fma(u, load(pointer(x), i), v * load(pointer(y), i)))
    value = fma(u, load_first(pointer(x), last, stop - last), v * load_first(pointer(y), last, stop - last))
    store_first(pointer(out), last, stop - last, value)
    restore_subnormals(mode)


@kernel
def _sparse_product(
    indptr: np.ndarray,
    indices: np.ndarray,
    data: np.ndarray,
    x: np.ndarray,
    out: np.ndarray,
    start: int,
    stop: int,
) -> None:
    mode = flush_subnormals()
    width = x.shape[1]
    bounds, columns, values = pointer(indptr), pointer(indices), pointer(data)
    source, target = pointer(x), pointer(out)
    if width <= L:
        for row in range(start, stop):
            s = zeros_like(source)
            for entry in range(bounds[row], bounds[row + 1]):
                s = fma(splat(values, entry), load_first(source, columns[entry] * width, width), s)
            store_first(target, row * width, width, s)
    else:
        for left in range(0, width, 3 * L):
            rest = width - left
            for row in range(start, stop):
                s0 = s1 = s2 = zeros_like(source)
                for entry in range(bounds[row], bounds[row + 1]):
                    value, i = splat(values, entry), columns[entry] * width + left
                    s0 = fma(value, load_first(source, i, rest), s0)
                    s1 = fma(value, load_first(source, i + L, rest - L), s1)
                    s2 = fma(value, load_first(source, i + 2 * L, rest - 2 * L), s2)
                store_first(target, row * width + left, rest, s0)
                store_first(target, row * width + left + L, rest - L, s1)
                store_first(target, row * width + left + 2 * L, rest - 2 * L, s2)
    restore_subnormals(mode)


def _output(out: np.ndarray | None, shape: tuple[int, ...], dtype: Any) -> np.ndarray:
    if out is None:
        return np.empty(shape, dtype)
    if out.shape != shape or out.dtype != dtype or not out.flags.c_contiguous:
        raise ValueError("`out` must be contiguous and match the result")
    return out


def dot(a: np.ndarray, b: np.ndarray) -> float:
    """The sum of a * b in float64. Where a is 0, b may be infinite."""
    if a.shape != b.shape:
        raise ValueError(f"shapes {a.shape} and {b.shape} differ")
    a, b = a.ravel(), b.ravel()
    return sum(parallel_map(lambda block: _dot(a, b, *block), even_blocks(a.size, ELEMENTS_PER_BLOCK)))


def combine(a: float, x: np.ndarray, b: float, y: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
    """a * x + b * y, in the type of x. `out` may be x or y."""
    if x.shape != y.shape:
        raise ValueError(f"shapes {x.shape} and {y.shape} differ")
    out = _output(out, x.shape, x.dtype)
    arguments = float(a), x.ravel(), float(b), y.astype(x.dtype, copy=False).ravel(), out.ravel()
    parallel_map(lambda block: _combine(*arguments, *block), even_blocks(x.size, ELEMENTS_PER_BLOCK))
    return out


def unit_rows(matrix: np.ndarray) -> np.ndarray:
    """Rows of zeros stay as they are."""
    return matrix / np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), 1e-12)


class SparseRows(NamedTuple):
    """A CSR matrix that is quick to make, as SciPy's is not. Entries in column -1 do not count."""

    indptr: np.ndarray
    indices: np.ndarray
    data: np.ndarray
    width: int

    @classmethod
    def of(cls, matrix: sparse.csr_array) -> "SparseRows":
        indptr, indices = matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32, copy=False)
        return cls(indptr, indices, matrix.data.astype(np.float32, copy=False), matrix.shape[1])

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.indptr) - 1, self.width

    def tocsr(self) -> sparse.csr_array:
        counts = self.indices >= 0
        if counts.all():
            return sparse.csr_array((self.data, self.indices, self.indptr), shape=self.shape)
        indptr = np.concatenate([[0], np.cumsum(counts)])[self.indptr]
        return sparse.csr_array((self.data[counts], self.indices[counts], indptr), shape=self.shape)


class SparseMatrix:
    """A fixed sparse matrix that multiplies narrow dense ones, in their precision."""

    def __init__(self, matrix: Any) -> None:
        self.matrix = sparse.csr_array(matrix)
        self.shape = self.matrix.shape
        self._indptr = self.matrix.indptr.astype(np.int64)
        self._indices = self.matrix.indices.astype(np.int32, copy=False)
        self._data = {self.matrix.dtype: self.matrix.data}
        self._blocks = balanced_blocks(self._indptr + 2 * np.arange(len(self._indptr)), 1 << 15)

    def times(self, x: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
        if x.ndim != 2 or len(x) != self.shape[1]:
            raise ValueError(f"cannot multiply {self.shape} by {x.shape}")
        if x.dtype not in self._data:
            self._data[x.dtype] = self.matrix.data.astype(x.dtype)
        out = _output(out, (self.shape[0], x.shape[1]), x.dtype)
        arguments = self._indptr, self._indices, self._data[x.dtype], np.ascontiguousarray(x), out
        parallel_map(lambda block: _sparse_product(*arguments, *block), self._blocks)
        return out

    def transpose_times(self, x: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
        return self._transposed.times(x, out)

    @cached_property
    def _transposed(self) -> "SparseMatrix":
        return SparseMatrix(self.matrix.T)


class DenseMatrix:
    """A fixed tall matrix, with the interface of `SparseMatrix`."""

    def __init__(self, matrix: np.ndarray) -> None:
        self.matrix = matrix
        self.shape = matrix.shape
        self._rows = [slice(*block) for block in even_blocks(len(matrix), 1024)]

    def times(self, x: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
        result = _output(out, (self.shape[0], x.shape[1]), x.dtype)
        parallel_map(lambda rows: np.matmul(self.matrix[rows], x, out=result[rows]), self._rows)
        return result

    def transpose_times(self, x: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
        return np.sum(parallel_map(lambda rows: self.matrix[rows].T @ x[rows], self._rows), axis=0, out=out)
