"""Where a command's result goes."""

import gzip
import io
import os
import stat
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TextIO

from prgraph.base.errors import InputError
from prgraph.base.storage import atomic_path
from prgraph.cli import guard
from prgraph.cli.terminal import counted
from prgraph.formats import OUTPUT_FORMATS, Sentence, write_sentences
from prgraph.formats.kinds import format_of, why_unreadable
from prgraph.formats.lines import is_compressed


def is_same_file(output: str, source: str | None) -> bool:
    """`-` as the source is standard input, which the shell may have opened on the output."""
    if source is None or output == "-" or not Path(output).is_file():
        return False
    if source != "-":
        return Path(output).samefile(source)
    return sys.stdin is not None and os.path.samestat(Path(output).stat(), os.fstat(sys.stdin.fileno()))


def check_output(
    path: str, inputs: Iterable[str | None] = (), in_place: bool = False, is_model: bool = False
) -> None:
    """Fail now, not after the work. A file that is rewritten `in_place` keeps all that it holds."""
    check_writable(path, inputs)
    if path != "-" and not in_place:
        guard.check_replaceable(path, is_model)


def check_writable(path: str, inputs: Iterable[str | None]) -> None:
    if path == "-":
        if sys.stdout is None:
            raise InputError("standard output is closed")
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
    if (why_unreadable(path) and to is None) or (by_extension == "xlsx" and to not in (None, "xlsx")):
        endings = ", ".join(f".{format}" for format in ([to] if to else OUTPUT_FORMATS))
        raise InputError(f"{path}: this kind of file cannot be written; name it {endings}")
    to = to or (by_extension if by_extension in OUTPUT_FORMATS else None)
    if to == "xlsx" and (sys.stdout.isatty() if path == "-" else is_compressed(path)):
        raise InputError("a workbook goes to a file of its own; add -o NAME.xlsx")
    return to


def write_output(
    sentences: Iterable[Sentence],
    path: str,
    to: str | None,
    column: str = "upos",
    replaces_input: bool = False,
    activity: str = "writing",
    predicted: Iterable[str] = (),
) -> None:
    # Without the byte-order mark, Excel would not take a CSV file for UTF-8.
    with open_output(path, "utf-8-sig" if to == "csv" else "utf-8", replaces_input) as stream:
        # A bar would break up the sentences if they go to the same terminal.
        shown = sentences if stream.isatty() else counted(sentences, activity)
        write_sentences(shown, stream, to, column, True, replaces_input, tuple(predicted), _is_piped(path))


def _is_piped(path: str) -> bool:
    """Whether the output goes to anything but a file, be that named or opened by the shell."""
    try:
        return path == "-" and not stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode)
    except io.UnsupportedOperation:
        return True


@contextmanager
def open_output(path: str, encoding: str = "utf-8", in_place: bool = False) -> Iterator[TextIO]:
    """Standard output, or a file that replaces `path` only once it is complete."""
    if path == "-":
        with _naming("standard output"):
            yield sys.stdout
            sys.stdout.flush()
        return
    with replacing(path, in_place) as temporary, temporary.open("wb") as file, ExitStack() as stack:
        binary = (
            stack.enter_context(gzip.GzipFile("", "wb", 6, file, mtime=0)) if is_compressed(path) else file
        )
        yield stack.enter_context(io.TextIOWrapper(binary, encoding, newline="\n"))


@contextmanager
def replacing(path: str, in_place: bool = False, by_model: bool = False) -> Iterator[Path]:
    """A temporary path that then takes the place of `path`, unless someone has changed that meanwhile."""
    seal = b""
    with _naming(path), atomic_path(path) as temporary:
        yield temporary
        if not in_place:
            seal = guard.seal_of(temporary)
            guard.check_replaceable(path, by_model)
    guard.keep(path, seal)


@contextmanager
def _naming(path: str) -> Iterator[None]:
    """Attribute a failed write to `path`: the system names no file, or only the temporary one."""
    try:
        yield
    except OSError as error:
        if error.filename is None or Path(error.filename).name.startswith(".prgraph-"):
            error.filename = path
        raise
