"""Reading CoNLL-U, CoNLL-U Plus, and CoNLL-X, which has the same first eight columns."""

import re
from collections.abc import Container, Iterator, Sequence
from itertools import chain
from typing import Any

from prgraph.base.limits import MAX_SENTENCE_TOKENS
from prgraph.formats.annotations import UNCHECKED
from prgraph.formats.cells import ROW_ID, split_tabs, used_width
from prgraph.formats.choices import Choices, Column
from prgraph.formats.header import find
from prgraph.formats.lines import Lines, peek
from prgraph.formats.messages import advice, count_of, error_at, warn_at
from prgraph.formats.sentence import (
    FIELDS,
    GAP,
    MACHINE_COMMENT,
    MACHINE_TAG,
    POSITIONS,
    Sentence,
    WrittenToken,
)

_Cells = dict[str, list[Any]]
ID, FORM, LEMMA, FEATS, DEPS, MISC = 0, 1, 2, 5, 8, 9
DECLARED_COLUMNS = re.compile(r"#\s*global\.columns\s*=(.*)")
SENTENCE_ID = re.compile(r"#\s*sent_id\s*=\s*(.*\S)\s*")
NO_SPACE = "SpaceAfter=No"


def attribute(misc: str, name: str) -> str | None:
    found = re.search(rf"(?:^|\|){re.escape(name)}=([^|]*)", misc)
    return found and re.sub(r"\\([\\p])", lambda match: "|" if match[1] == "p" else "\\", found[1])


def with_attribute(misc: str, name: str, value: str | None) -> str:
    if attribute(misc, name) == value:
        return misc
    kept = [item for item in misc.split("|") if item != GAP and item.partition("=")[0] != name]
    if value:
        kept.append(name + "=" + value.replace("\\", "\\\\").replace("|", "\\p"))
    return "|".join(kept) or GAP


def read_conllu(lines: Lines, name: str, format: str, choices: Choices) -> Iterator[Sentence]:
    """Only syntactic words become tokens."""
    sample, lines = peek(lines)
    # A spreadsheet pads empty lines with tabs. In any other file, quotes are part of the word.
    from_spreadsheet = any(line.startswith("\t" * MISC) for _, line in sample)
    declared = next(filter(None, (DECLARED_COLUMNS.match(line) for _, line in sample)), None)
    names = declared[1].split() if declared else FIELDS
    text = "\n".join(line for _, line in sample)
    token_field = _field(choices.token_column or "FORM", "token", names, text, name)
    tag_field = _field(choices.tag_column or choices.column.upper(), "tag", names, text, name)
    sentence = Sentence(file=name, format=format)
    words: dict[int, list[str]] = {}
    width = len(FIELDS) if names == FIELDS else None
    for number, line in chain(lines, [(0, "")]):
        row = split_tabs(line) if from_spreadsheet else line.split("\t")
        is_plain = len(row) == width and row[ID] == POSITIONS[len(words)] and all(row)
        if len(words) > MAX_SENTENCE_TOKENS or not (is_plain or line.strip()):
            if words:
                sentence.conllu_field = tag_field if choices.tag_column else None
                yield _with_words(sentence, words, token_field, tag_field)
                sentence, words = Sentence(file=name, format=format), {}
        elif is_plain:
            words[number] = row
        elif row[0].startswith("#") and (names[0] == "ID" or len(row) < len(names)):
            sentence.line = number
            if row[0].rstrip() == MACHINE_COMMENT:
                sentence.by_machine = True
            elif names == FIELDS or not DECLARED_COLUMNS.match(row[0]):
                sentence.comments.append("\t".join(row).rstrip("\t"))
            else:
                sentence.skipped.add("the order of the columns")
        elif (row := _standard_row(row, names, POSITIONS[len(words)], name, number))[ID].isdigit():
            words[number] = row
        else:
            sentence.line = number
            sentence.other_rows.append((len(words), row))
    if sentence.line:
        warn_at(name, sentence.line, "the last lines belong to no sentence and are left out")


