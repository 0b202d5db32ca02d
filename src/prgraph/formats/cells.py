"""The cells of a line split by tabs or spaces, whether a program, a person or a spreadsheet wrote it."""

import re
from collections.abc import Sequence

ROW_ID = re.compile(r"[0-9]{1,9}(?:[-.][0-9]{1,9})?")
_QUOTED = re.compile(r'"(?:[^"]|"")*"')
_NEEDS_QUOTES = re.compile(r'[",;]')


def split_tabs(line: str) -> list[str]:
    """Split on tabs and undo a spreadsheet's quoting.

    Corpora use quotation marks as bare tokens, which a CSV parser would misread. So quotes come off
    only where a spreadsheet would have added them: around a quote, comma or semicolon, or around every cell.
    """
    cells = list(map(str.strip, line.split("\t")))
    if '"' not in line:
        return cells
    quoted = [bool(_QUOTED.fullmatch(cell)) for cell in cells]
    every_cell = sum(quoted) == sum(map(bool, cells)) > 1
    for index, cell in enumerate(cells):
        if quoted[index] and (every_cell or _NEEDS_QUOTES.search(cell[1:-1])):
            cells[index] = cell[1:-1].replace('""', '"')
    return cells


def join_tabs(cells: Sequence[str]) -> str:
    """The inverse of `split_tabs`: quotes are added only if the bare cells would read back differently."""
    line = "\t".join(cells)
    if '"' not in line or split_tabs(line) == list(cells):
        return line
    return "\t".join('"' + cell.replace('"', '""') + '"' for cell in cells)


def split_spaces(line: str) -> list[str]:
    """Split on plain spaces and tabs only, since a no-break space belongs to its token."""
    return [cell for cell in line.strip().replace("\t", " ").split(" ") if cell]


def used_width(cells: list[str]) -> int:
    """The number of cells, not counting empty ones at the end."""
    return next((width for width in range(len(cells), 0, -1) if cells[width - 1]), 0)


def cell_at(cells: list[str], index: int | None) -> str:
    return cells[index] if index is not None and index < len(cells) else ""
