"""Archives of a JSON header and arrays, which load without pickle."""

import io
import json
import math
import zipfile
import zlib
from collections.abc import Mapping
from lzma import LZMAError
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np
from numpy.lib import format as npy

from prgraph.base.errors import InputError
from prgraph.base.storage import StrPath, atomic_path

DAMAGED = "the file is damaged; delete it and run again"
_HEADER = "header.json"
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, LZMAError, TokenError),
    *(OSError, KeyError, ValueError, EOFError, RuntimeError, OverflowError),
)


def save_arrays(
    path: StrPath, header: Mapping[str, Any], arrays: Mapping[str, np.ndarray], compress: bool = False
) -> None:
    """Write a zip of `header.json` and one `.npy` per array. Equal contents give equal bytes."""
    method = zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
    # Weights hardly shrink further at higher levels, which take twice as long.
    with atomic_path(path) as temporary, zipfile.ZipFile(temporary, "w", method, compresslevel=1) as archive:
        with archive.open(_HEADER, "w", force_zip64=True) as stream:
            stream.write(json.dumps(header).encode())
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as stream:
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
                    name.removesuffix(".npy"): _array(archive.read(name))
                    for name in archive.namelist()
                    if name != _HEADER
                }
        except _DAMAGE as error:
            raise InputError(f"{path}: {problem}") from error
    return header, arrays


def _array(content: bytes) -> np.ndarray:
    """NumPy would set aside whatever memory the declared shape asks for, before it reads a byte."""
    stream = io.BytesIO(content)
    npy.read_magic(stream)
    shape, _, dtype = npy.read_array_header_1_0(stream)
    if math.prod(shape) * dtype.itemsize != len(content) - stream.tell():
        raise ValueError("an array's shape does not match its size")
    stream.seek(0)
    return npy.read_array(stream, allow_pickle=False)
