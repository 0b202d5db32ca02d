"""The paper's graph propagation: gradient steps on the graph's penalty, stopped short of its minimum."""

import math
from functools import partial

import numpy as np

from prgraph.base.progress import report
from prgraph.graph.graph import Graph
from prgraph.learning.propagation import labelled_vertices
from prgraph.numeric.compiling import kernel
from prgraph.numeric.parallel import balanced_blocks, parallel_map
from prgraph.numeric.simd import LANES as L
from prgraph.numeric.simd import (
    filled_like,
    flush_subnormals,
    fma,
    load,
    maximum,
    pointer,
    restore_subnormals,
    splat,
    store,
    total,
    zeros_like,
)

MAX_STEPS = 3000
FIRST_STEP = 0.05
TOLERANCE = 1e-4


@kernel
def _step(
    edges: tuple[np.ndarray, np.ndarray, np.ndarray],
    degrees: np.ndarray,
    clamped: np.ndarray,
    uniform: np.ndarray,
    eta: float,
    now: np.ndarray,
    after: np.ndarray,
    block: tuple[int, int],
) -> float:
    """v <- v - eta L v, clipped at zero and renormalised. Rows hold v - uniform. Returns the block's v.Lv."""
    mode = flush_subnormals()
    bounds, others, weights = pointer(edges[0]), pointer(edges[1]), pointer(edges[2])
    source, target, u, width = pointer(now), pointer(after), pointer(uniform), now.shape[1]
    zero, penalty = zeros_like(source), 0.0
    for vertex in range(*block):
        row, excess, product = vertex * width, zero, zero
        for left in range(0, width, L):
            near = zero
            for edge in range(bounds[vertex], bounds[vertex + 1]):
                near = fma(splat(weights, edge), load(source, others[edge] * width + left), near)
            own = load(source, row + left)
            pull = splat(pointer(degrees), vertex) * own - near
            product = fma(own, pull, product)
            if not clamped[vertex]:
                own = maximum(own - filled_like(source, eta) * pull, zero - load(u, left))
                store(target, row + left, own)
                excess = excess + own
        penalty += total(product)
        if not clamped[vertex]:
            spare = filled_like(source, np.float64(total(excess)))
            for left in range(0, width, L):
                own = load(target, row + left) - spare * load(u, left)
                store(target, row + left, own / (filled_like(source, 1.0) + spare))
    restore_subnormals(mode)
    return penalty


def _aligned(rows: np.ndarray) -> np.ndarray:
    """A copy in which each vector fills one cache line."""
    spare = np.empty(rows.size + L, rows.dtype)
    first = -spare.ctypes.data % (L * rows.itemsize) // rows.itemsize
    copy = spare[first : first + rows.size].reshape(rows.shape)
    copy[...] = rows
    return copy


def diffuse(graph: Graph, tags: np.ndarray, tag_count: int) -> np.ndarray:
    """Vertex distributions, in float64. Labelled vertices are clamped, and the others start uniform.

    Steps work on the distance from uniform, which float32 holds even where a label is far away.
    """
    clamped, frequencies = labelled_vertices(graph, tags, tag_count)
    spare = -tag_count % L
    uniform = np.pad(np.full(tag_count, 1 / tag_count, np.float32), (0, spare))
    start = np.pad(np.where(clamped[:, None], frequencies - 1 / tag_count, 0), ((0, 0), (0, spare)))
    now, after = (_aligned(start.astype(np.float32)) for _ in range(2))
    weights = graph.weights.astype(np.float32)
    edges = weights.indptr.astype(np.int64), weights.indices.astype(np.int32), weights.data
    fixed = edges, weights.sum(axis=1), clamped, uniform
    blocks, previous = balanced_blocks(edges[0] + 4 * np.arange(graph.size + 1), 1 << 17), math.inf
    for step in range(MAX_STEPS):
        eta = FIRST_STEP / (1 + math.sqrt(step))
        penalty = sum(parallel_map(partial(_step, *fixed, eta, now, after), blocks))
        now, after = after, now
        report("propagation", step + 1, MAX_STEPS)
        if step and abs(penalty - previous) <= TOLERANCE * previous:
            break
        previous = penalty
    return now[:, :tag_count].astype(float) + 1 / tag_count
