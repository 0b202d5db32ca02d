"""What tells of a boundary. Each place where a token or a sentence may end has one cue, and features.

A cue's prior score is all that cuts text when nothing is labelled. Labels adjust it, and weigh the features.
"""

from dataclasses import dataclass
from typing import NamedTuple

import regex

from prgraph.base.orthography import STOPS
from prgraph.splitting.atoms import key

# The log odds of a boundary. Where treebanks differ they are small, so that a few labels overturn them.
PRIORS = {
    "mark": 3.0,
    "two marks": 4.0,
    "row of marks": -3.0,
    "dictionary": 3.0,
    "letters and digits": -3.0,
    "raised digit": 2.0,
    "inside a word": -3.0,
    "inside a number": -3.0,
    "used as a letter": -3.0,
    "letter by Unicode": -6.0,
    "sign of a number": 1.5,
    "hanging hyphen": -1.0,
    "leading hyphen": 1.0,
    "label in brackets": 1.5,
    "hashtag": -1.0,
    "space in a number": 1.5,
    "stop of an abbreviation": -3.0,
    "stop of a number": 2.0,
    "stop of a word": 4.0,
    "end: stop": 4.0,
    "end: ellipsis": 1.0,
    "end: other mark": -2.5,
    "end: before a comma": -8.0,
    "end: before lower case": -3.0,
    "end: in lower-case text": 1.0,
    "end: quoted": -1.0,
    "end: aside": -1.0,
    "end: abbreviation": -4.0,
    "end: abbreviation before an opener": 1.0,
    "end: before a number": -1.0,
    "end: number of an item": -3.0,
}
NAMES_A_WORD = "\t"
"""It stands before each word in a feature."""
END, LOWER, CAPITAL, OPENER, NUMBER, CASELESS = "end", "lower", "capital", "opener", "number", "caseless"

OWN_STOP = regex.compile(rf"[[{STOPS}]--[.?!…؟‼⁇-⁉]]", regex.V1)
# A list's label, or a short word such as the Dutch "'t", leaves the capital to the word after it.
_NEXT_WORD = regex.compile(r"\W{0,12}?(?:(?:\(\w{1,4}\)|['’‘]\p{Ll}{1,2})\s\W{0,4})?(\w{1,40})")
TONE = regex.compile(r"[\p{L}\p{M}][⁰¹²³⁴-⁹]")
COMMA = regex.compile(r"\s?[,;:،、，]")
VOWELLESS = regex.compile(
    r"[[\p{Latin}\p{Cyrillic}\p{Greek}]&&[A-Za-zА-яΑ-ω]--[aeiouywаеиоуыэюяъαεηιουω]]{1,3}", regex.V1
)


@dataclass(frozen=True)
class Habits:
    """What a text shows without labels. Words are held by their `key`."""

    abbreviations: frozenset[str] = frozenset()
    openers: frozenset[str] = frozenset()
    """The words that have a capital only at the start of a sentence."""
    letters: frozenset[str] = frozenset()
    """Marks that are letters in some place: "'a" at a word's start, "a'" at its end and "a'a" inside."""

    def case_at(self, text: str, position: int) -> str:
        """That of the next word."""
        if COMMA.match(text, position):
            return LOWER
        case = case_of(word := word_at(text, position))
        return OPENER if case == CAPITAL and key(word) in self.openers and word[1:] else case


class Around(NamedTuple):
    """What a chunk's cuts depend on, beside itself."""

    before: str = END
    after: str = END
    has_own_stop: bool = False
    """Whether the text ends its sentences with another mark, and so keeps the dot for abbreviations."""
    has_tones: bool = False
    """Whether raised digits follow too many of the text's words to be note marks."""


def word_at(text: str, position: int) -> str:
    return found[1] if (found := _NEXT_WORD.match(text, position)) else ""


def case_of(word: str) -> str:
    first = word[:1]
    if first.title() != first:  # Not `islower`, which is true of Georgian.
        # A prefix may keep a name's capital from the start, as in the Xhosa "uMandela".
        return LOWER if word.islower() else CASELESS
    return CAPITAL if first.istitle() else NUMBER if first.isdigit() else CASELESS if first else END


def shape_of(word: str) -> str:
    if word[0].isdigit():
        return "00" if len(word) < 3 else "000" if len(word) == 3 else "0000"
    letter = "X" if word.isupper() and word[1:] else "C" if word[0].isupper() else "x"
    return letter + "1223"[min(len(word), 4) - 1]
