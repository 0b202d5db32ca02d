"""What the words of a text show about stems and endings, with no labels."""

from collections import Counter
from collections.abc import Mapping
from functools import cached_property

import numpy as np

from prgraph.features.letters import lower
from prgraph.numeric.keys import KeyTable, paired, runs
from prgraph.numeric.strings import Strings

_SAMPLED = 500


def _lower_with_dotless_i(word: str) -> str:
    return lower(word.replace("I", "ı"))


class WordList:
    def __init__(self, spelt: Mapping[str, int]) -> None:
        """`spelt` counts the words as the text has them. All else here is in lower case."""
        self.spelt, letters = spelt, set("".join(spelt))
        has_dotless_i = "ı" in letters and sum("ı" in word for word in spelt) > len(spelt) / 100
        self.lower = _lower_with_dotless_i if has_dotless_i else lower
        self.uses = uses = Counter[str]()
        for word, count in spelt.items():
            uses[self.lower(word)] += count
        self.letters = set("".join(uses))
        # Words with the same ending stand together.
        words = sorted(uses, key=lambda word: word[::-1])
        self._words, self._uses = Strings.of(words), np.array([*map(uses.get, words), 0])
        self._table = KeyTable(self._words.keys)

    def __reduce__(self) -> tuple[type, tuple[Mapping[str, int]]]:
        return type(self), (self.spelt,)

    def count(self, words: Strings) -> np.ndarray:
        return self._uses[self._table.find(words.keys)]

    @cached_property
    def _endings(self) -> tuple[KeyTable, np.ndarray]:
        """With the first word that has each."""
        owners, cuts = runs(self._words.sizes + 1)
        table = KeyTable(self._words.take(owners)[cuts:].keys)
        return table, np.append(owners[table.firsts], 0)

    def swaps(self, removed: Strings, added: Strings) -> tuple[np.ndarray, np.ndarray]:
        """Of the words with one ending, how many also occur with the other, and how many there are."""
        pairs, (endings, firsts) = KeyTable(paired(removed.keys, added.keys)), self._endings
        removed, added = removed.take(pairs.firsts), added.take(pairs.firsts)
        ending = endings.find(removed.keys)
        steps = 1 + endings.counts[ending] // _SAMPLED
        pair, ranks = runs(-(-endings.counts[ending] // steps))
        words = self._words.take(firsts[ending][pair] + ranks * steps[pair])
        stems = words[: words.sizes - removed.sizes[pair]]
        is_stem = stems.sizes > 1
        occurs = self._table.find(added.take(pair).after(stems.keys.copy())) >= 0
        swaps, counts = (
            np.bincount(pair[each], minlength=len(pairs)) for each in (is_stem & occurs, is_stem)
        )
        return swaps[pairs.numbers], counts[pairs.numbers]

    @cached_property
    def _stems(self) -> tuple[KeyTable, np.ndarray]:
        """With how many letters follow each."""
        owners, cuts = runs(self._words.sizes)
        words = self._words.take(owners)
        table, longer = KeyTable(words[:cuts].keys), KeyTable(words[: cuts + 1].keys)
        return table, np.bincount(table.numbers[longer.firsts], minlength=len(table) + 1)

    def continuations(self, stems: Strings) -> tuple[np.ndarray, np.ndarray]:
        """How many longer words start with each stem, and with how many different letters they go on."""
        table, letters = self._stems
        numbers = table.find(stems.keys)
        return table.counts[numbers], letters[numbers]
