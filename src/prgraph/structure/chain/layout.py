"""How sentences and transition scores are laid out for the kernels."""

import numpy as np

from prgraph.numeric.compiling import kernel
from prgraph.numeric.parallel import balanced_blocks
from prgraph.numeric.simd import LANES

_TOKENS_PER_BLOCK = 8192
_TRANSITION_AXES = {1: ((1,), (0, 1)), 2: ((2,), (1, 2), (0, 2), (0, 1, 2))}


@kernel
def longest_first(offsets: np.ndarray) -> np.ndarray:
    """The sentences that are not empty. Those of one length keep their order."""
    longest = 0
    for sentence in range(len(offsets) - 1):
        if offsets[0] != 0 or offsets[sentence + 1] < offsets[sentence]:
            raise ValueError("offsets must start at 0 and never fall")
        longest = max(longest, offsets[sentence + 1] - offsets[sentence])
    before, order = np.zeros(longest + 2, np.int64), np.empty(len(offsets) - 1, np.int64)
    for sentence in range(len(order)):
        before[longest + 1 - (offsets[sentence + 1] - offsets[sentence])] += 1
    for rank in range(longest + 1):
        before[rank + 1] += before[rank]
    filled = before[longest]
    for sentence in range(len(order)):
        rank = longest - (offsets[sentence + 1] - offsets[sentence])
        order[before[rank]] = sentence
        before[rank] += 1
    return order[:filled]


def blocks_of(offsets: np.ndarray) -> list[np.ndarray]:
    """The sentences, longest first, in blocks of similar work that fill their vectors' lanes."""
    order = longest_first(offsets)
    work = np.concatenate([[0], np.cumsum(np.diff(offsets)[order[::LANES]] * LANES)])
    return [order[start * LANES : stop * LANES] for start, stop in balanced_blocks(work, _TOKENS_PER_BLOCK)]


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
