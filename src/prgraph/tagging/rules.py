"""What is known about tags beforehand: punctuation, a lexicon, and the grammar of BIO tags."""

import warnings
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np

from prgraph.base.errors import InputError
from prgraph.data.corpus import NO_TAG, Corpus, Tags, is_punctuation, normalise, tags_in
from prgraph.data.spans import is_bio, may_follow

Lexicon = Mapping[str, Collection[str]]
_AGREEMENT = 0.98


def _with_openings(row: Sequence[str | None]) -> list[str | None]:
    return [
        "B" + tag[1:] if tag and before and not may_follow(normalise(before), normalise(tag)) else tag
        for before, tag in zip(["O", *row], row, strict=False)
    ]


def repair_bio(tags: Tags) -> Tags:
    """Turn an I- tag that opens a span into B-, as the CoNLL scorer reads it."""
    if not is_bio(tags_in(tags)):
        return tags
    repaired = [None if row is None else _with_openings(row) for row in tags]
    if any(row is not None and list(row) != new for row, new in zip(tags, repaired, strict=True)):
        warnings.warn("some spans open with an I- tag; it is read as B-", stacklevel=3)
    return repaired


def normalised_lexicon(lexicon: Lexicon) -> dict[str, list[str]]:
    """A lone string is one tag, not its letters."""
    entries: dict[str, set[str]] = {}
    for word, tags in lexicon.items():
        listed = [tags] if isinstance(tags, str) else tags
        entries.setdefault(normalise(word), set()).update(map(normalise, listed))
    return {word: sorted(tags) for word, tags in entries.items()}


@dataclass(frozen=True)
class TagRules:
    tagset: tuple[str, ...]
    punctuation_tag: str | None = None
    lexicon: Mapping[str, list[str]] = field(default_factory=dict)

    @classmethod
    def of(cls, corpus: Corpus, punctuation_tag: str, lexicon: Lexicon | None = None) -> Self:
        """`punctuation_tag` is a tag, "none", or "auto": the tag that nearly all labelled punctuation has."""
        if len(corpus.tagset) < 2:
            found = f"only the tag {corpus.tagset[0]!r}" if corpus.tagset else "no tags"
            raise InputError(
                f"the labelled sentences have {found}; training needs at least two different tags"
            )
        forced = None if punctuation_tag in ("auto", "none") else punctuation_tag
        if punctuation_tag == "auto":
            counts = np.bincount(corpus.tags[corpus.punctuation & (corpus.tags != NO_TAG)], minlength=1)
            forced = corpus.tagset[counts.argmax()] if counts.max() > _AGREEMENT * counts.sum() else None
        elif forced is not None and forced not in corpus.tagset:
            raise InputError(
                f"the punctuation tag {forced!r} is not among the tags: {' '.join(corpus.tagset)}"
            )
        return cls(corpus.tagset, forced).with_lexicon(lexicon or {})

    def with_lexicon(self, lexicon: Lexicon) -> Self:
        entries = normalised_lexicon(lexicon)
        for word, tags in entries.items():
            if not tags or not set(tags) <= set(self.tagset):
                raise InputError(
                    f"the lexicon gives {word!r} the tags {tags}; choose from {' '.join(self.tagset)}"
                )
        return type(self)(self.tagset, self.punctuation_tag, entries)

    def allowed(self, corpus: Corpus) -> tuple[np.ndarray, np.ndarray]:
        """The restricted tokens, and a boolean row of tags for each.

        A token's own tag outranks the lexicon, which outranks the punctuation rule.
        """
        by_word = self.allowed_for_words(corpus.words)
        if by_word is None:
            by_word = np.ones((len(corpus.words), len(self.tagset)), bool)
        tokens = np.flatnonzero(np.take(~by_word.all(axis=1), corpus.tokens) | (corpus.tags != NO_TAG))
        tags = corpus.tags[tokens]
        rows, is_gap = by_word[corpus.tokens[tokens]], tags == NO_TAG
        rows[~is_gap] = tags[~is_gap, None] == np.arange(len(self.tagset))
        if self._span_tags:
            # So that a legal sequence always exists, a gap may open a span that the next token continues.
            next_tags = corpus.shifted(corpus.tags, 1, NO_TAG)[tokens]
            for inside, opening in self._span_tags:
                rows[:, opening] |= is_gap & (next_tags == inside)
        return tokens, rows

    def allowed_for_words(self, words: Sequence[str]) -> np.ndarray | None:
        """A boolean row of tags for each word, or None if no rule applies to any of them."""
        rows = None
        for number, word in enumerate(words):
            tags = self.lexicon.get(word) or (
                self.punctuation_tag and is_punctuation(word) and [self.punctuation_tag]
            )
            if tags:
                rows = np.ones((len(words), len(self.tagset)), bool) if rows is None else rows
                rows[number] = [tag in tags for tag in self.tagset]
        # So that a legal sequence always exists, a word may open a span that it may continue.
        if rows is not None:
            for inside, opening in self._span_tags:
                rows[:, opening] |= rows[:, inside]
        return rows

    @cached_property
    def _span_tags(self) -> list[tuple[int, int]]:
        """The numbers of each I tag and its B tag."""
        return [
            (number, self.tagset.index("B" + tag[1:]))
            for number, tag in enumerate(self.tagset if is_bio(self.tagset) else ())
            if tag[0] == "I" and "B" + tag[1:] in self.tagset
        ]

    def barrier(self, order: int) -> np.ndarray:
        """Transition scores of 0, and of -inf where BIO tags forbid the step."""
        barrier = np.zeros((len(self.tagset) + 1,) * (order + 1))
        for inside, _ in self._span_tags:
            barrier[..., inside] = [
                0 if may_follow(before, self.tagset[inside]) else -np.inf for before in (*self.tagset, "O")
            ]
        return barrier
