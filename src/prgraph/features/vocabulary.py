"""The folded words of a text, what their spellings share, and which are spelt most alike."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
from scipy import sparse

from prgraph.features.spelling import Template, character_ngrams, feature_matrix, fold, prefixes, suffixes
from prgraph.numeric.neighbours import Neighbours, SparseIndex

_LIST_LIMIT = 200
_SHORTEST_STEM = 3
_LONGEST_ENDING = 4
# A stem with more endings than this is a syllable that unrelated words share.
_MOST_ENDINGS = 40
_FEWEST_WORDS_PER_ALTERNATION = 5


class Alternations:
    """A word's paradigm, as the swaps of its ending that give other words. Step -1 swaps beginnings.

    >>> Alternations(["walk", "walked", "walking"])("walks")
    ['s>', 's>ed', 's>ing']
    """

    def __init__(self, words: Sequence[str], step: int = 1) -> None:
        self._step = step
        self._endings: dict[str, list[str]] = defaultdict(list)
        for word in words:
            for stem, ending in self._cuts(word):
                self._endings[stem].append(ending)

    def _cuts(self, word: str) -> list[tuple[str, str]]:
        word = word[:: self._step]
        first = max(_SHORTEST_STEM, len(word) - _LONGEST_ENDING)
        return [(word[:cut], word[cut:]) for cut in range(first, len(word) + 1)]

    def __call__(self, word: str) -> list[str]:
        swaps = []
        for stem, ending in self._cuts(word):
            others = self._endings.get(stem, [])
            if len(others) <= _MOST_ENDINGS:
                # Endings that start alike belong to a longer stem.
                swaps += [f"{ending}>{other}" for other in others if other[:1] != ending[:1]]
        return list(dict.fromkeys(swaps))


class Terms:
    """TF-IDF rows of unit length, over the terms that at least `fewest` of the words have."""

    def __init__(self, words: Sequence[str], template: Template, fewest: int = 1) -> None:
        present, index = feature_matrix(words, template)
        counts, names = np.bincount(present.indices, minlength=len(index)), list(index)
        kept = np.flatnonzero(counts >= fewest)
        self.index = {names[column]: number for number, column in enumerate(kept.tolist())}
        self._template = template
        self._rarity = (1 + np.log((1 + len(words)) / (1 + counts[kept]))).astype(np.float32)
        self.matrix = self._weighted(present[:, kept])

    def _weighted(self, present: sparse.csr_array) -> sparse.csr_array:
        present.data = self._rarity[present.indices]
        present.data /= np.repeat(np.sqrt(present.power(2).sum(axis=1)), np.diff(present.indptr))
        return present

    def of(self, words: Sequence[str]) -> sparse.csr_array:
        return self._weighted(feature_matrix(words, self._template, self.index)[0])

    @cached_property
    def _search_index(self) -> SparseIndex:
        return SparseIndex(self.matrix, _LIST_LIMIT)

    def nearest(self, count: int, new_words: Sequence[str] | None = None) -> Neighbours:
        """The neighbours of new words, or by default of the words that were indexed."""
        return self._search_index.search(count, None if new_words is None else self.of(new_words))


_KINDS: dict[str, Callable[[Sequence[str]], Terms]] = {
    "ngrams": lambda words: Terms(words, character_ngrams),
    "suffixes": lambda words: Terms(words, suffixes),
    "prefixes": lambda words: Terms(words, prefixes),
    "endings": lambda words: Terms(words, Alternations(words), _FEWEST_WORDS_PER_ALTERNATION),
    "beginnings": lambda words: Terms(words, Alternations(words, -1), _FEWEST_WORDS_PER_ALTERNATION),
}


class Vocabulary:
    def __init__(self, words: Sequence[str]) -> None:
        self.words = tuple(dict.fromkeys(map(fold, words)))
        self._rows = {word: row for row, word in enumerate(self.words)}
        self._terms: dict[str, Terms] = {}

    def __len__(self) -> int:
        return len(self.words)

    def locate(self, words: Sequence[str]) -> tuple[np.ndarray, list[str]]:
        """Each word's row, and the new words, whose rows follow the vocabulary's."""
        folded = list(map(fold, words))
        unknown = dict.fromkeys(word for word in folded if word not in self._rows)
        new = {word: row for row, word in enumerate(unknown, len(self))}
        return np.array([new[word] if word in new else self._rows[word] for word in folded], int), list(new)

    def terms(self, kind: str) -> Terms:
        if kind not in self._terms:
            self._terms[kind] = _KINDS[kind](self.words)
        return self._terms[kind]

    def term_rows(self, kind: str, words: Sequence[str]) -> sparse.csr_array:
        (rows, new), terms = self.locate(words), self.terms(kind)
        return (sparse.vstack([terms.matrix, terms.of(new)], format="csr") if new else terms.matrix)[rows]
