"""Tagged text, as the models of the columns read it."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple, Self, TypeVar

import numpy as np

from prgraph.data.corpus import Corpus
from prgraph.numeric.keys import KeyTable, paired
from prgraph.numeric.strings import Strings

Item = TypeVar("Item", bound=Hashable)
TaggedWord = tuple[str, int]
"""A word in lower case, and its tag's number."""


class Entry(NamedTuple):
    """A tagged word with its likely lemma, or with itself if there are no lemmas."""

    word: str
    tag: int
    lemma: str


def in_columns(entries: Sequence[Entry]) -> tuple[Strings, np.ndarray, Strings]:
    words, tags, lemmas = zip(*entries, strict=True) if entries else ((), (), ())
    return Strings.of(words), np.array(tags, np.int64), Strings.of(lemmas)


def distinct(items: Iterable[Item]) -> tuple[list[Item], np.ndarray]:
    """In order of first use, with each item's number."""
    listed = list(items)
    index = {item: number for number, item in enumerate(dict.fromkeys(listed))}
    return list(index), np.fromiter(map(index.__getitem__, listed), np.int64, len(listed))


def by_distinct(*columns: np.ndarray) -> tuple[list[list], np.ndarray]:
    """The columns with only their distinct rows, and each row's number among those."""
    table = KeyTable(paired(*columns))
    return [column[table.firsts].tolist() for column in columns], table.numbers


class Text(NamedTuple):
    corpus: Corpus
    entries: Sequence[Entry]
    entry_of_token: np.ndarray

    def select(self, sentences: np.ndarray) -> Self:
        (used,), numbers = by_distinct(self.entry_of_token[self.corpus.token_indices(sentences)])
        return type(self)(self.corpus.select(sentences), [self.entries[each] for each in used], numbers)


def tagged_words(corpus: Corpus, lower: Callable[[str], str]) -> tuple[list[TaggedWord], np.ndarray]:
    """The distinct ones, and each token's."""
    words, numbers = distinct(map(lower, corpus.words))
    (used, tags), of_token = by_distinct(numbers[corpus.tokens], corpus.tags)
    return list(zip(map(words.__getitem__, used), tags, strict=True)), of_token
