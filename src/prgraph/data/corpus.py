"""Sentences as flat arrays, with any of their tags missing."""

import re
from collections.abc import Iterable, Mapping, Sequence, Sized
from dataclasses import dataclass, field, replace
from itertools import chain, pairwise
from typing import Any, Self

import numpy as np

from prgraph.base.archive import load_arrays, save_arrays
from prgraph.base.characters import normalise
from prgraph.base.errors import InputError
from prgraph.base.limits import MAX_SENTENCE_TOKENS, MAX_TAG_CHARACTERS, MAX_TAGS, MAX_TOKEN_CHARACTERS
from prgraph.base.storage import StrPath
from prgraph.data.arrays import GIVEN, NO_WORD, words_and_features

NO_TAG = -1
Sentences = Sequence[Sequence[str]]
Sequences = Sequence[Sequence[str] | np.ndarray | tuple[Sequence[str], np.ndarray]] | np.ndarray
"""Each sentence is its words, an array of (tokens, features), or a pair of the two."""
Tags = Sequence[Sequence[str | None] | None]
is_punctuation = re.compile(r"[.,!?:;]+").fullmatch


@dataclass(frozen=True, eq=False)
class Corpus:
    """Sentence i is `tokens[offsets[i]:offsets[i + 1]]`.

    `tokens` index `words`, which are in order of first use. `tags` index `tagset`, or are NO_TAG.
    `token_data` holds arrays with a row for each token.
    """

    words: tuple[str, ...]
    tokens: np.ndarray
    offsets: np.ndarray
    tagset: tuple[str, ...]
    tags: np.ndarray
    token_data: Mapping[str, np.ndarray] = field(default_factory=dict)

    @classmethod
    def from_sentences(
        cls, sentences: Sequences, tags: Tags | None = None, tagset: Sequence[str] | None = None
    ) -> Self:
        """Index sentences. `None` stands for a missing tag, or for all of a sentence's tags."""
        sentences, features = words_and_features(list(sentences))
        if any(isinstance(sentence, str) for sentence in sentences):
            raise InputError("a sentence must be a list of words, not one string; split it first")
        if not all(isinstance(sentence, Sized) for sentence in sentences):
            raise InputError("each sentence must be a list of words")
        lengths = np.fromiter(map(len, sentences), np.int64, len(sentences))
        if lengths.max(initial=0) > MAX_SENTENCE_TOKENS:
            raise InputError(
                f"sentence {lengths.argmax() + 1} has {lengths.max():,} tokens; "
                f"the limit is {MAX_SENTENCE_TOKENS:,}, so split it"
            )
        offsets = np.concatenate([[0], np.cumsum(lengths)])
        flat: list[Any] = list(chain.from_iterable(sentences))
        try:
            forms: Iterable[str] = dict.fromkeys(flat)
        except TypeError:
            forms = flat  # One is no string, and is refused below.
        words: dict[str, int] = {}
        ids = {}
        for form in forms:
            ids[form] = words.setdefault(checked_word(form), len(words))
        tokens = np.fromiter(map(ids.__getitem__, flat), np.int32, len(flat))
        data = {} if features is None else {GIVEN: features}
        return cls(tuple(words), tokens, offsets, *_index_tags(tags, offsets, tagset), data)

    @classmethod
    def of_words(cls, words: Sequence[str]) -> Self:
        """One untagged sentence of distinct words, which are normalised already."""
        tokens = np.arange(len(words), dtype=np.int32)
        return cls(tuple(words), tokens, np.array([0, len(words)]), (), np.full(len(words), NO_TAG, np.int32))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def has_words(self) -> bool:
        return not (self.words == (NO_WORD,) and GIVEN in self.token_data)

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.offsets)

    @property
    def sentence_of_token(self) -> np.ndarray:
        return np.repeat(np.arange(len(self)), self.lengths)

    @property
    def punctuation(self) -> np.ndarray:
        """Whether each token is made of `.,!?:;`."""
        return np.array([bool(is_punctuation(word)) for word in self.words], bool)[self.tokens]

    @property
    def tagged_sentences(self) -> np.ndarray:
        """Indices of the sentences with at least one tag."""
        return np.unique(self.sentence_of_token[self.tags != NO_TAG])

    @property
    def tagged_words(self) -> list[str]:
        return [self.words[word] for word in np.unique(self.tokens[self.tags != NO_TAG])]

    def token_indices(self, sentences: np.ndarray) -> np.ndarray:
        """Positions of the given sentences' tokens, sentence after sentence."""
        lengths = self.lengths[sentences]
        shift = self.offsets[sentences] - (np.cumsum(lengths) - lengths)
        return np.repeat(shift, lengths) + np.arange(lengths.sum())

    def shifted(self, values: np.ndarray, offset: int, padding: int) -> np.ndarray:
        """For each token, the value `offset` places along its sentence, or `padding` past the edge."""
        sentence = self.sentence_of_token
        target = np.arange(len(values)) + offset
        inside = (target >= self.offsets[sentence]) & (target < self.offsets[sentence + 1])
        return np.where(inside, np.roll(values, -offset), padding)

    def select(self, sentences: np.ndarray) -> Self:
        """The given sentences, with a vocabulary of their own words and the same tag set."""
        positions = self.token_indices(sentences)
        used, first, inverse = np.unique(self.tokens[positions], return_index=True, return_inverse=True)
        order = np.argsort(first)
        return replace(
            self,
            words=tuple(self.words[word] for word in used[order]),
            tokens=np.argsort(order).astype(np.int32)[inverse],
            offsets=np.concatenate([[0], np.cumsum(self.lengths[sentences])]),
            tags=self.tags[positions],
            token_data={name: rows[positions] for name, rows in self.token_data.items()},
        )

    def keep_tags(self, sentences: np.ndarray) -> Self:
        """Hide the tags of all other sentences. The tag set shrinks too, so that it reveals nothing."""
        positions = self.token_indices(sentences)
        positions = positions[self.tags[positions] != NO_TAG]
        used, inverse = np.unique(self.tags[positions], return_inverse=True)
        tags = np.full_like(self.tags, NO_TAG)
        tags[positions] = inverse
        return replace(self, tagset=tuple(self.tagset[tag] for tag in used), tags=tags)

    def with_more_tags(self, tags: Iterable[str]) -> Self:
        """With these in its tag set too, which is then sorted."""
        tagset = checked_tagset(sorted({*self.tagset, *tags}))
        numbers = np.array([*map(tagset.index, self.tagset), NO_TAG], np.int32)
        return replace(self, tagset=tagset, tags=numbers[self.tags])

    def without_tags(self) -> Self:
        return replace(self, tags=np.full_like(self.tags, NO_TAG))

    def text(self) -> Self:
        """The corpus with no trace of any tag."""
        return replace(self.without_tags(), tagset=())

    def split(self, per_token: Any) -> list[Any]:
        """Cut a list or array with one entry per token into sentences."""
        return [per_token[start:stop] for start, stop in pairwise(self.offsets.tolist())]

    def sentences(self) -> list[list[str]]:
        return self.split(np.array(self.words, object)[self.tokens].tolist())

    def tag_names(self, tags: np.ndarray | None = None) -> list[list[Any]]:
        """The corpus's tags (or the given ids) by name, per sentence, with `None` for NO_TAG."""
        names = np.array([*self.tagset, None], object)
        return self.split(names[self.tags if tags is None else tags].tolist())

    def save(self, path: StrPath) -> None:
        arrays = {"tokens": self.tokens, "offsets": self.offsets, "tags": self.tags, **self.token_data}
        save_arrays(path, {"words": self.words, "tagset": self.tagset}, arrays)

    @classmethod
    def load(cls, path: StrPath) -> Self:
        header, arrays = load_arrays(path)
        tokens, offsets, tags = map(arrays.pop, ("tokens", "offsets", "tags"))
        return cls(tuple(header["words"]), tokens, offsets, tuple(header["tagset"]), tags, arrays)


