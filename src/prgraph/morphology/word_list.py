"""What the words of a text show about stems and endings, with no labels."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache

from prgraph.features.letters import lower

_LAST = chr(0x10FFFF)
_SAMPLED = 500


class WordList:
    def __init__(self, spelt: Mapping[str, int]) -> None:
        """`spelt` counts the words as the text has them. All else here is in lower case."""
        self.spelt, letters = spelt, set("".join(spelt))
        self._has_dotless_i = "ı" in letters and sum("ı" in word for word in spelt) > len(spelt) / 100
        self.uses = uses = Counter[str]()
        for word, count in spelt.items():
            uses[self.lower(word)] += count
        self.letters = set("".join(uses))
        self._forwards, self._backwards = sorted(uses), sorted(word[::-1] for word in uses)
        self.swaps = lru_cache(1 << 17)(self._swaps)
        self.continuations = lru_cache(1 << 17)(self._continuations)

    def __reduce__(self) -> tuple[type, tuple[Mapping[str, int]]]:
        return type(self), (self.spelt,)

    def lower(self, word: str) -> str:
        return lower(word.replace("I", "ı") if self._has_dotless_i else word)

    def _swaps(self, removed: str, added: str) -> tuple[int, int]:
        """Of the words with one ending, how many also occur with the other, and how many there are."""
        ending = removed[::-1]
        low, high = bisect_left(self._backwards, ending), bisect_left(self._backwards, ending + _LAST)
        words = self._backwards[low : high : 1 + (high - low) // _SAMPLED]
        stems = [word[len(ending) :][::-1] for word in words if len(word) > len(ending) + 1]
        return sum(stem + added in self.uses for stem in stems), len(stems)

    def _continuations(self, stem: str) -> tuple[int, int]:
        """How many longer words start with the stem, and with how many different letters they go on."""
        first = place = bisect_left(self._forwards, stem + "\0")
        high, letters = bisect_left(self._forwards, stem + _LAST), 0
        while place < high:
            place = bisect_left(self._forwards, self._forwards[place][: len(stem) + 1] + _LAST, place + 1)
            letters += 1
        return high - first, letters
