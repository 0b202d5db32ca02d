"""Where a command's result goes."""

import os
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from prgraph.errors import InputError
from prgraph.formats import OUTPUT_FORMATS
from prgraph.formats.reading import DOCUMENT_EXTENSIONS, format_of
from prgraph.storage import atomic_path


def is_same_file(output: str, other: str | None) -> bool:
    return (
        other is not None
        and "-" not in (output, other)
        and Path(output).exists()
        and Path(output).samefile(other)
    )


def check_output(path: str, inputs: Iterable[str | None] = ()) -> None:
    """Fail now, not after the work, if `path` cannot be written or would replace one of `inputs`."""
    if path == "-":
        return
    target = Path(path)
    if target.is_dir() or path.endswith(("/", os.sep)):
        raise InputError(f"{path}: the output must be a file, not a folder")
    if target.exists():
        if any(is_same_file(path, other) for other in inputs):
            raise InputError(f"{path}: the output would replace one of the inputs; choose another name")
        if not os.access(target, os.W_OK):
            raise InputError(f"{path}: the output cannot be written: the file is read-only")
        if not target.is_file():
            return
    try:
        tempfile.TemporaryFile(dir=target.resolve().parent).close()
    except OSError as error:
        cause = "its folder does not exist" if isinstance(error, FileNotFoundError) else error.strerror
        raise InputError(f"{path}: the output cannot be written: {cause}") from error


def output_format(to: str | None, path: str) -> str | None:
    """The format asked for by option or by extension. `None` leaves it to follow the input."""
    by_extension = format_of(path)
    if to is None and by_extension == "csv":
        raise InputError(f"{path}: CSV is not an output format; name the file .tsv, .conllu or .jsonl")
    if Path(path).suffix.lower() in DOCUMENT_EXTENSIONS:
        raise InputError(f"{path}: this kind of file cannot be written; name it .tsv, .conllu or .jsonl")
    return to or (by_extension if by_extension in OUTPUT_FORMATS else None)


@contextmanager
def open_output(path: str) -> Iterator[TextIO]:
    """Standard output, or a file that replaces `path` only once it is complete."""
    if path == "-":
        with naming("standard output"):
            yield sys.stdout
            sys.stdout.flush()
        return
    with (
        naming(path),
        atomic_path(path) as temporary,
        temporary.open("w", encoding="utf-8", newline="\n") as stream,
    ):
        yield stream


@contextmanager
def naming(path: str) -> Iterator[None]:
    """Attribute a failed write to `path`: the system names no file, or only the temporary one."""
    try:
        yield
    except OSError as error:
        if error.filename is None or Path(error.filename).name.startswith(".prgraph-"):
            error.filename = path
        raise
