"""Tagged text, as the models of the columns read it."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, Self

import numpy as np

from prgraph.data.corpus import Corpus

TaggedWord = tuple[str, int]
"""A word in lower case, and its tag's number."""


class Entry(NamedTuple):
    """A tagged word with its likely lemma, or with itself if there are no lemmas."""

    word: str
    tag: int
    lemma: str


class Text(NamedTuple):
    corpus: Corpus
    entries: Sequence[Entry]
    entry_of_token: np.ndarray

    @classmethod
    def of(cls, corpus: Corpus, entries: Iterable[Entry]) -> Self:
        """From an entry for each token."""
        index: dict[Entry, int] = {}
        numbers = np.array([index.setdefault(entry, len(index)) for entry in entries], int)
        return cls(corpus, list(index), numbers)

    def select(self, sentences: np.ndarray) -> Self:
        numbers = self.entry_of_token[self.corpus.token_indices(sentences)].tolist()
        return self.of(self.corpus.select(sentences), map(self.entries.__getitem__, numbers))


def tagged_words(corpus: Corpus, lower: Callable[[str], str]) -> list[TaggedWord]:
    words = list(map(lower, corpus.words))
    return [
        (words[word], tag) for word, tag in zip(corpus.tokens.tolist(), corpus.tags.tolist(), strict=True)
    ]
