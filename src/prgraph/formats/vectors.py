"""Word vectors in the text format of word2vec, fastText and GloVe."""

import re
from collections.abc import Container
from statistics import mode
from typing import TYPE_CHECKING

from prgraph.base.characters import normalise
from prgraph.base.errors import InputError
from prgraph.base.storage import StrPath
from prgraph.formats.lines import extension, peek, read_lines
from prgraph.formats.messages import count_of, display_name, error_at, warn_at

if TYPE_CHECKING:
    import numpy as np

_NUMBER = re.compile(r"[-+]?(([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]+)?|nan|inf(inity)?)", re.I | re.A)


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
    odd: list[tuple[int, str]] = []

    def skip(line: int, cause: str) -> None:
        """Published files have a few odd rows. More than three, and than 1%, mean a wrong file."""
        odd.append((line, cause))
        if len(odd) > max(3, line / 100):
            raise error_at(name, *min(odd))

    # Only plain spaces split: published files have words made of no-break and other Unicode spaces.
    lines = read_lines(path, encoding, skip)
    sample, lines = peek((n, line.replace("\t", " ").strip(" ")) for n, line in lines if line.strip())
    if header := sample and re.fullmatch(r"(\d{1,11}) +(\d{1,11})", sample[0][1]):
        promised, size = map(int, header.groups())
        next(lines)
    else:
        promised, size = 0, mode([len(re.split(" +", text)) - 1 for _, text in sample] or [0])
    if size < 1:
        raise error_at(name, 1, "no vectors here; each line needs a word, then its numbers")
    vectors: dict[str, np.ndarray] = {}
    count = 0
    for number, text in lines:
        try:
            word, numbers = _word_and_numbers(text, size)
            if first is None or count < first or word in also:
                vectors.setdefault(word, _vector(numbers))
            count += 1
        except InputError as error:
            skip(number, str(error))
    if count + len(odd) < promised:
        cause = f"the header promises {promised:,} vectors but {count:,} follow; if that is meant, delete it"
        raise error_at(name, sample[0][0], cause)
    if len(odd) > len(vectors) or not vectors:
        raise error_at(name, *min(odd, default=(1, "the file has no vectors")))
    if odd:
        warn_at(name, min(odd)[0], f"skipped {count_of(len(odd), 'row')}; here, {min(odd)[1]}")
    return vectors


def _word_and_numbers(text: str, size: int) -> tuple[str, str]:
    word, _, numbers = text.partition(" ")
    if text.count(" ") != size or "  " in text:
        cells = re.split(" +", text)
        parts = cells[:-size]
        # A word may hold spaces, but then its later parts are not numbers.
        if not parts or (len(parts) > 1 and _NUMBER.fullmatch(parts[-1])):
            raise InputError(f"{len(cells) - 1} numbers instead of {size}")
        word, numbers = " ".join(parts), " ".join(cells[-size:])
    return normalise(word), numbers


def _vector(numbers: str) -> "np.ndarray":
    import numpy as np

    try:
        vector = np.loadtxt([numbers], np.float32, comments=None, delimiter=" ", ndmin=1)
    except ValueError:
        wrong = next((cell for cell in numbers.split(" ") if not _NUMBER.fullmatch(cell)), "")
        raise InputError(f"{wrong[:20]!r} is not a number such as -0.25") from None
    if not np.isfinite(vector).all():
        raise InputError("the vector holds NaN or an infinite value")
    return vector
