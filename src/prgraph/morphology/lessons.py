"""What the labelled words teach about the lemmas of others."""

from collections.abc import Sequence
from functools import cached_property
from typing import Self

import numpy as np

from prgraph.morphology.edits import Changes, Edits
from prgraph.morphology.text import TaggedWord
from prgraph.numeric.keys import KeyTable, paired
from prgraph.numeric.strings import Strings

_START, _END, _ACCENT, _ADDITION = range(4)


class Words:
    """Words in lower case, with their tags."""

    def __init__(self, spelt: Strings, tags: np.ndarray) -> None:
        self.spelt, self.tags = spelt, tags

    @classmethod
    def of(cls, words: Sequence[TaggedWord]) -> Self:
        return cls(Strings.of(word for word, _ in words), np.array([tag for _, tag in words], np.int64))

    def take(self, rows: np.ndarray) -> Self:
        return type(self)(self.spelt.take(rows), self.tags[rows])

    @cached_property
    def keys(self) -> np.ndarray:
        return paired(self.spelt.keys, self.tags)


class _Tally:
    """Counts keys, less those that the asker itself gave."""

    def __init__(self, keys: np.ndarray, givers: np.ndarray) -> None:
        self._all, self._own = KeyTable(keys), KeyTable(paired(keys, givers))

    def __call__(self, keys: np.ndarray, askers: np.ndarray) -> np.ndarray:
        return self._all.count(keys) - self._own.count(paired(keys, askers))


class Lessons:
    """Each method answers for many words at once. Those named `of_` count the other words' examples."""

    ANY_TAG = -1

    def __init__(self, words: Words, lemmas: Strings, edits: Edits, has_edit: np.ndarray) -> None:
        self._tags, self._lemmas, self._words = words.tags, lemmas, KeyTable(words.spelt.keys)
        in_tags = [paired(lemmas.keys, tags) for tags in (words.tags, self.ANY_TAG)]
        self._forms = _Tally(np.concatenate(in_tags), np.tile(words.spelt.keys, 2))
        (start, end, accent), words = edits.take(has_edit), words.take(has_edit)
        lessons = [
            *(paired(start.keys, tags, _START) for tags in (words.tags, self.ANY_TAG)),
            *(paired(end.keys, tags, _END) for tags in (words.tags, self.ANY_TAG)),
            paired(end.keys, accent, _ACCENT),
            paired(end.added.keys, words.tags, _ADDITION),
        ]
        self._examples = _Tally(np.concatenate(lessons), np.tile(words.keys, len(lessons)))

    def of_start(self, words: Words, start: Changes, tags: np.ndarray | int = ANY_TAG) -> np.ndarray:
        return self._examples(paired(start.keys, tags, _START), words.keys)

    def of_end(self, words: Words, end: Changes, tags: np.ndarray | int = ANY_TAG) -> np.ndarray:
        return self._examples(paired(end.keys, tags, _END), words.keys)

    def of_accent(self, words: Words, end: Changes, accent: np.ndarray) -> np.ndarray:
        return self._examples(paired(end.keys, accent, _ACCENT), words.keys)

    def of_addition(self, words: Words, added: Strings) -> np.ndarray:
        return self._examples(paired(added.keys, words.tags, _ADDITION), words.keys)

    def is_given(self, lemmas: Strings, words: Words, tags: np.ndarray | int = ANY_TAG) -> np.ndarray:
        """As the lemma of a word that is spelt otherwise."""
        return self._forms(paired(lemmas.keys, tags), words.spelt.keys) > 0

    def lemmas_in_other_tags(self, words: Words) -> tuple[np.ndarray, Strings]:
        """Each with the number of its word."""
        owners, found = self._words.matches(words.spelt.keys)
        is_other = self._tags[found] != words.tags[owners]
        return owners[is_other], self._lemmas.take(found[is_other])

    def first_lemmas(self, words: Strings) -> tuple[np.ndarray, Strings]:
        """The numbers of the words that are labelled, and the lemma that each was first given."""
        numbers = self._words.find(words.keys)
        owners = np.flatnonzero(numbers >= 0)
        return owners, self._lemmas.take(self._words.firsts[numbers[owners]])
