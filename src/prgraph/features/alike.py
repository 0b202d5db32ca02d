"""The known words that are spelt most like a word, by the cosine of their TF-IDF rows. Ties go to the first.

A word has a term or lacks it, so a cosine is the known word's scale times a sum over the shared terms.
Each search writes a word's neighbours, padded with -1, and their similarities.
"""

from typing import Any, NamedTuple

import numpy as np

from prgraph.numeric.compiling import inline, kernel
from prgraph.numeric.linalg import Rows, SparseRows
from prgraph.numeric.simd import LANES as L
from prgraph.numeric.simd import (
    advance,
    at_least,
    filled_like,
    keep_alive,
    load,
    maximum,
    ones,
    pointer,
    prefetch,
    reaching,
    splat,
    store,
    zeros_like,
)

# An n-gram nominates only the words in which it counts most. Their similarities are exact.
_NOMINATED = 200
_STRIDE = 4 * L
_TINY = 1e-30
_LOW = 0xFFFFFFFF


class WordLists(NamedTuple):
    bounds: np.ndarray
    words: np.ndarray
    """From `bounds[term]` on, the words that have the term, by falling scale."""
    rarity: np.ndarray
    scales: np.ndarray
    """One over the length of each word's row of rarities. Zeros pad it to whole strides."""


def word_lists(rows: SparseRows, rarity: np.ndarray) -> WordLists:
    size, matrix = rows.shape[0], rows.tocsr()
    squares = np.bincount(np.repeat(np.arange(size), np.diff(rows.indptr)), rarity[rows.indices] ** 2, size)
    scales = np.zeros(size + -size % _STRIDE, np.float32)
    scales[:size] = np.where(squares, squares, np.inf) ** -0.5
    order = np.argsort(-scales[:size], kind="stable").astype(np.int32)
    lists = matrix[order].tocsc()
    return WordLists(lists.indptr.astype(np.int64), order[lists.indices], rarity, scales)


@inline
def _cosines(terms: Any, values: Any, count: int, lists: WordLists, sums: Any, out: Any) -> None:
    """To every known word, or 0 if no term nominates it. `sums` is zero before and after.

    The sums are whole numbers, whose lowest bits count the nominations.
    """
    bounds, words, rarity = pointer(lists.bounds), pointer(lists.words), pointer(lists.rarity)
    most, bits = _TINY, 1
    for entry in range(count):
        most += values[entry] * rarity[terms[entry]]
        prefetch(words, bounds[terms[entry]])
    while count >> bits:
        bits += 1
    units = (1 << 30 - bits) / most
    for entry in range(count):
        first, last = bounds[terms[entry]], bounds[terms[entry] + 1]
        weight = int(values[entry] * rarity[terms[entry]] * units + 0.5) << bits
        for at in range(first, min(first + _NOMINATED, last)):
            sums[words[at]] += weight + 1
        for at in range(first + _NOMINATED, last):
            sums[words[at]] += weight
    unit, low, scales = (
        np.float32(1 / (units * (1 << bits))),
        np.int32((1 << bits) - 1),
        pointer(lists.scales),
    )
    for word in range(len(lists.scales)):
        cosine = np.float32(np.int32(sums[word] & ~low)) * scales[word] * unit
        out[word], sums[word] = cosine if np.int32(sums[word] & low) else np.float32(0), 0


@inline
def _highest_reached(values: Any, size: int, count: int, work: Any) -> np.float32:
    """By `count` of the values, which zeros pad to whole vectors. It is tiny if fewer are positive."""
    best, enough = filled_like(values, _TINY), filled_like(values, np.float64(count))
    for first in range(0, size, L):
        own, higher = load(values, first), zeros_like(values)
        for at in range(size):
            higher = higher + at_least(splat(values, at), own)
        best = maximum(own * at_least(higher, enough), best)
    store(work, 0, best)
    bar = work[0]
    for lane in range(1, L):
        bar = max(bar, work[lane])
    return bar


