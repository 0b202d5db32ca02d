"""Put a corpus's raw files in a folder: from a mirror, an installed nltk_data, or a download."""

import hashlib
import io
import os
import shutil
import sys
import tempfile
import time
import urllib.error
import urllib.request
import zipfile
import zlib
from http.client import HTTPException
from pathlib import Path

from prgraph.base.errors import InputError
from prgraph.base.storage import StrPath
from prgraph.study.datasets import toy
from prgraph.study.datasets.catalogue import Dataset, Generated, Packaged, Published, dataset

_TIMEOUT_SECONDS = 30
_PAUSE_SECONDS = (1, 2, 4)
"""Before each further attempt at a download."""
_PASSING_STATUSES = {408, 429, 500, 502, 503, 504}


def obtain(language: str, folder: StrPath, mirror: StrPath | None = None) -> None:
    """`folder` appears whole and checked, or not at all. A folder with other content is never replaced."""
    entry = dataset(language)
    target = Path(folder)
    occupied = target.exists() and not (target.is_dir() and not any(target.iterdir()))
    if occupied and target.is_dir() and checksum(target) == entry.sha256:
        return
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".prgraph-", dir=target.parent) as scratch:
            staged = Path(scratch, "corpus")
            staged.mkdir()
            if isinstance(entry.origin, Generated):
                sentences = toy.generate(entry.origin.seed, entry.sentences)
                rows = ("".join(f"{word}\t{tag}\n" for word, tag in pairs) + "\n" for pairs in sentences)
                (staged / entry.files[0]).write_bytes("".join(rows).encode())
            else:
                place = _fetch(entry, entry.origin, staged, Path(mirror).expanduser() if mirror else None)
                _verify(entry, staged, place)
            if not occupied:
                staged.replace(target)
            elif checksum(target) != checksum(staged):
                raise InputError(f"{target} holds something other than the {entry.title} corpus; remove it")
    except OSError as error:
        raise InputError(
            f"cannot put the {entry.title} corpus in {target} ({error}); check permissions and free space"
        ) from error


def checksum(folder: StrPath) -> str:
    """SHA-256 of the files' names and content: what `LC_ALL=C; sha256sum * | sha256sum` prints there."""
    listing = hashlib.sha256()
    for path in sorted(Path(folder).iterdir()):
        # Hidden files are bookkeeping, such as Snakemake's timestamp.
        if path.is_file() and not path.name.startswith("."):
            with path.open("rb") as stream:
                listing.update(f"{hashlib.file_digest(stream, 'sha256').hexdigest()}  {path.name}\n".encode())
    return listing.hexdigest()


def nltk_data_folders() -> list[Path]:
    """Where an installed nltk_data may be, in order of preference."""
    named = [Path(path).expanduser() for path in os.environ.get("NLTK_DATA", "").split(os.pathsep) if path]
    return [*named, Path(sys.prefix, "lib", "nltk_data"), Path.home() / "nltk_data"]


def _verify(entry: Dataset, staged: Path, place: StrPath) -> None:
    if (found := checksum(staged)) != (expected := str(entry.sha256)):
        raise InputError(
            f"the {entry.title} corpus from {place} has the wrong SHA-256 checksum ({found[:12]}, not "
            f"{expected[:12]}); replace that copy, or set `mirror` to a folder with the unchanged files"
        )


def _fetch(entry: Dataset, origin: Published | Packaged, staged: Path, mirror: Path | None) -> StrPath:
    """Fill `staged` from the first place that has the files, and return that place."""
    roots = [mirror] if mirror else []
    if isinstance(origin, Packaged):
        roots = [root / "corpora" for root in (*(each / "nltk_data" for each in roots), *nltk_data_folders())]
    for root in roots:
        if all((root / origin.folder / name).is_file() for name in entry.files):
            for name in entry.files:
                shutil.copyfile(root / origin.folder / name, staged / name)
            return root / origin.folder
        # NLTK's own downloader leaves some packages zipped.
        if isinstance(origin, Packaged) and (archive := root / f"{origin.package}.zip").is_file():
            _extract(entry, origin, archive, staged, archive)
            return archive
    remedy = f"give the mirror {mirror} the missing" if mirror else "set `mirror` to a folder that holds"
    if isinstance(origin, Packaged):
        remedy = f"install nltk_data, or {remedy} nltk_data/corpora/{origin.package}.zip"
        _extract(entry, origin, io.BytesIO(_download(entry, origin.url, remedy)), staged, origin.url)
    else:
        for name in entry.files:
            content = _download(entry, f"{origin.url}/{name}", f"{remedy} {origin.folder}/{name}")
            (staged / name).write_bytes(content)
    return origin.url


def _extract(
    entry: Dataset, origin: Packaged, archive: Path | io.BytesIO, staged: Path, place: StrPath
) -> None:
    try:
        with zipfile.ZipFile(archive) as package:
            for name in entry.files:
                (staged / name).write_bytes(package.read(f"{origin.folder}/{name}"))
    except (zipfile.BadZipFile, zlib.error, KeyError, EOFError) as error:
        raise InputError(
            f"{place} is damaged or lacks the {entry.title} corpus; "
            "replace it, or set `mirror` to a folder with a good copy"
        ) from error


def _download(entry: Dataset, url: str, remedy: str) -> bytes:
    pauses = list(_PAUSE_SECONDS)
    while True:
        try:
            # One whole read, because only that reports a connection that closes early.
            with urllib.request.urlopen(url, timeout=_TIMEOUT_SECONDS) as response:
                return response.read()
        except (OSError, HTTPException) as error:
            if isinstance(error, urllib.error.HTTPError):
                error.close()
                pauses = pauses if error.code in _PASSING_STATUSES else []
            if not pauses:
                cause = " ".join(str(getattr(error, "reason", error)).split())
                raise InputError(
                    f"the {entry.title} corpus is not on this machine, and downloading {url} failed "
                    f"({cause}); check the network, or {remedy}"
                ) from error
        time.sleep(pauses.pop(0))
