"""Choosing a lemma from a word's shortlist, by its features and by the other words that share each."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Self

import numpy as np

from prgraph.base.memory import Memory
from prgraph.base.orthography import ADDRESS
from prgraph.base.stored import Count, Stored, nested, part, records
from prgraph.learning.descriptions import Descriptions, Fields
from prgraph.learning.ranker import Choices, Ranker, best_of
from prgraph.morphology.candidates import Candidates
from prgraph.morphology.casing import Caser, Use
from prgraph.morphology.edits import Changes
from prgraph.morphology.guessing import Guesses, Shortlister, Shortlists
from prgraph.morphology.lessons import Words
from prgraph.morphology.text import Entry, TaggedWord, distinct, in_columns
from prgraph.morphology.word_list import WordList
from prgraph.numeric.keys import KeyTable, runs
from prgraph.numeric.strings import Strings

_SIGMA = 0.5
_LEAST_SHARE = 0.05
_SAME_BUNDLE = 10
_CHANGE = "Change(depth={depth}, removed={removed!r}, added={added!r})"
_TRAITS = (
    "start {start}",
    "same {same}",
    "end {end}",
    "adds {added}",
    "ends in {lemma[-1:]}",
    "ends in {lemma[-2:]}",
    "removes {size}",
)

Labelled = Mapping[tuple[Use, str], int]
"""How often each use was given each lemma."""


def _entries(labelled: Labelled, words: WordList) -> list[Entry]:
    return list(
        dict.fromkeys(Entry(words.lower(use.word), use.tag, words.lower(lemma)) for use, lemma in labelled)
    )


def _names(changes: Changes) -> Strings:
    table = KeyTable(changes.keys)
    return Fields(len(table), **changes.take(table.firsts)._asdict()).filled(_CHANGE).take(table.numbers)


class Lemmatiser:
    def __init__(
        self,
        labelled: Labelled,
        guesser: Shortlister,
        shares: Mapping[Entry, float],
        ranker: Ranker,
        caser: Caser,
    ) -> None:
        """`shares` holds the probability of each likely lemma of the word list's words."""
        self._labelled, self.guesser, self._shares, self._ranker, self._caser = (
            labelled,
            guesser,
            shares,
            ranker,
            caser,
        )
        self._lower = guesser.candidates.words.lower
        self._seen: dict[TaggedWord, Counter[tuple[str, str]]] = defaultdict(Counter)
        for (use, lemma), count in labelled.items():
            self._seen[self._lower(use.word), use.tag][use.bundle, self._lower(lemma)] += count
        self._likeliest, self._chosen = Memory[TaggedWord, str](), Memory[Use, str]()
        self._forms, self._tags, lemmas = in_columns(list(shares))
        self._lemmas, self._weights = KeyTable(lemmas.keys), np.array(list(shares.values()), float)

    @classmethod
    def fit(cls, labelled: Labelled, text: Iterable[TaggedWord], words: WordList) -> tuple[Self, Guesses]:
        """Also gives the guesses for the text's distinct words, in which labelled ones are as if new."""
        entries = _entries(labelled, words)
        guesser, held_out = Shortlister.fit(entries, words)
        seen = set(held_out.words)
        raw = guesser([word for word in text if word not in seen])
        rows = np.flatnonzero(raw.chances > _LEAST_SHARE)
        owners, lemmas = (
            [raw.words[each] for each in raw.lemmas.owner[rows]],
            raw.lemmas.lemma.take(rows).tolist(),
        )
        shares = dict.fromkeys(entries, 1.0) | {
            Entry(word, tag, lemma): round(share, 2)
            for (word, tag), lemma, share in zip(owners, lemmas, raw.chances[rows].tolist(), strict=True)
            if word in words.uses
        }
        caser = Caser.fit(labelled, words)
        blank = cls(labelled, guesser, shares, Ranker.blank(), caser)
        taught = [(word, *pair) for word, pairs in blank._seen.items() for pair in pairs]
        guesses = Guesses(guesser, raw, held_out)
        lists = guesses([word for word, _, _ in taught])
        right = Strings.of(lemma for _, _, lemma in taught).keys[lists.lemmas.owner]
        choices = blank._choices(lists, [bundle for _, bundle, _ in taught])
        ranker = Ranker.fit(choices, lists.lemmas.lemma.keys == right, _SIGMA)
        return cls(labelled, guesser, shares, ranker, caser), guesses

    def likeliest(self, words: Sequence[TaggedWord], guesses: Guesses) -> list[str]:
        """In lower case, before the words' features are known."""

        def found(new: list[TaggedWord]) -> list[str]:
            guessed = iter(guesses([word for word in new if word not in self._seen]).likeliest())
            return [self._usual(word, "") if word in self._seen else next(guessed) for word in new]

        return self._likeliest(words, found)

    def _usual(self, word: TaggedWord, bundle: str) -> str:
        votes: dict[str, int] = defaultdict(int)
        for (own, lemma), count in self._seen[word].items():
            votes[lemma] += count * (_SAME_BUNDLE if own == bundle else 1)
        return max(votes, key=votes.__getitem__)

    def _choices(self, lists: Shortlists, bundles: Sequence[str]) -> Choices:
        """Among each shortlist, for a word with that bundle."""
        owner, lemma, (start, end, _) = lists.lemmas
        words, size = Words.of(lists.words).take(owner), len(owner)
        same, (kinds, kind) = lemma.keys == words.spelt.keys, distinct(bundles)
        fields = Fields(
            size,
            tag=words.tags,
            bundle=Strings.of(kinds).take(kind[owner]),
            lemma=lemma,
            same=same,
            start=_names(start),
            end=_names(end),
            added=end.added,
            size=end.removed.sizes,
        )
        values = [bundle.split("|") for bundle in kinds]
        counts = np.array(list(map(len, values)), int)
        rows, places = runs(counts[kind[owner]])
        value = Strings.of(chain.from_iterable(values)).take(
            (counts.cumsum() - counts)[kind[owner[rows]]] + places
        )
        features = [
            fields.at(rows, value=value).named(0.5, *("{value} " + trait for trait in _TRAITS)),
            fields.named(0.7, *("{tag} {bundle} " + trait for trait in _TRAITS)),
            fields.named(2 * np.log(lists.chances), "first"),
        ]
        rows, forms = self._lemmas.matches(lemma.keys)
        is_lemma, shares = self._forms.keys[forms] == lemma.keys[rows], self._weights[forms]
        others = shares * ~(is_lemma | (self._forms.keys[forms] == words.spelt.keys[rows]))
        alike, most = others * (self._tags[forms] == words.tags[rows]), np.zeros((2, size))
        np.maximum.at(most[0], rows, others)
        np.maximum.at(most[1], rows, shares * is_lemma)
        features += [
            fields.named(2 * np.log1p(np.bincount(rows, others, size)), "shared"),
            fields.named(2 * most[0], "shared {same}"),
            fields.named(2 * np.log1p(np.bincount(rows, alike, size)), "shared in the tag"),
            fields.named(2 * most[1] * ~same, "own lemma"),
        ]
        return Choices(Descriptions(size, features), lists.sizes)

    def __call__(self, uses: Sequence[Use], guesses: Guesses) -> list[str]:
        return self._chosen(uses, lambda new: self._choose(new, guesses))

    def _choose(self, uses: Sequence[Use], guesses: Guesses) -> list[str]:
        keys = [((self._lower(use.word), use.tag), use.bundle) for use in uses]
        lemmas = {key: self._usual(*key) for key in keys if key[0] in self._seen}
        new = [key for key in dict.fromkeys(keys) if key not in lemmas]
        lists = guesses([word for word, _ in new])
        chances = self._ranker.probabilities(self._choices(lists, [bundle for _, bundle in new]))
        lemmas.update(zip(new, lists.lemmas.lemma.take(best_of(chances, lists.sizes)).tolist(), strict=True))
        spelt = self._caser(list(zip(uses, map(lemmas.__getitem__, keys), strict=True)))
        # An address is not inflected, and its letter case may matter.
        return [
            lemma if use.word.isalpha() or word in self._seen or not ADDRESS.match(use.word) else use.word
            for use, (word, _), lemma in zip(uses, keys, spelt, strict=True)
        ]

    def stored(self) -> Stored:
        header = {
            "labelled": [[*use, lemma, count] for (use, lemma), count in self._labelled.items()],
            "shares": [[*entry, share] for entry, share in self._shares.items()],
        }
        rankers = {"first": self.guesser.ranker, "second": self._ranker, "case": self._caser.ranker}
        return nested(header, **{name: ranker.stored() for name, ranker in rankers.items()})

    @classmethod
    def restored(cls, stored: Stored, words: WordList) -> Self:
        rows = records(stored.header["labelled"], str, int, str, bool, str, Count)
        labelled = {(Use(*use), lemma): count for *use, lemma, count in rows}
        shares = {
            Entry(*entry): share for *entry, share in records(stored.header["shares"], str, int, str, float)
        }
        first, second, case = (Ranker.restored(part(stored, name)) for name in ("first", "second", "case"))
        guesser = Shortlister(Candidates(_entries(labelled, words), words), first)
        return cls(labelled, guesser, shares, second, Caser(labelled, words, case))
