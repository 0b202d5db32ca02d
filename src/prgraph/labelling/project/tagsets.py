"""The tag set that a user names: the Universal one, a list, or a file."""

import re
from collections.abc import Collection
from itertools import dropwhile
from pathlib import Path

from prgraph.base.characters import normalise, printable
from prgraph.base.errors import InputError
from prgraph.base.limits import MAX_TAG_CHARACTERS
from prgraph.formats.cells import cell_at, split_tabs
from prgraph.formats.header import Places, find_header
from prgraph.formats.kinds import format_of, why_unreadable
from prgraph.formats.lines import Rows, read_lines
from prgraph.formats.messages import error_at
from prgraph.formats.sentence import GAP
from prgraph.formats.sheets import csv_rows, read_sheet

UNIVERSAL = {
    "ADJ": "adjective: big, green",
    "ADP": "adposition: in, to, ago",
    "ADV": "adverb: very, well, now",
    "AUX": "auxiliary: is, has, must",
    "CCONJ": "coordinator: and, or, but",
    "DET": "determiner: the, this",
    "INTJ": "interjection: oh, yes",
    "NOUN": "noun: river, idea",
    "NUM": "numeral: three, 2013",
    "PART": "particle: not, 's",
    "PRON": "pronoun: she, who",
    "PROPN": "proper noun: Nile",
    "PUNCT": "punctuation: . , ( ?",
    "SCONJ": "subordinator: if, because",
    "SYM": "symbol: $, %, +",
    "VERB": "verb: run, eat, know",
    "X": "other: a foreign word",
}
SCHOOL_NAMES = {
    "ADP": "preposition, postposition",
    "CCONJ": "conjunction",
    "DET": "article",
    "NUM": "number",
    "SCONJ": "conjunction",
}
"""They find a tag in the page, whatever its description."""
_NAMES = ("tag", "tags", "label", "name", "pos", "upos", "xpos")
_DESCRIPTIONS = ("description", "meaning", "definition", "gloss")
_MOST_LISTED = 60
_FENCE = re.compile(r"```\w*")


def tag_name(typed: str) -> str:
    name = normalise(typed.strip())
    if name in ("", GAP):
        raise InputError(f"a tag needs a name, and {GAP} stands for no tag")
    if len(name) > MAX_TAG_CHARACTERS:
        raise InputError(f"the tag {name[:20]!r}... is over the limit of {MAX_TAG_CHARACTERS} characters")
    if name != name.encode(errors="replace").decode():
        raise InputError(f"the tag {name!r} is not valid Unicode; list the tags in a file, in UTF-8")
    if printable(name) != name:
        raise InputError(f"the tag {name!r} holds a tab, a line break or another control character")
    return name


def listing(names: Collection[str]) -> str:
    return " ".join(list(names)[:_MOST_LISTED]) + " ..." * (len(names) > _MOST_LISTED)


def read_tagset(given: str, encoding: str = "utf-8") -> dict[str, str]:
    """Names with their descriptions.

    >>> read_tagset("N, V,other")
    {'N': '', 'V': '', 'other': ''}
    """
    if given.casefold() == "upos":
        return dict(UNIVERSAL)
    if _is_file(given):
        return _read_file(given, encoding)
    if "," not in given and (format_of(given) or re.search(r"[/\\\s]", given)):
        raise InputError(
            f"{given}: there is no such file; the tags are upos, a list such as N,V,X, or a file"
        )
    return _listed(given)


def _is_file(given: str) -> bool:
    try:
        return Path(given).exists() and not Path(given).is_dir()
    except OSError:  # A long list is too long for a file's name.
        return False


def _listed(text: str) -> dict[str, str]:
    return {tag_name(name): "" for name in text.split(",") if name.strip()}


def _read_file(path: str, encoding: str) -> dict[str, str]:
    if cause := why_unreadable(path):
        raise InputError(f"{path}: {cause}")
    is_sheet = format_of(path) in ("csv", "xlsx")
    rows = read_sheet(path, encoding, _columns) if is_sheet else _text_rows(path, encoding)
    table = find_header((row for row in rows if any(row[1]) and not _FENCE.fullmatch(row[1][0])), _columns)
    (names,) = table.places.get("tag", [0])
    (descriptions,) = table.places.get("description", [names + 1])
    tags: dict[str, str] = {}
    for number, cells in table.rows:
        try:
            name = tag_name(cell_at(cells, names))
        except InputError as error:
            raise error_at(path, number, str(error)) from error
        if name in tags:
            raise error_at(path, number, f"the tag {name!r} is listed twice; delete one of its lines")
        tags[name] = cell_at(cells, descriptions)
    if not tags:
        raise InputError(f"{path}: the file has no tags; put one on each line")
    return tags


def _columns(cells: list[str]) -> Places:
    """Where a header puts the names and the descriptions. TAG or name alone may well be a tag."""
    folded = [cell.casefold() for cell in cells]
    described = next((index for index, cell in enumerate(folded) if cell in _DESCRIPTIONS), None)
    for index, cell in enumerate(folded):
        is_plain = index == 0 and cell in ("tag", "tags") and not cells[0].isupper()
        if is_plain or (described is not None and cell in _NAMES):
            return {"tag": [index]} | ({} if described is None else {"description": [described]})
    return {}


def _text_rows(path: str, encoding: str) -> Rows:
    """A line holds a tag and its description, unless it is the only one and lists several tags."""
    filled = ((number, line.strip()) for number, line in read_lines(path, encoding) if line.strip())
    lines = list(dropwhile(lambda line: line[1].startswith("# ") or _FENCE.fullmatch(line[1]), filled))
    if len(lines) == 1 and re.match(r"\S+,", lines[0][1]):
        return ((lines[0][0], [name]) for name in _listed(lines[0][1]))
    if all(re.match(r"[^\s,;]+[,;][^\t]*$", line) for _, line in lines):
        return csv_rows(iter(lines), path, _columns)
    return ((number, split_tabs(line) if "\t" in line else line.split(None, 1)) for number, line in lines)
