"""A graph for any features: a vertex per token, joined to its nearest in Euclidean distance."""

import numpy as np
from scipy import sparse

from prgraph.graph.graph import Graph

# A vertex measures distances by that of this neighbour, as Zelnik-Manor and Perona (2004) do.
_YARDSTICK = 7


def nearest_graph(rows: np.ndarray, n_neighbors: int) -> Graph:
    """Mutual neighbours. A vertex's weights add up to 1 on average, so λ means the same for any data."""
    from sklearn.neighbors import NearestNeighbors  # Slow to import, and most jobs never need it.

    vertices, count = np.arange(len(rows), dtype=np.int32), min(n_neighbors, len(rows) - 1)
    if not count:
        return Graph(vertices, sparse.csr_array((len(rows),) * 2, dtype=np.float32))
    distances, neighbours = (
        NearestNeighbors(n_neighbors=count).fit(rows - rows.mean(axis=0, dtype=float)).kneighbors()
    )
    unit = distances[:, min(_YARDSTICK, count) - 1] + 1e-3 * distances.mean() + 1e-100
    similarities = np.exp(-(distances**2) / (unit[:, None] * unit[neighbours]))
    order = neighbours.argsort(axis=1)
    weights = Graph.mutual(
        vertices, *(np.take_along_axis(each, order, 1) for each in (neighbours, similarities))
    ).weights
    return Graph(vertices, (weights * (len(rows) / weights.sum())).astype(np.float32))