def tags_in(tags: Tags) -> set[str]:
    """The distinct tags, as they are spelt."""
    rows = [row for row in tags if row is not None]
    if not all(isinstance(row, Sized) and not isinstance(row, str) for row in rows) or not all(
        issubclass(kind, str | None) for kind in set(map(type, chain.from_iterable(rows)))
    ):
        raise InputError("a sentence's tags must be None, or a list of strings with None for a missing tag")
    return {tag for tag in set(chain.from_iterable(rows)) if tag is not None}


def checked_tagset(tags: Sequence[str]) -> tuple[str, ...]:
    if len(tags) > MAX_TAGS:
        raise InputError(
            f"there are {len(tags):,} different tags and the limit is {MAX_TAGS}; "
            "are the words and the tags swapped?"
        )
    if odd := [tag for tag in tags if not 0 < len(tag) <= MAX_TAG_CHARACTERS]:
        raise InputError(
            f"the tag {odd[0][:20]!r} has {len(odd[0]):,} characters, not 1 to {MAX_TAG_CHARACTERS}; "
            "None stands for a missing tag"
        )
    return tuple(tags)


def checked_word(form: str) -> str:
    if not isinstance(form, str):
        raise InputError(f"a word must be a string, not {type(form).__name__}")
    if len(form) > MAX_TOKEN_CHARACTERS:
        raise InputError(
            f"the token {form[:20]!r}... has {len(form):,} characters; the limit is {MAX_TOKEN_CHARACTERS:,}"
        )
    return normalise(form)


def _index_tags(
    tags: Tags | None, offsets: np.ndarray, tagset: Iterable[str] | None
) -> tuple[tuple[str, ...], np.ndarray]:
    ids = np.full(offsets[-1], NO_TAG, np.int32)
    if tags is not None and len(tags) != len(offsets) - 1:
        raise InputError(f"there are {len(offsets) - 1} sentences but {len(tags)} lists of tags")
    rows = {number: row for number, row in enumerate(() if tags is None else tags) if row is not None}
    spelling = {tag: normalise(str(tag)) for tag in tags_in(list(rows.values()))}
    names = checked_tagset(sorted(set(spelling.values()))) if tagset is None else tuple(tagset)
    if unknown := sorted(set(spelling.values()) - set(names)):
        raise InputError(f"the tag {unknown[0]!r} is not one of the model's: {' '.join(names)}")
    index: dict[str | None, int] = {None: NO_TAG, **{tag: names.index(spelling[tag]) for tag in spelling}}
    for number, row in rows.items():
        start, stop = offsets[number], offsets[number + 1]
        if len(row) != stop - start:
            raise InputError(f"sentence {number + 1} has {stop - start} words but {len(row)} tags")
        ids[start:stop] = [index[tag] for tag in row]
    return names, ids