def columns_of(words: Sequence[Sequence[str]], without: Container[str] = ("ID", "FORM")) -> _Cells:
    """What rows of ten cells hold. A wholly blank column is left out too."""
    named, blank = zip(FIELDS, zip(*words, strict=True), strict=True), (GAP,) * len(words)
    columns = {name.lower(): list(cells) for name, cells in named if name not in without and cells != blank}
    if any(unchecked := _values(columns, UNCHECKED.upper())):
        columns[UNCHECKED] = unchecked
    return columns


def _values(columns: _Cells, field: str) -> list[Any]:
    """A field is one of the ten columns, or else an attribute in MISC. Empty if no word has it."""
    if field in FIELDS:
        return columns.get(field.lower(), [])
    misc = columns.get("misc", ())
    return [attribute(cell, field) for cell in misc] if field in "".join(misc) else []


def _with_words(sentence: Sentence, rows: dict[int, list[str]], token_field: str, tag_field: str) -> Sentence:
    words = list(rows.values())
    for row in words if sentence.format == "conllx" else ():
        if row[DEPS].isdigit():  # A projective head and relation would be malformed as DEPS and MISC.
            row[DEPS:] = GAP, f"PHead={row[DEPS]}|PDeprel={row[MISC]}"
    spaces = [NO_SPACE not in row[MISC] for row in words]
    for start, row in sentence.other_rows:
        if "-" in row[ID] and start < (stop := int(row[ID].partition("-")[2])) <= len(words):
            spaces[stop - 1] = NO_SPACE not in row[MISC]
            if stop > start + 1 and token_field == "FORM":
                sentence.multiwords.append(WrittenToken(start, stop, row[FORM]))
    for comment in sentence.comments:
        if found := SENTENCE_ID.fullmatch(comment):
            sentence.identifier = found[1]
        sentence.opens_paragraph |= comment.startswith("# newpar")
    sentence.columns = columns = columns_of(words, ["ID"])
    tokens, tags = (_values(columns, field) or [GAP] * len(words) for field in (token_field, tag_field))
    if token_field == "FORM":
        columns.pop("form", None)
    columns.pop(tag_field.lower() if tag_field in FIELDS else "", None)
    tokens = tokens if token_field in FIELDS else [token or GAP for token in tokens]
    return sentence.fill(tokens, tags, list(rows), _values(columns, MACHINE_TAG), spaces)


def _field(chosen: Column, role: str, names: list[str], sample: str, name: str) -> str:
    if (found := find(names, chosen)) and names[found[0]] != "ID":
        return names[found[0]]
    if role == "tag" and (chosen in FIELDS[1:] or re.search(rf"[\t|]{re.escape(str(chosen))}=", sample)):
        return str(chosen)
    cause = f"the {role}s cannot be in the column {chosen!r}; choose from {' '.join(names[1:])}"
    raise error_at(name, 1, cause + (", or an attribute in MISC" if role == "tag" else ""))


def _standard_row(cells: list[str], names: list[str], position: str, name: str, number: int) -> list[str]:
    if len(cells) < len(names) or used_width(cells) > len(names):
        found = len(cells) if len(cells) < len(names) else used_width(cells)
        remedy = advice("; for a token and its tag on each line, add {}", "format", "tsv")
        remedy = "; columns are split by tabs" if ROW_ID.fullmatch(cells[ID].split(" ")[0]) else remedy
        raise error_at(name, number, f"{count_of(found, 'column')} instead of {len(names)}{remedy}")
    named = {"ID": position} | dict(zip(names, cells, strict=False))
    row = [named.pop(field, "") or GAP for field in FIELDS]
    for field, value in named.items():
        row[MISC] = with_attribute(row[MISC], field, None if value == GAP else value)
    row[ID] = row[ID].strip()
    if not ROW_ID.fullmatch(row[ID]):
        raise error_at(name, number, f"the first column should be the word's number, not {row[ID][:20]!r}")
    if row[ID].isdigit() and int(row[ID]) != int(position):
        remedy = "put an empty line between sentences" if row[ID] == "1" else "is a row missing?"
        raise error_at(name, number, f"word {row[ID]} stands where word {position} should; {remedy}")
    return row
