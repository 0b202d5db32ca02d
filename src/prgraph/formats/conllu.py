"""Reading CoNLL-U, CoNLL-U Plus, and CoNLL-X, which has the same first eight columns."""

import re
from collections.abc import Iterator

from prgraph.formats.cells import split_tabs, used_width
from prgraph.formats.choices import Choices, Column
from prgraph.formats.header import find
from prgraph.formats.layout import ROW_ID
from prgraph.formats.lines import Lines, peek
from prgraph.formats.messages import advice, count_of, error_at, warn_at
from prgraph.formats.sentence import GAP, MACHINE_TAG, Sentence, WrittenToken

FIELDS = ["ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"]
ID, FORM, LEMMA, DEPS, MISC = 0, 1, 2, 8, 9
_PLACES = {field: index for index, field in enumerate(FIELDS)}
DECLARED_COLUMNS = re.compile(r"#\s*global\.columns\s*=(.*)")
_SENTENCE_ID = re.compile(r"#\s*sent_id\s*=\s*(.*\S)\s*")


def get_field(row: list[str], field: str) -> str | None:
    """A field is one of the ten columns, or else an attribute in MISC."""
    if field in _PLACES:
        return row[_PLACES[field]]
    if field + "=" not in row[MISC]:
        return None
    items = (item.partition("=") for item in row[MISC].split("|"))
    return next((value for key, _, value in items if key == field), None)


def set_field(row: list[str], field: str, value: str | None) -> None:
    if field in _PLACES:
        row[_PLACES[field]] = value or GAP
    elif get_field(row, field) != value:
        kept = [item for item in row[MISC].split("|") if item != GAP and item.partition("=")[0] != field]
        row[MISC] = "|".join([*kept, f"{field}={value}"] if value else kept) or GAP


def escaped(value: str) -> str:
    """CoNLL-U's way to put a bar into a value of MISC."""
    return value.replace("\\", "\\\\").replace("|", "\\p")


def _unescaped(value: str | None) -> str | None:
    return value and re.sub(r"\\([\\p])", lambda match: "|" if match[1] == "p" else "\\", value)


def read_conllu(lines: Lines, name: str, format: str, choices: Choices) -> Iterator[Sentence]:
    """Only syntactic words become tokens. Every row stays in `conllu_rows`, in the ten standard columns."""
    sample, lines = peek(lines)
    # A spreadsheet pads empty lines with tabs. In any other file, quotes are part of the word.
    from_spreadsheet = any(line.startswith("\t" * MISC) for _, line in sample)
    declared = next(filter(None, (DECLARED_COLUMNS.match(line) for _, line in sample)), None)
    names = declared[1].split() if declared else FIELDS
    text = "\n".join(line for _, line in sample)
    token_field = _field(choices.token_column or "FORM", "token", names, text, name)
    tag_field = _field(choices.tag_column or choices.column.upper(), "tag", names, text, name)

    def start() -> Sentence:
        return Sentence(file=name, format=format, conllu_field=tag_field if choices.tag_column else None)

    sentence, last_of_range, space_after_range = start(), 0, True
    multiword = WrittenToken(0, 0, "")
    for number, line in lines:
        if not line.strip():
            if sentence.tokens:
                yield sentence
                sentence, last_of_range = start(), 0
            continue
        cells = split_tabs(line) if from_spreadsheet else line.split("\t")
        if cells[0].startswith("#") and (names[0] == "ID" or len(cells) < len(names)):
            comment = "\t".join(cells).rstrip("\t")
            if found := _SENTENCE_ID.fullmatch(comment):
                sentence.identifier = found[1]
            if DECLARED_COLUMNS.match(comment) and names != FIELDS:
                sentence.skipped.add("the order of the columns")
            else:
                sentence.conllu_rows.append([comment])
            continue
        row = _standard_row(cells, names, len(sentence.tokens) + 1, name, number)
        space = "SpaceAfter=No" not in row[MISC]
        if "-" in row[ID]:
            last_of_range, space_after_range = int(row[ID].partition("-")[2]), space
            multiword = WrittenToken(len(sentence.tokens), last_of_range, row[FORM])
        elif row[ID].isdigit():
            if (position := int(row[ID])) != len(sentence.tokens) + 1:
                remedy = "put an empty line between sentences" if row[ID] == "1" else "is a row missing?"
                cause = f"word {row[ID]} stands where word {len(sentence.tokens) + 1} should; {remedy}"
                raise error_at(name, number, cause)
            token = cells[names.index(token_field)] if token_field in names else get_field(row, token_field)
            tag = get_field(row, tag_field) if tag_field in FIELDS else _unescaped(get_field(row, tag_field))
            mark = _unescaped(get_field(row, MACHINE_TAG[:-1]))
            sentence.add(
                token or "", tag, number, mark, space_after_range if position == last_of_range else space
            )
            if position == last_of_range > multiword.start + 1 and token_field == "FORM":
                sentence.multiwords.append(multiword)
        if format == "conllx" and row[DEPS].isdigit():
            # CoNLL-X's projective head and relation would be malformed as DEPS and MISC.
            row[DEPS:] = GAP, f"PHead={row[DEPS]}|PDeprel={row[MISC]}"
        sentence.conllu_rows.append(row)
    if sentence.tokens:
        yield sentence
    elif sentence.conllu_rows:
        warn_at(name, number, "the last lines belong to no sentence and are left out")


def _field(chosen: Column, role: str, names: list[str], sample: str, name: str) -> str:
    if (found := find(names, chosen)) and names[found[0]] != "ID":
        return names[found[0]]
    if role == "tag" and (chosen in FIELDS[1:] or re.search(rf"[\t|]{re.escape(str(chosen))}=", sample)):
        return str(chosen)
    cause = f"the {role}s cannot be in the column {chosen!r}; choose from {' '.join(names[1:])}"
    raise error_at(name, 1, cause + (", or an attribute in MISC" if role == "tag" else ""))


def _standard_row(cells: list[str], names: list[str], position: int, name: str, number: int) -> list[str]:
    if len(cells) < len(names) or used_width(cells) > len(names):
        found = len(cells) if len(cells) < len(names) else used_width(cells)
        remedy = (
            "; columns are split by tabs"
            if ROW_ID.fullmatch(cells[ID].split(" ")[0])
            else advice("; for a token and its tag on each line, add {}", "format", "tsv")
        )
        raise error_at(name, number, f"{count_of(found, 'column')} instead of {len(names)}{remedy}")
    if names is FIELDS:
        row = [cell or GAP for cell in cells[: len(FIELDS)]]
    else:
        named = {"ID": str(position)} | dict(zip(names, cells, strict=False))
        row = [named.pop(field, "") or GAP for field in FIELDS]
        for field, value in named.items():
            set_field(row, field, None if value == GAP else escaped(value))
    row[ID] = row[ID].strip()
    if not ROW_ID.fullmatch(row[ID]):
        raise error_at(name, number, f"the first column should be the word's number, not {row[ID][:20]!r}")
    return row
