"""The sentences that the parser trains on, as flawed as those that it will meet."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple, Self

import numpy as np

from prgraph.base.errors import InputError
from prgraph.base.limits import MAX_PARSED_WORDS, MAX_RELATIONS
from prgraph.data.corpus import Corpus
from prgraph.formats.trees import ANY_RELATION, ROOT_RELATION
from prgraph.learning.lesson import Borrowed, Known, Lesson
from prgraph.numeric.keys import runs
from prgraph.parsing.words import WordReader, Words

_MOST_COPIED_TOKENS = 20_000
RAW, UNKNOWN = -1, 0


class Trees(NamedTuple):
    """Each word's head, as its place in the text, and its relation's class. -1 is a gap."""

    heads: np.ndarray
    relations: np.ndarray

    @classmethod
    def of(
        cls,
        corpus: Corpus,
        heads: Sequence[str | None],
        relations: Sequence[str | None],
        names: Sequence[str],
    ) -> Self:
        """From CoNLL-U's columns. A relation that is not among the `names` is UNKNOWN."""
        numbers, own = np.array([int(head or -1) for head in heads], int), np.arange(len(heads))
        places = np.where(numbers, corpus.offsets[corpus.sentence_of_token] + numbers - 1, own)
        index: dict[str | None, int] = dict(zip([None, *names], [-1, *range(1, len(names) + 1)], strict=True))
        classes = np.array([index.get(name, UNKNOWN) for name in relations], int)
        return cls(np.where(numbers < 0, -1, places), classes)

    @classmethod
    def blank(cls, words: int) -> Self:
        return cls(*np.full((2, words), -1))

    def select(self, corpus: Corpus, sentences: np.ndarray) -> Self:
        rows = corpus.token_indices(sentences)
        heads = np.where(self.heads[rows] < 0, -1, self.heads[rows] - rows + np.arange(len(rows)))
        return type(self)(heads, self.relations[rows])

    def within(self, pieces: Corpus) -> Self:
        """With a gap for each head in another piece."""
        piece = pieces.sentence_of_token
        return self._replace(heads=np.where(piece[self.heads] == piece, self.heads, -1))


def in_pieces(corpus: Corpus) -> Corpus:
    """With each sentence that is too long cut into equal parts, and no empty one."""
    counts = -(-corpus.lengths // MAX_PARSED_WORDS)
    sentence, number = runs(counts)
    starts = corpus.offsets[sentence] + corpus.lengths[sentence] * number // counts[sentence]
    return replace(corpus, offsets=np.append(starts, len(corpus.tokens)))


class Examples(NamedTuple):
    words: Words
    trees: Trees
    origins: np.ndarray
    """The labelled sentence that each is a copy of, or RAW."""
    is_as_new: np.ndarray
    """Whether each has the tags of a tagger that had not seen it."""

    def select(self, sentences: np.ndarray) -> "Examples":
        parts = self.words.select(sentences), self.trees.select(self.words.corpus, sentences)
        return Examples(*parts, self.origins[sentences], self.is_as_new[sentences])


def _relations_by_place(known: Sequence[Known]) -> list[set[str]]:
    """Those of most arcs, and those of the root's."""
    pairs = {pair for each in known for pair in zip(each["head"], each["deprel"], strict=True)}
    own = [{name for head, name in pairs if head and name and (head == "0") == is_root} for is_root in (0, 1)]
    return [own[0] or {ANY_RELATION}, own[1] or {ROOT_RELATION}]


def relations_of(*choices: Sequence[Known]) -> tuple[list[str], list[np.ndarray]]:
    """The classes after the first, by name.

    With them, for each choice of trees to learn from: whether most arcs, and the root's, may have each class.
    """
    found = list(map(_relations_by_place, choices))
    if len(names := sorted(set().union(*chain(*found)))) > MAX_RELATIONS:
        raise InputError(f"DEPREL has {len(names):,} different relations, and the limit is {MAX_RELATIONS}")
    return names, [np.array([[True, *(name in each for name in names)] for each in own]) for own in found]


def examples_of(lesson: Lesson, reader: WordReader, relations: Sequence[str], raw_tokens: int) -> Examples:
    """Each tree with the tags that new text would get, then again with its own, and then some raw text."""
    text, known, size = lesson.text, lesson.known, lesson.text.offsets[lesson.labelled]
    labelled, raw = np.arange(lesson.labelled), np.arange(lesson.labelled, len(text))
    raw = np.random.default_rng(lesson.seed).permutation(raw[text.lengths[raw] <= MAX_PARSED_WORDS])
    raw = raw[np.cumsum(text.lengths[raw]) <= raw_tokens]
    chosen = np.concatenate([labelled, raw, labelled[text.offsets[labelled] < _MOST_COPIED_TOKENS]])
    corpus, rows = text.select(chosen), text.token_indices(chosen)
    feats, guessed = None, lesson.labelled + len(raw)
    corpus.tags[:size] = lesson.held_out().argmax(axis=1) if size else 0

    def given(name: str) -> list[str | None]:
        return [known[name][row] if row < size else None for row in rows.tolist()]

    if "feats" in known:
        found = [
            *chain(*(each.columns["feats"] for each in lesson.earlier(corpus.select(np.arange(guessed)))))
        ]
        feats = found + [own or new for own, new in zip(given("feats")[len(found) :], found, strict=False)]
    pieces = in_pieces(corpus)
    trees = Trees.of(corpus, given("head"), given("deprel"), relations).within(pieces)
    sentence = corpus.sentence_of_token[pieces.offsets[:-1]]
    has_heads = np.logical_or.reduceat(trees.heads >= 0, pieces.offsets[:-1])
    origins = np.where(has_heads, chosen[sentence], RAW)
    examples = Examples(reader(pieces, feats), trees, origins, sentence < lesson.labelled)
    return examples.select(np.flatnonzero(has_heads | (chosen[sentence] >= lesson.labelled)))


def borrowed_examples(borrowed: Borrowed, reader: WordReader, relations: Sequence[str]) -> Examples:
    pieces, known = in_pieces(borrowed.text), borrowed.known
    trees = Trees.of(borrowed.text, known["head"], known["deprel"], relations).within(pieces)
    examples = Examples(
        reader(pieces, known.get("feats")), trees, np.arange(len(pieces)), np.ones(len(pieces), bool)
    )
    return examples.select(np.flatnonzero(np.logical_or.reduceat(trees.heads >= 0, pieces.offsets[:-1])))
