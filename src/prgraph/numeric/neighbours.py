"""The k rows with the largest positive inner product, for sparse and for dense vectors.

Ties go to the lower index. Results are (queries, k) indices, in rising order and padded with -1, and their
similarities.
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from prgraph.numeric.compiling import inline, kernel
from prgraph.numeric.linalg import SparseRows
from prgraph.numeric.parallel import even_blocks, parallel_map

Neighbours = tuple[np.ndarray, np.ndarray]
Csr = tuple[np.ndarray, np.ndarray, np.ndarray]

# A similarity's bits above its row's complemented index: one integer comparison ranks and breaks ties.
_LOW = np.int64(0xFFFFFFFF)


@inline
def _offer(heap: np.ndarray, key: int) -> None:
    """Replace the smallest key of a min-heap with a larger one."""
    parent, child = 0, 1
    while child < len(heap):
        if child + 1 < len(heap):
            child += heap[child + 1] < heap[child]
        if heap[child] >= key:
            break
        heap[parent] = heap[child]
        parent, child = child, 2 * child + 1
    heap[parent] = key


@inline
def _key(similarity: float, row: int) -> np.int64:
    return (np.int64(np.float32(similarity).view(np.int32)) << 32) | (_LOW - row)


def _empty_heaps(queries: int, k: int) -> np.ndarray:
    return np.full((queries, k), _LOW)  # Outranks any similarity that is not positive.


@kernel
def _sort_heaps(heaps: np.ndarray, rows: np.ndarray, bits: np.ndarray) -> None:
    for query in range(len(heaps)):
        for count, key in enumerate(heaps[query]):
            row, at = _LOW - (key & _LOW) if key >> 32 > 0 else -1, count
            while at and rows[query, at - 1] > row:
                rows[query, at], bits[query, at] = rows[query, at - 1], bits[query, at - 1]
                at -= 1
            rows[query, at], bits[query, at] = row, key >> 32


def _unpack(heaps: np.ndarray) -> Neighbours:
    arrays = _, rows, bits = (
        np.ascontiguousarray(heaps),
        np.empty(heaps.shape, np.int32),
        np.empty(heaps.shape, np.int32),
    )
    blocks = even_blocks(len(heaps), 2048, most=1024)
    parallel_map(lambda block: _sort_heaps(*[array[block[0] : block[1]] for array in arrays]), blocks)
    return rows, bits.view(np.float32)


@kernel
def _search_lists(
    queries: Csr,
    lists: Csr,
    limit: int,
    rest: Csr,
    common: np.ndarray,
    commons: int,
    skip_self: bool,
    heaps: np.ndarray,
    start: int,
    stop: int,
) -> None:
    """Score the rows that the query's features nominate: those among the first `limit` of their lists.

    A `common` feature's list is longer. Its part of a similarity is added last, along that list or from
    the nominated row in `rest`, whichever is less work.
    """
    (bounds, listed, listed_values), rows = lists, len(rest[0]) - 1
    partial, seen = np.zeros(rows, np.float32), np.zeros(rows, np.bool_)
    found, common_values = np.empty(rows + 1, np.uint32), np.zeros(commons, np.float32)
    for query in range(start, stop):
        count, along_lists = np.uint64(0), 0
        entries = range(queries[0][query], queries[0][query + 1])
        for entry in entries:
            feature, value = queries[1][entry], queries[2][entry]
            first, last = bounds[feature], bounds[feature + 1]
            if common[feature] >= 0:
                common_values[common[feature]], value = value, np.float32(0)
                along_lists, last = along_lists + last - first, first + limit
            for at in range(np.uint64(first), np.uint64(last)):
                row = listed[at]
                partial[row] += value * listed_values[at]
                found[count] = row
                count += np.uint64(not seen[row])
                seen[row] = True
        by_list = along_lists > 0 and along_lists + rows // 8 < count * (8 + len(rest[1]) // rows)
        for entry in entries:
            feature, value = queries[1][entry], queries[2][entry]
            if by_list and common[feature] >= 0:
                for at in range(np.uint64(bounds[feature]), np.uint64(bounds[feature + 1])):
                    partial[listed[at]] += value * listed_values[at]
        heap = heaps[query]
        for place in range(count):
            row = found[place]
            similarity = partial[row]
            partial[row], seen[row] = 0, False
            if along_lists and not by_list:
                for at in range(np.uint64(rest[0][row]), np.uint64(rest[0][row + 1])):
                    similarity += common_values[rest[1][at]] * rest[2][at]
            key = _key(similarity, row)
            if key > heap[0] and not (skip_self and row == query):
                _offer(heap, key)
        if by_list:
            for row in range(rows):
                partial[row] = 0
        for entry in entries:
            if common[queries[1][entry]] >= 0:
                common_values[common[queries[1][entry]]] = 0


def _arrays(matrix: sparse.csr_array) -> Csr:
    return (
        matrix.indptr.astype(np.int64),
        matrix.indices.astype(np.uint32),
        matrix.data.astype(np.float32, copy=False),
    )


class SparseIndex:
    """An inverted index. It is exact, but quadratic in a feature's frequency, unless lists are limited.

    With a limit, a feature nominates only the rows where it is largest. Similarities stay exact.
    """

    def __init__(self, rows: SparseRows, list_limit: int | None = None) -> None:
        self._vectors, vectors = rows, rows.tocsr()
        lists = sparse.csr_array(vectors.T)
        common = np.flatnonzero(np.diff(lists.indptr) > (list_limit or np.inf))
        for feature in common:
            own = slice(lists.indptr[feature], lists.indptr[feature + 1])
            order = np.argsort(-lists.data[own], kind="stable")
            lists.indices[own], lists.data[own] = lists.indices[own][order], lists.data[own][order]
        numbers = np.full(vectors.shape[1] + 1, -1, np.int32)
        numbers[common] = np.arange(len(common))
        self._index = _arrays(lists), list_limit or 0, _arrays(vectors[:, common]), numbers, len(common)

    def search(self, k: int, queries: SparseRows | None = None) -> Neighbours:
        """Neighbours of the queries, or by default of each indexed row, itself left out."""
        asked = self._vectors if queries is None else queries
        if asked.shape[1] != self._vectors.shape[1]:
            raise ValueError("queries must have the same features as the index")
        heaps = _empty_heaps(asked.shape[0], k)
        arguments = asked[:3], *self._index, queries is None, heaps
        parallel_map(lambda block: _search_lists(*arguments, *block), even_blocks(len(heaps), 512, most=256))
        return _unpack(heaps)


@kernel
def _offer_all(similarities: np.ndarray, queries: np.ndarray, rows: np.ndarray, heaps: np.ndarray) -> None:
    bits = similarities.view(np.int32)
    for i, query in enumerate(queries):
        heap = heaps[query]
        lowest = heap[0] >> 32
        for j in range(len(rows)):
            if bits[i, j] >= lowest and rows[j] != query:
                key = _key(similarities[i, j], rows[j])
                if key > heap[0]:
                    _offer(heap, key)
                    lowest = heap[0] >> 32


def best_of_rows(similarities: Callable[[int, int], np.ndarray], count: int, k: int) -> Neighbours:
    """Neighbours by any measure. `similarities(start, stop)` gives those rows' to all `count`, in float32."""
    heaps, rows = _empty_heaps(count, k), np.arange(count, dtype=np.int32)
    blocks = even_blocks(count, 16, most=1 << 14)
    parallel_map(lambda block: _offer_all(similarities(*block), rows[slice(*block)], rows, heaps), blocks)
    return _unpack(heaps)


