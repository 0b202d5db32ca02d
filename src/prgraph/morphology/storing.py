"""The parts of a model, each under its own name in the header and among the arrays."""

from collections.abc import Mapping
from typing import Any

from prgraph.features.group import Stored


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
