"""The chain: score(y) = sum_t local[t, y_t] + sum_t shared[y_(t-order), ..., y_t].

With K tags, the shared scores have order + 1 axes of K + 1. Index K is the boundary, which pads the start and
follows the last token once.
"""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from prgraph.base.errors import NumericalError
from prgraph.numeric.compiling import kernel
from prgraph.numeric.parallel import parallel_map
from prgraph.structure.chain import paths
from prgraph.structure.chain.forward_backward import forward_backward
from prgraph.structure.chain.layout import blocks_of, from_tables, longest_first, to_tables
from prgraph.structure.chain.tiles import TILE
from prgraph.structure.protocol import Posterior, Scores, Structure

# Below these normalisers, terms that underflowed to zero could have mattered.
_SMALLEST_SINGLE, _SMALLEST_DOUBLE = 1e-30, 1e-200
# The most vectors of alpha that the kernel keeps.
_KEPT = 1 << 20
_UNSOUND = "a sentence's scores are NaN, too extreme, or allow no tag sequence"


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


@kernel
def likeliest_tags(emissions: np.ndarray, offsets: np.ndarray, tables: Steps) -> np.ndarray:
    """Each token's, for a kernel that keeps the tables. The emissions must be float32 and match them."""
    marginals, none = np.empty_like(emissions), np.empty(0)
    fixed = tables.steps, tables.transposed, tables.ends, np.float64(_SMALLEST_SINGLE), np.int64(_KEPT)
    if not forward_backward(emissions, offsets, longest_first(offsets), none, *fixed, none, marginals, none):
        raise NumericalError(_UNSOUND)
    tags = np.empty(len(marginals), np.int64)
    for t in range(len(tags)):
        top, tags[t] = marginals[t, 0], 0
        for tag in range(1, marginals.shape[1]):
            tags[t], top = tag if marginals[t, tag] > top else tags[t], max(top, marginals[t, tag])
    return tags


class Chain(Structure):
    @cached_property
    def _blocks(self) -> list[np.ndarray]:
        return blocks_of(self.offsets)

    def posterior(self, scores: Scores, with_counts: bool = True, out: np.ndarray | None = None) -> Posterior:
        emissions, transitions = self._checked(scores)
        dtype, lengths = emissions.dtype, np.diff(self.offsets)
        steps, transposed, ends, step_shifts, end_shift = Steps.of(transitions, dtype)
        if out is None or (out.shape, out.dtype, out.flags.c_contiguous) != (emissions.shape, dtype, True):
            out = np.empty_like(emissions)
        log_z, counts = np.zeros(len(lengths)), np.zeros(transitions.shape)
        smallest = _SMALLEST_SINGLE if dtype == np.float32 else _SMALLEST_DOUBLE
        fixed = self.weights, steps, transposed, ends, smallest, _KEPT, log_z, out

        def run(sentences: np.ndarray) -> np.ndarray:
            sums = np.zeros(size)
            if not forward_backward(emissions, self.offsets, sentences, *fixed, sums):
                raise NumericalError(_UNSOUND)
            return sums

        size = with_counts * (steps.size + ends.size)
        sums = sum(parallel_map(run, self._blocks), np.zeros(size))
        if not math.isfinite(sums.sum()):
            raise NumericalError(_UNSOUND)
        if with_counts:
            step_counts = steps * sums[: steps.size].reshape(steps.shape)
            end_counts = (ends.ravel() * sums[steps.size :]).reshape(2, *steps.shape[1:3])
            counts = from_tables(step_counts, end_counts, transitions.shape)

        shifts = step_shifts.take(np.arange(lengths.max(initial=0)), mode="clip").cumsum() + end_shift
        return Posterior(log_z + np.concatenate([[0], shifts])[lengths], out, counts)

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
        if self.weights.shape != (len(self.offsets) - 1,):
            raise ValueError("each sentence must have one weight")
        return Scores(np.ascontiguousarray(scores.local), scores.shared)
