"""The places where a token or a sentence may end, each described by a cue and by features.

A cue's prior score is all that cuts text when nothing is labelled. Labels adjust it, and weigh the features.
"""

import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import regex

from prgraph.base.orthography import STOPS, Extent
from prgraph.splitting.atoms import DIGITS, LETTERS, LISTED_WORD, RAISED, WHOLE, WORDLIKE, Atoms, key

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

_STOP = regex.compile(rf"[{STOPS}]|፡፡")
# The marks that keyboards put for a script's own stop, after its letters.
_TYPED_STOP = regex.compile(
    r";(?:(?<=\p{Greek}{2}.{1,30})|(?= \p{Greek}{2}))|(?<=\p{Armenian}):|(?<=\p{Ethiopic} ?)::"
    r"|(?<=[\p{Devanagari}\p{Bengali}\p{Gurmukhi}\p{Oriya}] ?)\|"
)
LINE_BREAK = regex.compile("[\n\r\x85\u2028\u2029]")
OWN_STOP = regex.compile(rf"[[{STOPS}]--[.?!…؟‼⁇-⁉]]", regex.V1)
# A list's label, or a short word such as the Dutch "'t", leaves the capital to the word after it.
_NEXT_WORD = regex.compile(r"\W{0,12}?(?:(?:\(\w{1,4}\)|['’‘]\p{Ll}{1,2})\s\W{0,4})?(\w{1,40})")
_COMMA = regex.compile(r"\s?[,;:،、，]")
_NOTE = regex.compile(
    r"\[[^\[\]]{1,25}\]|\s\[[\d,\s–-]{1,12}\]|\(\d{1,3}\)|[⁰¹²³⁴-⁹*†‡]+|(?<=\p{L}\p{P}{1,2})\d{1,3}(?:[,–-]\d{1,3})*(?!\S)"
)
_QUOTE = regex.compile(r"\p{Quotation_Mark}")
_VOWELLESS = regex.compile(
    r"[[\p{Latin}\p{Cyrillic}\p{Greek}]&&[A-Za-zА-яΑ-ω]--[aeiouywаеиоуыэюяъαεηιουω]]{1,3}", regex.V1
)
_SHORT_CASELESS = regex.compile(r"(?!\p{Hangul})\X{1,3}")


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
        if _COMMA.match(text, position):
            return LOWER
        case = case_of(word := word_at(text, position))
        return OPENER if case == CAPITAL and key(word) in self.openers and word[1:] else case


class Around(NamedTuple):
    """What a chunk's cuts depend on, beside itself."""

    before: str = END
    after: str = END
    has_own_stop: bool = False
    """Whether the text ends its sentences with another mark, and so keeps the dot for abbreviations."""


def word_at(text: str, position: int) -> str:
    return found[1] if (found := _NEXT_WORD.match(text, position)) else ""


def case_of(word: str) -> str:
    first = word[:1]
    if first.title() != first:  # Not `islower`, which is true of Georgian.
        # A prefix may keep a name's capital from the start, as in the Xhosa "uMandela".
        return LOWER if word.islower() else CASELESS
    return CAPITAL if first.istitle() else NUMBER if first.isdigit() else CASELESS if first else END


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
        return "inside a word" if LETTERS + RAISED + LETTERS in symbols[:60] else "raised digit"
    if left not in WORDLIKE and right not in WORDLIKE:
        return "row of marks" if left == right and left in ".-_፡:" else "two marks"
    place = at - (right in WORDLIKE)
    before, mark, after = symbols[place - 1], symbols[place], symbols[place + 1]
    if mark in "()":
        inner = place + (1 if mark == "(" else -1)
        if (
            inner in (at - 1, at)
            and symbols[inner - 1] + symbols[inner + 1] == "()"
            and len(forms[inner]) < 4
        ):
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
        return (
            "stop of an abbreviation"
            if _is_short(atoms, place - 1, around, habits, language)
            else "stop of a word"
        )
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
        is_pronoun = word == "I" and around.before == LOWER
        return len(unicodedata.normalize("NFC", word)) == 1 and not is_pronoun
    return bool(_VOWELLESS.fullmatch(word.lower()))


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
        return [f"{cue} after {_shape(atoms.forms[at - 1])}", f"{cue} before {atoms.symbols[at + 1]}"]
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
    shapes = [_shape(forms[each]) if symbols[each] in WORDLIKE else symbols[each] for each in near]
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


def _shape(word: str) -> str:
    if word[0].isdigit():
        return "00" if len(word) < 3 else "000" if len(word) == 3 else "0000"
    letter = "X" if word.isupper() and word[1:] else "C" if word[0].isupper() else "x"
    return letter + "1223"[min(len(word), 4) - 1]


