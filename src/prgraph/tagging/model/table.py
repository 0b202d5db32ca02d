"""What words, or tokens, add to the scores of the tokens in whose windows they stand."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from prgraph.features.group import WINDOW, Block
from prgraph.numeric.compiling import kernel
from prgraph.numeric.linalg import Rows, SparseRows
from prgraph.numeric.simd import LANES as L
from prgraph.numeric.simd import advance, fma, load_first, pointer, splat, store_first, zeros_like
from prgraph.tagging.model.weights import Model

_REACH = len(WINDOW) // 2
RULES = len(WINDOW)
"""After a row's scores for each place in the window: -inf for the tags that the rules deny the word."""
SLOTS = RULES + 1


class Weights(NamedTuple):
    """A block's, as (features, offsets, tags), and the table's slot for each offset."""

    values: np.ndarray
    slots: np.ndarray

    @classmethod
    def of(cls, values: np.ndarray, offsets: tuple[int, ...]) -> "Weights":
        return cls(np.require(values, np.float32, ["C", "W"]), np.array(offsets, np.int64) + _REACH)


# Not BLAS, whose rounding of one row depends on the others, and so on what was tagged before.
@kernel
def add_sparse(rows: Rows, weights: Weights, table: np.ndarray) -> None:
    """table[row, slots[i]] += rows[row] @ weights[:, i]"""
    (_, offsets, tags), indices, data = weights.values.shape, pointer(rows[1]), pointer(rows[2])
    for offset in range(offsets):
        for tag in range(0, tags, L):
            source = advance(pointer(weights.values), offset * tags + tag)
            for row in range(len(table)):
                target = advance(pointer(table), (row * SLOTS + weights.slots[offset]) * tags + tag)
                sums = load_first(target, 0, tags - tag)
                for entry in range(rows[0][row], rows[0][row + 1]):
                    if indices[entry] >= 0:
                        own = load_first(source, indices[entry] * offsets * tags, tags - tag)
                        sums = fma(splat(data, entry), own, sums)
                store_first(target, 0, tags - tag, sums)


@kernel
def add_dense(rows: np.ndarray, weights: Weights, table: np.ndarray) -> None:
    """As `add_sparse`. Even and odd features are summed apart, so that neither sum waits for the other."""
    features, offsets, tags = weights.values.shape
    step = offsets * tags
    for offset in range(offsets):
        for tag in range(0, tags, L):
            source = advance(pointer(weights.values), offset * tags + tag)
            for row in range(len(table)):
                target = advance(pointer(table), (row * SLOTS + weights.slots[offset]) * tags + tag)
                data = advance(pointer(rows), row * features)
                even, odd = load_first(target, 0, tags - tag), zeros_like(target)
                for at in range(features):
                    even, odd = odd, fma(splat(data, at), load_first(source, at * step, tags - tag), even)
                store_first(target, 0, tags - tag, even + odd)


@kernel
def window_sums(table: np.ndarray, rows: np.ndarray, offsets: np.ndarray, with_rules: bool) -> np.ndarray:
    """out[t] = sum_slot table[rows[t + slot - reach], slot], within each sentence."""
    tags = table.shape[2]
    out = np.empty((len(rows), tags), np.float32)
    for tag in range(0, tags, L):
        source = advance(pointer(table), tag)
        for sentence in range(len(offsets) - 1):
            start, stop = offsets[sentence], offsets[sentence + 1]
            for t in range(start, stop):
                sums = load_first(source, (rows[t] * SLOTS + RULES) * tags, (tags - tag) * with_rules)
                for other in range(max(start, t - _REACH), min(stop, t + _REACH + 1)):
                    sums = sums + load_first(
                        source, (rows[other] * SLOTS + other - t + _REACH) * tags, tags - tag
                    )
                store_first(pointer(out), t * tags + tag, tags - tag, sums)
    return out


def blank_table(model: Model, rows: int) -> np.ndarray:
    return np.zeros((rows, SLOTS, len(model.rules.tagset)), np.float32)


def add_blocks(emission: Mapping[str, np.ndarray], blocks: Mapping[str, Block], table: np.ndarray) -> None:
    """To a table with a row for each of theirs."""
    for name, (matrix, offsets, _) in blocks.items():
        if (*matrix.shape, len(offsets), table.shape[2]) != (len(table), *emission[name].shape):
            raise ValueError(f"the block {name!r} does not match its weights")
        if isinstance(matrix, SparseRows):
            add_sparse(matrix[:3], Weights.of(emission[name], offsets), table)
        else:
            add_dense(np.ascontiguousarray(matrix, np.float32), Weights.of(emission[name], offsets), table)
