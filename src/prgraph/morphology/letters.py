"""Spellings to compare words by. Each keeps the word's length, so that positions carry over."""

import os
import unicodedata
from functools import lru_cache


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
