"""How sentences and transition scores are laid out for the kernels."""

import numpy as np

from prgraph.numeric.parallel import balanced_blocks
from prgraph.numeric.simd import LANES

_TOKENS_PER_BLOCK = 8192
_TRANSITION_AXES = {1: ((1,), (0, 1)), 2: ((2,), (1, 2), (0, 2), (0, 1, 2))}


class Batches:
    """Sentences sorted by length, in rows of LANES. Build it once for all passes over a corpus.

    A sentence's positive weight multiplies its expected transition counts.
    """

    def __init__(self, offsets: np.ndarray, weights: np.ndarray | None = None) -> None:
        self.offsets = np.asarray(offsets, np.int64)
        lengths = self.offsets[1:] - self.offsets[:-1]
        self.weights = np.ones(len(lengths)) if weights is None else np.asarray(weights, float)
        self.order = (-lengths).argsort(kind="stable")
        if self.offsets[0] != 0 or (len(lengths) and lengths[self.order[-1]] < 0):
            raise ValueError("offsets must start at 0 and never fall")
        self.order = self.order[: np.count_nonzero(lengths)]
        self.starts, self.lengths, self.lane_weights = map(self._lanes, (self.offsets, lengths, self.weights))
        self.blocks = [(0, 1)]
        if len(self.lengths) != 1:
            work = np.concatenate([[0], np.cumsum(self.lengths[:, 0] * LANES)])
            self.blocks = balanced_blocks(work, _TOKENS_PER_BLOCK)

    def _lanes(self, of_sentence: np.ndarray) -> np.ndarray:
        """Spare lanes have length 0, and start at the first token so that reading it is safe."""
        lanes = np.zeros(len(self.order) + -len(self.order) % LANES, of_sentence.dtype)
        lanes[: len(self.order)] = of_sentence[self.order]
        return lanes.reshape(-1, LANES)


def transition_shapes(tags: int, order: int) -> list[tuple[int, ...]]:
    """The weights of tag unigrams, bigrams, skip-bigrams and trigrams broadcast to the transitions."""
    return [
        tuple(tags + 1 if axis in axes else 1 for axis in range(order + 1))
        for axes in _TRANSITION_AXES[order]
    ]


def _views(steps: np.ndarray, ends: np.ndarray, chain: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
    """Matching parts of the kernels' tables and of a transition array, whose last index is the boundary."""
    K = len(chain) - 1
    if chain.ndim == 2:
        return [
            (steps[0, 0, 0, :K], chain[K, :K]),
            (steps[1, 0, :K, :K], chain[:K, :K]),
            (ends[0, 0, :K], chain[:K, K]),
            (ends[1, 0, :K], chain[:K, K]),
        ]
    return [
        (steps[0, 0, 0, :K], chain[K, K, :K]),
        (steps[1, :K, 0, :K], chain[K, :K, :K]),
        (steps[2, :K, :K, :K], chain[:K, :K, :K].swapaxes(0, 1)),
        (ends[0, 0, :K], chain[K, :K, K]),
        (ends[1, :K, :K], chain[:K, :K, K]),
    ]


def to_tables(transitions: np.ndarray, padded: int) -> tuple[np.ndarray, np.ndarray]:
    """Scores as `steps[min(t, order), b, a, c]` and `ends[min(t, 1), b, c]`, with -inf where unused."""
    order = transitions.ndim - 1
    middle = padded if order == 2 else 1
    steps = np.full((order + 1, middle, padded, padded), -np.inf)
    ends = np.full((2, middle, padded), -np.inf)
    for table, scores in _views(steps, ends, transitions):
        table[...] = scores
    return steps, ends


def from_tables(steps: np.ndarray, ends: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """Sum counts in the layout of `to_tables` back into the shape of the transitions."""
    counts = np.zeros(shape)
    for table, part in _views(steps, ends, counts):
        part += table
    return counts
