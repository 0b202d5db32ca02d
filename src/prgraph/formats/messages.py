"""Messages that point at a line, with advice in the terms of whoever is calling."""

import os
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from prgraph.base.characters import printable
from prgraph.base.errors import InputError
from prgraph.base.storage import StrPath

Spelling = Callable[[str, object], str | None]
"""Takes a keyword and its value, and gives what the user would type, or None if the user has no such option.

The value `...` stands for one of the user's choosing.
"""


class InputWarning(UserWarning):
    """Input that can be used, but may not be what the user meant."""


def _as_keyword(name: str, value: object) -> str:
    return f"{name}={'...' if value is ... else repr(value)}"


_spelling: ContextVar[Spelling] = ContextVar("spelling", default=_as_keyword)


@contextmanager
def options_spelt(spelling: Spelling) -> Iterator[None]:
    """Readers are lazy, so the block must cover the loop over the sentences."""
    token = _spelling.set(spelling)
    try:
        yield
    finally:
        _spelling.reset(token)


def advice(template: str, name: str, value: object = ...) -> str:
    """`template` with the option in place of `{}`, or nothing if the user could not follow it."""
    option = _spelling.get()(name, value)
    return "" if option is None else template.replace("{}", option)


def choose_columns(opening: str, manner: str = "") -> str:
    flags = " and ".join(filter(None, [advice("{}", "token_column"), advice("{}", "tag_column")]))
    return flags and f"{opening}choose the columns{manner} with {flags}"


def display_name(path: StrPath) -> str:
    return "standard input" if path == "-" else os.fspath(path)


def error_at(name: str, line: int, cause: str) -> InputError:
    return InputError(printable(f"{name}, line {line}: {cause}" if name else cause))


@contextmanager
def at_line(name: str, line: int) -> Iterator[None]:
    """Blame this line for an error that does not name the file yet."""
    try:
        yield
    except InputError as error:
        raise error_at(name, line, str(error).removeprefix(printable(f"{name}, line {line}: "))) from None


def warn(message: str) -> None:
    warnings.warn(printable(message), InputWarning, stacklevel=2)


def warn_at(name: str, line: int, cause: str) -> None:
    warn(f"{name}, line {line}: {cause}")


def count_of(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
