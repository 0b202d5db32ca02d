"""The parts of a model as a file holds them, each under its own name in the header and among the arrays."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np


class Stored(NamedTuple):
    """Entries of a model file's header, and arrays."""

    header: Mapping[str, Any]
    arrays: Mapping[str, np.ndarray]

    def array(self, name: str, *shape: int | None, dtype: type = np.float32) -> np.ndarray:
        """The array, if it is finite and of this shape, in which None is any size. Else ValueError."""
        found = self.arrays[name]
        fits = all(size in (None, own) for size, own in zip(shape, found.shape, strict=True))
        if not (fits and found.dtype == dtype and np.isfinite(found).all()):
            raise ValueError(f"{name} is unusable")
        return np.ascontiguousarray(found)


def numbered(names: list[str]) -> dict[str, int]:
    """The place of each stored name. ValueError unless they are distinct strings."""
    index = dict(zip(names, range(len(names)), strict=True))
    if not isinstance(names, list) or len(index) != len(names) or set(map(type, names)) - {str}:
        raise ValueError("names must be distinct strings")
    return index


class Count(int):
    """In `records`, a whole number above 0."""


def nested(header: Mapping[str, Any], **parts: Stored) -> Stored:
    arrays = {f"{name}/{key}": array for name, part in parts.items() for key, array in part.arrays.items()}
    return Stored({**header, **{name: part.header for name, part in parts.items()}}, arrays)


def part(stored: Stored, name: str) -> Stored:
    prefix = f"{name}/"
    arrays = {
        key.removeprefix(prefix): array for key, array in stored.arrays.items() if key.startswith(prefix)
    }
    return Stored(stored.header[name], arrays)


def records(rows: Any, *kinds: type) -> list[tuple[Any, ...]]:
    """ValueError unless each row has these types, no string is empty, and no number is negative."""
    checked = [tuple(row) for row in rows]
    for row in checked:
        for cell, kind in zip(row, kinds, strict=True):
            is_usable = cell != "" if kind is str else (kind is Count) <= cell < 2**53
            if type(cell) is not (int if kind is Count else kind) or not is_usable:
                raise ValueError("a record is unusable")
    return checked
