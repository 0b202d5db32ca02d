"""The models of the other columns, fitted and run in the order in which they inform each other."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Self

import numpy as np

from prgraph.base.progress import report
from prgraph.base.stored import Count, Stored, nested, part, records
from prgraph.data.corpus import Corpus, Tags
from prgraph.formats.annotations import OTHER_COLUMNS
from prgraph.formats.sentence import GAP, Sentence
from prgraph.formats.writing import with_filled
from prgraph.learning.lesson import Known, Lesson
from prgraph.morphology.casing import Use
from prgraph.morphology.evidence import Evidence
from prgraph.morphology.guessing import Guesses
from prgraph.morphology.inflection import Inflector
from prgraph.morphology.lemmas import Lemmatiser
from prgraph.morphology.teaching import inflected
from prgraph.morphology.text import Entry, TaggedWord, Text, by_distinct, distinct, tagged_words
from prgraph.morphology.word_list import WordList
from prgraph.morphology.xpos import XposChooser

# Past these, raw text gives word vectors and word counts, but no more paradigms.
_MOST_RAW_TOKENS = 100_000


def _uses(corpus: Corpus, feats: Sequence[str]) -> tuple[list[Use], list[int]]:
    """The distinct ones, and each token's."""
    opens, (names, bundles) = np.zeros(len(feats) + 1, bool), distinct(feats)
    opens[corpus.offsets] = True
    (words, tags, own, first), numbers = by_distinct(corpus.tokens, corpus.tags, bundles, opens[:-1])
    uses = map(Use, map(corpus.words.__getitem__, words), tags, map(names.__getitem__, own), first)
    return list(uses), numbers.tolist()


def _entries(words: Sequence[TaggedWord], lemmas: Sequence[str] | None) -> list[Entry]:
    return [
        Entry(*word, lemma) for word, lemma in zip(words, lemmas or [each for each, _ in words], strict=True)
    ]


@dataclass(frozen=True, eq=False)
class Columns:
    tagset: Sequence[str]
    words: WordList
    evidence: Evidence | None = None
    lemma: Lemmatiser | None = None
    feats: Inflector | None = None
    xpos: XposChooser | None = None

    @classmethod
    def fit(cls, lesson: Lesson) -> Self:
        """The models keep only the readable words, and learn to do without the others."""
        whole, labelled, known, seed, readable, *_ = lesson
        size = np.searchsorted(whole.offsets[:-1], whole.offsets[labelled] + _MOST_RAW_TOKENS)
        corpus = whole.select(np.arange(size))
        known = {
            name: [*values, *[None] * (len(corpus.tokens) - len(values))] for name, values in known.items()
        }
        uses = Counter(dict(zip(whole.words, np.bincount(whole.tokens).tolist(), strict=True)))
        for word, count in lesson.streamed:
            uses[word] += count
        word_list = WordList({word: count for word, count in uses.items() if word in readable})
        columns, (words, of_token) = cls(corpus.tagset, word_list), tagged_words(corpus, word_list.lower)
        feats = [bundle or GAP for bundle in known.get("feats", [None] * len(of_token))]
        if "lemma" in known:
            report("lemmas", 0, 1)
            spelt, numbers = _uses(corpus, feats)
            given = Counter(
                (spelt[use], lemma) for use, lemma in zip(numbers, known["lemma"], strict=True) if lemma
            )
            lemmatiser, guesses = Lemmatiser.fit(given, words, word_list)
            columns = replace(columns, lemma=lemmatiser)
        if known.keys().isdisjoint(["feats", "xpos"]):
            return columns
        report("features", 0, 1)

        def texts(corpus: Corpus) -> tuple[Text, Text]:
            """With the likeliest lemmas, and with those that labelled words would get if they were new."""
            words, of_token = tagged_words(corpus, word_list.lower)
            best = lemmatiser.likeliest(words, guesses) if "lemma" in known else None
            as_new = guesses(words).likeliest() if "lemma" in known else None
            return Text(corpus, _entries(words, best), of_token), Text(
                corpus, _entries(words, as_new), of_token
            )

        evidence, design, inflector = inflected(lesson, corpus, known.get("feats"), texts, word_list)
        columns = replace(
            columns, evidence=evidence, feats=inflector and inflector.restricted(word_list.uses)
        )
        if "xpos" in known:
            columns = replace(
                columns,
                xpos=XposChooser.fit(corpus.tags, len(corpus.tagset), design, feats, known["xpos"], seed),
            )
        return columns

    def predict(self, sentences: Sequence[Sentence], known: Mapping[str, Tags], _: bool) -> list[Sentence]:
        tags = [sentence.tag_cells()[0] for sentence in sentences]
        corpus = Corpus.from_sentences([sentence.tokens for sentence in sentences], tags, self.tagset)
        found = self._filled(corpus, {name: [*chain(*filter(None, rows))] for name, rows in known.items()})
        own = {name: corpus.split(found[name]) for name in OTHER_COLUMNS if name in found}
        return with_filled(sentences, own, known)

    def _filled(self, corpus: Corpus, kept: Known) -> dict[str, list[str]]:
        """The columns of a tagged text, with the values in `kept` left as they are."""
        words, of_token = tagged_words(corpus, self.words.lower)
        found: dict[str, list[str]] = {}

        def filled(name: str, values: list[str]) -> list[str]:
            if name in kept:
                values = [old or new for old, new in zip(kept[name], values, strict=True)]
            return found.setdefault(name, values)

        guesses = Guesses(self.lemma.guesser) if self.lemma else None
        feats = [GAP] * len(of_token)
        if self.evidence:
            lemmas = self.lemma.likeliest(words, guesses) if self.lemma and guesses else None
            text = Text(corpus, _entries(words, lemmas), of_token)
            design = self.evidence.design(text)
            if self.feats:
                feats = filled("feats", self.feats(text, design))
            if self.xpos:
                filled("xpos", self.xpos(corpus.tags, design, feats))
        if self.lemma and guesses:
            uses, numbers = _uses(corpus, feats)
            filled("lemma", list(map(self.lemma(uses, guesses).__getitem__, numbers)))
        return found

    def stored(self) -> Stored:
        parts = {
            name: each.stored()
            for name, each in vars(self).items()
            if each and name not in ("tagset", "words")
        }
        return nested({"words": list(self.words.spelt.items())}, **parts)

    @classmethod
    def restored(cls, stored: Stored, names: Sequence[str], tagset: Sequence[str]) -> Self:
        columns = cls(tagset, WordList(dict(records(stored.header["words"], str, Count))))
        if "lemma" in names:
            columns = replace(columns, lemma=Lemmatiser.restored(part(stored, "lemma"), columns.words))
        if "feats" in names or "xpos" in names:
            evidence = Evidence.restored(part(stored, "evidence"))
            sizes = len(tagset), evidence.design(Text(Corpus.of_words([]), [], np.zeros(0, int))).width
            feats = Inflector.restored(part(stored, "feats"), *sizes) if "feats" in names else None
            xpos = XposChooser.restored(part(stored, "xpos"), *sizes) if "xpos" in names else None
            columns = replace(columns, evidence=evidence, feats=feats, xpos=xpos)
        return columns
