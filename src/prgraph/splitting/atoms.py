"""The pieces that no token boundary falls within: runs of letters or digits, single marks, and addresses."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import regex

from prgraph.base.orthography import ADDRESS, UNSPACED, Extent
from prgraph.splitting.variants import APOSTROPHES, alike

# The text between spaces, which may be invisible. One that may only group a number's thousands stays inside.
CHUNK = re.compile(
    r"[^\s\u200b\ufeff]++(?:(?<=\d)(?:[\u00a0\u202f](?=\d)| (?=\d{3}\b))[^\s\u200b\ufeff]++)*+"
)
LETTERS, DIGITS, RAISED, LISTED_WORD, WHOLE = "a0⁰字w"
WORDLIKE = LETTERS + DIGITS + RAISED + LISTED_WORD + WHOLE
_SYMBOLS = (None, WHOLE, LISTED_WORD, LETTERS, DIGITS, RAISED, None)
_HYPHENS = str.maketrans("\u2010\u2011", "--")
is_plain_word = regex.compile(rf"[\p{{L}}--[{UNSPACED}{APOSTROPHES}]]++", regex.V1).fullmatch
"""Such a chunk is one atom."""


class Atoms(NamedTuple):
    forms: list[str]
    starts: list[int]
    symbols: str
    """Each one's kind or, for a mark, itself. Two spaces follow, which also serve before the first."""


def atoms_of(chunk: str, letters: str = "", language: str | None = None) -> Atoms:
    forms, starts, symbols = [], [], []
    for match in _pattern(letters).finditer(chunk):
        symbol = _SYMBOLS[match.lastindex or 0] or alike(match[0][0])[0].translate(_HYPHENS)
        for start, stop in _listed_words(match, language) if symbol == LISTED_WORD else [match.span()]:
            forms.append(chunk[start:stop])
            starts.append(start)
            symbols.append(symbol)
    return Atoms(forms, starts, "".join(symbols) + "  ")


@lru_cache(maxsize=16)
def _pattern(letters: str) -> regex.Pattern[str]:
    named = regex.escape(letters + APOSTROPHES * ("'" in alike(letters)))
    letter = r"\p{L}\p{M}\p{Word_Break=ALetter}\p{Word_Break=Format}\u200c\u200d"
    return regex.compile(
        rf"({ADDRESS.pattern})"
        rf"|((?:[\p{{L}}&&[{UNSPACED}]]\p{{M}}*+)++)"
        rf"|([[[{letter}]--[{UNSPACED}{APOSTROPHES}\s]]{named}]++)"
        r"|(\d++(?:[\u00a0\u202f]\d++)*+\p{M}*+)|([⁰¹²³⁴-⁹₀-₉]++)|((?!\s)\X)",
        regex.V1,
    )


def _listed_words(run: regex.Match[str], language: str | None) -> Iterator[Extent]:
    """ICU has dictionaries for the scripts that put no space between words."""
    from icu4py.breakers import WordBreaker

    start = run.start()
    for word in WordBreaker(run[0], language or "und"):
        yield start, (start := start + len(word))


def key(word: str) -> str:
    """The form under which a word is looked up."""
    return alike(word).lower()
