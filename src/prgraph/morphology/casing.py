"""Which letters of a lemma are capitals."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

from prgraph.features.letters import common_start
from prgraph.features.spelling import shape
from prgraph.learning.ranker import Description, Ranker
from prgraph.morphology.word_list import WordList

_SIGMA = 1.0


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
        for use, lemma in sorted(labelled, key=lambda each: -labelled[each]):
            self._given[words.lower(lemma)].append((use, lemma))

    @classmethod
    def fit(cls, labelled: Mapping[tuple[Use, str], int], words: WordList) -> Self:
        blank = cls(labelled, words, Ranker.blank())
        options = {(use, lemma): blank._options(use, words.lower(lemma)) for use, lemma in labelled}
        counts = (each == lemma for (_, lemma), own in options.items() for each in own)
        choices = [list(own.values()) for own in options.values()]
        return cls(labelled, words, Ranker.fit(choices, counts, _SIGMA))

    def _options(self, use: Use, lemma: str) -> dict[str, Description]:
        word, lower = use.word, self._words.lower
        shared = common_start(lower(word), lemma)
        capital = next((each for each in word[:3] if lower(each) == lemma[0] != each), lemma[0].upper())
        spellings = {"lower": lemma, "title": capital + lemma[1:], "copy": word[:shared] + lemma[shared:]}
        if word[1:].isupper():
            spellings["upper"] = lemma.upper()
            if word[1:shared] and lemma[shared:]:  # A copy would change case in mid-word.
                del spellings["copy"]
        form, small = shape(word)[:3], not self._words.spelt.keys().isdisjoint([lower(word), lemma])
        traits = ["", use.opens_sentence, small, word[-3:], word[:4]]
        contexts = ["", f"{use.tag}", *(f"{form} {trait}" for trait in traits)]
        contexts += [f"{use.tag} {form}{more}" for more in ("", f" opens {use.opens_sentence}", f" {small}")]
        options: dict[str, dict[str, float]] = defaultdict(dict)
        for kind, spelt in spellings.items():
            options[spelt] |= {f"{kind} {context}": 1.0 for context in contexts}
        for spelt in [spelt for other, spelt in self._given.get(lemma, ()) if other.word != word][:1]:
            options[spelt]["given"] = 1.0
        return dict(options)

    def __call__(self, words: Sequence[tuple[Use, str]]) -> list[str]:
        """Spell lemmas that are in lower case."""
        options = []
        for use, lemma in words:
            given = [spelt for other, spelt in self._given.get(lemma, ()) if other[:2] == use[:2]]
            options.append({given[0]: {}} if given else self._options(use, lemma))
        chances = self.ranker.probabilities([list(own.values()) for own in options])
        return [list(own)[each.argmax()] for own, each in zip(options, chances, strict=True)]
