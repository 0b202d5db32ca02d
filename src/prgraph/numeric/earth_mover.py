"""The earth mover's distance between binary images of 16 x 8 pixels, and a quick estimate of it.

Ink that moves costs its Euclidean distance, up to CAP, and ink that one image lacks costs CAP. That is a
metric, so shared pixels stay put, and what is left is an assignment problem on the pixels that differ.
"""

import numpy as np

from prgraph.numeric.compiling import inline, kernel
from prgraph.numeric.parallel import even_blocks, parallel_map
from prgraph.numeric.simd import ones

SHAPE = (16, 8)
PIXELS = 128
CAP = 3.0
_PLACES = np.argwhere(np.ones(SHAPE))
_GROUND = np.minimum(np.linalg.norm(_PLACES[:, None] - _PLACES, axis=2), CAP)
# What a moved pixel costs on average, and how much more if the other image has no ink beside it.
_USUAL_MOVE, _LONG_MOVE = 1.5, 1.0


def packed(images: np.ndarray) -> np.ndarray:
    """(4, images) words of bits: the two halves of each image, then of the pixels on or beside its ink."""
    ink = images > 0
    near = ink.astype(np.float32) @ (_GROUND < 1.5).astype(np.float32) > 0
    return np.ascontiguousarray(np.packbits(np.hstack([ink, near]), axis=1, bitorder="little").view("<u8").T)


@inline
def _only_in(bits: np.ndarray, a: int, b: int, out: np.ndarray) -> int:
    """List the pixels that image a has and image b lacks, from out[1] on, and count them."""
    count = 0
    for half in range(2):
        left = bits[half, a] & ~bits[half, b]
        while left:
            rest = left & (left - np.uint64(1))
            count += 1
            out[count] = 64 * half + ones((left ^ rest) - np.uint64(1))
            left = rest
    return count


@kernel
def _distances(bits: np.ndarray, first: np.ndarray, second: np.ndarray, ground: np.ndarray) -> np.ndarray:
    """The Hungarian method, by shortest augmenting paths, gives each pixel of the smaller set a partner."""
    result = np.empty(len(first))
    few, many = np.zeros(PIXELS + 1, np.int64), np.zeros(PIXELS + 1, np.int64)
    partner, came_from = np.zeros_like(few), np.zeros_like(few)
    u, v, slack = np.zeros(PIXELS + 1), np.zeros(PIXELS + 1), np.zeros(PIXELS + 1)
    reached = np.zeros(PIXELS + 1, np.bool_)
    for pair in range(len(first)):
        a, b = first[pair], second[pair]
        if ones(bits[0, a]) + ones(bits[1, a]) > ones(bits[0, b]) + ones(bits[1, b]):
            a, b = b, a
        rows, columns = _only_in(bits, a, b, few), _only_in(bits, b, a, many)
        for j in range(columns + 1):
            u[j], v[j], partner[j] = 0, 0, 0
        for row in range(1, rows + 1):
            for j in range(columns + 1):
                slack[j], reached[j] = np.inf, False
            partner[0], column = row, 0
            while partner[column]:
                reached[column] = True
                i, least, nearest = partner[column], np.inf, 0
                for j in range(1, columns + 1):
                    if not reached[j]:
                        cost = ground[few[i], many[j]] - u[i] - v[j]
                        if cost < slack[j]:
                            slack[j], came_from[j] = cost, column
                        # Among equals, a free pixel ends the path at once.
                        if slack[j] < least or (slack[j] == least and not partner[j]):
                            least, nearest = slack[j], j
                for j in range(columns + 1):
                    if reached[j]:
                        u[partner[j]] += least
                        v[j] -= least
                    else:
                        slack[j] -= least
                column = nearest
            while column:
                partner[column] = partner[came_from[column]]
                column = came_from[column]
        result[pair] = CAP * (columns - rows)
        for j in range(1, columns + 1):
            if partner[j]:
                result[pair] += ground[few[partner[j]], many[j]]
    return result


def distances(bits: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Between images `first[i]` and `second[i]` of `packed`."""
    pairs = np.array([first, second], np.int64)
    if pairs.size and not 0 <= pairs.min() <= pairs.max() < bits.shape[1]:
        raise ValueError("an image is out of range")
    parts = [slice(*block) for block in even_blocks(len(first), 4096)]
    return np.concatenate(
        parallel_map(lambda part: _distances(bits, pairs[0, part], pairs[1, part], _GROUND), parts)
    )


@kernel
def estimated_similarities(
    bits: np.ndarray, first: int, stop: int, least_cosine: float, of_distance: np.ndarray
) -> np.ndarray:
    """From images first:stop to all: `of_distance` at twice the estimate, or 0 up to `least_cosine`."""
    result = np.empty((stop - first, bits.shape[1]), np.float32)
    low, high, near_low, near_high = bits[0], bits[1], bits[2], bits[3]
    for a in range(first, stop):
        own = ones(low[a]) + ones(high[a])
        for b in range(len(low)):
            shared, other = ones(low[a] & low[b]) + ones(high[a] & high[b]), ones(low[b]) + ones(high[b])
            far_a = ones(low[a] & ~near_low[b]) + ones(high[a] & ~near_high[b])
            far_b = ones(low[b] & ~near_low[a]) + ones(high[b] & ~near_high[a])
            halves = int(2 * CAP) * abs(own - other) + int(2 * _USUAL_MOVE) * (min(own, other) - shared)
            halves += int(2 * _LONG_MOVE) * (far_a if own < other else far_b)
            result[a - first, b] = of_distance[halves] * (shared * shared > least_cosine**2 * (own * other))
    return result
