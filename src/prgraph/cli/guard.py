"""The one guard of every output: a file that may hold someone's work is replaced only on request.

A command knows its own output by a seal: its name and the file's checksum. The seal is an attribute of the
file where the system has those, and is otherwise kept in the user's folder of settings.
"""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

import click

from prgraph.base.errors import InputError

_FORCED = "prgraph.force"
_ATTRIBUTE = "user.prgraph.seal"

force = click.option(
    "--force",
    is_flag=True,
    expose_value=False,
    callback=lambda context, _, is_given: context.meta.update({_FORCED: is_given}),
    help="Replace the output, whatever it holds.",
)


def seal_of(path: str | Path, command: str | None = None) -> bytes:
    """The seal with which `command`, by default the running one, may replace the file as it is now."""
    if not Path(path).is_file():
        return b""
    with Path(path).open("rb") as file:
        return f"{command or _command()} {hashlib.file_digest(file, 'sha256').hexdigest()}".encode()


def keep(path: str, seal: bytes) -> None:
    if not seal:
        return
    try:
        os.setxattr(path, _ATTRIBUTE, seal)
    except (AttributeError, OSError):
        with suppress(OSError):  # The file is then guarded like any other.
            (record := _record_of(path)).parent.mkdir(0o700, parents=True, exist_ok=True)
            record.write_bytes(seal)


def check_replaceable(path: str, by_model: bool = False) -> None:
    """A model may always replace a model, as no one edits those by hand."""
    if click.get_current_context().meta.get(_FORCED) or not Path(path).is_file():
        return
    is_own = bool(seals := _seals(path)) and seal_of(path) in seals
    if is_own or not Path(path).stat().st_size or (by_model and _is_model(path)):
        return
    raise InputError(
        f"{path}: the file exists, and is not as `prgraph {_command()}` left it, so it may hold "
        "someone's work; choose another name, or add --force to replace it"
    )


def _seals(path: str) -> list[bytes]:
    kept = []
    with suppress(AttributeError, OSError):
        kept.append(os.getxattr(path, _ATTRIBUTE))
    with suppress(OSError):
        kept.append(_record_of(path).read_bytes())
    return kept


def _is_model(path: str) -> bool:
    from prgraph.tagging.model.file import load_model

    try:
        load_model(path)
    except InputError:
        return False
    return True


def _record_of(path: str) -> Path:
    name = hashlib.sha256(os.fsencode(Path(path).resolve())).hexdigest()
    return Path(click.get_app_dir("prgraph"), "outputs", name)


def _command() -> str | None:
    return click.get_current_context().command.name
