"""Rows of text cells, from and to the files of spreadsheets: CSV and XLSX."""

import csv
import datetime
import io
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO, TextIO

from prgraph.base.errors import InputError
from prgraph.base.limits import MAX_SHEET_ROWS, MAX_WORKBOOK_TEXT_BYTES
from prgraph.base.storage import StrPath, atomic_path
from prgraph.formats.cells import cell_at
from prgraph.formats.header import TITLE_ROWS, ColumnsIn
from prgraph.formats.lines import Lines, Rows, extension, peek, read_lines
from prgraph.formats.messages import display_name, error_at, warn

DropDowns = Mapping[int, Sequence[str]]
Table = Iterable[Sequence[str]]

# What a spreadsheet would run, perhaps after the apostrophes that guard it. A signed number is harmless.
_FORMULA = re.compile(r"'*(?![-+][\d.,]+$)[-=+@].", re.DOTALL)
_DELIMITERS = "\t;,|"
_DECLARED_DELIMITER = re.compile(r'"?sep=(.)"?\W*', re.IGNORECASE)
_NOT_IN_XML = re.compile("[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_LONGEST_CELL = 32_767
_LEGEND = "Legend"
# SyntaxError covers the XML parsers' errors. The rest come of a zip that holds something else.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, SyntaxError, LookupError, ValueError, TypeError, OSError)


class Date(str):
    """A cell that the spreadsheet holds as a date or a time, so that what was typed into it is unknown."""


def read_sheet(path: StrPath, encoding: str = "utf-8", is_header: ColumnsIn = lambda cells: {}) -> Rows:
    """Numbered rows of a .xlsx file, or of any other as CSV. `is_header` helps to find the table in it."""
    if extension(path) == ".xlsx":
        return xlsx_rows(path, is_header)
    return csv_rows(read_lines(path, encoding), display_name(path), is_header)


def write_sheet(path: StrPath, rows: Table, drop_downs: DropDowns | None = None, legend: Table = ()) -> None:
    """Write a header and its rows atomically. `drop_downs` lists what columns, counted from 0, may hold.

    A workbook gets the `legend` as a second sheet.
    """
    with atomic_path(path) as temporary, temporary.open("wb") as stream:
        if extension(path) == ".xlsx":
            write_xlsx(stream, rows, drop_downs, legend)
        else:
            # Without the byte-order mark, Excel would not take it for UTF-8.
            with io.TextIOWrapper(stream, "utf-8-sig", newline="") as text:
                write_csv(text, rows)


def csv_rows(lines: Lines, name: str, is_header: ColumnsIn) -> Rows:
    """Each record, with the number of the line that it starts on."""
    sample, lines = peek(lines)
    if declared := sample and _DECLARED_DELIMITER.fullmatch(sample[0][1]):
        sample, lines = peek(islice(lines, 1, None))
    # A cell may hold commas, so another separator on as many lines wins over them.
    likely = sorted(_DELIMITERS, key=lambda mark: -sum(mark in line for _, line in sample if line.strip()))
    delimiters = [declared[1]] if declared else likely
    # Each line is parsed by itself, so that a stray quote in a title cannot hide the header.
    headers = [
        (-sum(map(bool, cells)), rank, index)
        for rank, delimiter in enumerate(delimiters)
        for index, line in enumerate(sample[:TITLE_ROWS])
        for _, cells in _records(iter([line]), name, delimiter, strict=False)
        if is_header(cells)
    ]
    _, rank, titles = min(headers, default=(0, 0, 0))
    for line in islice(lines, titles):
        yield from _records(iter([line]), name, delimiters[rank], strict=False)
    yield from _records(lines, name, delimiters[rank])


def _records(lines: Lines, name: str, delimiter: str, strict: bool = True) -> Rows:
    numbers: list[int] = []

    def texts() -> Iterator[str]:
        for number, line in lines:
            numbers.append(number)
            yield line.rstrip(" ") + "\n"

    try:
        for cells in csv.reader(texts(), delimiter=delimiter, skipinitialspace=True, strict=strict):
            if (joined := "".join(cells)).split() != [joined] or "'" in joined:
                cells = [c[1:] if c[:1] == "'" and _FORMULA.match(c) else c for c in map(str.strip, cells)]
            yield numbers[0], cells
            numbers.clear()
    except csv.Error as error:
        cause = f'the row is not valid CSV ({error}); a quotation mark as a token is written """"'
        raise error_at(name, numbers[0], cause) from error


def write_csv(stream: TextIO, rows: Table) -> None:
    """CSV has no types, so an apostrophe keeps a cell from running as a formula. Reading takes it off."""
    writer = csv.writer(stream, quoting=csv.QUOTE_ALL, lineterminator="\n")
    guarded = lru_cache(10_000)(lambda cell: "'" + cell if _FORMULA.match(cell) else cell)
    writer.writerows(map(guarded, cells) for cells in rows)


@contextmanager
def _reading_workbook(name: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # Of styles that are not kept.
            yield
    except _DAMAGE as error:
        cause = error if isinstance(error, InputError) else "not an XLSX workbook, or is damaged or locked"
        raise InputError(f"{name}: {cause}; save it as CSV") from error


def xlsx_rows(path: StrPath, is_header: ColumnsIn) -> Rows:
    """The rows of the first sheet that has the header, or else of the first that is not empty."""
    import openpyxl

    name = display_name(path)
    if path == "-":
        raise InputError("a workbook cannot come from standard input; give its file name")
    with Path(path).open("rb") as stream:
        with _reading_workbook(name):
            _check_size(stream)
            workbook = openpyxl.load_workbook(stream, read_only=True, data_only=True)
            shown = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
            tops = {each: top for each in shown if any(map(any, top := [*islice(_cells(each), TITLE_ROWS)]))}
        if not tops:
            return
        sheet = max(tops, key=lambda sheet: any(map(is_header, tops[sheet])))
        if others := [repr(other.title) for other in tops if other.title not in (sheet.title, _LEGEND)]:
            warn(f"{name}: only the sheet {sheet.title!r} is read, not {', '.join(others)}")
        width, rows = max(map(len, tops[sheet])), enumerate(_cells(sheet), 1)
        while batch := _reading_workbook(name)(list)(islice(rows, 1000)):
            yield from ((number, cells + [""] * (width - len(cells))) for number, cells in batch)


def _check_size(stream: BinaryIO) -> None:
    """Sheets are read row by row, but their text and styles are loaded whole."""
    with zipfile.ZipFile(stream) as archive:
        parts = [part for part in archive.infolist() if part.filename.endswith(".xml")]
    if sum(part.file_size for part in parts if "worksheets/" not in part.filename) > MAX_WORKBOOK_TEXT_BYTES:
        raise InputError(f"the workbook's text is over the limit of {MAX_WORKBOOK_TEXT_BYTES // 10**6} MB")


def _cells(sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # Programs often declare the wrong ones.
    for values in islice(sheet.iter_rows(values_only=True), MAX_SHEET_ROWS):
        yield list(map(_as_text, values))


def _as_text(value: object) -> str:
    match value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case float():
            return f"{value:.15g}"
        case datetime.date() | datetime.time() | datetime.timedelta():
            return Date(str(value).removesuffix(" 00:00:00"))
    return str(value).strip()


def write_xlsx(file: BinaryIO, rows: Table, drop_downs: DropDowns | None = None, legend: Table = ()) -> None:
    """Every cell is typed and formatted as text, so that it also stays text when it is edited."""
    from openpyxl import Workbook
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("Tokens")
    if legend:
        _fill(workbook.create_sheet(_LEGEND), legend)
    for index, options in (drop_downs or {}).items():
        # A list typed into the rule itself could hold no comma, and only 255 characters.
        _fill(listing := workbook.create_sheet(f"List{index}"), ([option] for option in options))
        listing.sheet_state = "hidden"
        rule = DataValidation(type="list", formula1=f"List{index}!$A$1:$A${len(options)}", allow_blank=True)
        rule.add("{0}2:{0}{1}".format(get_column_letter(index + 1), MAX_SHEET_ROWS))
        sheet.data_validations.append(rule)
    _fill(sheet, rows, drop_downs)
    # Made whole first: a zip that fails half-way through a write complains again as it is collected.
    whole = io.BytesIO()
    workbook.save(whole)
    file.write(whole.getbuffer())


def _fill(sheet: Any, rows: Table, drop_downs: DropDowns | None = None) -> None:
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    sheet.freeze_panes = "A2"
    top, numbered = peek(enumerate(map(list, rows), 1))
    for index in range(max((len(cells) for _, cells in top), default=0)):
        texts = [*(cell_at(cells, index) for _, cells in top), *(drop_downs or {}).get(index, ())]
        column = sheet.column_dimensions[get_column_letter(index + 1)]
        column.width, column.number_format = min(60, 4 + max(map(len, texts))), "@"
    with closing(sheet):
        for number, row in numbered:
            for text in (each for each in row if len(each) > _LONGEST_CELL or _NOT_IN_XML.search(each)):
                raise InputError(f"row {number}: a workbook cannot hold {text[:40]!r}; write CSV instead")
            cells = [WriteOnlyCell(sheet, text) if text else None for text in row]
            for cell in filter(None, cells):
                cell.data_type, cell.number_format = "s", "@"
                if number == 1:
                    cell.font = Font("Calibri", 11, bold=True)
            sheet.append(cells)
