"""Put a corpus's raw files in a folder: from a mirror, an installed nltk_data, or a download."""

import hashlib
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
from prgraph.study.datasets.catalogue import CHECKSUMS, Dataset, Generated, Packaged, Published, dataset

_TIMEOUT_SECONDS = 30
_PAUSE_SECONDS = (1, 2, 4)
"""Before each further attempt at a download."""
_PASSING_STATUSES = {408, 429, 500, 502, 503, 504}


def obtain(language: str, folder: StrPath, mirror: StrPath | None = None) -> None:
    """`folder` appears whole and checked, or not at all. A folder with other content is never replaced."""
    entry = dataset(language)
    target = Path(folder)
    occupied = target.exists() and not (target.is_dir() and not any(target.iterdir()))
    if occupied and target.is_dir() and checksum(target) == CHECKSUMS.get(language):
        return
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".prgraph-", dir=target.parent) as scratch:
            staged = Path(scratch, "corpus")
            staged.mkdir()
            if isinstance(entry.origin, Generated):
                _generate(entry, entry.origin, staged)
            else:
                place = _fetch(entry, entry.origin, staged, Path(mirror).expanduser() if mirror else None)
                _verify(entry, staged, CHECKSUMS[language], place)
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


def _generate(entry: Dataset, origin: Generated, staged: Path) -> None:
    sentences = toy.generate(origin.seed, entry.sentences)
    text = "".join("".join(f"{word}\t{tag}\n" for word, tag in sentence) + "\n" for sentence in sentences)
    (staged / entry.files[0]).write_bytes(text.encode())


def _verify(entry: Dataset, staged: Path, expected: str, place: StrPath) -> None:
    if (found := checksum(staged)) != expected:
        raise InputError(
            f"the {entry.title} corpus from {place} has the wrong SHA-256 checksum ({found[:12]}, not "
            f"{expected[:12]}); replace that copy, or set `mirror` to a folder with the unchanged files"
        )


def _fetch(entry: Dataset, origin: Published | Packaged, staged: Path, mirror: Path | None) -> StrPath:
    """Fill `staged` from the first place that has the files, and return that place."""
    if isinstance(origin, Packaged):
        return _fetch_package(entry, origin, staged, mirror)
    if mirror and _copy(entry, mirror / origin.folder, staged):
        return mirror / origin.folder
    for name in entry.files:
        remedy = f"{_mirror_remedy(mirror)} {origin.folder}/{name}"
        _download(entry, f"{origin.url}/{name}", staged / name, remedy)
    return origin.url


def _fetch_package(entry: Dataset, origin: Packaged, staged: Path, mirror: Path | None) -> StrPath:
    for root in ([mirror / "nltk_data"] if mirror else []) + nltk_data_folders():
        if _copy(entry, root / "corpora" / origin.folder, staged):
            return root / "corpora" / origin.folder
        # NLTK's own downloader leaves some packages zipped.
        if (archive := root / "corpora" / f"{origin.package}.zip").is_file():
            _extract(entry, origin, archive, staged, archive)
            return archive
    archive = staged.with_name("package.zip")
    remedy = f"install nltk_data, or {_mirror_remedy(mirror)} nltk_data/corpora/{origin.package}.zip"
    _download(entry, origin.url, archive, remedy)
    _extract(entry, origin, archive, staged, origin.url)
    return origin.url


def _mirror_remedy(mirror: Path | None) -> str:
    return f"give the mirror {mirror} the missing" if mirror else "set `mirror` to a folder that holds"


def _copy(entry: Dataset, source: Path, staged: Path) -> bool:
    if not all((source / name).is_file() for name in entry.files):
        return False
    for name in entry.files:
        shutil.copyfile(source / name, staged / name)
    return True


def _extract(entry: Dataset, origin: Packaged, archive: Path, staged: Path, place: StrPath) -> None:
    try:
        with zipfile.ZipFile(archive) as package:
            for name in entry.files:
                (staged / name).write_bytes(package.read(f"{origin.folder}/{name}"))
    except (zipfile.BadZipFile, zlib.error, KeyError, EOFError) as error:
        raise InputError(
            f"{place} is damaged or lacks the {entry.title} corpus; "
            "replace it, or set `mirror` to a folder with a good copy"
        ) from error


def _download(entry: Dataset, url: str, path: Path, remedy: str) -> None:
    try:
        content = _read_with_retries(url)
    except (OSError, HTTPException) as error:
        cause = " ".join(str(getattr(error, "reason", error)).split())
        raise InputError(
            f"the {entry.title} corpus is not on this machine, and downloading {url} failed ({cause}); "
            f"check the network, or {remedy}"
        ) from error
    path.write_bytes(content)


def _read_with_retries(url: str) -> bytes:
    pauses = list(_PAUSE_SECONDS)
    while True:
        try:
            # One whole read, because only that reports a connection that closes early.
            with urllib.request.urlopen(url, timeout=_TIMEOUT_SECONDS) as response:
                return response.read()
        except urllib.error.HTTPError as error:
            error.close()
            if not pauses or error.code not in _PASSING_STATUSES:
                raise
        except (OSError, HTTPException):
            if not pauses:
                raise
        time.sleep(pauses.pop(0))
