"""Which letters of a lemma are capitals."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np

from prgraph.features.letters import common_start
from prgraph.features.spelling import shape
from prgraph.learning.descriptions import Descriptions, Fields
from prgraph.learning.ranker import Choices, Ranker, best_of
from prgraph.morphology.word_list import WordList
from prgraph.numeric.keys import KeyTable, paired
from prgraph.numeric.strings import Strings

_SIGMA = 1.0
_KINDS = Strings.of(["lower", "title", "copy", "upper"])
_CONTEXTS = (
    *("", "{tag}", "{form} ", "{form} {opens}", "{form} {small}", "{form} {word[-3:]}", "{form} {word[:4]}"),
    *("{tag} {form}", "{tag} {form} opens {opens}", "{tag} {form} {small}"),
)


class Use(NamedTuple):
    """A word as it is spelt, with what is known of one of its tokens."""

    word: str
    tag: int
    bundle: str
    opens_sentence: bool


class Caser:
    def __init__(self, labelled: Mapping[tuple[Use, str], int], words: WordList, ranker: Ranker) -> None:
        self._words, self.ranker = words, ranker
        self._given: dict[str, list[tuple[Use, str]]] = defaultdict(list)
        self._labelled: dict[tuple[str, int, str], str] = {}
        for use, lemma in sorted(labelled, key=lambda each: -labelled[each]):
            self._labelled.setdefault((use.word, use.tag, words.lower(lemma)), lemma)
            self._given[words.lower(lemma)].append((use, lemma))

    @classmethod
    def fit(cls, labelled: Mapping[tuple[Use, str], int], words: WordList) -> Self:
        blank = cls(labelled, words, Ranker.blank())
        spellings, choices = blank._choices([(use, words.lower(lemma)) for use, lemma in labelled])
        given = np.array([lemma for _, lemma in labelled], object).repeat(choices.sizes)
        return cls(labelled, words, Ranker.fit(choices, map(str.__eq__, spellings, given), _SIGMA))

    def _spellings(self, word: str, lemma: str) -> tuple[str, str, str, str, str]:
        """That of each kind, and that which another word was given. Any but the first two may be empty."""
        lower, title, copy, upper = self._words.lower, lemma[0].upper() + lemma[1:], lemma, ""
        if (small := lower(word)) != word:
            shared = common_start(small, lemma)
            capital = next((each for each in word[:3] if lower(each) == lemma[0] != each), lemma[0].upper())
            title, copy = capital + lemma[1:], word[:shared] + lemma[shared:]
        if word[1:].isupper():
            upper, shared = lemma.upper(), common_start(small, lemma)
            if word[1:shared] and lemma[shared:]:  # A copy would change case in mid-word.
                copy = ""
        for other, given in self._given.get(lemma, ()):
            if other.word != word:
                return lemma, title, copy, upper, given
        return lemma, title, copy, upper, ""

    def _choices(self, words: Sequence[tuple[Use, str]]) -> tuple[list[str], Choices]:
        """Each word's distinct spellings of its lemma."""
        lower, is_spelt = self._words.lower, self._words.spelt.__contains__
        spelt = [each for use, lemma in words for each in self._spellings(use.word, lemma)]
        spellings = Strings.of(spelt)
        offered = np.flatnonzero(spellings.sizes)
        owners, kinds = np.divmod(offered, len(_KINDS) + 1)
        options = KeyTable(paired(owners, spellings.keys[offered]))
        word = Strings.of(use.word for use, _ in words)
        of_words = Fields(
            len(words),
            word=word,
            form=word.mapped(shape)[:3],
            tag=np.array([use.tag for use, _ in words], int),
            opens=np.array([use.opens_sentence for use, _ in words], bool),
            small=np.array([is_spelt(lemma) or is_spelt(lower(use.word)) for use, lemma in words], bool),
        )
        is_kind = kinds < len(_KINDS)
        fields = of_words.at(owners[is_kind], options.numbers[is_kind], kind=_KINDS.take(kinds[is_kind]))
        features = [
            fields.named(1, *("{kind} " + context for context in _CONTEXTS)),
            Fields(options.numbers[~is_kind]).named(1, "given"),
        ]
        choices = Choices(Descriptions(len(options), features), np.bincount(owners[options.firsts]))
        return [spelt[place] for place in offered[options.firsts].tolist()], choices

    def __call__(self, words: Sequence[tuple[Use, str]]) -> list[str]:
        """Spell lemmas that are in lower case."""
        given = [self._labelled.get((use.word, use.tag, lemma)) for use, lemma in words]
        spellings, choices = self._choices([each for each, own in zip(words, given, strict=True) if not own])
        best = iter(best_of(self.ranker.probabilities(choices), choices.sizes).tolist())
        return [own or spellings[next(best)] for own in given]
