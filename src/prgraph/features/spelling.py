"""What a word's spelling says of it. Stored models' features depend on these, so they never change."""

import re
import unicodedata
from functools import lru_cache
from itertools import groupby

is_number = re.compile(r"[+-]?[.,]?\d[\d.,:/\\\s-]*").fullmatch
_DIGIT = re.compile(r"\d")
_CLASSES = {"Lu": "X", "Ll": "x", "L": "a", "N": "9", "P": "p", "M": ""}


def shape(word: str) -> str:
    """Runs of upper case, lower case, other letters, digits, punctuation and symbols.

    >>> shape("McCoy-12")
    'XxXx-9'
    """
    if word.isalpha() and word.islower():
        return "x"
    return "".join([kind for kind, _ in groupby("".join(map(character_class, word)))])


@lru_cache(1 << 12)
def character_class(character: str) -> str:
    category = unicodedata.category(character)
    if character in "-.'":
        return character
    return _CLASSES.get(category, _CLASSES.get(category[0], "$"))


def fold(word: str) -> str:
    """The form under which a word's uses are pooled: lower case, with every digit as 0."""
    return word.lower() if word.isalpha() else _DIGIT.sub("0", word.lower())
