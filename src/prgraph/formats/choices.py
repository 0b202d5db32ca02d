"""What the user has said about how to read a file."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from prgraph.base.errors import InputError
from prgraph.base.orthography import Extent

Column = int | str
"""A column's name, or its number from 1."""
Cut = Callable[[str, Sequence[Extent]], Iterator[list[Extent]]]
"""From a text, and spans whose edges are those of tokens, to each sentence's tokens."""


@dataclass(frozen=True)
class Choices:
    column: str = "upos"
    token_column: Column | None = None
    tag_column: Column | None = None
    cut: Cut = lambda text, spans: iter(())
    """For the formats that hold documents."""


def as_column(chosen: Column | None) -> Column | None:
    if isinstance(chosen, str) and chosen.strip().isdecimal():
        chosen = int(chosen)
    if chosen is not None and (chosen < 1 if isinstance(chosen, int) else not chosen.strip()):
        raise InputError(f"a column is chosen by its name or by its number from 1, not {chosen!r}")
    return chosen