@inline
def _shortlist(cosines: Any, size: int, count: int, marks: Any, found: Any, best: Any) -> int:
    """In order, some words among which are the best `count`: those that reach the best of so many groups."""
    a = b = zeros_like(cosines)
    for at in range(0, size, _STRIDE):
        a = maximum(maximum(load(cosines, at), load(cosines, at + 2 * L)), a)
        b = maximum(maximum(load(cosines, at + L), load(cosines, at + 3 * L)), b)
    store(best, 0, a)
    store(best, L, b)
    bar = filled_like(best, np.float64(_highest_reached(best, 2 * L, count, advance(best, 2 * L))))
    # No branch below depends on the cosines.
    marked = candidates = 0
    for at in range(0, size, _STRIDE):
        lanes = 0
        for part in range(0, _STRIDE, L):
            lanes |= reaching(load(cosines, at + part), bar) << part
        marks[marked], marks[marked + 1] = lanes, at
        marked, candidates = marked + 2 * (lanes != 0), candidates + ones(lanes)
    mark = 0
    for at in range(candidates):
        lanes = marks[mark]
        found[at] = marks[mark + 1] + ones((lanes & -lanes) - 1)
        best[at], marks[mark] = cosines[found[at]], lanes & (lanes - 1)
        mark += 2 * (lanes & (lanes - 1) == 0)
    store(best, candidates, zeros_like(best))
    return candidates


@kernel
def by_ngrams(
    rows: Rows,
    lists: WordLists,
    asked: np.ndarray,
    own: int,
    neighbours: np.ndarray,
    similarities: np.ndarray,
) -> None:
    """For the `asked` rows. Unless `own` is negative, the rows are the known words' from that one on."""
    (indptr, terms, values), size, count = rows, len(lists.scales), neighbours.shape[1]
    sums, found = np.zeros(size, np.int32), np.empty(size, np.int32)
    floats, marks = np.empty(2 * size + _STRIDE, np.float32), np.empty(size // L + 2, np.int64)
    cosines, best = pointer(floats), advance(pointer(floats), size)
    for word in asked:
        first, last = indptr[word], indptr[word + 1]
        query = advance(pointer(terms), first), advance(pointer(values), first), last - first
        _cosines(*query, lists, pointer(sums), cosines)
        if own >= 0:
            cosines[own + word] = 0
        candidates = _shortlist(cosines, size, count, pointer(marks), pointer(found), best)
        least, kept, ties = _highest_reached(best, candidates, count, advance(best, candidates + L)), 0, count
        for at in range(candidates):
            ties -= best[at] > least
        for at in range(candidates):
            cosine = best[at]
            found[kept], best[kept], ties = found[at], cosine, ties - (cosine == least)
            kept += (cosine > least) | ((cosine == least) & (ties >= 0))
        for rank in range(count):
            neighbours[word, rank] = found[rank] if rank < kept else -1
            similarities[word, rank] = best[rank] if rank < kept else 0
    keep_alive(floats)


@kernel
def by_affixes(
    rows: Rows,
    lists: WordLists,
    asked: np.ndarray,
    own: int,
    neighbours: np.ndarray,
    similarities: np.ndarray,
) -> None:
    """As `by_ngrams`, but exact.

    A word with an affix has the shorter ones too, so each list is read from its head, longest affix first,
    until its words are not good enough.
    """
    (indptr, terms, values), count = rows, neighbours.shape[1]
    bounds, words, scales = pointer(lists.bounds), pointer(lists.words), pointer(lists.scales)
    met_by, ranking = np.zeros(len(lists.scales), np.int32), np.empty(count + 1, np.int64)
    # A key is a similarity's bits above its word's complement. They fall from the second on.
    met, keys = pointer(met_by), pointer(ranking)
    keys[0] = 0x7FFFFFFF << 32
    for word in asked:
        kept = 0
        if own >= 0:
            met[own + word] = word + 1
        for longest in range(indptr[word + 1] - 1, indptr[word] - 1, -1):
            shared = np.float32(0)
            for entry in range(indptr[word], longest + 1):
                shared += values[entry] * lists.rarity[terms[entry]]
            for at in range(bounds[terms[longest]], bounds[terms[longest] + 1]):
                other = words[at]
                key = np.int64(np.float32(shared * scales[other]).view(np.int32)) << 32 | _LOW - other
                if kept == count and key < keys[count]:
                    break
                if met[other] != word + 1:
                    met[other] = word + 1
                    rank = kept = min(kept + 1, count)
                    while keys[rank - 1] < key:
                        keys[rank], rank = keys[rank - 1], rank - 1
                    keys[rank] = key
        for rank in range(count):
            key = keys[rank + 1] if rank < kept else 0
            neighbours[word, rank] = _LOW - (key & _LOW) if key else -1
            similarities[word, rank] = np.int32(key >> 32).view(np.float32)
    keep_alive((met_by, ranking))
