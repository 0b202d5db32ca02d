"""Smoothing tag distributions over a graph, by sparse linear solves."""

import numpy as np
from scipy import sparse

from prgraph.base.errors import NumericalError
from prgraph.graph.graph import Graph
from prgraph.numeric.linalg import SparseMatrix, combine, dot

_MAX_ITERATIONS = 2000


def labelled_vertices(graph: Graph, tags: np.ndarray, tag_count: int) -> tuple[np.ndarray, np.ndarray]:
    """Which vertices have a tagged token, and each vertex's tag frequencies (zero for the others)."""
    known = (tags >= 0) & (graph.vertex_of_token >= 0)
    counts = np.zeros((graph.size, tag_count))
    np.add.at(counts, (graph.vertex_of_token[known], tags[known]), 1)
    totals = counts.sum(axis=1)
    return totals > 0, counts / np.maximum(totals, 1)[:, None]


def solve(matrix: sparse.csr_array, right: np.ndarray, tolerance: float) -> np.ndarray:
    """Conjugate gradients on a positive definite matrix, scaled to a unit diagonal, for all columns at once.

    SciPy's takes one column at a time, which would read the graph once per tag.
    """
    scale = (matrix.diagonal() ** -0.5).astype(np.float32)
    scaled = SparseMatrix(sparse.diags_array(scale) @ matrix @ sparse.diags_array(scale))
    residual = np.ascontiguousarray(right * scale[:, None], np.float32)
    x, direction, product = np.zeros_like(residual), residual.copy(), np.empty_like(residual)
    norm = first = dot(residual, residual)
    for _ in range(_MAX_ITERATIONS):
        if norm <= tolerance**2 * first:
            return x * scale[:, None]
        step = norm / dot(direction, scaled.times(direction, product))
        combine(1, x, step, direction, out=x)
        combine(1, residual, -step, product, out=residual)
        previous, norm = norm, dot(residual, residual)
        combine(norm / previous, direction, 1, residual, out=direction)
    raise NumericalError("graph propagation did not converge")


def propagate(
    graph: Graph, tags: np.ndarray, prior: np.ndarray, pull: float, tolerance: float = 1e-5
) -> np.ndarray:
    """Vertex distributions v that minimise Lap(v) + pull * |v - prior|^2, with labelled vertices clamped."""
    clamped, frequencies = labelled_vertices(graph, tags, len(prior))
    # Solving for the distance from the prior leaves components with no label exactly at it.
    distance = np.where(clamped[:, None], frequencies - prior, 0).astype(np.float32)
    free = np.flatnonzero(~clamped)
    rows = graph.laplacian()[free]
    system = rows[:, free] + pull * sparse.eye_array(len(free), dtype=np.float32)
    distance[free] = solve(system, -(rows @ distance), tolerance)
    return distance + prior.astype(np.float32)


def smooth(graph: Graph, start: np.ndarray, tags: np.ndarray, strength: float, sweeps: int) -> np.ndarray:
    """Jacobi sweeps from `start` on the objective of Subramanya et al. (2010):

    sum over labelled vertices |v - frequencies|^2 + strength * Lap(v) + 0.01 * |v - uniform|^2
    """
    labelled, frequencies = labelled_vertices(graph, tags, start.shape[1])
    to_uniform = 0.01
    normaliser = labelled + strength * graph.weights.sum(axis=1) + to_uniform
    anchor = ((frequencies + to_uniform / start.shape[1]) / normaliser[:, None]).astype(np.float32)
    neighbours = SparseMatrix(sparse.diags_array(strength / normaliser) @ graph.weights)
    for _ in range(sweeps):
        start = neighbours.times(start) + anchor
    return start
