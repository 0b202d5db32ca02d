"""A whole sentence in one record: lists of tokens and tags, or a text with spans by character offset."""

import ast
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from prgraph.base.errors import InputError
from prgraph.data.spans import OUTSIDE
from prgraph.formats.choices import Cut
from prgraph.formats.messages import error_at, warn_at
from prgraph.formats.running_text import JOINER, space_at, unwrapped
from prgraph.formats.sentence import Sentence

Span = tuple[int, int, str]

# Python, JSON and NumPy all print lists this way, but NumPy leaves out the commas.
_ITEM = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|None|null|\d+""")
_LIST = re.compile(rf"\[\s*(?:(?:{_ITEM.pattern})[,\s]*+)++\]")


def check_lists(tokens: Any, tags: Any, marks: Any = None) -> None:
    if not isinstance(tokens, list) or set(map(type, tokens)) - {str}:
        raise InputError('the tokens should be a list of strings, or the "text" a string')
    if not tokens:
        raise InputError("the list of tokens is empty; delete the line")
    for listed in (each for each in (tags, marks) if each is not None):
        if not isinstance(listed, list) or set(map(type, listed)) - {str, type(None)}:
            raise InputError("the tags should be a list of strings, not class numbers, with null for no tag")
        if len(listed) != len(tokens):
            raise InputError(f"{len(tokens)} tokens but {len(listed)} tags; write null for no tag")


def holds_lists(rows: list[tuple[str, str]]) -> bool:
    """Whether these token and tag cells each hold a sentence: as lists, or as equally many spaced items."""
    listed = sum(bool(_LIST.fullmatch(tokens)) and tokens[1] in "'\" " for tokens, _ in rows)
    spaced = sum(len(tokens.split()) == len(tags.split()) > 1 for tokens, tags in rows)
    return max(listed, spaced) > len(rows) / 2


def items_in(cell: str) -> list[Any]:
    if not (is_list := _LIST.fullmatch(cell)) and not cell.startswith(("['", '["')):
        return cell.split()
    with suppress(ValueError, SyntaxError), warnings.catch_warnings(action="ignore"):  # Of a stray backslash.
        if read := is_list and [None if x == "null" else ast.literal_eval(x) for x in _ITEM.findall(cell)]:
            # JSON writes some characters as two escapes.
            return [x.encode("utf16", "surrogatepass").decode("utf16") if type(x) is str else x for x in read]
    raise InputError("a cell is not a whole list such as ['Hi', '!']")


def sentences_from_text(
    text: str, spans: list[Span] | None, cut: Cut, name: str, line: int
) -> Iterator[Sentence]:
    """Spans become BIO tags. Of two that overlap, the outer or earlier one counts."""
    outer: list[Span] = []
    for start, stop, kind in sorted(spans or [], key=lambda span: (span[0], -span[1])):
        if not 0 <= start < stop <= len(text):
            cause = f"the offsets {start} to {stop} are not a span of a text of {len(text)} characters"
            raise error_at(name, line, cause)
        if not outer or start >= outer[-1][1]:
            outer.append((start, stop, kind))
    if len(outer) < len(spans or []):
        warn_at(name, line, "spans overlap; only the outer or earlier one becomes tags")
    waiting, is_open, joined = outer[::-1], False, unwrapped(text)
    for tokens in cut(joined, [span[:2] for span in outer]):
        sentence = Sentence(file=name, format="jsonl")
        for start, stop in tokens:
            while waiting and waiting[-1][1] <= start:
                waiting.pop()
                is_open = False
            tag = None if spans is None else OUTSIDE
            if waiting and waiting[-1][0] <= start:
                tag, is_open = f"{'I' if is_open else 'B'}-{waiting[-1][2]}", True
            if (form := joined[start:stop]) != text[start:stop]:
                form = form.replace(JOINER, "") or text[start:stop]
            if form.strip():  # A span may end at the space in a number.
                sentence.add(form.strip(), tag, line, space=space_at(text, stop))
        yield sentence
