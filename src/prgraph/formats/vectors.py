"""Word vectors in the text format of word2vec, fastText and GloVe."""

import re
from collections.abc import Container, Iterator
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from prgraph.corpus import normalise
from prgraph.errors import InputError
from prgraph.formats.lines import Lines, display_name, error_at, read_lines
from prgraph.storage import StrPath

_ROWS_AT_A_TIME = 2000
_NUMBER = re.compile(r"[-+]?(([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]+)?|nan|inf(inity)?)", re.I | re.A)


class _Row(NamedTuple):
    line: int
    word: str
    numbers: str


def read_vectors(
    path: StrPath, encoding: str = "utf-8", first: int | None = None, also: Container[str] = ()
) -> dict[str, np.ndarray]:
    """Map each word to a float32 vector. The header line is optional; a word's first row wins.

    Published files list millions of words, commonest first. After the `first` rows, only the words in
    `also` are parsed and kept.
    """
    name = display_name(path)
    if name.lower().endswith((".bin", ".gz", ".zip")):
        raise InputError(f"{name}: vectors must be in the text format (.vec or .txt), uncompressed")
    rows = (
        row
        for count, row in enumerate(_rows(read_lines(path, encoding), name))
        if first is None or count < first or row.word in also
    )
    vectors: dict[str, np.ndarray] = {}
    while batch := list(islice(rows, _ROWS_AT_A_TIME)):
        for row, vector in zip(batch, _parse(batch, name), strict=True):
            vectors.setdefault(row.word, vector)
    if not vectors:
        raise InputError(f"{name}: the file has no vectors")
    return vectors


def _rows(lines: Lines, name: str) -> Iterator[_Row]:
    # Only plain spaces split: published files have words made of no-break and other Unicode spaces.
    lines = ((number, line.replace("\t", " ").strip(" ")) for number, line in lines if line.strip())
    first_line, text = next(lines, (1, ""))
    cells = _cells(text)
    if len(cells) == 2 and all(cell.isdecimal() for cell in cells):
        promised, dimensions = map(int, cells)
    else:
        promised, dimensions = 0, len(cells) - 1
        lines = chain([(first_line, text)], lines)
    if dimensions < 1:
        raise error_at(name, first_line, "no vectors here; each line needs a word, then its numbers")
    count = 0
    for number, text in lines:
        count += 1
        word, _, numbers = text.partition(" ")
        if text.count(" ") != dimensions or "  " in text:
            cells = _cells(text)
            parts = cells[:-dimensions]
            # A word may hold spaces, but then its later parts are not numbers.
            if not parts or (len(parts) > 1 and _NUMBER.fullmatch(parts[-1])):
                raise error_at(name, number, f"{len(cells) - 1} numbers instead of {dimensions}")
            word, numbers = " ".join(parts), " ".join(cells[-dimensions:])
        yield _Row(number, normalise(word), numbers)
    if count < promised:
        cause = f"the header promises {promised:,} vectors but {count:,} follow; if that is meant, delete it"
        raise error_at(name, first_line, cause)


def _cells(text: str) -> list[str]:
    return [cell for cell in text.split(" ") if cell]


def _parse(rows: list[_Row], name: str) -> np.ndarray:
    try:
        matrix = np.loadtxt([row.numbers for row in rows], np.float32, comments=None, delimiter=" ", ndmin=2)
    except ValueError as error:
        line, wrong = next(
            (row.line, cell) for row in rows for cell in _cells(row.numbers) if not _NUMBER.fullmatch(cell)
        )
        raise error_at(name, line, f"{wrong[:20]!r} is not a number such as -0.25") from error
    finite = np.isfinite(matrix).all(axis=1)
    if not finite.all():
        raise error_at(name, rows[finite.argmin()].line, "the vector holds NaN or an infinite value")
    return matrix
