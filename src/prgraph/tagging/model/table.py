"""What words, or tokens, add to the scores of the tokens in whose windows they stand."""

import threading
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from prgraph.data.corpus import Corpus, checked_word
from prgraph.features.group import WINDOW, Block, FeatureGroup, joined
from prgraph.numeric.compiling import kernel
from prgraph.numeric.linalg import SparseRows
from prgraph.numeric.parallel import even_blocks, parallel_map
from prgraph.tagging.model.weights import Model

# Past this many scores the table starts again, so that memory does not grow with the text.
_MOST_SCORES = 1 << 24
_REACH = len(WINDOW) // 2
_RULES = len(WINDOW)
"""After a row's scores for each place in the window: -inf for the tags that the rules deny the word."""


# Not BLAS, whose rounding of one row depends on the others, and so on what was tagged before.
@kernel
def _add_products(
    indptr: np.ndarray,
    indices: np.ndarray,
    data: np.ndarray,
    weights: np.ndarray,
    first_slot: int,
    step: int,
    table: np.ndarray,
) -> None:
    """table[row, first_slot + step * i] += features[row] @ weights[:, i]. Dense rows have no indices."""
    tags = table.shape[2]
    sums = np.empty(weights.shape[1], np.float32)
    for row in range(len(table)):
        for score in range(len(sums)):
            sums[score] = 0
        for entry in range(indptr[row], indptr[row + 1]):
            feature = indices[entry] if len(indices) else entry - indptr[row]
            if feature >= 0:
                value, source = data[entry], weights[feature]
                for score in range(len(sums)):
                    sums[score] += value * source[score]
        for offset in range(len(sums) // tags):
            for tag in range(tags):
                table[row, first_slot + step * offset, tag] += sums[offset * tags + tag]


@kernel
def add_windows(
    table: np.ndarray, rows: np.ndarray, offsets: np.ndarray, with_rules: bool, out: np.ndarray
) -> None:
    """out[t] += sum_slot table[rows[t + slot - reach], slot], within each sentence."""
    for sentence in range(len(offsets) - 1):
        start, stop = offsets[sentence], offsets[sentence + 1]
        for t in range(start, stop):
            scores = out[t]
            for other in range(max(start, t - _REACH), min(stop, t + _REACH + 1)):
                source = table[rows[other], other - t + _REACH]
                for tag in range(len(scores)):
                    scores[tag] += source[tag]
            if with_rules:
                source = table[rows[t], _RULES]
                for tag in range(len(scores)):
                    scores[tag] += source[tag]


def blank_table(model: Model, rows: int) -> np.ndarray:
    return np.zeros((rows, len(WINDOW) + 1, len(model.rules.tagset)), np.float32)


def tabulate(model: Model, groups: Iterable[FeatureGroup], corpus: Corpus, table: np.ndarray) -> None:
    """Add the groups' scores to a table with a row for each of the corpus's words, or tokens."""
    add_blocks(model, joined(group.blocks(corpus) for group in groups), table)


def add_blocks(model: Model, blocks: Mapping[str, Block], table: np.ndarray) -> None:
    for name, (matrix, offsets, _) in blocks.items():
        if isinstance(matrix, SparseRows):
            rows = matrix[:3]
        else:
            values = np.ascontiguousarray(matrix, np.float32)
            rows = np.arange(len(values) + 1) * values.shape[1], np.empty(0, np.int32), values.ravel()
        weights = model.emission[name].reshape(-1, len(offsets) * table.shape[2])
        step = offsets[1] - offsets[0] if len(offsets) > 1 else 1
        _add_products(*rows, weights, offsets[0] + _REACH, step, table)


class WordTable:
    """A row for each word that has been met, as it was spelt. Threads may share one."""

    def __init__(self, model: Model, groups: Sequence[FeatureGroup]) -> None:
        self._model, self._groups, self._lock = model, groups, threading.Lock()
        self.contents: tuple[dict[str, int], np.ndarray] = {}, blank_table(model, 0)
        """Words' rows and the table. Neither changes once it stands here, except by growing."""

    def holding(self, words: Iterable[str]) -> tuple[dict[str, int], np.ndarray]:
        """Contents that have these words, which are distinct."""
        with self._lock:
            rows, table = self.contents
            if table[: len(rows)].size > _MOST_SCORES:
                rows, table = {}, blank_table(self._model, 0)
            if new := [word for word in words if word not in rows]:
                start, stop = len(rows), len(rows) + len(new)
                if stop > len(table):
                    rows = dict(rows)  # Other threads may hold the old pair.
                    table = np.concatenate([table[:start], blank_table(self._model, max(start, len(new)))])
                table[start:stop] = 0  # A failed call may have left scores.
                self._fill(list(map(checked_word, new)), table[start:stop])
                rows.update(zip(new, range(start, stop), strict=True))
                self.contents = rows, table
            return rows, table

    def _fill(self, words: list[str], table: np.ndarray) -> None:
        def fill(block: tuple[int, int]) -> None:
            part, rows = words[slice(*block)], table[slice(*block)]
            tabulate(self._model, self._groups, Corpus.of_words(part), rows)
            if (allowed := self._model.rules.allowed_for_words(part)) is not None:
                rows[:, _RULES][~allowed] = -np.inf

        first, *others = even_blocks(len(words), 512, most=1 << 14)
        fill(first)  # Alone, since groups build their indexes on first use.
        parallel_map(fill, others)
