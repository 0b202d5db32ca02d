"""The cue and the features of a place between two atoms, where a token may end."""

import unicodedata
from functools import lru_cache

import regex

from prgraph.splitting.atoms import DIGITS, LETTERS, LISTED_WORD, RAISED, WHOLE, WORDLIKE, Atoms, key
from prgraph.splitting.cues import (
    CAPITAL,
    CASELESS,
    END,
    LOWER,
    NAMES_A_WORD,
    NUMBER,
    OPENER,
    VOWELLESS,
    Around,
    Habits,
    case_of,
    shape_of,
)

_SHORT_CASELESS = regex.compile(r"(?!\p{Hangul})\X{1,3}")


def token_cue(atoms: Atoms, at: int, around: Around, habits: Habits, language: str | None) -> str:
    """For the place before atom `at`."""
    forms, starts, symbols = atoms
    left, right = symbols[at - 1], symbols[at]
    if starts[at] > starts[at - 1] + len(forms[at - 1]):
        return "space in a number"
    if LISTED_WORD in (left, right) or WHOLE in (left, right):
        return "dictionary" if left == right else "two marks"
    if left in WORDLIKE and right in WORDLIKE:
        if RAISED not in (left, right):
            return "letters and digits"
        is_tone = around.has_tones or LETTERS + RAISED + LETTERS in symbols[:60]
        return "inside a word" if is_tone else "raised digit"
    if left not in WORDLIKE and right not in WORDLIKE:
        return "row of marks" if left == right and left in ".-_፡:" else "two marks"
    place = at - (right in WORDLIKE)
    before, mark, after = symbols[place - 1], symbols[place], symbols[place + 1]
    inner = at if left == "(" else at - 1
    if symbols[inner - 1] + symbols[inner + 1] == "()" and len(forms[inner]) < 4:
        return "label in brackets"
    if before in WORDLIKE and after in WORDLIKE:
        return _inner_cue(atoms, place, habits, language)
    if forms[place].isalpha():
        return "letter by Unicode"
    if (mark + after if after in WORDLIKE else before + mark) in habits.letters:
        return "used as a letter"
    if mark == "." and before in WORDLIKE and after != ".":
        if before == DIGITS:
            return "stop of a number" if len(forms[place - 1]) < 4 else "stop of a word"
        around = around._replace(after=LOWER) if after == "," else around
        is_short = _is_short(atoms, place - 1, around, habits, language)
        return "stop of an abbreviation" if is_short else "stop of a word"
    if mark == "-" and before == LETTERS and (after == "," or (after == " " and around.after != END)):
        return "hanging hyphen"
    if before == " " and after == LETTERS and mark in "-#":
        return "hashtag" if mark == "#" else "leading hyphen" if forms[at].islower() else "mark"
    is_sign = mark in "%‰°+-" or unicodedata.category(mark) == "Sc"
    return "sign of a number" if is_sign and DIGITS in (before, after) else "mark"


def _inner_cue(atoms: Atoms, place: int, habits: Habits, language: str | None) -> str:
    before, mark, after = list(atoms.symbols[place - 1 : place + 2])
    left, _, right = atoms.forms[place - 1 : place + 2]
    if {before, after} & {LISTED_WORD, WHOLE}:
        return "mark"
    if before == after == DIGITS and mark in ".,:/٫٬":
        return "inside a number"
    if before + mark + after in habits.letters:
        return "used as a letter"
    if mark == ".":
        lacks_space = len(left) > 3 and left.islower() and right.istitle()
        return "inside a word" if before == after and not lacks_space else "stop of a word"
    is_hebrew_acronym = mark in '"״' and "א" <= left[-1] <= "ת"
    takes_ending = mark == ":" and (language or "")[:3].rstrip("-_") in ("fi", "sv")
    return "inside a word" if mark in "-'_·‧" or is_hebrew_acronym or takes_ending else "mark"


def _is_short(atoms: Atoms, at: int, around: Around, habits: Habits, language: str | None) -> bool:
    """Whether the word is an abbreviation or an initial, if a stop follows."""
    word, before = atoms.forms[at], atoms.symbols[at - 1]
    if before == "." and atoms.symbols[at - 2] == LETTERS:
        return max(len(word), len(atoms.forms[at - 2])) <= 2
    if before in WORDLIKE or (before == "'" and atoms.symbols[at - 2] in WORDLIKE):
        return False
    if key(word) in habits.abbreviations or (language and len(word) < 10 and _is_listed(word, language)):
        return True
    if around.after in (END, OPENER) or (around.before == NUMBER and around.after == CAPITAL):
        return False
    if case_of(word) == CASELESS:
        return bool(_SHORT_CASELESS.fullmatch(word)) and (around.has_own_stop or len(word) == 1)
    if word.isupper():
        is_pronoun = word == "I" and around.before == LOWER and (language or "en").startswith("en")
        return len(unicodedata.normalize("NFC", word)) == 1 and not is_pronoun
    return bool(VOWELLESS.fullmatch(word.lower()))


@lru_cache(maxsize=10_000)
def _is_listed(word: str, language: str) -> bool:
    """Ask ICU about one word, since in running text its German "r." would also excuse every "hier."."""
    from icu4py.breakers import SentenceBreaker

    def ends_no_sentence(word: str) -> bool:
        return len(list(SentenceBreaker(f"x {word}. The", f"{language}@ss=standard"))) == 1

    if not ends_no_sentence(word) or len(word) == 1:
        return False
    return (len(word) == 2 and word[0].isupper()) or not ends_no_sentence(word[1:])


def token_features(atoms: Atoms, at: int, cue: str, around: Around) -> list[str]:
    if cue == "space in a number":
        return [f"{cue} after {shape_of(atoms.forms[at - 1])}", f"{cue} before {atoms.symbols[at + 1]}"]
    forms, symbols = atoms.forms, atoms.symbols
    if cue == "label in brackets":  # The same for both brackets, so that they are cut alike.
        inner = at if symbols[at - 1] == "(" else at - 1
        return [f"{cue} {symbols[inner]}", f"{cue} after {symbols[inner - 2]}"]
    pair = symbols[at - 1 : at + 1]
    # Further off, a mark counts as the chunk's edge, so that a word is cut alike before a comma.
    before, after = (each if each in WORDLIKE else " " for each in (symbols[at - 2], symbols[at + 1]))
    first = at - 1 - (pair[0] not in WORDLIKE and before != " ")
    last = at + (pair[1] not in WORDLIKE and after != " ")
    near = range(first, last + 1)
    shapes = [shape_of(forms[each]) if symbols[each] in WORDLIKE else symbols[each] for each in near]
    window, inner = f"{before}[{pair}]{after}", at - first
    features = [f"[{pair}]", window, f"{cue}: {pair}", f"{cue}: {window}", f"{window} {shapes}"]
    features += [f"{window} {side} {shape}" for side, shape in (("from", shapes[0]), ("to", shapes[-1]))]
    for each in near:
        if symbols[each] in (LETTERS, LISTED_WORD):
            word = key(forms[each])
            edge = word[-1] if each < at else word[0]
            features += [f"{window} {each - at}{NAMES_A_WORD}{word}", f"{window} {each - at} by {edge}"]
    if len(forms) <= 6:
        features.append(f"{at} of {symbols.rstrip(' ,.')}")
    if at == len(forms) - 1 and pair[1] in ".-":
        features += [f"{window} before {around.after}", f"{window} {shapes[inner - 1]} before {around.after}"]
    return features
