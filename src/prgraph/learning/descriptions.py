"""Features that templates name, for many rows at once.

A name is known by its key. It is spelt out only once, when a model first gives it a column.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property
from typing import NamedTuple, Self

import numpy as np

from prgraph.base.stored import numbered
from prgraph.numeric.compiling import kernel
from prgraph.numeric.keys import KeyTable
from prgraph.numeric.linalg import SparseRows
from prgraph.numeric.strings import Strings, key_and_power

Field = Strings | np.ndarray
"""An array holds truth values, or whole numbers that are close together."""
_FIELD = re.compile(r"\{(.*?)\}")
_FORM = re.compile(r"(\w+)(?:\[(-?\d*):(-?\d*)\])?(!r)?")
_split = cache(_FIELD.split)


@cache
def _numerals(low: int, bits: int) -> Strings:
    return Strings.of(map(str, range(low, low + (1 << bits))))


_TRUTHS = Strings.of(["False", "True"])


def _as_strings(field: Field) -> Strings:
    if isinstance(field, Strings):
        return field
    if field.dtype == bool:
        return _TRUTHS.take(field.astype(np.int64))
    low = int(field.min(initial=0))
    return _numerals(low, (int(field.max(initial=0)) - low).bit_length()).take(field - low)


class Fields:
    """What templates are filled from, for some `rows` of a matrix. A row may come more than once."""

    def __init__(self, rows: np.ndarray | int, **fields: Field) -> None:
        self.rows = np.arange(rows) if isinstance(rows, int) else rows
        self._fields = fields
        self._source: tuple[Fields, np.ndarray] | None = None
        self._filled: dict[str, Strings] = {}

    def at(self, places: np.ndarray, rows: np.ndarray | None = None, **more: Field) -> Self:
        """Those that a mask or a list of places chooses, perhaps for other `rows` and with more fields."""
        places = np.flatnonzero(places) if places.dtype == bool else places
        chosen = type(self)(self.rows[places] if rows is None else rows, **more)
        chosen._source = self, places
        return chosen

    def named(self, value: np.ndarray | float, *templates: str) -> "Features":
        """Templates are as f-strings, whose fields may be sliced or have `!r`: "{tag} ends {word[-2:]}"."""
        return Features(self, templates, value)

    def _field(self, form: str) -> Strings:
        if form not in self._filled:
            name, start, stop, quotes = _FORM.fullmatch(form).groups()  # type: ignore[union-attr]
            if name not in self._fields:
                assert self._source, f"{name} is not given"
                found = self._source[0]._field(form).take(self._source[1])
            else:
                found = _as_strings(self._fields[name])
                if start or stop:
                    found = found[int(start) if start else None : int(stop) if stop else None]
                found = found.mapped(repr) if quotes else found
            self._filled[form] = found
        return self._filled[form]

    def keys(self, *templates: str) -> np.ndarray:
        """A row for each."""
        found = np.empty((len(templates), len(self.rows)), np.int64)
        for keys, pieces in zip(found, map(_split, templates), strict=True):
            keys.fill(key_and_power(pieces[0])[0])
            for form, text in zip(pieces[1::2], pieces[2::2], strict=True):
                self._field(form).after(keys, text)
        return found

    def filled(self, template: str) -> Strings:
        same = np.zeros(len(self.rows), np.int64)
        parts = (
            self._field(piece) if place % 2 else Strings.of([piece]).take(same)
            for place, piece in enumerate(_split(template))
        )
        return Strings.joined(*parts)


class Features(NamedTuple):
    fields: Fields
    templates: Sequence[str]
    values: np.ndarray | float


class Descriptions(NamedTuple):
    """The features of so many rows. A name that a row has twice keeps its last value."""

    size: int
    features: Sequence[Features]

    @classmethod
    def listed(cls, rows: Sequence[Mapping[str, float]]) -> Self:
        """For names that follow no template."""
        owners = np.arange(len(rows)).repeat(np.fromiter(map(len, rows), np.int64))
        fields = Fields(owners, name=Strings.of(name for row in rows for name in row))
        values = np.array([value for row in rows for value in row.values()])
        return cls(len(rows), [fields.named(values, "{name}")])


@kernel
def _append(
    rows: np.ndarray,
    found: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    ends: np.ndarray,
    indices: np.ndarray,
    data: np.ndarray,
) -> None:
    """`found` goes by template. An unknown feature is written too, but the next one takes its place."""
    for at in range(len(rows)):
        end = np.uint64(ends[rows[at]])
        for template in range(len(found)):
            indices[end], data[end] = columns[found[template, at]], values[at]
            end += np.uint64(found[template, at] >= 0)
        ends[rows[at]] = end


@kernel
def _close_up(
    indptr: np.ndarray, ends: np.ndarray, indices: np.ndarray, data: np.ndarray, places: np.ndarray
) -> None:
    """Leave no room between rows, and no column twice in one. `places` starts at -1 for each column."""
    count = 0
    for row in range(len(ends)):
        start, indptr[row] = indptr[row], count
        for at in range(start, ends[row]):
            column = indices[at]
            if places[column] < indptr[row]:
                places[column], indices[count] = count, column
                count += 1
            data[places[column]] = data[at]
    indptr[-1] = count


class Index:
    """The features that have columns.

    >>> fields = Fields(2, tag=np.array([3, 5]), word=Strings.of(["cats", "is"]))
    >>> described = Descriptions(2, [fields.named(0.5, "{tag} is {word!r}", "ends {word[-1:]}")])
    >>> index = Index.of(described)
    >>> index.names, index.matrix(described).tocsr().toarray().tolist()
    (["3 is 'cats'", "5 is 'is'", 'ends s'], [[0.5, 0.0, 0.5], [0.0, 0.5, 0.5]])
    """

    def __init__(self, names: Iterable[str] = ()) -> None:
        self.names = list(names)

    @classmethod
    def of(cls, described: Descriptions) -> Self:
        """All that occur."""
        names: dict[str, None] = {}
        for fields, templates, _ in described.features:
            for template, keys in zip(templates, fields.keys(*templates), strict=True):
                firsts = fields.at(KeyTable(keys).firsts)
                names.update(dict.fromkeys(firsts.filled(template).tolist()))
        return cls(names)

    @classmethod
    def restored(cls, names: list[str]) -> Self:
        return cls(numbered(names))

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def _table(self) -> tuple[KeyTable, np.ndarray]:
        """With each key's column, since two names could share a key."""
        table = KeyTable(Strings.of(self.names).keys)
        return table, np.append(table.firsts, -1).astype(np.int32)

    def matrix(self, described: Descriptions) -> SparseRows:
        (size, features), (table, columns) = described, self._table
        indptr = np.zeros(size + 1, np.int64)
        for fields, templates, _ in features:
            indptr[1:] += np.bincount(fields.rows, minlength=size) * len(templates)
        indptr = indptr.cumsum()
        ends, indices, data = indptr[:-1].copy(), np.empty(indptr[-1], np.int32), np.empty(indptr[-1], "f4")
        for fields, templates, value in features:
            values = np.full(len(fields.rows), value, np.float32)
            if len(values):
                found = table.find(fields.keys(*templates).ravel()).reshape(len(templates), -1)
                _append(fields.rows, found, columns, values, ends, indices, data)
        _close_up(indptr, ends, indices, data, np.full(len(self), -1))
        return SparseRows(indptr, indices[: indptr[-1]], data[: indptr[-1]], len(self))
