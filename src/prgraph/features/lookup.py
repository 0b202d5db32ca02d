"""Dense features of any word, from tables that have a row for each known one."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from prgraph.features.alike import WordLists, by_affixes, by_ngrams
from prgraph.features.hashing import Letters, word_keys
from prgraph.features.terms import TermIndex, term_rows
from prgraph.numeric.compiling import inline, kernel
from prgraph.numeric.keys import numbers_of
from prgraph.numeric.linalg import Rows
from prgraph.numeric.parallel import even_blocks, parallel_map
from prgraph.numeric.simd import LANES as L
from prgraph.numeric.simd import (
    advance,
    filled_like,
    fma,
    load_first,
    pointer,
    splat,
    square_root,
    store_first,
    total,
    zeros_like,
)

LIKENESSES = ("ngrams", "suffixes", "prefixes")


class DenseRun(NamedTuple):
    """A run of dense features. Under one prior, a larger scale lets them count for more."""

    table: str
    scale: float
    averaged_by: str | None = None
    """The words' own rows, or the mean over the words that are spelt most alike in this respect."""


class Lookup(NamedTuple):
    """Where some words stand in the tables."""

    rows: np.ndarray
    """One past the last row for a new word."""
    neighbours: np.ndarray
    """(words, likenesses, count), padded with -1. It has no likenesses if spelling is not used."""
    similarities: np.ndarray


class Likenesses(NamedTuple):
    """The known words' keys, their neighbours as a lookup has them, and how to find other words'."""

    table: np.ndarray
    neighbours: np.ndarray
    similarities: np.ndarray
    terms: tuple[TermIndex, ...]
    lists: tuple[WordLists, ...]


@kernel
def look_up(folded: Letters, ngrams: Rows, known: Likenesses, own: int) -> Lookup:
    """Unless `own` is negative, these are the listed words from that one on, which skip themselves."""
    (size, kinds, count), rows = known.neighbours.shape, numbers_of(word_keys(folded), known.table)
    neighbours = np.empty((len(rows), kinds, count), np.int32)
    similarities = np.empty((len(rows), kinds, count), np.float32)
    asked, new, width = np.empty(len(rows), np.int64), 0, kinds * count
    for word in range(len(rows)):
        asked[new], rows[word] = word, rows[word] if rows[word] >= 0 else size
        new += rows[word] >= size
        for at in range(width if rows[word] < size else 0):
            pointer(neighbours)[word * width + at] = pointer(known.neighbours)[rows[word] * width + at]
            pointer(similarities)[word * width + at] = pointer(known.similarities)[rows[word] * width + at]
    for kind in range(kinds if new else 0):
        lists, found, best = known.lists[kind], neighbours[:, kind], similarities[:, kind]
        if kind:
            by_affixes(term_rows(folded, known.terms[kind]), lists, asked[:new], own, found, best)
        else:
            by_ngrams(ngrams, lists, asked[:new], own, found, best)
    return Lookup(rows, neighbours, similarities)


def looked_up(folded: Letters, known: Likenesses, are_own: bool = False) -> Lookup:
    def run(block: tuple[int, int]) -> Lookup:
        letters = folded[0], folded[1][block[0] : block[1] + 1]
        return look_up(letters, term_rows(letters, known.terms[0]), known, block[0] if are_own else -1)

    parts = parallel_map(run, even_blocks(len(folded[1]) - 1, 512, most=256))
    return Lookup(*map(np.concatenate, zip(*parts, strict=True)))


class Layout(NamedTuple):
    """Runs of `Tables`, as kernels take them."""

    table: np.ndarray
    has_row: np.ndarray
    root: bool
    runs: np.ndarray
    """Each one's first and last column in the table, and its likeness or -1."""
    scales: np.ndarray
    width: int


