"""How each word of a text is used: beside which words, how often, and in which case.

`types` holds each token's row in the vocabulary, and every result has a row per word.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from prgraph.corpus import Corpus
from prgraph.numeric.linalg import unit_rows

_CONTEXT_WEIGHTS = {-2: 0.7, -1: 1.0, 1: 1.0, 2: 0.7}
_RARE_BELOW = 5


def members(types: np.ndarray) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(types), np.float32), (types, np.arange(len(types)))))


def _context_counts(corpus: Corpus, types: np.ndarray, words: Sequence[str]) -> sparse.csr_array:
    """Square-rooted counts of the words around each word. A rare neighbour counts as its last two letters."""
    columns: dict[tuple[bool, str], int] = {}
    keys = [
        (True, word[-2:]) if uses < _RARE_BELOW else (False, word)
        for word, uses in zip(words, np.bincount(types).tolist(), strict=True)
    ]
    column = np.array([columns.setdefault(key, len(columns)) for key in keys])[types]
    parts = []
    for offset, weight in _CONTEXT_WEIGHTS.items():
        entries = np.ones(len(types), np.float32), (types, corpus.shifted(column, offset, len(columns)))
        counts = sparse.csr_array(entries, shape=(len(words), len(columns) + 1)).sqrt()
        parts.append(counts * (weight * (counts.sum(axis=0) + 3) ** -0.4))
    return sparse.hstack(parts, format="csr")


def context_vectors(
    corpus: Corpus, types: np.ndarray, words: Sequence[str], size: int, seed: int
) -> np.ndarray:
    """A truncated SVD of the contexts. Frequent words choose the axes, and rare words' rows are shrunk."""
    from sklearn.utils.extmath import randomized_svd  # Slow to import, and most jobs never need it.

    if not size:
        return np.zeros((len(words), 0), np.float32)
    counts, uses = _context_counts(corpus, types, words), np.bincount(types)[:, None]
    counts = (counts / np.sqrt(counts.power(2).sum(axis=1))[:, None]).tocsr()
    weighted = (counts * np.minimum(uses, 100) ** 0.25).tocsr().astype(np.float32)
    axes = randomized_svd(weighted, min(size, *counts.shape), n_iter=3, random_state=seed)[2]
    return (unit_rows(counts @ axes.T) * np.sqrt(uses / (uses + 2))).astype(np.float32)


def frequency_features(uses: np.ndarray) -> np.ndarray:
    return np.stack([1 / uses, uses**-0.5, np.log(uses) / 6], axis=1).astype(np.float32)


def case_shares(corpus: Corpus, types: np.ndarray) -> np.ndarray:
    """How often a word starts in upper and in lower case, where it does not open the sentence."""
    cases = np.array([[word[:1].isupper(), word[:1].islower()] for word in corpus.words], np.float32)
    counts = members(types) @ (cases[corpus.tokens] * (corpus.shifted(types, -1, -1) >= 0)[:, None])
    return counts / (counts.sum(axis=1, keepdims=True) + 0.5)
