"""Atomic writes, and archives of arrays that load without pickle."""

import io
import json
import os
import shutil
import uuid
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from lzma import LZMAError
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib.format import read_array

from prgraph.errors import InputError

StrPath = str | os.PathLike[str]
DAMAGED = "the file is damaged; delete it and run again"
_HEADER = "header.json"
_DAMAGE = (zipfile.BadZipFile, zlib.error, LZMAError, OSError, KeyError, ValueError, EOFError, RuntimeError)


@contextmanager
def atomic_path(path: StrPath) -> Iterator[Path]:
    """Yield a temporary path that replaces `path` only if the block finishes."""
    target = Path(path)
    if target.exists() and not target.is_file():
        # Renaming over a device or a pipe would destroy it.
        yield target
        return
    target = target.resolve()
    temporary = target.with_name(f".prgraph-{uuid.uuid4().hex[:12]}{target.suffix}")
    try:
        yield temporary
        if target.exists():
            shutil.copymode(target, temporary)
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)


def save_arrays(
    path: StrPath, header: Mapping[str, Any], arrays: Mapping[str, np.ndarray], compress: bool = False
) -> None:
    """Write a zip of `header.json` and one `.npy` per array. Equal contents give equal bytes."""

    def member(name: str) -> zipfile.ZipInfo:
        info = zipfile.ZipInfo(name)
        info.compress_type = zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
        return info

    with atomic_path(path) as temporary, zipfile.ZipFile(temporary, "w") as archive:
        archive.writestr(member(_HEADER), json.dumps(header))
        for name, array in arrays.items():
            with archive.open(member(f"{name}.npy"), "w", force_zip64=True) as stream:
                np.save(stream, array, allow_pickle=False)


def load_arrays(path: StrPath, problem: str = DAMAGED) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """Read what `save_arrays` wrote. The zip's checksums expose truncation and changed bytes."""
    # Opened first, so that a missing file is not reported as a damaged one.
    with Path(path).open("rb") as stream:
        try:
            with zipfile.ZipFile(stream) as archive:
                # No checksum covers the zip's directory, where a wrong length makes members into a comment.
                if any(member.comment for member in archive.infolist()):
                    raise ValueError("the zip's directory is damaged")
                header = json.loads(archive.read(_HEADER))
                arrays = {
                    name.removesuffix(".npy"): read_array(io.BytesIO(archive.read(name)), allow_pickle=False)
                    for name in archive.namelist()
                    if name != _HEADER
                }
        except _DAMAGE as error:
            raise InputError(f"{path}: {problem}") from error
    return header, arrays
