"""The paper's graph: trigram types, joined by the cosine of their contexts' PMI vectors."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from scipy import sparse

from prgraph.data.corpus import Corpus
from prgraph.features.spelling import is_number
from prgraph.graph.graph import Graph
from prgraph.numeric.linalg import SparseRows
from prgraph.numeric.neighbours import SparseIndex
from prgraph.numeric.parallel import parallel_map

# Digits are places in the five-word window, whose centre is 2; a and b are the suffixes of words 1 and 3.
TEMPLATES = (
    *("12", "13", "23", "2"),  # Within the trigram.
    *("01", "34", "0134"),  # Around the centre.
    *("012", "234", "024", "023", "124", "02", "24"),  # The centre with outer words.
    *("2a", "2b"),
)
LIST_LIMIT = 150
NUMBER = "<number>"
_INDUCED_SUFFIXES = 200


def _ids(names: Iterable[str]) -> np.ndarray:
    """Number distinct names from 1, which leaves 0 for the padding at sentence edges."""
    index: dict[str, int] = {}
    return np.array([index.setdefault(name, len(index) + 1) for name in names], np.int32)


def _joint_ids(columns: Sequence[np.ndarray]) -> np.ndarray:
    """Number the distinct rows of the columns, in sorted order."""
    ids = columns[0].astype(np.int64)
    for column in columns[1:]:
        size = int(column.max(initial=0)) + 1
        if int(ids.max(initial=0)) * size >= 2**62:
            ids = np.unique(ids, return_inverse=True)[1]
        ids = ids * size + column
    return np.unique(ids, return_inverse=True)[1].astype(np.int32)


def last_letters(words: Sequence[str]) -> list[str]:
    return [word[-2:] if len(word) > 3 else "" for word in words]


def induced_suffixes(words: Sequence[str]) -> list[str]:
    """Each word's longest match among the endings that most often turn one word into another."""
    vocabulary = set(words)

    def endings(word: str) -> list[str]:
        return [word[-length:] for length in range(min(5, len(word) - 3), 0, -1)]

    counts = Counter(
        end for word in sorted(vocabulary) for end in endings(word) if word[: -len(end)] in vocabulary
    )
    listed = {ending for ending, count in counts.most_common(_INDUCED_SUFFIXES) if count > 1}
    return [next((ending for ending in endings(word) if ending in listed), "") for word in words]


SUFFIXES = {"last_letters": last_letters, "induced": induced_suffixes}


def vertex_words(corpus: Corpus) -> list[str]:
    return [NUMBER if is_number(word) else word for word in corpus.words]


def trigram_vertices(corpus: Corpus, skip_punctuation: bool) -> np.ndarray:
    """Each token's trigram type, or -1. Types with the same centre word are adjacent, which caches like."""
    centre = _ids(vertex_words(corpus))[corpus.tokens]
    kept = ~(corpus.punctuation & skip_punctuation)
    vertices = np.full(len(centre), -1, np.int32)
    vertices[kept] = _joint_ids([corpus.shifted(centre, offset, 0)[kept] for offset in (0, -1, 1)])
    return vertices


def context_vectors(corpus: Corpus, vertex_of_token: np.ndarray, suffixes: str) -> sparse.csr_array:
    """Unit-length PMI vectors, less the features of a single vertex, which add to no cosine."""
    kept = vertex_of_token >= 0
    vertices = vertex_of_token[kept]
    uses = np.bincount(vertices)
    lower = [word.lower() for word in vertex_words(corpus)]
    words, endings = _ids(lower)[corpus.tokens], _ids(SUFFIXES[suffixes](lower))[corpus.tokens]
    window = {str(place): corpus.shifted(words, place - 2, 0)[kept] for place in range(5)}
    window |= {"a": corpus.shifted(endings, -1, 0)[kept], "b": corpus.shifted(endings, 1, 0)[kept]}

    def pmi(template: str) -> tuple[np.ndarray, sparse.csr_array]:
        features = _joint_ids([window[place] for place in template])
        frequency = np.bincount(features)
        entries = np.ones(len(vertices), np.float32), (vertices, features)
        counts = sparse.csr_array(entries, shape=(len(uses), len(frequency)))
        rows = np.repeat(np.arange(len(uses)), np.diff(counts.indptr))
        values = np.log(counts.data * float(len(vertices)) / (uses[rows] * frequency[counts.indices]))
        counts.data[:] = values
        shared = np.flatnonzero(np.bincount(counts.indices, minlength=len(frequency)) > 1)
        return np.bincount(rows, values**2, len(uses)).astype(np.float32), counts[:, shared]

    squares, parts = zip(*parallel_map(pmi, TEMPLATES), strict=True)
    vectors = sparse.hstack(parts, format="csr")
    vectors.data /= np.repeat(np.sqrt(np.maximum(sum(squares), 1e-20)), np.diff(vectors.indptr))
    return vectors


def trigram_graph(
    corpus: Corpus, n_neighbors: int, suffixes: str, skip_punctuation: bool, exact_up_to: int
) -> Graph:
    """Mutual nearest neighbours. With more than `exact_up_to` vertices, the search is pruned."""
    vertex_of_token = trigram_vertices(corpus, skip_punctuation)
    vectors = context_vectors(corpus, vertex_of_token, suffixes)
    limit = max(LIST_LIMIT, 5 * n_neighbors // 2) if vectors.shape[0] > exact_up_to else None
    return Graph.mutual(vertex_of_token, *SparseIndex(SparseRows.of(vectors), limit).search(n_neighbors))
