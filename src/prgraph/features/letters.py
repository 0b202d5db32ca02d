"""Spellings to compare words by. Each keeps the word's length, so that positions carry over."""

import os
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

_MOST_VOWELS = 30


def lower(word: str) -> str:
    return word.replace("İ", "i").lower()


@lru_cache(maxsize=1 << 16)
def bare(word: str) -> str:
    """
    >>> bare("dándole")
    'dandole'
    """
    return word if word.isascii() else "".join(map(_base, word))


@lru_cache(maxsize=1 << 12)
def _base(letter: str) -> str:
    parts = unicodedata.normalize("NFD", letter)
    return parts[0] if all(map(unicodedata.combining, parts[1:])) else letter


def common_start(first: str, second: str) -> int:
    return len(os.path.commonprefix([first, second]))


def vowels_of(words: Iterable[str]) -> str:
    """The bare letters that stand beside the others more than beside each other (Sukhotin 1962).

    >>> vowels_of(["kitap", "kalem", "masa", "kedi", "lamba", "demet", "dilim"])
    'aei'
    """
    pairs = Counter(pair for word in words for pair in pairwise(bare(word)) if pair[0] != pair[1])
    pairs = Counter({(a, b): count for (a, b), count in pairs.items() if (a + b).isalpha()})
    surplus: Counter[str] = Counter()
    for pair, count in pairs.items():
        surplus.update(dict.fromkeys(pair, count))
    vowels: list[str] = []
    while len(vowels) < _MOST_VOWELS and (surplus := +surplus):
        del surplus[vowel := surplus.most_common(1)[0][0]]
        vowels.append(vowel)
        surplus.subtract({other: 2 * (pairs[vowel, other] + pairs[other, vowel]) for other in surplus})
    return "".join(sorted(vowels))
