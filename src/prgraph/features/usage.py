"""How each word of a text is used: beside which words, how often, and in which case.

Every result has a row per word of the vocabulary, and is summed over the text a part at a time.
"""

from collections.abc import Iterator
from itertools import chain

import numpy as np
from scipy import sparse

from prgraph.data.corpus import Corpus
from prgraph.data.raw import RawText
from prgraph.features.spelling import fold
from prgraph.features.vocabulary import Vocabulary
from prgraph.numeric.linalg import unit_rows

_CONTEXT_WEIGHTS = {-2: 0.7, -1: 1.0, 1: 1.0, 2: 0.7}
_RARE_BELOW = 5
_WELL_KNOWN = 300
# Of the words that only streamed text has. It bounds the size of the model.
_MOST_STREAMED_WORDS = 40_000


def members(types: np.ndarray, words: int) -> sparse.csr_array:
    """(words, tokens): which tokens are uses of each of the first `words` rows."""
    tokens = np.flatnonzero(types < words)
    return sparse.csr_array((np.ones(len(tokens), np.float32), (types[tokens], tokens)), (words, len(types)))


def vocabulary_of(corpus: Corpus, raw: RawText | None) -> Vocabulary:
    """The words of the corpus, and the commonest others of the streamed text that occur twice or more."""
    own = Vocabulary(map(fold, corpus.words))
    if raw is None:
        return own
    rows, others = own.locate(raw.words.tolist())
    uses = np.bincount(rows, raw.counts, len(own))[len(own) :]
    commonest = np.argsort(-uses, kind="stable")[: np.count_nonzero(uses > 1)][:_MOST_STREAMED_WORDS]
    return Vocabulary(chain(own.words, map(others.__getitem__, commonest)))


class Usage:
    """A text as rows of a vocabulary. The rows of words that it lacks follow its own."""

    def __init__(self, vocabulary: Vocabulary, corpus: Corpus, raw: RawText | None = None) -> None:
        self._corpus, self._raw, self.size = corpus, raw, len(vocabulary)
        self.is_streamed = raw is not None
        rows, others = vocabulary.locate([*corpus.words, *(raw.words if raw else ())])
        self._rows, self._raw_rows = np.split(rows, [len(corpus.words)])
        self.words = (*vocabulary.words, *others)
        self.counts = np.bincount(self._rows[corpus.tokens], minlength=len(self.words))
        if raw:
            np.add.at(self.counts, self._raw_rows, raw.counts)

    def __iter__(self) -> Iterator[tuple[Corpus, np.ndarray]]:
        """Each part of the text, and its tokens' rows."""
        yield self._corpus, self._rows[self._corpus.tokens]
        for part, own in self._raw.numbered() if self._raw else ():
            yield part, self._raw_rows[own][part.tokens]


def _context_counts(usage: Usage) -> sparse.csr_array:
    """Square-rooted counts of the words around each word. A rare neighbour counts as its last two letters."""
    columns: dict[tuple[bool, str], int] = {}
    is_rare = (usage.counts < _RARE_BELOW) | (np.arange(len(usage.words)) >= usage.size)
    keys = (
        (rare, word[-2:] if rare else word) for word, rare in zip(usage.words, is_rare.tolist(), strict=True)
    )
    column = np.array([columns.setdefault(key, len(columns)) for key in keys], np.int32)
    shape = usage.size, len(columns) + 1
    counts = {offset: sparse.csr_array(shape, dtype=np.float32) for offset in _CONTEXT_WEIGHTS}
    for part, types in usage:
        known = types < usage.size
        ones, rows = np.ones(np.count_nonzero(known), np.float32), types[known].astype(np.int32)
        for offset in counts:
            beside = part.shifted(column[types], offset, len(columns))[known]
            counts[offset] += sparse.csr_array((ones, (rows, beside)), shape)
    parts = []
    for offset, weight in _CONTEXT_WEIGHTS.items():
        roots = counts.pop(offset).sqrt()
        parts.append(_scaled(roots, (weight * (roots.sum(axis=0) + 3) ** -0.4)[roots.indices]))
    return sparse.hstack(parts, format="csr")


def _scaled(matrix: sparse.csr_array, factors: np.ndarray) -> sparse.csr_array:
    """With a factor for each entry. SciPy's broadcasting would take several times the memory."""
    return sparse.csr_array((matrix.data * factors, matrix.indices, matrix.indptr), matrix.shape)


def context_vectors(usage: Usage, size: int, seed: int) -> np.ndarray:
    """A truncated SVD of the contexts. Frequent words choose the axes, and rare words' rows are shrunk."""
    from sklearn.utils.extmath import randomized_svd  # Slow to import, and most jobs never need it.

    if not size:
        return np.zeros((usage.size, 0), np.float32)
    counts, uses = _context_counts(usage), usage.counts[: usage.size, None]
    entries = np.diff(counts.indptr)
    counts = _scaled(counts, np.repeat(1 / np.sqrt(counts.power(2).sum(axis=1)), entries))
    weighted = _scaled(counts, np.repeat(np.minimum(uses, 100) ** 0.25, entries)).astype(np.float32)
    _, spread, axes = randomized_svd(weighted, min(size, *counts.shape), n_iter=3, random_state=seed)
    vectors, lengths = counts @ axes.T, np.sqrt(uses / (uses + 2))
    if usage.is_streamed:
        # So much text makes the lesser axes sound, and a frequent word's vector worth more.
        vectors, lengths = vectors / np.sqrt(spread + 1e-6), lengths * (1 + uses / (uses + _WELL_KNOWN))
    return (unit_rows(vectors) * lengths).astype(np.float32)


def frequency_features(uses: np.ndarray) -> np.ndarray:
    return np.stack([1 / uses, uses**-0.5, np.log(uses) / 6], axis=1).astype(np.float32)


def case_shares(usage: Usage) -> np.ndarray:
    """How often a word starts in upper and in lower case, where it does not open the sentence."""
    counts = np.zeros((usage.size, 2), np.float32)
    for part, types in usage:
        cases = np.array([[word[:1].isupper(), word[:1].islower()] for word in part.words], np.float32)
        is_inside = part.shifted(types, -1, -1) >= 0
        counts += members(types, usage.size) @ (cases.reshape(-1, 2)[part.tokens] * is_inside[:, None])
    return counts / (counts.sum(axis=1, keepdims=True) + 0.5)
