"""Named features of a word's spelling. Stored models use these names, so they never change."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from itertools import groupby, repeat

import numpy as np

from prgraph.data.corpus import is_punctuation
from prgraph.numeric.linalg import SparseRows

is_number = re.compile(r"[+-]?[.,]?\d[\d.,:/\\\s-]*").fullmatch
_DIGIT = re.compile(r"\d")
_CLASSES = {"Lu": "X", "Ll": "x", "L": "a", "N": "9", "P": "p", "M": ""}
_SHORTER = [[f"shorter={bound}" for bound in (2, 3, 4, 5, 7, 9) if length < bound] for length in range(10)]
Template = Callable[[str], list[str]]


def paper_features(word: str) -> list[str]:
    """
    >>> paper_features("Re-run")
    ['w=Re-run', 'l=re-run', 's=un', 's=run', 's=-run', 'capital', 'hyphen']
    """
    features = ["w=" + word, "l=" + word.lower()]
    for length in range(2, min(5, len(word))):
        features.append("s=" + word[-length:])
    return features + _flags(word)


def _flags(word: str) -> list[str]:
    features = ["capital"] if word[:1] == word[:1].upper() else []
    if not word.isalpha():
        flags = {
            "number": is_number(word),
            "punctuation": is_punctuation(word),
            "hyphen": "-" in word,
            "dot": "." in word,
        }
        features += [name for name, holds in flags.items() if holds]
    return features


def shape(word: str) -> str:
    """Runs of upper case, lower case, other letters, digits, punctuation and symbols.

    >>> shape("McCoy-12")
    'XxXx-9'
    """
    if word.isalpha() and word.islower():
        return "x"
    return "".join([kind for kind, _ in groupby("".join(map(_character_class, word)))])


@lru_cache(1 << 12)
def _character_class(character: str) -> str:
    category = unicodedata.category(character)
    if character in "-.'":
        return character
    return _CLASSES.get(category, _CLASSES.get(category[0], "$"))


def affix_features(word: str) -> list[str]:
    """The paper's features, with prefixes, the last letter and the shape."""
    lower = word.lower()
    return [*paper_features(word), *prefixes(lower), "e=" + lower[-1:], "shape=" + shape(word)]


def fold(word: str) -> str:
    """The form under which a word's uses are pooled: lower case, with every digit as 0."""
    return word.lower() if word.isalpha() else _DIGIT.sub("0", word.lower())


def suffixes(word: str) -> list[str]:
    """Of up to four letters, and shorter than the word."""
    return ["s=" + word[-1:], "s=" + word[-2:], "s=" + word[-3:], "s=" + word[-4:]][: max(0, len(word) - 1)]


def prefixes(word: str) -> list[str]:
    return ["p=" + word[:1], "p=" + word[:2], "p=" + word[:3], "p=" + word[:4]][: max(0, len(word) - 1)]


@lru_cache(1 << 12)  # Two blocks ask for the same words in turn.
def folded_features(word: str) -> list[str]:
    """
    >>> folded_features("A-4")
    ['w=a-0', 's=0', 's=-0', 'p=a', 'p=a-', 'shape=X-9', 'is=capital', 'is=hyphen']
    """
    folded = fold(word)
    features = ["w=" + folded, *suffixes(folded), *prefixes(folded), "shape=" + shape(word)]
    return features + ["is=" + flag for flag in _flags(word)]


def folded_features_with_length(word: str) -> list[str]:
    return folded_features(word) + _SHORTER[min(len(word), 9)]


def feature_matrix(
    words: Sequence[str], template: Template, index: Mapping[str, int] | None = None
) -> tuple[SparseRows, Mapping[str, int]]:
    """Which word has which feature: of those in `index`, or of all that occur, which are then indexed."""
    # A list kept for each word would set off the garbage collector again and again.
    names: list[str] = []
    ends = [0]
    for word in words:
        names += template(word)
        ends.append(len(names))
    if index is None:
        index = {name: column for column, name in enumerate(dict.fromkeys(names))}
    columns = np.fromiter(map(index.get, names, repeat(-1)), np.int32, len(names))
    return SparseRows(np.array(ends), columns, np.ones(len(columns), np.float32), len(index)), index
