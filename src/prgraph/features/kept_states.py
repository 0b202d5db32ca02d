"""Keeping an encoder's states in a file, so that each sentence is encoded once."""

import hashlib
import json
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import numpy as np

from prgraph.base.errors import InputError
from prgraph.base.storage import StrPath
from prgraph.features.encoder import encode, revision_of

_PATIENCE_SECONDS = 60


class Keeping(str):
    """An encoder's name, which goes wherever a name does, with the file for its states."""

    path: StrPath

    @classmethod
    def at(cls, name: str, path: StrPath) -> "Keeping":
        (encoder := cls(name)).path = path
        return encoder


def states_of(sentences: Sequence[Sequence[str]], encoder: str) -> np.ndarray:
    if not (isinstance(encoder, Keeping) and any(sentences)):
        return encode(sentences, encoder)
    try:
        Path(encoder.path).touch(0o600)  # States can give their text away.
        with closing(sqlite3.connect(encoder.path, _PATIENCE_SECONDS)) as store:
            return _through(store, [list(words) for words in sentences if words], str(encoder))
    except sqlite3.Error as error:
        cause = f"cannot keep the encoder's states there ({error}); it is safe to delete"
        raise InputError(f"{encoder.path}: {cause}") from error


def _through(store: sqlite3.Connection, sentences: list[list[str]], name: str) -> np.ndarray:
    """Half precision halves the file, and hides how a sentence's batch changed its rounding."""
    store.execute("CREATE TABLE IF NOT EXISTS states (key BLOB PRIMARY KEY, states BLOB NOT NULL)")
    revision = revision_of(name).sha256
    keys = [hashlib.sha256(json.dumps([revision, words]).encode()).digest() for words in sentences]
    found = dict(
        row for key in set(keys) for row in store.execute("SELECT * FROM states WHERE key = ?", [key])
    )
    if new := {key: words for key, words in zip(keys, sentences, strict=True) if key not in found}:
        ends = np.cumsum(list(map(len, new.values())))
        parts = np.split(encode(list(new.values()), name).astype("<f2"), ends[:-1])
        found |= dict(zip(new, map(np.ndarray.tobytes, parts), strict=True))
        with store:
            store.executemany(
                "INSERT OR REPLACE INTO states VALUES (?, ?)", [(key, found[key]) for key in new]
            )
    joined = np.frombuffer(b"".join(map(found.__getitem__, keys)), "<f2")
    return joined.reshape(sum(map(len, sentences)), -1).astype(np.float32)
