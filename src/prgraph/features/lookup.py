"""Dense features of any word, from tables that have a row for each known one."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from prgraph.numeric.compiling import kernel
from prgraph.numeric.parallel import even_blocks, parallel_map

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


@kernel
def _fill(
    table: np.ndarray,
    runs: np.ndarray,
    scales: np.ndarray,
    has_row: np.ndarray,
    root: bool,
    rows: np.ndarray,
    neighbours: np.ndarray,
    similarities: np.ndarray,
    out: np.ndarray,
) -> None:
    """Each run is its first and last column in the table, and its likeness or -1."""
    for word in range(len(rows)):
        end = 0
        for run in range(len(runs)):
            left, right, likeness = runs[run, 0], runs[run, 1], runs[run, 2]
            values = out[word, end : end + right - left]
            end += right - left
            if likeness < 0 and has_row[rows[word]]:
                for column in range(len(values)):
                    values[column] = table[rows[word], left + column]
            else:
                likeness, total = max(likeness, 0), np.float32(0)
                for similarity in similarities[word, likeness]:
                    total += similarity
                for column in range(len(values)):
                    values[column] = 0
                for rank in range(neighbours.shape[2]):
                    share = similarities[word, likeness, rank] / max(total, np.float32(1e-20))
                    source = table[max(0, neighbours[word, likeness, rank]), left:right]
                    for column in range(len(values)):
                        values[column] += share * source[column]
            for column in range(len(values)):
                values[column] = scales[run] * (np.sqrt(values[column]) if root else values[column])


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
        self._plans: dict[Sequence[DenseRun], tuple[np.ndarray, np.ndarray, int]] = {}

    def features(self, lookup: Lookup, layout: tuple[DenseRun, ...]) -> np.ndarray:
        """A row per word. Means are left out if the lookup has no neighbours."""
        if layout not in self._plans:
            likenesses = (None, *LIKENESSES[: lookup.neighbours.shape[1]])
            present = [each for each in layout if each.averaged_by in likenesses]
            runs = np.array([(*self._bounds[name], likenesses.index(by) - 1) for name, _, by in present])
            scales = np.array([each.scale for each in present], np.float32)
            self._plans[layout] = runs, scales, int((runs[:, 1] - runs[:, 0]).sum())
        runs, scales, width = self._plans[layout]
        out = np.empty((len(lookup.rows), width), np.float32)
        fixed, arrays = (self._table, runs, scales, self._has_row, self._root), (*lookup, out)
        parallel_map(
            lambda block: _fill(*fixed, *[array[block[0] : block[1]] for array in arrays]),
            even_blocks(len(out), 1024),
        )
        return out
