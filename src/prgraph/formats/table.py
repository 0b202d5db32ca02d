"""Rows of cells into sentences, wherever the rows come from, and sentences into a sheet's rows."""

import json
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, pairwise
from unicodedata import normalize

from prgraph.base.limits import MAX_COLUMNS
from prgraph.formats.cells import cell_at, used_width
from prgraph.formats.choices import Choices
from prgraph.formats.layout import ROW_ID, Layout, Sample, find_layout
from prgraph.formats.lines import Rows, peek
from prgraph.formats.messages import count_of, error_at, warn_at
from prgraph.formats.records import holds_lists, sentence_from_cells
from prgraph.formats.sentence import Sentence
from prgraph.formats.sheets import Date

_REMEMBERED_IDS = 10_000  # Enough to notice a sorted sheet, without memory that grows with the file.
_SPREADSHEET_ERRORS = {"#NAME?", "#VALUE!", "#REF!", "#ERROR!", "#DIV/0!"}
_CONFIDENCES = ["confidence", "sentence_confidence"]


@dataclass
class Asides:
    """What a file says outside its cells. Each note is filed under a row's line, and removed with it."""

    splits_at_spaces: bool = False
    identifiers: dict[int, str] = field(default_factory=dict)
    marks: dict[int, str] = field(default_factory=dict)
    glued: set[int] = field(default_factory=set)
    after_markup: set[int] = field(default_factory=set)


def read_table(
    rows: Rows, name: str, format: str, choices: Choices, asides: Asides | None = None
) -> Iterator[Sentence]:
    """`asides` is None for a spreadsheet."""
    first = next((row for row in rows if any(row[1])), None)
    if first is None:
        return
    sample, rows = peek(chain([first], rows))
    for number, cells in sample:
        if len(cells) > MAX_COLUMNS:
            raise error_at(name, number, f"the row is over the limit of {MAX_COLUMNS:,} columns")
    layout = find_layout(sample, name, choices, is_sheet=asides is None)
    header = list(layout.header)
    # The header is repeated where two sheets were joined.
    sample, rows = peek(
        row for row in rows if row[0] >= layout.first_line and (row[1] != header or not header)
    )
    filled = [cells for _, cells in sample if any(cells)]
    if holds_lists([(cell_at(cells, layout.token), cell_at(cells, layout.tag)) for cells in filled]):
        sentences = _read_lists(rows, layout, name, format)
    else:
        _refuse_running_text(sample, layout, name)
        sentences = _read_tokens(rows, layout, name, format, asides or Asides())
    for sentence in sentences:
        sentence.other_names = [header[index] for index in layout.others] if header else []
        if layout.first_line > first[0] + bool(header):
            sentence.skipped.add("title rows")
        yield sentence


def _refuse_running_text(sample: Sample, layout: Layout, name: str) -> None:
    """A Vietnamese word has a space or two, but most do not have more."""
    lengths = {number: len(cell_at(cells, layout.token).split()) for number, cells in sample if any(cells)}
    phrases = [number for number, length in lengths.items() if length > 3]
    if 2 * len(phrases) > len(lengths):
        cause = f"column {layout.token + 1} holds sentences, not tokens; save it alone as a .txt file"
        raise error_at(name, phrases[0], cause)


def _read_lists(rows: Rows, layout: Layout, name: str, format: str) -> Iterator[Sentence]:
    for number, cells in rows:
        if any(cells):
            sentence = Sentence(file=name, format=format, identifier=cell_at(cells, layout.sentence) or None)
            if any(cell_at(cells, index) for index in layout.others):
                sentence.skipped.add("columns other than the token and the tag")
            yield sentence_from_cells(
                sentence, cell_at(cells, layout.token), cell_at(cells, layout.tag), number
            )


def _read_tokens(rows: Rows, layout: Layout, name: str, format: str, asides: Asides) -> Iterator[Sentence]:
    """A sentence ends where its id changes or, without ids, at an empty row or where numbering restarts."""
    others, seen_ids = layout.others, _SeenIds(name)
    sentence, is_first, position = Sentence(file=name, format=format), True, -1
    # A row is handled once the next has been read, which brings the notes on what follows it.
    for (number, cells), _ in pairwise(chain(rows, [(0, [""])])):
        identifier = " ".join(cell_at(cells, layout.sentence).split())
        row_id = cell_at(cells, layout.position)
        if layout.sentence is None or not (identifier or sentence.identifier):
            is_new = not any(cells) or (row_id in ("0", "1") and int(row_id) <= position)
        else:
            # Keyboards for East Asian scripts type digits in two widths.
            is_new = normalize("NFKC", identifier) not in ("", normalize("NFKC", sentence.identifier or ""))
        if is_new and sentence.tokens:
            yield sentence
            sentence, is_first, position = Sentence(file=name, format=format), False, -1
        if not any(cells):
            continue
        if is_new and identifier:
            seen_ids.add(identifier, number)
        _check_row(cells, layout, asides, name, number)
        sentence.identifier = (
            asides.identifiers.pop(number, identifier if is_new else None) or sentence.identifier
        )
        if _take(asides.after_markup, number):
            sentence.skipped.add("comments and markup")
        token, tag = cell_at(cells, layout.token), cell_at(cells, layout.tag)
        if row_id.isdecimal():
            position = int(row_id[:9])
        elif ROW_ID.fullmatch(row_id):
            sentence.skipped.add("multiword ranges" if "-" in row_id else "empty nodes")
            continue
        if token or tag:
            mark = asides.marks.pop(number, None) if layout.mark is None else cell_at(cells, layout.mark)
            is_glued = _take(asides.glued, number) or cell_at(cells, layout.space).lower() in ("no", "false")
            sentence.add(token, tag, number, mark, space=not is_glued)
            if others:
                sentence.other_cells.append([cell_at(cells, index) for index in others])
    if sentence.tokens:
        if layout.header and is_first and len(sentence.tokens) > 1 and sentence.identifier is None:
            cause = "with no 'sentence' column and no empty rows, the whole table is read as one sentence"
            warn_at(name, layout.first_line - 1, cause)
        yield sentence


