"""The tag set that a user names: the Universal one, a list, or a file."""

import re
from pathlib import Path

from prgraph.characters import normalise, printable
from prgraph.errors import InputError
from prgraph.formats.kinds import format_of
from prgraph.formats.lines import read_lines
from prgraph.formats.messages import error_at
from prgraph.formats.sentence import GAP
from prgraph.formats.sheets import read_sheet
from prgraph.limits import MAX_TAG_CHARACTERS

UNIVERSAL = {
    "ADJ": "adjective: big, green, first",
    "ADP": "preposition or postposition: in, to, ago",
    "ADV": "adverb: very, well, tomorrow",
    "AUX": "auxiliary or copula: is, has, must",
    "CCONJ": "coordinating conjunction: and, or, but",
    "DET": "determiner: the, this, every",
    "INTJ": "interjection: oh, yes, hello",
    "NOUN": "common noun: river, idea",
    "NUM": "numeral: three, 2013",
    "PART": "particle: not, 's",
    "PRON": "pronoun: she, who, nothing",
    "PROPN": "proper noun: Nile, Africa",
    "PUNCT": "punctuation: . , ( ?",
    "SCONJ": "subordinating conjunction: if, because",
    "SYM": "symbol: $, %, +",
    "VERB": "verb: run, eat, know",
    "X": "other: a foreign word or a fragment",
}


def tag_name(typed: str) -> str:
    name = normalise(typed.strip())
    if name in ("", GAP):
        raise InputError(f"a tag needs a name, and {GAP} stands for no tag")
    if len(name) > MAX_TAG_CHARACTERS:
        raise InputError(f"the tag {name[:20]!r}... is over the limit of {MAX_TAG_CHARACTERS} characters")
    if printable(name) != name:
        raise InputError(f"the tag {name!r} holds a tab, a line break or another control character")
    return name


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
    if format_of(path) in ("csv", "xlsx"):
        rows = [(number, cells) for number, cells in read_sheet(path, encoding) if any(cells)]
    else:
        lines = [(number, line.strip()) for number, line in read_lines(path, encoding) if line.strip()]
        if len(lines) == 1 and re.match(r"\S+,", lines[0][1]):
            return _listed(lines[0][1])
        rows = [(number, line.split("\t" if "\t" in line else None, 1)) for number, line in lines]
    if rows and rows[0][1][0].casefold() in ("tag", "tags", "label", "name") and not rows[0][1][0].isupper():
        del rows[0]
    tags: dict[str, str] = {}
    for number, (typed, *description) in rows:
        try:
            name = tag_name(typed)
        except InputError as error:
            raise error_at(path, number, str(error)) from error
        if name in tags:
            raise error_at(path, number, f"the tag {name!r} is listed twice; delete one of its lines")
        tags[name] = " ".join(" ".join(description).split())
    if not tags:
        raise InputError(f"{path}: the file has no tags; put one on each line")
    return tags
