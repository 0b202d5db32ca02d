"""The project's SQLite file: making it, bringing its format up to date, and following what becomes of it."""

import sqlite3
import stat
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

from prgraph.base.errors import InputError, PrgraphError
from prgraph.labelling.project.migration import migrate

VERSION = 3
_APPLICATION_ID = int.from_bytes(b"PRGR")
_WAIT_SECONDS = 30
_OWNER_ONLY = 0o600


class StorageError(PrgraphError):
    """The project file could not be read or written. The same step may succeed later."""


class _Tables(NamedTuple):
    connection: sqlite3.Connection

    def rows(self, query: str, *values: object) -> list[Any]:
        return self.connection.execute(query, values).fetchall()

    def add(self, table: str, rows: Sequence[tuple[object, ...]]) -> None:
        if rows:
            self.connection.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows)


class Database:
    """Always the file that is at `path` now. Threads may share one, and other processes may use the file."""

    def __init__(self, path: Path, name: Path, is_read: bool = False) -> None:
        """Messages call it `name`. If it only `is_read`, an old format is upgraded in memory alone."""
        self._path, self._name, self._is_read = path.absolute(), name, is_read
        self._lock = threading.RLock()
        self._connection = _connect(":memory:")  # Until the first transaction.
        self._signature: tuple[int, ...] = ()

    @classmethod
    def create(cls, path: Path, name: Path, *project: str | None) -> None:
        with closing(cls(path, name)) as database, database._explained("cannot be created"):
            path.touch(_OWNER_ONLY)  # SQLite gives a journal the same mode.
            with closing(_connect(path)) as connection, connection:
                connection.execute("BEGIN")
                connection.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
                _add_tables(connection)
                connection.execute("INSERT INTO project VALUES (?, ?, ?)", project)

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    @contextmanager
    def transaction(self, writes: bool = False) -> Iterator[None]:
        """One that opens inside another is part of it."""
        with self._lock, self._explained("cannot be written" if writes else "cannot be read"):
            if self._connection.in_transaction:
                yield
                return
            self._follow()
            with self._connection:
                self._connection.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
                yield

    def rows(self, query: str, *values: object) -> list[Any]:
        with self.transaction():
            return _Tables(self._connection).rows(query, *values)

    def row(self, query: str, *values: object) -> Any:
        return next(iter(self.rows(f"{query} LIMIT 1", *values)), None)

    def add(self, table: str, rows: Sequence[tuple[object, ...]]) -> None:
        _Tables(self._connection).add(table, rows)

    def _follow(self) -> None:
        """A connection would not notice a backup being put in the file's place, so any change ends it."""
        found = self._path.stat()
        signature = found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns
        if signature == self._signature:
            return
        old, self._connection, self._signature = self._connection, _connect(self._path), ()
        old.close()
        if self._connection.execute("PRAGMA application_id").fetchone() != (_APPLICATION_ID,):
            raise self._not_a_project()
        if (version := _version(self._connection)) > VERSION:
            raise InputError(
                f"{self._name}: the project's format is version {version}, "
                f"and this prgraph knows only {VERSION}; upgrade prgraph"
            )
        if version < VERSION:
            self._upgrade(found.st_mode)
        self._signature = signature

    def _upgrade(self, mode: int) -> None:
        if self._is_read:
            return self._upgrade_a_copy()
        try:
            _upgrade(self._connection)
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF not in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN):
                raise
            return self._upgrade_a_copy()
        # Version 1 was made readable to all. If others may write, someone chose to share it.
        if not mode & (stat.S_IWGRP | stat.S_IWOTH):
            with suppress(OSError):
                self._path.chmod(_OWNER_ONLY)

    def _upgrade_a_copy(self) -> None:
        """A file that cannot be written is read through a copy in memory."""
        with closing(self._connection) as original:
            self._connection = _connect(":memory:")
            original.backup(self._connection)
        _upgrade(self._connection)
        self._connection.execute("PRAGMA query_only = ON")

    def _not_a_project(self) -> InputError:
        return InputError(
            f"{self._name}: not a labelling project; `prgraph label NAME --text FILE` makes one"
        )

    @contextmanager
    def _explained(self, failure: str) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_NOTADB:
                raise self._not_a_project() from error
            raise StorageError(f"{self._name}: the project {failure}: {error}") from error
        except OSError as error:
            raise StorageError(f"{self._name}: the project {failure}: {error.strerror}") from error


def _connect(path: Path | str) -> sqlite3.Connection:
    # By its path, as SQLite refuses the URI of a file on a Windows share.
    connection = sqlite3.connect(path, timeout=_WAIT_SECONDS, isolation_level=None, check_same_thread=False)
    try:
        # A rollback journal, not a write-ahead log: between steps, the one file is the whole project.
        connection.executescript("PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON")
    except sqlite3.Error:
        connection.close()
        raise
    return connection


def _version(connection: sqlite3.Connection) -> int:
    return connection.execute("PRAGMA user_version").fetchone()[0]


def _add_tables(connection: sqlite3.Connection) -> None:
    # One by one, as a script would end the transaction.
    for statement in files(__package__).joinpath("schema.sql").read_text("utf-8").split(";"):
        connection.execute(statement)
    connection.execute(f"PRAGMA user_version = {VERSION}")


def _upgrade(connection: sqlite3.Connection) -> None:
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        if (version := _version(connection)) == VERSION:
            return  # Another process was first.
        old = connection.execute(
            "SELECT type, name FROM sqlite_master WHERE sql NOT NULL ORDER BY 1"
        ).fetchall()
        for kind, name in old:
            connection.execute(
                f"ALTER TABLE {name} RENAME TO old_{name}" if kind == "table" else f"DROP {kind} {name}"
            )
        _add_tables(connection)
        migrate(_Tables(connection), version)
        for name in (name for kind, name in old if kind == "table"):
            connection.execute(f"DROP TABLE old_{name}")