def _take(lines: set[int], number: int) -> bool:
    found = number in lines
    lines.discard(number)
    return found


class _SeenIds:
    def __init__(self, name: str) -> None:
        self.name, self.warned = name, False
        self.ids: set[str] = set()

    def add(self, identifier: str, line: int) -> None:
        if identifier in self.ids and not self.warned:
            self.warned = True
            warn_at(self.name, line, f"sentence {identifier!r} starts a second time; were the rows sorted?")
        if len(self.ids) < _REMEMBERED_IDS:
            self.ids.add(identifier)


def _check_row(cells: list[str], layout: Layout, asides: Asides, name: str, number: int) -> None:
    width, most = layout.width, max(layout.width, (layout.tag or 0) + 1)
    if layout.header:
        width = max(layout.token, layout.tag or 0, layout.sentence or 0) + 1
    elif layout.position is not None:  # Rows are told apart by their numbers, so later cells are optional.
        width, most = min(width, max(layout.token, layout.tag or 0) + 1), len(cells)
        most = layout.width if asides.splits_at_spaces else most
    if len(cells) < width:
        cause = (
            f"{count_of(len(cells), 'column')} instead of {used_width(list(layout.header)) or layout.width}"
        )
        remedy = "write _ for no tag" + (", and split columns by tabs" if " " in cells[0] else "")
        if asides.splits_at_spaces and len(cells) == 1:
            remedy = f"if {cells[0][:40]!r} is a tag, the row has a tag but no token; if not, {remedy}"
        raise error_at(name, number, f"{cause}; {remedy}")
    if used_width(cells) > most or any(cells[: layout.margin]):
        remedy = (
            "if tokens hold spaces, split columns by tabs"
            if asides.splits_at_spaces
            else "a token that holds the separator needs quotes around it"
            if layout.header
            else "every row needs the same columns"
        )
        raise error_at(
            name, number, f"{count_of(used_width(cells), 'column')} instead of {layout.width}; {remedy}"
        )
    token = cell_at(cells, layout.token)
    if "\n" in token:
        cause = 'the token runs over several lines; a quotation mark as a token is written """"'
        raise error_at(name, number, cause)
    if isinstance(token, Date) or isinstance(cell_at(cells, layout.position), Date):
        cause = "the spreadsheet turned a cell into a date or a time; format its column as text and retype it"
        raise error_at(name, number, cause)
    for cell in _SPREADSHEET_ERRORS.intersection(cells):
        warn_at(name, number, f"the spreadsheet replaced a cell with {cell}; format its column as text")


def table_rows(sentences: Iterable[tuple[str, Sentence]]) -> Iterator[list[str]]:
    """A header, then a row for each token of the sentences, which come with their ids."""
    names = dict.fromkeys(["sentence", "token", "tag"])
    # The header has only the columns that some sentence needs, so the rows wait on disk.
    with tempfile.TemporaryFile("w+", encoding="utf-8") as waiting:
        for identifier, sentence in sentences:
            columns = _columns(identifier, sentence)
            names.update(dict.fromkeys(columns))
            waiting.write(json.dumps(columns) + "\n")
        yield list(names)
        waiting.seek(0)
        for columns in map(json.loads, waiting):
            blank = [""] * len(columns["token"])
            yield from map(list, zip(*(columns.get(name, blank) for name in names), strict=True))


def _columns(identifier: str, sentence: Sentence) -> dict[str, list[str]]:
    pairs, length = sentence.tags_and_marks(), len(sentence.tokens)
    columns = {
        "sentence": [identifier] * length,
        "token": sentence.tokens,
        "tag": [tag or "" for tag, _ in pairs],
    }
    if sentence.machine_tags:
        columns["machine_tag"] = [mark or "" for _, mark in pairs]
    if sentence.confidences is not None:
        columns[_CONFIDENCES[0]] = [f"{value:.4g}" for value in sentence.confidences]
        columns[_CONFIDENCES[1]] = [f"{sentence.confidence:.4g}"] * length
    if not all(sentence.space_after):
        columns["space_after"] = ["" if space else "no" for space in sentence.space_after]
    for index, cells in enumerate(zip(*sentence.other_cells, strict=True)):
        name = cell_at(sentence.other_names, index) or f"column {index + 1}"
        while name in columns or name.casefold() in ("sentence", "token", "tag", "word", "form"):
            name = f"other {name}"
        columns[name] = list(cells)
    return columns


def drop_confidences(sentence: Sentence) -> None:
    """Forget the confidences that a sheet or a `tsv` file held for the tags that it came with."""
    names, rows = sentence.other_names, sentence.other_cells
    stale = (
        [index for index, name in enumerate(names) if name in _CONFIDENCES]
        if _CONFIDENCES[1] in names
        else []
    )
    ends_alike = not names and len({cells[-1] for cells in rows if len(cells) >= 2}) == 1
    if ends_alike and all(_is_probability(cell) for cells in rows for cell in cells[-2:]):
        stale = [len(rows[0]) - 2, len(rows[0]) - 1]
    if stale:
        kept = [[cell for index, cell in enumerate(cells) if index not in stale] for cells in (names, *rows)]
        sentence.other_names, sentence.other_cells = kept[0], kept[1:]


def _is_probability(cell: str) -> bool:
    try:
        return 0 < float(cell) <= 1
    except ValueError:
        return False
