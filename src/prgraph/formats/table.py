"""A spreadsheet's export: a header row that names the columns, then a token on each row."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import dropwhile, islice
from unicodedata import normalize

from prgraph.formats.cells import count_columns, used_width
from prgraph.formats.lines import Lines, error_at, peek, warn_at
from prgraph.formats.sentence import Sentence

Rows = Iterator[tuple[int, list[str]]]
TITLE_ROWS = 20
DELIMITERS = ",;\t|"
_REMEMBERED_IDS = 10_000  # Enough to notice a sorted sheet, without memory that grows with the file.
_SPREADSHEET_ERRORS = {"#NAME?", "#VALUE!", "#REF!", "#ERROR!", "#DIV/0!"}

# Names are compared by their letters alone. An earlier pattern wins over a later one.
TOKEN_NAMES = ("(token|word|form|wordform)s?",)
TAG_NAMES = (
    "tags?",
    "(u?pos|partofspeech|ne|ner|bio|iob|gold)(tags?)?|labels?|wordclass",
    "xpos(tags?)?|category|class",
)
_SENTENCE_NAMES = ("(s|sent|sentence)(id|idx|index|n|no|nr|num|number)", "(sent|sentence)s?")


@dataclass(frozen=True)
class Header:
    line: int
    cells: list[str]
    token: int
    tag: int | None
    sentence: int | None


def matching(names: Iterable[str], patterns: Iterable[str]) -> list[int]:
    """Positions of the names that match the first pattern that matches any."""
    letters = [re.sub(r"\(.*\)|[\W\d_]", "", name.casefold()) for name in names]
    for pattern in patterns:
        if found := [index for index, name in enumerate(letters) if re.fullmatch(pattern, name)]:
            return found
    return []


def find_header(rows: Rows, name: str, column: str, token_alone: bool = False) -> Header | None:
    """The first row, below any title, that names the token column and a tag or sentence column."""
    for number, cells in islice(rows, TITLE_ROWS):
        tag_names = ("xpos(tags?)?", *TAG_NAMES) if column == "xpos" else TAG_NAMES
        token, tag, sentence = (matching(cells, names) for names in (TOKEN_NAMES, tag_names, _SENTENCE_NAMES))
        if not token or not (tag or sentence or token_alone):
            continue
        for role, found in (("token", token), ("tag", tag), ("sentence", sentence)):
            if len(found) > 1:
                rivals = " and ".join(repr(cells[index]) for index in found)
                raise error_at(name, number, f"both {rivals} could be the {role} column; rename one")
        return Header(number, cells, token[0], tag[0] if tag else None, sentence[0] if sentence else None)
    return None


def read_csv(lines: Lines, name: str, column: str) -> Iterator[Sentence]:
    sample, lines = peek(lines)
    if not any(line.strip() for _, line in sample):
        return
    declared = re.match(r'"?sep=(.)', sample[0][1], re.IGNORECASE)
    for token_alone in (False, True):
        for delimiter in declared[1] if declared else DELIMITERS:
            # Each line is parsed by itself, so that a stray quote in a title cannot hide the header.
            rows = (row for line in sample for row in csv_rows(iter([line]), name, delimiter, strict=False))
            if header := find_header(rows, name, column, token_alone):
                body = dropwhile(lambda line: line[0] <= header.line, lines)  # noqa: B023
                yield from read_table(csv_rows(body, name, delimiter), header, name, "csv")
                return
    raise error_at(
        name, 1, "no header names the columns; make the first row sentence,token,tag, in your columns' order"
    )


def csv_rows(lines: Lines, name: str, delimiter: str, strict: bool = True) -> Rows:
    """Each record, with the number of the line that it starts on."""
    numbers: list[int] = []

    def texts() -> Iterator[str]:
        for number, line in lines:
            numbers.append(number)
            yield line.rstrip(" ") + "\n"

    try:
        for cells in csv.reader(texts(), delimiter=delimiter, skipinitialspace=True, strict=strict):
            yield numbers[0], [cell.strip() for cell in cells]
            numbers.clear()
    except csv.Error as error:
        cause = f'the row is not valid CSV ({error}); a quotation mark as a token is written """"'
        raise error_at(name, numbers[0], cause) from error


def read_table(rows: Rows, header: Header, name: str, format: str) -> Iterator[Sentence]:
    """A sentence ends where its id changes. Without ids, it ends at an empty row."""
    roles = [index for index in (header.token, header.tag, header.sentence) if index is not None]
    others = [index for index, cell in enumerate(header.cells) if cell and index not in roles]
    if others and header.tag is None:
        warn_at(name, header.line, "no column is named 'tag', so the words are read without tags")
    sentence = Sentence(file=name, format=format)
    seen_ids: set[str] = set()
    warned = False
    for number, cells in rows:
        if cells == header.cells:  # Repeated where two sheets were joined.
            continue
        if not any(cells):
            if sentence.tokens and sentence.identifier is None:
                yield sentence
                sentence = Sentence(file=name, format=format)
            continue
        _check_row(cells, header, max(roles) + 1, name, number)
        identifier = "" if header.sentence is None else " ".join(cells[header.sentence].split())
        # Keyboards for East Asian scripts type digits in two widths.
        if identifier and normalize("NFKC", identifier) != normalize("NFKC", sentence.identifier or ""):
            if sentence.tokens:
                yield sentence
            sentence = Sentence(file=name, format=format, identifier=identifier)
            if identifier in seen_ids and not warned:
                warned = True
                warn_at(name, number, f"sentence {identifier!r} starts a second time; were the rows sorted?")
            if len(seen_ids) < _REMEMBERED_IDS:
                seen_ids.add(identifier)
        token, tag = cells[header.token], "" if header.tag is None else cells[header.tag]
        if token or tag:
            sentence.add(token, tag, number)
            if others:
                sentence.other_cells.append([cells[index] if index < len(cells) else "" for index in others])
    if sentence.tokens:
        if not seen_ids and sentence.line == header.line + 1 and len(sentence.tokens) > 1:
            cause = "with no 'sentence' column and no empty rows, the whole table is read as one sentence"
            warn_at(name, header.line, cause)
        yield sentence


def _check_row(cells: list[str], header: Header, needed: int, name: str, number: int) -> None:
    if len(cells) < needed:
        cause = f"{count_columns(len(cells))} instead of {used_width(header.cells)}; write _ for no tag"
        raise error_at(name, number, cause)
    if used_width(cells) > len(header.cells):
        cause = f"{count_columns(used_width(cells))} instead of {len(header.cells)}"
        raise error_at(name, number, f"{cause}; a token that holds the separator needs quotes around it")
    token = cells[header.token]
    if "\n" in token:
        cause = 'the token runs over several lines; a quotation mark as a token is written """"'
        raise error_at(name, number, cause)
    for cell in _SPREADSHEET_ERRORS.intersection(cells):
        warn_at(name, number, f"the spreadsheet replaced a cell with {cell}; format its column as text")
