"""Named features of a word's spelling. Stored models use these names and scales, so they never change."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from prgraph.base.limits import MAX_TOKEN_CHARACTERS
from prgraph.features.forms import FLAGS, FOLDED, FORMS, LOWER, OUTLINE, WRITTEN
from prgraph.features.group import WINDOW
from prgraph.features.hashing import Letters, extended, keys_of, text_of
from prgraph.numeric.compiling import kernel
from prgraph.numeric.keys import KeyTable, numbers_of, slots_of
from prgraph.numeric.linalg import Rows
from prgraph.numeric.simd import pointer

_ANY = MAX_TOKEN_CHARACTERS**2


class _Piece(NamedTuple):
    """The feature `name + form[start:stop]`, of words that have the `flags` and a form of such a length."""

    name: str
    form: int = WRITTEN
    start: int = 0
    stop: int = _ANY
    shortest: int = 0
    longest: int = _ANY
    flags: int = 0


def _suffixes(form: int, shortest: int) -> list[_Piece]:
    return [_Piece("s=", form, -size, shortest=size + 1) for size in range(shortest, 5)]


def _prefixes(form: int) -> list[_Piece]:
    return [_Piece("p=", form, stop=size, shortest=size + 1) for size in range(1, 5)]


def _flags(name: str) -> list[_Piece]:
    return [_Piece(name + flag, stop=0, flags=1 << bit) for bit, flag in enumerate(FLAGS)]


_SHAPE = _Piece("shape=", OUTLINE, 1)
_PAPER = (_Piece("w="), _Piece("l=", LOWER), *_suffixes(WRITTEN, 2), *_flags(""))
_FOLDED = (_Piece("w=", FOLDED), *_suffixes(FOLDED, 1), *_prefixes(FOLDED), _SHAPE, *_flags("is="))
_LENGTHS = (_Piece(f"shorter={bound}", stop=0, longest=bound - 1) for bound in (2, 3, 4, 5, 7, 9))


class Speller(NamedTuple):
    """A template as kernels take it."""

    pieces: np.ndarray
    """A row for each, with a key in place of its name."""
    values: np.ndarray
    table: np.ndarray
    """Of the features that have a column."""


@kernel
def _cut(forms: Letters, pieces: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Where each word's features start, their keys, and their pieces with the spans that those took."""
    codes, offsets, words = pointer(forms[0]), pointer(forms[1]), len(forms[1]) // FORMS
    indptr, keys = np.empty(words + 1, np.int64), np.empty(words * len(pieces), np.int64)
    spans, count = np.empty((len(keys), 3), np.int32), 0
    for word in range(words):
        indptr[word], flags = count, codes[offsets[OUTLINE * words + word]]
        for piece in range(len(pieces)):
            form, start, stop = pieces[piece, 1] * words + word, pieces[piece, 2], pieces[piece, 3]
            first, length = offsets[form], offsets[form + 1] - offsets[form]
            start, stop = first + (max(0, length + start) if start < 0 else start), first + min(stop, length)
            keys[count] = extended(pieces[piece, 0], codes, start, stop)
            spans[count, 0], spans[count, 1], spans[count, 2] = piece, start, stop
            fits = (pieces[piece, 4] <= length) & (length <= pieces[piece, 5])
            count += fits & (pieces[piece, 6] & ~flags == 0)
    indptr[words] = count
    return indptr, keys[:count], spans[:count]


@kernel
def spelling_rows(forms: Letters, speller: Speller) -> Rows:
    indptr, keys, spans = _cut(forms, speller.pieces)
    values = np.empty(len(keys), np.float32)
    for entry in range(len(keys)):
        values[entry] = speller.values[spans[entry, 0]]
    return indptr, numbers_of(keys, speller.table), values


class Template(NamedTuple):
    pieces: Sequence[_Piece]
    offsets: tuple[int, ...]
    scales: Mapping[str, float] = {}
    """A feature's value, by its name up to the `=`; otherwise 1."""

    def names(self, forms: Letters) -> list[str]:
        """Of the features that these words have, in order of first use.

        >>> from prgraph.features.forms import spelt_out
        >>> TEMPLATES["paper"].names(spelt_out(["Re-run"])[0])
        ['w=Re-run', 'l=re-run', 's=un', 's=run', 's=-run', 'capital', 'hyphen']
        >>> TEMPLATES["sides"].names(spelt_out(["A-4"])[0])
        ['w=a-0', 's=0', 's=-0', 'p=a', 'p=a-', 'shape=X-9', 'is=capital', 'is=hyphen']
        """
        _, keys, spans = _cut(forms, self.speller([]).pieces)
        text, starts = text_of(forms[0]), [piece.name for piece in self.pieces]
        columns = spans[KeyTable(keys).firsts].T.tolist()
        return [starts[piece] + text[start:stop] for piece, start, stop in zip(*columns, strict=True)]

    def speller(self, names: Sequence[str]) -> Speller:
        """That gives these features a column each."""
        starts = [piece.name for piece in self.pieces]
        rows = [(key, *piece[1:]) for key, piece in zip(keys_of(starts), self.pieces, strict=True)]
        values = np.array([self.scales.get(name.partition("=")[0], 1) for name in starts], np.float32)
        pieces = np.array(rows, np.int64).reshape(-1, len(_Piece._fields))
        return Speller(pieces, values, slots_of(keys_of(names)))


TEMPLATES = {
    "paper": Template(_PAPER, WINDOW),
    "affixes": Template((*_PAPER, *_prefixes(LOWER), _Piece("e=", LOWER, -1), _SHAPE), WINDOW),
    "centre": Template((*_FOLDED, *_LENGTHS), (0,), {"s": 0.7, "p": 0.7, "shorter": 0.5}),
    "sides": Template(_FOLDED, (-1, 1), {"w": 0.7, "s": 0.3, "p": 0.3, "shape": 0.4, "is": 0.4}),
}
