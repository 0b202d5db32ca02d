"""Graphs with a vertex per token, joined by their words' vectors or by their own features."""

import numpy as np
from scipy import sparse

from prgraph.data.corpus import Corpus
from prgraph.features.lookup import DenseRun
from prgraph.features.vectors import WordVectors
from prgraph.graph.graph import Graph
from prgraph.numeric.linalg import unit_rows
from prgraph.numeric.neighbours import dense_neighbours

_WORD = (
    DenseRun("context", 1),
    DenseRun("context", 1, "ngrams"),
    DenseRun("context", 0.5, "suffixes"),
    DenseRun("case", 0.5),
)
_DIMENSIONS = 48
_SIDE_WEIGHT = 0.9
_PROBES = 4
# A vertex measures distances by that of this neighbour, as Zelnik-Manor and Perona (2004) do.
_YARDSTICK = 7


def window_vectors(corpus: Corpus, vectors: WordVectors) -> np.ndarray:
    """For each token, the principal components of its word's vectors, and fewer of its two neighbours'."""
    words = vectors.features(corpus.words, _WORD)
    words -= words.mean(axis=0)
    words = words @ np.linalg.eigh(words.T @ words)[1][:, ::-1][:, :_DIMENSIONS]
    sides = _SIDE_WEIGHT * unit_rows(words[:, : _DIMENSIONS // 2])
    sides = np.vstack([sides, np.zeros_like(sides[:1])])
    around = [sides[corpus.shifted(corpus.tokens, offset, -1)] for offset in (-1, 1)]
    return np.hstack([unit_rows(words)[corpus.tokens], *around])


def token_graph(corpus: Corpus, vectors: np.ndarray, n_neighbors: int, skip_punctuation: bool) -> Graph:
    """Mutual nearest neighbours by cosine, from an approximate search."""
    kept = ~(corpus.punctuation & skip_punctuation)
    if not kept.any():
        kept = ~kept
    vertex_of_token = np.where(kept, np.cumsum(kept) - 1, -1).astype(np.int32)
    return Graph.mutual(vertex_of_token, *dense_neighbours(unit_rows(vectors[kept]), n_neighbors, _PROBES))


def nearest_graph(rows: np.ndarray, n_neighbors: int) -> Graph:
    """Mutual Euclidean neighbours. A vertex's weights sum to 1 on average, so one λ suits any data."""
    from sklearn.neighbors import NearestNeighbors  # Slow to import, and most jobs never need it.

    vertices, count = np.arange(len(rows), dtype=np.int32), min(n_neighbors, len(rows) - 1)
    if not count:
        return Graph(vertices, sparse.csr_array((len(rows),) * 2, dtype=np.float32))
    centred = rows - rows.mean(axis=0, dtype=float)
    distances, neighbours = NearestNeighbors(n_neighbors=count).fit(centred).kneighbors()
    unit = distances[:, min(_YARDSTICK, count) - 1] + 1e-3 * distances.mean() + 1e-100
    similarities = np.exp(-(distances**2) / (unit[:, None] * unit[neighbours]))
    order = neighbours.argsort(axis=1)
    by_index = (np.take_along_axis(each, order, 1) for each in (neighbours, similarities))
    weights = Graph.mutual(vertices, *by_index).weights
    return Graph(vertices, (weights * (len(rows) / weights.sum())).astype(np.float32))
