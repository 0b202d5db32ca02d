"""Atomic writes."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

StrPath = str | os.PathLike[str]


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