@inline
def _mean(table: Any, columns: int, width: int, others: Any, shares: Any, count: int, out: Any) -> None:
    """Of `width` columns of the `others`' rows. Four vectors at a time keep the processor busy."""
    sums = zeros_like(table)
    for rank in range(0, count, L):
        sums = sums + load_first(shares, rank, count - rank)
    scale = filled_like(table, 1 / max(np.float64(total(sums)), 1e-20))
    for left in range(0, width, 4 * L):
        a = b = c = d = zeros_like(table)
        rest = width - left
        for rank in range(count):
            share, row = splat(shares, rank), advance(table, max(0, others[rank]) * columns + left)
            a = fma(share, load_first(row, 0, rest), a)
            if rest > L:
                b = fma(share, load_first(row, L, rest - L), b)
                c = fma(share, load_first(row, 2 * L, rest - 2 * L), c)
                d = fma(share, load_first(row, 3 * L, rest - 3 * L), d)
        for part, values in enumerate((a, b, c, d)):
            store_first(out, left + part * L, rest - part * L, values * scale)


@kernel
def dense_rows(layout: Layout, lookup: Lookup) -> np.ndarray:
    (rows, neighbours, similarities), runs = lookup, layout.runs
    out, table = np.empty((len(rows), layout.width), np.float32), pointer(layout.table)
    columns, (_, kinds, count) = layout.table.shape[1], neighbours.shape
    for word in range(len(rows)):
        target = advance(pointer(out), word * layout.width)
        for run in range(len(runs)):
            left, width, likeness = runs[run, 0], runs[run, 1] - runs[run, 0], runs[run, 2]
            source = advance(table, rows[word] * columns + left)
            if likeness >= 0 or not layout.has_row[rows[word]]:
                first, source = (word * kinds + max(likeness, 0)) * count, target
                others, shares = advance(pointer(neighbours), first), advance(pointer(similarities), first)
                _mean(advance(table, left), columns, width, others, shares, count, target)
            for at in range(0, width, L):
                values = load_first(source, at, width - at)
                values = square_root(values) if layout.root else values
                store_first(target, at, width - at, values * splat(pointer(layout.scales), run))
            target = advance(target, width)
    return out


def features_of(layout: Layout, lookup: Lookup) -> np.ndarray:
    """A row per word."""
    parts = (Lookup(*[array[a:b] for array in lookup]) for a, b in even_blocks(len(lookup.rows), 1024))
    return np.concatenate(parallel_map(lambda part: dense_rows(layout, part), parts))


class Tables:
    """Named tables side by side, with a last row for new words, which is zero unless it is given."""

    def __init__(
        self,
        tables: Mapping[str, np.ndarray],
        of_new_words: Mapping[str, np.ndarray] | None = None,
        has_row: np.ndarray | None = None,
        root: bool = False,
    ) -> None:
        """Words without `has_row` take the mean of those spelt alike. `root` takes square roots."""
        ends = np.cumsum([table.shape[1] for table in tables.values()]).tolist()
        self._bounds = dict(zip(tables, zip([0, *ends], ends, strict=False), strict=True))
        self._table = np.zeros((len(next(iter(tables.values()))) + 1, ends[-1]), np.float32)
        for name, table in tables.items():
            self._table[:-1, slice(*self._bounds[name])] = table
            self._table[-1:, slice(*self._bounds[name])] = (of_new_words or {}).get(name, 0)
        self._has_row = np.ones(len(self._table), bool) if has_row is None else has_row
        self._root = root

    def layout(self, runs: Sequence[DenseRun], with_means: bool) -> Layout:
        likenesses = (None, *LIKENESSES) if with_means else (None,)
        present = [each for each in runs if each.averaged_by in likenesses]
        bounds = np.array([(*self._bounds[name], likenesses.index(by) - 1) for name, _, by in present])
        scales = np.array([each.scale for each in present], np.float32)
        width = int((bounds[:, 1] - bounds[:, 0]).sum())
        return Layout(self._table, self._has_row, self._root, bounds, scales, width)
