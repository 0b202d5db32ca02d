"""A shortlist of lemmas for a word, from its spelling and its tag alone."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, count
from typing import NamedTuple, Self

import numpy as np

from prgraph.data.folds import folds
from prgraph.learning.descriptions import Descriptions, Features, Fields
from prgraph.learning.ranker import Choices, Options, Ranker
from prgraph.morphology.candidates import Candidates, Lemmas
from prgraph.morphology.edits import ACCENTS, Changes
from prgraph.morphology.lessons import Words
from prgraph.morphology.text import TaggedWord
from prgraph.morphology.word_list import WordList
from prgraph.numeric.keys import KeyTable, paired, runs
from prgraph.numeric.parallel import parallel_map
from prgraph.numeric.strings import Strings

_SIGMA = 0.7
_AT_ONCE = 2500
_FOLDS = 5
_SHORTLIST = 5
_LEVELS = 2 ** np.arange(6)
_ACCENTS, _KNOWN = Strings.of(ACCENTS), Strings.of(["not", "as another", "as this tag"])
_TEMPLATES = (
    "end {ending}",
    "{tag} end {ending}",
    "end {ending} after {stem[-1:]} of {word[-1:]}",
    "end {ending} after {stem[-2:]} of {word[-1:]}",
    "{tag} end {ending} after {stem[-2:]}",
    "end {ending} after {stem[-3:]}",
    "{tag} adds {added}",
    "adds {added} for {removed[:1]}",
    "{tag} removes {cut}",
    "{tag} ends in {lemma[-1:]}",
    "{tag} ends in {lemma[-2:]}",
    "{tag} ends in {lemma[-3:]}",
    "ends in {lemma[-2:]}",
    "ends in {lemma[-3:]}",
    "ends in {lemma[-4:]}",
    "removes from {removed[:2]}",
    "{tag} removes from {removed[:1]} after {stem[-1:]}",
    "{tag} size {size}",
    "examples ({in_tag}, {in_any}) {same}",
    "uses {uses} {same}",
    "{tag} occurs {occurs} {same}",
    "occurs {occurs} size {size}",
    "known {known} {same}",
    "known {known} size {size}",
    "starts with {lemma[:2]}",
    "letters {letters} {same}",
)
_OF_STARTS = (
    "start {opening}",
    "{tag} start {opening}",
    "start {opening} of {word[:2]}",
    "start {opening} of {word[:3]}",
    "start {opening} occurs {occurs}",
    "start examples {examples}",
)
_OF_ACCENTS = ("accent {accent}", "accent {accent} {ending}", "accent {accent} {occurs}")


def _level(counts: np.ndarray) -> np.ndarray:
    """0, 1, 2, then one more for each doubling."""
    return _LEVELS.searchsorted(counts, "right")


def _names(changes: Changes) -> Strings:
    return Fields(len(changes.depth), **changes._asdict()).filled("{depth}{removed}>{added}")


def _choices(candidates: Candidates, asked: Words, found: Lemmas) -> Choices:
    """The evidence for each candidate, in the labels and in the raw text."""
    owner, lemma, (start, end, accent) = found
    lessons, listed, words = candidates.lessons, candidates.words, asked.take(owner)
    word, (_, removed, added) = words.spelt, end
    stem, same = word[: word.sizes - removed.sizes - end.depth], lemma.keys == word.keys
    uses, is_listed = np.maximum(listed.count(lemma), same), listed.count(word) > 0
    longer, letters = listed.continuations(lemma[: np.maximum(1, lemma.sizes - added.sizes)])
    fields = Fields(
        len(owner),
        word=word,
        tag=words.tags,
        lemma=lemma,
        stem=stem,
        same=same,
        removed=removed,
        added=added,
        ending=_names(end),
        accent=_ACCENTS.take(accent),
        cut=np.minimum(removed.sizes, 5),
        size=np.minimum(lemma.sizes, 6),
        in_tag=_level(lessons.of_end(words, end, words.tags)),
        in_any=np.minimum(2, lessons.of_end(words, end)),
        uses=_level(uses),
        occurs=uses > 0,
        known=_KNOWN.take(lessons.is_given(lemma, words) * 1 + lessons.is_given(lemma, words, words.tags)),
        letters=_level(np.abs(letters - ((removed.sizes > 0) & is_listed))),
    )
    opened = np.flatnonzero(start.is_made)
    examples = _level(lessons.of_start(words.take(opened), start.take(opened), words.tags[opened]))
    owners, others = lessons.lemmas_in_other_tags(asked)
    is_given = KeyTable(paired(owners, others.keys)).find(paired(owner, lemma.keys)) >= 0
    forms, theirs = lessons.first_lemmas(lemma)
    is_other, is_own = ~same[forms], theirs.keys == lemma.keys[forms]
    pairs, places = runs(np.maximum(0, removed.sizes - 1))
    features = [
        fields.named(1, *_TEMPLATES),
        fields.at(opened, opening=_names(start.take(opened)), examples=examples).named(1, *_OF_STARTS),
        fields.at(accent > 0).named(1, *_OF_ACCENTS),
        fields.at(is_given).named(1, "given with another tag"),
        fields.at(forms[is_other], own=is_own[is_other]).named(1, "{tag} given {own}"),
        fields.at(pairs, pair=removed.take(pairs)[places : places + 2]).named(1, "removes {pair}"),
        fields.named(np.log1p(longer) / 4, "longer"),
    ]
    rows = np.flatnonzero(end.is_made & (end.depth == 0))
    features += _swaps(fields.at(rows), listed, stem.take(rows), end.take(rows), is_listed[rows])
    return Choices(Descriptions(len(owner), features), np.bincount(owner))


def _swaps(
    fields: Fields, words: WordList, stem: Strings, end: Changes, counted: np.ndarray
) -> list[Features]:
    """How many other stems show the same alternation. A word may be `counted` among them."""
    swaps, stems = words.swaps(end.removed, end.added)
    swaps = np.maximum(0, swaps - (counted & (words.count(Strings.joined(stem, end.added)) > 0)))
    stems = np.maximum(0, stems - counted)
    return [
        fields.named(np.log1p(swaps) / 2, "swaps"),
        fields.named(2 * np.sqrt(swaps / (stems + 3)), "share of swaps"),
        fields.named(np.log1p(stems) / 3, "stems"),
    ]


class Shortlists(NamedTuple):
    """The likeliest candidates of one word after another, best first."""

    words: Sequence[TaggedWord]
    sizes: np.ndarray
    lemmas: Lemmas
    chances: np.ndarray

    @classmethod
    def of(cls, words: Sequence[TaggedWord], found: Lemmas, chances: np.ndarray) -> Self:
        rows = np.flatnonzero(~(chances <= 1e-3))
        rows = rows[np.lexsort((-chances[rows], found.owner[rows]))]
        rows = rows[runs(np.bincount(found.owner[rows]))[1] < _SHORTLIST]
        return cls(words, np.bincount(found.owner[rows]), found.take(rows), chances[rows].astype(float))

    @classmethod
    def stacked(cls, *parts: "Shortlists") -> Self:
        if len(parts) == 1:
            return cls(*parts[0])
        words, sizes, lemmas, chances = zip(*parts, strict=True)
        counts = np.concatenate(sizes)
        found = Lemmas.stacked(*lemmas)._replace(owner=runs(counts)[0])
        return cls([word for part in words for word in part], counts, found, np.concatenate(chances))

    def select(self, chosen: np.ndarray) -> Self:
        """Those of the words with these numbers, which may repeat."""
        owners, ranks = runs(self.sizes[chosen])
        rows = (self.sizes.cumsum() - self.sizes)[chosen[owners]] + ranks
        found = self.lemmas.take(rows)._replace(owner=owners)
        words = [self.words[number] for number in chosen.tolist()]
        return type(self)(words, self.sizes[chosen], found, self.chances[rows])

    def likeliest(self) -> list[str]:
        return self.lemmas.lemma.take(self.sizes.cumsum() - self.sizes).tolist()


class Shortlister:
    """Lemmas in lower case, from a word and its tag alone."""

    def __init__(self, candidates: Candidates, ranker: Ranker) -> None:
        self.candidates, self.ranker = candidates, ranker

    @classmethod
    def fit(cls, labelled: Sequence[tuple[str, int, str]], listed: WordList) -> tuple[Self, Shortlists]:
        """Also gives each labelled word's shortlist by a ranker that has not seen its lemma."""
        candidates, entries = Candidates(labelled, listed), set(labelled)
        lemmas = Counter(entry[:2] for entry in dict.fromkeys(labelled))
        words = list(lemmas)
        found = candidates.of(asked := Words.of(words))
        options, index = Options.of(_choices(candidates, asked, found))
        pairs = zip(map(words.__getitem__, found.owner.tolist()), found.lemma.tolist(), strict=True)
        right = np.array([((*word, lemma) in entries) / lemmas[word] for word, lemma in pairs], np.float32)
        parts = [is_held_out[found.owner] for is_held_out in folds(len(words), _FOLDS)]
        fitted = parallel_map(lambda part: options.fit(right * ~part, _SIGMA), [*parts, np.False_])
        chances = np.zeros_like(right)
        for is_held_out, weights in zip(parts, fitted, strict=False):
            chances[is_held_out] = options.probabilities(weights)[is_held_out]
        return cls(candidates, Ranker(index, fitted[-1])), Shortlists.of(words, found, chances)

    def __call__(self, words: Sequence[TaggedWord]) -> Shortlists:
        parts = [words[start : start + _AT_ONCE] for start in range(0, len(words) or 1, _AT_ONCE)]
        return Shortlists.stacked(*parallel_map(self._shortlists, parts))

    def _shortlists(self, words: Sequence[TaggedWord]) -> Shortlists:
        found = self.candidates.of(asked := Words.of(words))
        return Shortlists.of(words, found, self.ranker.probabilities(_choices(self.candidates, asked, found)))


class Guesses:
    """The shortlists of one text's words, each made when it is first asked for."""

    def __init__(self, guesser: Shortlister, *made: Shortlists) -> None:
        self._guesser, self._made = guesser, list(made)
        self._numbers = {word: number for number, word in enumerate(chain(*(each.words for each in made)))}

    def __call__(self, words: Sequence[TaggedWord]) -> Shortlists:
        numbers = self._numbers
        new = [word for word in dict.fromkeys(words) if word not in numbers]
        if new or not self._made:
            numbers.update(zip(new, count(len(numbers))))
            self._made.append(self._guesser(new))
        self._made = [Shortlists.stacked(*self._made)]
        return self._made[0].select(np.fromiter(map(numbers.__getitem__, words), np.int64, len(words)))
