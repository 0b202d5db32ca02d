"""Small invented languages, for trying the workflow without a download.

They are hard in the ways that real text is: open classes have a long tail of rare words, endings hint
at the tag without settling it, and some frequent words have two tags.
"""

import random
from itertools import product

from prgraph.study.datasets.tag_maps import PUNCTUATION
from prgraph.study.datasets.treebanks import TaggedWords

_SYLLABLES = ["".join(pair) for pair in product("bdfgklmnprstvz", "aeiou")]
_OPEN_CLASSES = {"NOUN": 220, "VERB": 140, "ADJ": 100, "ADV": 40}
_CLOSED_CLASSES = {"DET": 4, "ADP": 8, "PRON": 6, "CONJ": 3}
_AMBIGUOUS = (("NOUN", "VERB"), ("ADJ", "ADV"), ("DET", "PRON"))
_TELLING_ENDINGS = 0.75


def generate(seed: int, sentences: int) -> list[TaggedWords]:
    """The seed decides the vocabulary as well as the sentences."""
    language = _Language(seed)
    return [language.sentence() for _ in range(sentences)]


class _Language:
    # Draws use only `random` and `choices`, which give the same values in every Python release.
    def __init__(self, seed: int) -> None:
        self.rng = random.Random(seed)
        self.lexicon = {tag: [self.stem(1) for _ in range(size)] for tag, size in _CLOSED_CLASSES.items()}
        for tag, size in _OPEN_CLASSES.items():
            endings = [self.stem(1) for _ in range(3)]
            self.lexicon[tag] = [self.stem(2) + self.ending(endings) for _ in range(size)]
        for first, second in _AMBIGUOUS:
            for rank in range(2, min(len(self.lexicon[second]), 24), 6):
                self.lexicon[second][rank] = self.lexicon[first][rank]
        self.lexicon["NUM"] = [str(number) for number in range(2, 40)]

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def stem(self, syllables: int) -> str:
        return "".join(self.rng.choices(_SYLLABLES, k=syllables))

    def ending(self, telling: list[str]) -> str:
        return self.rng.choices(telling if self.chance(_TELLING_ENDINGS) else _SYLLABLES)[0]

    def word(self, tag: str, probability: float = 1) -> TaggedWords:
        """With the given probability, one word, drawn by Zipf's law."""
        if not self.chance(probability):
            return []
        words = self.lexicon[tag]
        return [(self.rng.choices(words, [1 / (rank + 3) for rank in range(len(words))])[0], tag)]

    def noun_phrase(self) -> TaggedWords:
        if self.chance(0.2):
            return self.word("PRON")
        opening = self.word("DET", 0.6) + self.word("NUM", 0.08) + self.word("ADJ", 0.35)
        return opening + self.word("NOUN") + self.word("NOUN", 0.15) + self.word("ADJ", 0.08)

    def clause(self) -> TaggedWords:
        words = self.word("ADV", 0.1) + (self.noun_phrase() if self.chance(0.9) else [])
        words += self.word("ADV", 0.15) + self.word("VERB") + self.word("VERB", 0.15)
        if self.chance(0.7):
            words += self.noun_phrase()
        while self.chance(0.35):
            words += self.word("ADP") + self.noun_phrase()
        return words + self.word("ADV", 0.15)

    def sentence(self) -> TaggedWords:
        words = self.clause()
        while self.chance(0.3):
            words += [(",", PUNCTUATION), *self.word("CONJ", 0.8), *self.clause()]
        (first, tag), *rest = words
        return [(first.capitalize(), tag), *rest, (".", PUNCTUATION)]
