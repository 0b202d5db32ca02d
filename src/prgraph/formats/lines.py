"""A file as numbered lines of text."""

import codecs
import gzip
import io
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator, Sized
from itertools import chain
from pathlib import Path
from typing import TypeVar

from prgraph.base.errors import InputError
from prgraph.base.limits import MAX_LINE_CHARACTERS
from prgraph.base.storage import StrPath
from prgraph.formats.messages import advice, display_name, error_at

Lines = Iterator[tuple[int, str]]
Rows = Iterator[tuple[int, list[str]]]
Numbered = TypeVar("Numbered", bound=tuple[int, Sized])
Skip = Callable[[int, str], None]
_SAMPLE_LINES, _SAMPLE_SIZE, _BLOCK = 1000, 1_000_000, 2**16

# Python decodes in blocks, so a strict decoder cannot say which line failed. A marker can.
_UNDECODABLE = "\udcff"
_RARE = f"\0\ufeff{_UNDECODABLE}"
codecs.register_error("prgraph.mark", lambda error: (_UNDECODABLE, error.end))  # type: ignore[attr-defined]


def is_compressed(path: StrPath) -> bool:
    return Path(path).suffix.lower() == ".gz"


def extension(path: StrPath) -> str:
    """In lower case, and not counting `.gz`."""
    return Path(Path(path).stem if is_compressed(path) else path).suffix.lower()


def read_lines(path: StrPath, encoding: str, skip: Skip | None = None) -> Lines:
    """Yield numbered lines, without line endings or byte-order marks. `-` is standard input.

    A line that cannot be decoded is an error, unless there is a `skip` to tell of it.
    """
    name = display_name(path)
    wrong_encoding = f"the text is not {encoding.upper()}; save the file as UTF-8" + advice(
        ", or, if all your input files share its encoding, give that with {}, such as cp1252 or utf-16",
        "encoding",
    )
    number = 0
    try:
        with _open(path) as binary, io.TextIOWrapper(binary, encoding, "prgraph.mark") as stream:
            while block := stream.read(_BLOCK) + stream.readline(MAX_LINE_CHARACTERS + 1):
                lines = list(enumerate(block.removesuffix("\n").split("\n"), number + 1))
                is_odd = len(block) > MAX_LINE_CHARACTERS or any(mark in block for mark in _RARE)
                yield from _checked(lines, name, wrong_encoding, skip) if is_odd else lines
                number += len(lines)
    except UnicodeError as error:  # UTF-16 and UTF-32 refuse a file with no byte-order mark outright.
        raise error_at(name, 1, wrong_encoding) from error
    except LookupError as error:
        raise InputError(f"{encoding!r} is not an encoding; try utf-8, utf-16 or cp1252") from error
    except (gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise error_at(name, number + 1, "the file is not gzip, or is damaged or cut short") from error


def _checked(lines: Iterable[tuple[int, str]], name: str, wrong_encoding: str, skip: Skip | None) -> Lines:
    for number, line in lines:
        if "\0" in line:
            cause = f"there is a NUL character, so {wrong_encoding}; if it is compressed, unpack it"
            raise error_at(name, number, cause)
        if len(line) > MAX_LINE_CHARACTERS:
            cause = f"the line is over the limit of {MAX_LINE_CHARACTERS:,} characters; break it up"
            raise error_at(name, number, cause)
        if _UNDECODABLE not in line:
            yield number, line.lstrip("\ufeff")  # Files joined end to end have it in the middle too.
        elif skip:
            skip(number, wrong_encoding)
        else:
            raise error_at(name, number, wrong_encoding)


def _open(path: StrPath) -> io.BufferedReader | gzip.GzipFile:
    if path != "-":
        return gzip.GzipFile(path) if is_compressed(path) else Path(path).open("rb")
    if sys.stdin is None:
        raise InputError("standard input is closed")
    return open(sys.stdin.fileno(), "rb", closefd=False)


def peek(lines: Iterable[Numbered]) -> tuple[list[Numbered], Iterator[Numbered]]:
    """The first lines or rows, from which a reader works out the layout, and all of them again."""
    lines, sample, size = iter(lines), [], 0
    for line in lines:
        sample.append(line)
        size += len(line[1])
        if len(sample) == _SAMPLE_LINES or size > _SAMPLE_SIZE:
            break
    return sample, chain(sample, lines)