def best_of_candidates(candidates: np.ndarray, similarities: np.ndarray, k: int) -> Neighbours:
    """Keep the k best of each row's candidates."""
    keys = (similarities.view(np.int32).astype(np.int64) << 32) | (_LOW - candidates.clip(0))
    return _unpack(np.sort(keys, axis=1)[:, -k:])


def _nearest_centres(vectors: np.ndarray, centres: np.ndarray, count: int) -> np.ndarray:
    def run(block: tuple[int, int]) -> np.ndarray:
        similarities = vectors[slice(*block)] @ centres.T
        nearest = np.empty((len(similarities), count), np.int32)
        for rank in range(count):
            nearest[:, rank] = similarities.argmax(axis=1)
            np.put_along_axis(similarities, nearest[:, [rank]], -np.inf, axis=1)
        return nearest

    return np.concatenate(parallel_map(run, even_blocks(len(vectors), 512, most=1 << 14)))


def dense_neighbours(vectors: np.ndarray, k: int, probes: int | None = None) -> Neighbours:
    """Neighbours among unit vectors: exact, or from the `probes` nearest of about sqrt(n) k-means cells."""
    vectors = np.ascontiguousarray(vectors, np.float32)
    cells = 1 if probes is None else max(1, int(np.sqrt(len(vectors))))
    sample = vectors[:: max(1, len(vectors) // (40 * cells))]
    centres = sample[np.linspace(0, len(sample) - 1, cells).astype(int)]
    for _ in range(4):
        sums = _members(_nearest_centres(sample, centres, 1), cells) @ sample
        centres = (sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-20)).astype(np.float32)
    nearest = _nearest_centres(vectors, centres, min(cells, probes or 1))
    members, visitors = _members(nearest[:, :1], cells), _members(nearest, cells)
    heaps = _empty_heaps(len(vectors), k)
    for cell in range(cells):
        rows, queries = (m.indices[m.indptr[cell] : m.indptr[cell + 1]] for m in (members, visitors))
        _search_cell(vectors, queries, rows, heaps)
    return _unpack(heaps)


def _members(cells_of_row: np.ndarray, cells: int) -> sparse.csr_array:
    rows = np.repeat(np.arange(len(cells_of_row), dtype=np.int32), cells_of_row.shape[1])
    entries = np.ones(len(rows), np.float32), (cells_of_row.ravel(), rows)
    return sparse.csr_array(entries, shape=(cells, len(cells_of_row)))


def _search_cell(vectors: np.ndarray, queries: np.ndarray, rows: np.ndarray, heaps: np.ndarray) -> None:
    candidates = vectors[rows].T

    def run(block: tuple[int, int]) -> None:
        asked = queries[slice(*block)]
        _offer_all(vectors[asked] @ candidates, asked, rows, heaps)

    parallel_map(run, even_blocks(len(queries), 256, most=1 << 14))
