"""The chain: score(y) = sum_t local[t, y_t] + sum_t shared[y_(t-order), ..., y_t].

With K tags, the shared scores have order + 1 axes of K + 1. Index K is the boundary, which pads the start and
follows the last token once.
"""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from prgraph.base.errors import NumericalError
from prgraph.numeric.parallel import parallel_map
from prgraph.structure.chain import paths
from prgraph.structure.chain.forward_backward import TILE, chunk_of, forward_backward, scratch_size, span_of
from prgraph.structure.chain.layout import Batches, from_tables, to_tables
from prgraph.structure.protocol import Posterior, Scores, Structure

# Below these normalisers, terms that underflowed to zero could have mattered.
_SMALLEST = {np.dtype(np.float32): 1e-30, np.dtype(np.float64): 1e-200}


class Steps(NamedTuple):
    """Exponentiated transition scores as the kernel takes them, and the maxima that were taken off."""

    steps: np.ndarray
    transposed: np.ndarray
    ends: np.ndarray
    step_shifts: np.ndarray
    end_shift: float

    @classmethod
    def of(cls, transitions: np.ndarray, dtype: np.dtype) -> "Steps":
        steps, ends = to_tables(transitions, -(-(len(transitions) - 1) // TILE) * TILE)
        step_shifts, end_shift = steps.max(axis=(1, 2, 3)), ends.max()
        with np.errstate(invalid="ignore"):
            steps = np.exp(steps - step_shifts[:, None, None, None]).astype(dtype)
            ends = np.exp(ends - end_shift).astype(dtype).reshape(2, -1)
        return cls(steps, np.ascontiguousarray(steps.swapaxes(2, 3)), ends, step_shifts, end_shift)


def _passes(
    emissions: np.ndarray, tables: Steps, batches: Batches, with_counts: bool, marginals: np.ndarray
) -> tuple[np.ndarray, list[tuple[np.ndarray, np.ndarray]]]:
    """Each lane's log Z without the tables' shifts, and each block's sums for the counts."""
    steps, transposed, ends = tables[:3]
    order, (middle, padded) = len(steps) - 1, steps.shape[1:3]
    lane_log_z = np.zeros(batches.lengths.shape)

    def run(block: tuple[int, int]) -> tuple[np.ndarray, np.ndarray]:
        rows = slice(*block)
        sentences = batches.starts[rows], batches.lengths[rows], batches.lane_weights[rows]
        longest = int(batches.lengths[block[0], 0])
        scratch = np.empty(scratch_size(padded, middle, order, longest, with_counts), steps.dtype)
        counts = np.zeros(steps.shape if with_counts else (0, 0, 0, 0)), np.zeros(ends.shape)
        cuts = span_of(ends.shape[1], longest), chunk_of(padded)
        fixed = steps, transposed, ends, _SMALLEST[steps.dtype], *cuts
        forward_backward(
            emissions, *sentences, *fixed, scratch, lane_log_z[rows], marginals, with_counts, *counts
        )
        return counts

    partial = parallel_map(run, batches.blocks)
    sums = lane_log_z.sum() + (sum(part.sum() for part, _ in partial) if with_counts else 0)
    if not math.isfinite(sums):
        raise NumericalError("a sentence's scores are NaN, too extreme, or allow no tag sequence")
    return lane_log_z, partial


def marginals_of(emissions: np.ndarray, tables: Steps, batches: Batches) -> np.ndarray:
    """For a caller who keeps the tables. The emissions must be contiguous, and match them and the batches."""
    marginals = np.empty_like(emissions)
    _passes(emissions, tables, batches, False, marginals)
    return marginals


class Chain(Structure):
    @cached_property
    def batches(self) -> Batches:
        return Batches(self.offsets, self.weights)

    def posterior(self, scores: Scores, with_counts: bool = True, out: np.ndarray | None = None) -> Posterior:
        emissions, transitions = self._checked(scores)
        batches, dtype, order = self.batches, emissions.dtype, transitions.ndim - 1
        steps, _, ends, step_shifts, end_shift = tables = Steps.of(transitions, dtype)
        if out is None or (out.shape, out.dtype, out.flags.c_contiguous) != (emissions.shape, dtype, True):
            out = np.empty_like(emissions)
        lane_log_z, partial = _passes(emissions, tables, batches, with_counts, out)
        counts = np.zeros(transitions.shape)
        if with_counts:
            step_counts = steps * sum(part for part, _ in partial)
            end_counts = (ends * sum(part for _, part in partial)).reshape(2, *steps.shape[1:3])
            counts = from_tables(step_counts, end_counts, transitions.shape)

        lengths = np.diff(self.offsets)[batches.order]
        shifts = np.cumsum(step_shifts)[np.minimum(lengths - 1, order)] + end_shift
        shifts += np.maximum(lengths - 1 - order, 0) * step_shifts[-1]
        log_z = np.zeros(len(self.offsets) - 1)
        log_z[batches.order] = lane_log_z.ravel()[: len(lengths)] + shifts
        return Posterior(log_z, out, counts)

    def point_mass(self, labels: np.ndarray, like: Scores) -> Posterior:
        is_complete = self.is_complete(labels)
        used, sentence = paths.transitions_used(np.maximum(labels, 0), self.offsets, like.shared.shape)
        counts = np.bincount(used, (self.weights * is_complete)[sentence], like.shared.size)
        marginals = np.eye(like.local.shape[1], dtype=like.local.dtype)[labels]
        marginals[np.repeat(~is_complete, np.diff(self.offsets))] = 0
        return Posterior(np.zeros(len(self.weights)), marginals, counts.reshape(like.shared.shape))

    def best(self, scores: Scores) -> np.ndarray:
        return paths.best_path(self._checked(scores), self.offsets)

    def _checked(self, scores: Scores) -> Scores:
        """The scores as the kernels need them; kernels check nothing themselves."""
        tokens, tags = scores.local.shape
        if scores.local.dtype not in (np.float32, np.float64) or tokens != self.offsets[-1] or tags < 1:
            raise ValueError("emissions must be float32 or float64, with a row for each token")
        if scores.shared.shape not in ((tags + 1,) * 2, (tags + 1,) * 3):
            raise ValueError("transitions must have two or three axes, each one longer than the tag set")
        return Scores(np.ascontiguousarray(scores.local), scores.shared)
