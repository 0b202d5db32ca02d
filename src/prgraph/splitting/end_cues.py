"""The cue and the features of a stop, where a sentence may end."""

import unicodedata
from collections.abc import Collection, Sequence
from typing import NamedTuple

import regex

from prgraph.base.orthography import STOPS, Extent
from prgraph.splitting.atoms import key
from prgraph.splitting.cues import (
    CAPITAL,
    CASELESS,
    COMMA,
    LOWER,
    NAMES_A_WORD,
    NUMBER,
    OPENER,
    VOWELLESS,
    Habits,
    case_of,
    shape_of,
    word_at,
)

_STOP = regex.compile(rf"[{STOPS}]|፡፡")
# The marks that keyboards put for a script's own stop, after its letters.
_TYPED_STOP = regex.compile(
    r";(?:(?<=\p{Greek}{2}.{1,30})|(?= \p{Greek}{2}))|(?<=\p{Armenian}):|(?<=\p{Ethiopic} ?)::"
    r"|(?<=[\p{Devanagari}\p{Bengali}\p{Gurmukhi}\p{Oriya}] ?)\|"
)
LINE_BREAK = regex.compile("[\n\r\x85\u2028\u2029]")
_NOTE = regex.compile(
    r"[\[［【][^\[\]］】]{1,25}[\]］】]|\s\[[\d,\s–-]{1,12}\]|\(\d{1,3}\)|[⁰¹²³⁴-⁹*†‡]+"
    r"|(?<=\p{L}\p{P}{1,2})\d{1,3}(?:[,–-]\d{1,3})*(?!\S)"
)
_QUOTE = regex.compile(r"\p{Quotation_Mark}")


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
    if COMMA.match(text, end):
        return "end: before a comma"
    if stop == "." and any(map(str.isalnum, form)):
        is_title = form.istitle() and VOWELLESS.fullmatch(form[:-1].lower())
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
    is_cited = is_quoted and text[end : end + 1] == "と"
    if is_cited or (opens_with_quote and after == CASELESS and stop in "?!？！؟"):
        return "end: quoted"
    if form == "." and not tail:
        if first == opening + 1 and word.replace(".", "").isdigit():
            return "end: number of an item"
        is_initial = word.istitle() and word != "I" and (len(word) == 1 or VOWELLESS.fullmatch(word.lower()))
        if is_initial or key(word) in habits.abbreviations:
            return "end: stop" if after == OPENER else "end: abbreviation"
        if after == NUMBER and word.isalpha() and len(word) <= 3 + word.istitle():
            return "end: before a number"
    return "end: ellipsis" if stop == "…" or (form.endswith("..") and len(form) != 4) else "end: stop"


def end_features(ending: Ending, cue: str, habits: Habits) -> list[str]:
    text, tokens, opening, first, last = ending
    form, end = ending.form(first), tokens[last][1]
    is_own = any(map(str.isalnum, form))
    word = form[:-1] if is_own else ending.form(max(first - 1, opening))
    mark = f"own {form[-1]}" if is_own else form[:3]
    after, tail = habits.case_at(text, end), "closed" if last > first else "bare"
    features = [f"end at {mark}", f"end at {mark} {tail}", f"end at {mark} {after}", f"{cue} {mark}"]
    features += [f"end at {mark} {tail} {after}", f"end at {mark} {shape_of(word)} {after}"]
    if word.isalpha():
        features.append(f"end at {mark} after{NAMES_A_WORD}{key(word)}")
    return features
