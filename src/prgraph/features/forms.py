"""The forms of a word from which kernels cut its features: as written, in lower case, in outline and folded.

They agree with `str.lower` and `spelling.py`, which are asked about each character when it is first met.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from prgraph.data.corpus import is_punctuation
from prgraph.features.hashing import NUL, Letters, encoded, split
from prgraph.features.spelling import character_class, is_number
from prgraph.numeric.compiling import inline, kernel
from prgraph.numeric.simd import advance, pointer

WRITTEN, LOWER, OUTLINE, FOLDED = range(FORMS := 4)
FLAGS = ("capital", "number", "punctuation", "hyphen", "dot")
"""An outline is a code with a bit for each of these, and then the shape."""
IS_PUNCTUATION = 1 << FLAGS.index("punctuation")

# A character's traits: its lower case, its class in a shape, and then bits.
_CODE, _CLASS = (1 << 21) - 1, 21
_KNOWN, _LETTER, _SMALL, _LARGE, _CAPITAL, _DIGIT, _IN_NUMBER, _STOP, _HYPHEN, _DOT, _CASED, _SKIPPED = (
    1 << bit for bit in range(28, 40)
)
_PLUS, _MINUS, _POINT, _COMMA, _ZERO, _PLAIN = map(ord, "+-.,0x")
_SIGMA, _FINAL_SIGMA, _DOTTED_I, _DOT_ABOVE = map(ord, "Σςİ\u0307")
TRAITS = np.zeros(NUL + 1, np.int64)
TRAITS[NUL] = _KNOWN


def _traits_of(character: str) -> int:
    is_cased = (character + "Σ").lower().endswith("ς")
    bits = {
        _KNOWN: True,
        _LETTER: character.isalpha(),
        _SMALL: character.islower(),
        _LARGE: not (character + "a").islower(),
        _CAPITAL: character == character.upper(),
        _DIGIT: is_number(character),
        _IN_NUMBER: is_number("0" + character),
        _STOP: is_punctuation(character),
        _HYPHEN: character == "-",
        _DOT: character == ".",
        _CASED: is_cased,
        _SKIPPED: not is_cased and f"A{character}Σ".lower().endswith("ς"),
    }
    codes = ord(character.lower()[0]) | ord(character_class(character) or "\0") << _CLASS
    return codes | sum(bit for bit, holds in bits.items() if holds)


def learn(codes: np.ndarray) -> None:
    """Enter these characters in TRAITS."""
    for code in set(codes[TRAITS.take(codes) == 0].tolist()):
        TRAITS[code] = _traits_of(chr(code))


learn(np.arange(128))


@inline
def _has_cased_next(word: Any, size: int, traits: Any, at: int, step: int) -> bool:
    at += step
    while 0 <= at < size and traits[word[at]] & _SKIPPED:
        at += step
    return 0 <= at < size and traits[word[at]] & _CASED != 0


@inline
def _lower(word: Any, size: int, traits: Any, out: Any) -> int:
    count = 0
    for at in range(size):
        out[count], out[count + 1] = traits[word[at]] & _CODE, _DOT_ABOVE
        if word[at] == _SIGMA and _has_cased_next(word, size, traits, at, -1):
            out[count] = out[count] if _has_cased_next(word, size, traits, at, 1) else _FINAL_SIGMA
        count += 1 + (word[at] == _DOTTED_I)
    return count


@inline
def _is_number(word: Any, size: int, traits: Any) -> bool:
    first = int(size > 0 and (word[0] == _PLUS) | (word[0] == _MINUS))
    first += first < size and (word[first] == _POINT) | (word[first] == _COMMA)
    holds = first < size and traits[word[first]] & _DIGIT != 0
    for at in range(first, size if holds else 0):
        holds &= traits[word[at]] & _IN_NUMBER != 0
    return holds


@inline
def _outline(word: Any, size: int, traits: Any, out: Any) -> int:
    every, some, count, last = -1 if size else 0, 0, 1, 0
    for at in range(size):
        every, some = every & traits[word[at]], some | traits[word[at]]
        out[count] = kind = traits[word[at]] >> _CLASS & 127
        count += (kind != 0) & (kind != last)
        last = kind if kind else last
    if every & _LETTER and some & (_SMALL | _LARGE) == _SMALL:
        out[1], count = _PLAIN, 2
    out[0] = (
        (size == 0 or traits[word[0]] & _CAPITAL != 0)
        | _is_number(word, size, traits) << 1
        | (every & _STOP != 0) << 2
        | (some & _HYPHEN != 0) << 3
        | (some & _DOT != 0) << 4
    )
    return count


@kernel
def forms_of(letters: Letters, traits: np.ndarray) -> Letters:
    """All the words in each form in turn. Their characters must have been learnt."""
    codes, offsets = letters
    words, count = len(offsets) - 1, len(codes)
    forms, starts = np.empty(6 * count + words + 2, np.int32), np.empty(FORMS * words + 1, np.int64)
    for at in range(count):
        pointer(forms)[at] = pointer(codes)[at]
    for word in range(words):
        starts[word], starts[LOWER * words + word] = offsets[word], count
        own, size = advance(pointer(codes), offsets[word]), offsets[word + 1] - offsets[word]
        count += _lower(own, size, pointer(traits), advance(pointer(forms), count))
    lower = range(len(codes), count)
    for word in range(words):
        starts[OUTLINE * words + word] = count
        own, size = advance(pointer(codes), offsets[word]), offsets[word + 1] - offsets[word]
        count += _outline(own, size, pointer(traits), advance(pointer(forms), count))
    for word in range(words):
        starts[FOLDED * words + word] = starts[LOWER * words + word] + count - len(codes)
    for at in lower:
        code = pointer(forms)[at]
        pointer(forms)[count] = _ZERO if pointer(traits)[code] & _DIGIT else code
        count += 1
    starts[-1] = count
    return forms[:count], starts


@inline
def in_form(forms: Letters, form: int) -> Letters:
    words = len(forms[1]) // FORMS
    return forms[0], forms[1][form * words : (form + 1) * words + 1]


def spelt_out(words: Sequence[str]) -> tuple[Letters, Letters]:
    """The words' forms, and the folded ones alone."""
    learn(codes := encoded(words))
    forms = forms_of(split(codes), TRAITS)
    return forms, (forms[0], forms[1][FOLDED * len(words) :])
