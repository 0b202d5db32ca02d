"""The project file: a log of steps, each of which is on disk, whole, before it is acknowledged."""

import json
import secrets
import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple, Self

from prgraph.base.errors import InputError, PrgraphError
from prgraph.base.storage import StrPath, atomic_path
from prgraph.formats import Sentence
from prgraph.labelling.project.state import Answer, Cell, Place, Rows, State, Tag
from prgraph.labelling.project.stored_sentences import restored_sentence, stored_source

VERSION = 1
_APPLICATION_ID = int.from_bytes(b"PRGR")
_WAIT_SECONDS = 30
_STANDS = "step NOT IN (SELECT undoes FROM steps WHERE undoes IS NOT NULL)"
_CAN_BE_UNDONE = f"kind NOT IN ('text', 'undo') AND {_STANDS}"


class StorageError(PrgraphError):
    """The project file could not be read or written. The same step may succeed later."""


@dataclass(frozen=True, kw_only=True)
class Alteration(Rows):
    kind: str
    summary: str
    sentences: Sequence[Sentence] = ()
    undoes: str | None = None


Edit = Callable[[State], Alteration | None]
"""Works out a change from the newest state, while no other process can write."""


class Step(NamedTuple):
    key: str
    time: str
    kind: str
    summary: str
    place: Place | None


