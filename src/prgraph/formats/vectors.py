"""Word vectors in the text format of word2vec, fastText and GloVe."""

import re
from collections import Counter
from collections.abc import Container, Iterator
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from prgraph.base.characters import normalise
from prgraph.base.errors import InputError
from prgraph.base.storage import StrPath
from prgraph.formats.lines import Lines, extension, peek, read_lines
from prgraph.formats.messages import count_of, display_name, error_at, warn_at

if TYPE_CHECKING:
    import numpy as np

_ROWS_AT_A_TIME = 2000
_NUMBER = re.compile(r"[-+]?(([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]+)?|nan|inf(inity)?)", re.I | re.A)


class _Row(NamedTuple):
    line: int
    word: str
    numbers: str


class _OddRows:
    """Published files have a few. More than three, and than one in a hundred, mean a wrong file."""

    def __init__(self, name: str) -> None:
        self.name, self.count, self.first = name, 0, (0, "")

    def skip(self, line: int, cause: str) -> None:
        self.first = min(self.first, (line, cause)) if self.count else (line, cause)
        self.count += 1
        if self.count > max(3, line / 100):
            raise error_at(self.name, *self.first)

    def report(self, kept: int) -> None:
        if self.count > kept:
            raise error_at(self.name, *self.first)
        if self.count:
            warn_at(self.name, self.first[0], f"skipped {count_of(self.count, 'row')}; here, {self.first[1]}")


def read_vectors(
    path: StrPath, encoding: str = "utf-8", first: int | None = None, also: Container[str] = ()
) -> "dict[str, np.ndarray]":
    """Map each word to a float32 vector. The header line is optional; a word's first row wins.

    Published files list millions of words, commonest first. After the `first` rows, only the words in
    `also` are parsed and kept.
    """
    name = display_name(path)
    if extension(path) in (".bin", ".zip"):
        raise InputError(f"{name}: vectors must be in the text format (.vec or .txt), plain or with gzip")
    odd = _OddRows(name)
    rows = (
        row
        for count, row in enumerate(_rows(read_lines(path, encoding, odd.skip), odd))
        if first is None or count < first or row.word in also
    )
    vectors: dict[str, np.ndarray] = {}
    while batch := list(islice(rows, _ROWS_AT_A_TIME)):
        for word, vector in _parse(batch, odd):
            vectors.setdefault(word, vector)
    odd.report(len(vectors))
    if not vectors:
        raise InputError(f"{name}: the file has no vectors")
    return vectors


def _rows(lines: Lines, odd: _OddRows) -> Iterator[_Row]:
    # Only plain spaces split: published files have words made of no-break and other Unicode spaces.
    sample, lines = peek(
        (number, line.replace("\t", " ").strip(" ")) for number, line in lines if line.strip()
    )
    if not sample:
        return
    first_line, cells = sample[0][0], _cells(sample[0][1])
    if len(cells) == 2 and all(cell.isdecimal() and len(cell) < 12 for cell in cells):
        promised, dimensions = map(int, cells)
        next(lines)
    else:
        promised, dimensions = 0, Counter(len(_cells(text)) - 1 for _, text in sample).most_common(1)[0][0]
    if dimensions < 1:
        raise error_at(odd.name, first_line, "no vectors here; each line needs a word, then its numbers")
    count = 0
    for number, text in lines:
        word, _, numbers = text.partition(" ")
        if text.count(" ") != dimensions or "  " in text:
            cells = _cells(text)
            parts = cells[:-dimensions]
            # A word may hold spaces, but then its later parts are not numbers.
            if not parts or (len(parts) > 1 and _NUMBER.fullmatch(parts[-1])):
                odd.skip(number, f"{len(cells) - 1} numbers instead of {dimensions}")
                continue
            word, numbers = " ".join(parts), " ".join(cells[-dimensions:])
        count += 1
        yield _Row(number, normalise(word), numbers)
    if count + odd.count < promised:
        cause = f"the header promises {promised:,} vectors but {count:,} follow; if that is meant, delete it"
        raise error_at(odd.name, first_line, cause)


def _cells(text: str) -> list[str]:
    return [cell for cell in text.split(" ") if cell]


def _parse(rows: list[_Row], odd: _OddRows) -> "Iterator[tuple[str, np.ndarray]]":
    import numpy as np

    try:
        matrix = np.loadtxt([row.numbers for row in rows], np.float32, comments=None, delimiter=" ", ndmin=2)
    except ValueError:
        if len(rows) > 1:
            for row in rows:
                yield from _parse([row], odd)
        else:
            wrong = next((cell for cell in _cells(rows[0].numbers) if not _NUMBER.fullmatch(cell)), "")
            odd.skip(rows[0].line, f"{wrong[:20]!r} is not a number such as -0.25")
        return
    for row, vector in zip(rows, matrix, strict=True):
        if np.isfinite(vector).all():
            yield row.word, vector
        else:
            odd.skip(row.line, "the vector holds NaN or an infinite value")