class Ending(NamedTuple):
    """A stop with the marks that close on it: tokens `first` to `last`, in a sentence from `opening`."""

    text: str
    tokens: Sequence[Extent]
    opening: int
    first: int
    last: int

    def form(self, token: int) -> str:
        return self.text[slice(*self.tokens[token])]


def is_stop(text: str, start: int, stop: int) -> bool:
    return bool(_STOP.match(text, stop - 1) or text.endswith("፡፡", 0, stop) or _TYPED_STOP.match(text, start))


def ending_at(
    text: str, tokens: Sequence[Extent], opening: int, first: int, marks: Collection[str]
) -> Ending:
    """Further stops, closing quotes and brackets, and note marks belong to the sentence before them."""
    last = first
    while last + 1 < len(tokens):
        end, (start, stop) = tokens[last][1], tokens[last + 1]
        if note := _NOTE.match(text, end):
            last += 1
            while last + 1 < len(tokens) and tokens[last + 1][0] < note.end():
                last += 1
            continue
        mark, is_attached, precedes_word = text[start], start == end, text[stop : stop + 1].isalnum()
        kind = unicodedata.category(mark)
        if text[start:stop].strip(mark) or mark.isalnum() or LINE_BREAK.search(text, end, start):
            break
        if kind == "Pe":
            closes = True
        elif not _QUOTE.match(mark) or kind == "Ps":
            is_further = mark in marks or is_stop(text, start, stop)
            closes = is_further and (is_attached or (not precedes_word and mark not in "-–—"))
        elif is_attached and not precedes_word:
            closes = True
        else:
            is_open = kind == "Pf" or (kind == "Po" and text.count(mark, tokens[opening][0], start) % 2 == 1)
            closes = is_open and (is_attached or not text[stop : stop + 1].strip(" ,.?!"))
        if not closes:
            break
        last += 1
    return Ending(text, tokens, opening, first, last)


def end_cue(ending: Ending, habits: Habits) -> str:
    text, tokens, opening, first, last = ending
    form, end = ending.form(first), tokens[last][1]
    stop, tail, after = form[-1], text[tokens[first][1] : end].strip(), habits.case_at(text, end)
    word = ending.form(first - 1) if first > opening else ""
    if not is_stop(text, *tokens[first]):
        return "end: other mark"
    if _COMMA.match(text, end):
        return "end: before a comma"
    if stop == "." and any(map(str.isalnum, form)):
        is_title = form.istitle() and _VOWELLESS.fullmatch(form[:-1].lower())
        is_clear = after in (OPENER, CAPITAL) if tail else after == OPENER and not is_title
        return "end: abbreviation before an opener" if is_clear else "end: abbreviation"
    is_dot, is_quoted = stop in ".…", bool(_QUOTE.search(tail))
    if after == LOWER and (is_dot or stop in "?!;\u037e"):
        begins_low = case_of(word_at(text, tokens[opening][0])) == LOWER
        return "end: in lower-case text" if begins_low and not (is_dot or tail) else "end: before lower case"
    if tail[:1] in (")", "）") and not is_dot and text[tokens[opening][0]] not in "(（":
        return "end: aside"
    # With no capitals to tell, a question or a cry that opens the sentence is followed by who said it.
    opens_with_quote = is_quoted and _QUOTE.match(text, tokens[opening][0])
    if (opens_with_quote and after == CASELESS and stop in "?!？！؟") or (
        is_quoted and text[end : end + 1] == "と"
    ):
        return "end: quoted"
    if form == "." and not tail:
        if first == opening + 1 and word.replace(".", "").isdigit():
            return "end: number of an item"
        is_initial = word.istitle() and word != "I" and (len(word) == 1 or _VOWELLESS.fullmatch(word.lower()))
        if is_initial or key(word) in habits.abbreviations:
            return "end: stop" if after == OPENER else "end: abbreviation"
        if after == NUMBER and word.isalpha() and len(word) <= 3 + word.istitle():
            return "end: before a number"
    return "end: ellipsis" if stop == "…" or (form.endswith("..") and len(form) != 4) else "end: stop"


def end_features(ending: Ending, cue: str, habits: Habits) -> list[str]:
    text, tokens, opening, first, last = ending
    form, end = ending.form(first), tokens[last][1]
    is_own = form[0].isalnum()
    word, mark = (
        (form[:-1], f"own {form[-1]}") if is_own else (ending.form(max(first - 1, opening)), form[:3])
    )
    after, tail = habits.case_at(text, end), "closed" if last > first else "bare"
    features = [f"end at {mark}", f"end at {mark} {tail}", f"end at {mark} {after}", f"{cue} {mark}"]
    features += [f"end at {mark} {tail} {after}", f"end at {mark} {_shape(word)} {after}"]
    if word.isalpha():
        features.append(f"end at {mark} after{NAMES_A_WORD}{key(word)}")
    return features
