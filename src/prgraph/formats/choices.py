"""What the user has said about how to read a file."""

from dataclasses import dataclass, field

from prgraph.base.errors import InputError
from prgraph.formats.tokenizer import Tokenizer

Column = int | str
"""A column's name, or its number from 1."""


@dataclass(frozen=True)
class Choices:
    column: str = "upos"
    token_column: Column | None = None
    tag_column: Column | None = None
    tokenizer: Tokenizer = field(default_factory=Tokenizer)


def as_column(chosen: Column | None) -> Column | None:
    if isinstance(chosen, str) and chosen.strip().isdecimal():
        chosen = int(chosen)
    if chosen is not None and (chosen < 1 if isinstance(chosen, int) else not chosen.strip()):
        raise InputError(f"a column is chosen by its name or by its number from 1, not {chosen!r}")
    return chosen
