"""Word vectors in the text format of word2vec, fastText and GloVe."""

from itertools import chain

import numpy as np

from prgraph.errors import InputError
from prgraph.formats.lines import display_name, error_at, read_lines
from prgraph.storage import StrPath


def read_vectors(path: StrPath, encoding: str = "utf-8") -> dict[str, np.ndarray]:
    """Map each word to a float32 vector. The header line is optional; a word's first row wins."""
    name = display_name(path)
    if name.lower().endswith((".bin", ".gz", ".zip")):
        raise InputError(f"{name}: vectors must be in the text format (.vec or .txt), uncompressed")
    # Not str.split: published files have words made of no-break and other Unicode spaces.
    rows = (
        (number, [cell for cell in line.replace("\t", " ").split(" ") if cell])
        for number, line in read_lines(path, encoding)
        if line.strip()
    )
    first_line, first = next(rows, (1, []))
    promised = None
    if len(first) == 2 and all(cell.isdecimal() for cell in first):
        promised, dimensions = map(int, first)
    else:
        dimensions = len(first) - 1
        rows = chain([(first_line, first)], rows)  # type: ignore[assignment]
    if dimensions < 1:
        raise error_at(name, first_line, "no vectors here; each line needs a word, then its numbers")
    vectors: dict[str, np.ndarray] = {}
    count = 0
    for count, (number, cells) in enumerate(rows, 1):  # noqa: B007
        word, numbers = cells[:-dimensions], cells[-dimensions:]
        # A word may hold spaces, but then its later parts are not numbers.
        if not word or (len(word) > 1 and _is_number(word[-1])):
            raise error_at(name, number, f"{len(cells) - 1} numbers instead of {dimensions}")
        vectors.setdefault(" ".join(word), _vector(numbers, name, number))
    if promised is not None and count < promised:
        cause = f"the header promises {promised:,} vectors but {count:,} follow; if that is meant, delete it"
        raise error_at(name, first_line, cause)
    if not vectors:
        raise InputError(f"{name}: the file has no vectors")
    return vectors


def _vector(numbers: list[str], name: str, line: int) -> np.ndarray:
    try:
        with np.errstate(over="ignore"):
            vector = np.array(numbers, np.float32)
    except ValueError as error:
        wrong = next(cell for cell in numbers if not _is_number(cell))
        raise error_at(name, line, f"{wrong[:20]!r} is not a number such as -0.25") from error
    if not np.isfinite(vector).all():
        raise error_at(name, line, "the vector holds NaN or an infinite value")
    return vector


def _is_number(text: str) -> bool:
    try:
        float(text)
    except ValueError:
        return False
    return True
