"""A file as numbered lines of text, and messages that point at one of them."""

import codecs
import os
import sys
import warnings
from collections.abc import Iterator
from itertools import chain, islice

from prgraph.errors import InputError
from prgraph.storage import StrPath

Lines = Iterator[tuple[int, str]]
SAMPLE_LINES = 1000

# Python decodes in blocks, so a strict decoder cannot say which line failed. A marker can.
_UNDECODABLE = "\udcff"
codecs.register_error("prgraph.mark", lambda error: (_UNDECODABLE, error.end))  # type: ignore[attr-defined]


class InputWarning(UserWarning):
    """Input that can be used, but may not be what the user meant."""


def display_name(path: StrPath) -> str:
    return "standard input" if path == "-" else os.fspath(path)


def error_at(name: str, line: int, cause: str) -> InputError:
    return InputError(f"{name}, line {line}: {cause}")


def warn_at(name: str, line: int, cause: str) -> None:
    warnings.warn(f"{name}, line {line}: {cause}", InputWarning, stacklevel=2)


def read_lines(path: StrPath, encoding: str) -> Lines:
    """Yield numbered lines, without line endings or byte-order marks. `-` is standard input."""
    name = display_name(path)
    wrong_encoding = (
        f"the text is not {encoding.upper()}; save the file as UTF-8, or, if all your input files share "
        "its encoding, give that with --encoding, such as cp1252 or utf-16"
    )
    source = sys.stdin.fileno() if path == "-" else path
    try:
        with open(source, encoding=encoding, errors="prgraph.mark", closefd=path != "-") as stream:
            for number, line in enumerate(stream, 1):
                if _UNDECODABLE in line:
                    raise error_at(name, number, wrong_encoding)
                if "\0" in line:
                    raise error_at(name, number, f"there is a NUL character, so {wrong_encoding}")
                # Files joined end to end have byte-order marks in the middle too.
                yield number, line.rstrip("\n").lstrip("\ufeff")
    except UnicodeError as error:  # UTF-16 and UTF-32 refuse a file with no byte-order mark outright.
        raise error_at(name, 1, wrong_encoding) from error
    except LookupError as error:
        raise InputError(f"{encoding!r} is not an encoding; try utf-8, utf-16 or cp1252") from error


def peek(lines: Lines) -> tuple[list[tuple[int, str]], Lines]:
    """The first lines, from which a reader works out the layout, and all the lines again."""
    sample = list(islice(lines, SAMPLE_LINES))
    return sample, chain(sample, lines)