class Project:
    """Threads may share one, and other processes may have the same file open."""

    def __init__(self, path: StrPath) -> None:
        self.path = Path(path)
        self._lock, self._state = threading.RLock(), State()
        with self._explained("cannot be opened"):
            self._database = _connect(self.path, "rw")
        try:
            with self._transaction():
                self._check_version()
                self.identifier, self.column, self.language = self._row("SELECT * FROM project")
        except PrgraphError:
            self.close()
            raise

    @classmethod
    def create(cls, path: StrPath, first: Edit, column: str = "upos", language: str | None = None) -> Self:
        """The file appears only once it holds its first step."""
        # Letters only, so that a spreadsheet takes it for neither a number nor a date.
        identifier = "".join(secrets.choice("bcdfghjkmnpqrstvwxz") for _ in range(8))
        with atomic_path(path) as temporary:
            try:
                with closing(_connect(temporary, "rwc")) as database:
                    schema = files(__package__).joinpath("schema.sql").read_text("utf-8")
                    database.executescript(f"BEGIN; {schema}")
                    database.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
                    database.execute(f"PRAGMA user_version = {VERSION}")
                    database.execute("INSERT INTO project VALUES (?, ?, ?)", (identifier, column, language))
                    database.execute("COMMIT")
                with cls(temporary) as project:
                    project.path = Path(path)
                    project.record(first)
            except sqlite3.Error as error:
                raise StorageError(f"{path}: the project cannot be created: {error}") from error
        return cls(path)

    def close(self) -> None:
        with self._lock:
            self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def state(self) -> State:
        with self._transaction():
            self._state = self._caught_up()
            return self._state

    def record(self, edit: Edit, key: str | None = None) -> State:
        """Make one step, unless one with this `key` has been made."""
        with self._lock:
            with self._transaction(writes=True):
                state = self._state = self._caught_up()
                is_new = not self._row("SELECT 1 FROM steps WHERE key = ?", key)
                if is_new and (change := edit(state)):
                    self._insert(change, key or secrets.token_hex(8), len(state.tokens))
                    state = self._caught_up()
                    state.check()
            self._state = state
            return state

    def sources(self, numbers: Iterable[int]) -> list[Sentence]:
        """Sentences as their files had them, without tags."""
        with self._transaction():
            rows = [self._row("SELECT tokens, source FROM sentences WHERE id = ?", n) for n in numbers]
        return [restored_sentence(*row) for row in rows]

    def history(self, limit: int) -> list[Step]:
        """The last steps that can be undone, newest first."""
        with self._transaction():
            steps = self._database.execute(
                "SELECT id AS step, key, time, kind, summary FROM steps "
                f"WHERE {_CAN_BE_UNDONE} ORDER BY id DESC LIMIT ?",
                (limit,),
            ).fetchall()
            places = " UNION ALL ".join(
                f"SELECT sentence, token FROM {table} WHERE step = ?"
                for table in ("answers", "skips", "cells")
            )
            return [
                Step(key, time, kind, summary, self._row(places, step, step, step))
                for step, key, time, kind, summary in steps
            ]

    def sheet_answers(self) -> dict[Place, int]:
        """The last tag that a spreadsheet gave each token, whatever became of it since."""
        with self._transaction():
            rows = self._database.execute(
                "SELECT sentence, token, tag FROM answers JOIN steps ON step = id "
                f"WHERE kind = 'sheet' AND {_STANDS} ORDER BY step"
            )
            return {(sentence, token): tag for sentence, token, tag in rows}

    def estimates(self) -> list[tuple[str, int, float, float, float]]:
        with self._transaction():
            return self._database.execute("SELECT * FROM estimates ORDER BY rowid").fetchall()

    def add_estimate(self, answers: int, accuracy: float, low: float, high: float) -> None:
        with self._transaction(writes=True):
            row = _now(), answers, accuracy, low, high
            if self._row("SELECT answers, accuracy FROM estimates ORDER BY rowid DESC") != row[1:3]:
                self._add("estimates", [row])

    def _check_version(self) -> None:
        if self._row("PRAGMA application_id") != (_APPLICATION_ID,):
            raise self._not_a_project()
        if (version := self._row("PRAGMA user_version")[0]) > VERSION:
            raise InputError(
                f"{self.path}: the project's format is version {version}, "
                f"and this prgraph knows only {VERSION}; upgrade prgraph"
            )

    def _not_a_project(self) -> InputError:
        return InputError(f"{self.path}: not a labelling project; `prgraph label NAME --text FILE` makes one")

    def _caught_up(self) -> State:
        old = self._state
        revision, has_undo = self._row("SELECT max(id), max(undoes) FROM steps WHERE id > ?", old.revision)
        if revision is None:
            return old
        added = [json.loads(tokens) for (tokens,) in self._since("sentences", "tokens", old)]
        base = State(unused_tag=self._row("SELECT max(tag) + 1 FROM tags")[0]) if has_undo else old
        rows = Rows(
            [Tag(*row) for row in self._since("tags", ", ".join(Tag._fields), base)],
            [Answer(*row) for row in self._since("answers", ", ".join(Answer._fields), base)],
            [Cell(*row) for row in self._since("cells", ", ".join(Cell._fields), base)],
            self._since("skips", "sentence, token", base),
        )
        return base.after(revision, [*old.tokens, *added] if added else old.tokens, rows)

    def _since(self, table: str, columns: str, state: State) -> list[Any]:
        query = f"SELECT {columns} FROM {table} WHERE step > ? AND {_STANDS} ORDER BY step, rowid"
        return self._database.execute(query, (state.revision,)).fetchall()

    def _insert(self, change: Alteration, key: str, first_sentence: int) -> None:
        undone = None
        if change.undoes is not None:
            query = f"SELECT id AS step FROM steps WHERE key = ? AND {_CAN_BE_UNDONE}"
            if not (undone := self._row(query, change.undoes)):
                return  # Another tab was first.
        self._add("steps", [(None, key, _now(), change.kind, change.summary, undone and undone[0])])
        (step,) = self._row("SELECT max(id) FROM steps")
        numbered = enumerate(change.sentences, first_sentence)
        self._add(
            "sentences", [(n, step, _json(each.tokens), _json(stored_source(each))) for n, each in numbered]
        )
        for table in ("tags", "answers", "cells", "skips"):
            self._add(table, [(step, *row) for row in getattr(change, table)])

    def _add(self, table: str, rows: Sequence[tuple[object, ...]]) -> None:
        if rows:
            self._database.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows)

    def _row(self, query: str, *values: object) -> Any:
        with closing(self._database.execute(query, values)) as cursor:
            return cursor.fetchone()

    @contextmanager
    def _transaction(self, writes: bool = False) -> Iterator[None]:
        with self._lock, self._explained("cannot be written" if writes else "cannot be read"), self._database:
            self._database.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
            yield

    @contextmanager
    def _explained(self, failure: str) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_NOTADB:
                raise self._not_a_project() from error
            raise StorageError(f"{self.path}: the project {failure}: {error}") from error


def _connect(path: Path, mode: str) -> sqlite3.Connection:
    address = f"{path.resolve().as_uri()}?mode={mode}"
    database = sqlite3.connect(
        address, timeout=_WAIT_SECONDS, isolation_level=None, check_same_thread=False, uri=True
    )
    try:
        # A rollback journal, not a write-ahead log: between steps, the one file is the whole project.
        database.executescript("PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON")
    except sqlite3.Error:
        database.close()
        raise
    return database


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")
