"""The project: a log of steps, each of which is on disk, whole, before it is acknowledged."""

import json
import secrets
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple, Self

from prgraph.base.errors import InputError, PrgraphError
from prgraph.base.storage import StrPath, atomic_path
from prgraph.formats import Sentence
from prgraph.formats.messages import count_of
from prgraph.labelling.project.database import Database, StorageError
from prgraph.labelling.project.state import (
    TAG,
    Answer,
    Cell,
    Handout,
    Place,
    Slot,
    State,
    StepRows,
    Tag,
    TagChange,
    Value,
    WordChange,
)
from prgraph.labelling.project.stored_sentences import restored_sentence, stored_source

# With max(), SQLite takes the other columns from the row that has the maximum.
_TURNS = "SELECT target, kind AS turn, max(id) AS turned FROM steps WHERE target NOT NULL {} GROUP BY target"
_STANDS = f"step NOT IN (SELECT target FROM ({_TURNS}) WHERE turn = 'undo')"
_CAN_BE_UNDONE = ("answers", "tags", "sheet")


class StaleError(InputError):
    """A step was made from values that have changed since."""

    def __init__(self, message: str, held: Sequence[Value] = ()) -> None:
        super().__init__(message)
        self.held = held
        """What the project now has in the place of each of the step's changes."""


@dataclass(frozen=True, kw_only=True)
class Alteration:
    kind: str
    summary: str = ""
    sentences: Sequence[Sentence] = ()
    changes: Sequence[WordChange] = ()
    tags: Sequence[TagChange] = ()
    tags_seen: Sequence[Tag] = ()
    """The tags that it changes, as its author saw them."""
    skips: Sequence[Place] = ()
    handouts: Sequence[Handout] = ()
    target: str | None = None
    """The key of the step to undo or redo."""


Edit = Callable[[State], Alteration | None]
"""Works out a step from the newest state, while no other process can write."""


class Step(NamedTuple):
    key: str
    time: str
    kind: str
    summary: str
    is_undone: bool
    place: Place | None


class Queued(NamedTuple):
    sentence: int
    token: int
    spot_check: bool
    ranked: Sequence[tuple[int, float]]
    """The likeliest tags' numbers, with their probabilities."""


class Project:
    """Threads may share one, and other processes may have the same file open."""

    def __init__(self, path: StrPath, name: StrPath | None = None) -> None:
        """Messages call it `name`, if that is given."""
        self.path = Path(name or path)
        self._database, self._state = Database(Path(path), self.path), State()
        try:
            self.identifier, self.column, self.language = self._database.row("SELECT * FROM project")
        except PrgraphError:
            self.close()
            raise

    @classmethod
    def create(cls, path: StrPath, first: Edit, column: str = "upos", language: str | None = None) -> Self:
        """The file appears only once it holds its first step."""
        # Letters only, so that a spreadsheet takes it for neither a number nor a date.
        identifier = "".join(secrets.choice("bcdfghjkmnpqrstvwxz") for _ in range(8))
        with atomic_path(path) as temporary:
            Database.create(temporary, Path(path), identifier, column, language)
            with cls(temporary, path) as project:
                project.record(first)
            # SQLite would play a deleted project's journal onto the new one.
            Path(f"{Path(path).resolve()}-journal").unlink(missing_ok=True)
        return cls(path)

    def close(self) -> None:
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def state(self) -> State:
        """The same object for as long as no step is added."""
        with self._database.transaction():
            if self._database.row("SELECT identifier FROM project") != (self.identifier,):
                raise StorageError(f"{self.path}: the file now holds another project; open it again")
            known = self._state if self._number(self._state.key) == self._state.revision else State()
            self._state = self._advanced(known)
            return self._state

    def record(self, edit: Edit, key: str | None = None, seen: str | None = None) -> State:
        """Make one step, unless one with this `key` has been made. Its author knew of the step `seen`."""
        with self._database.transaction(writes=True):
            earlier = self.state()
            if key and self.has(key):
                return earlier
            if seen and not self.has(seen):
                raise StaleError("it was made before the project's file was replaced by another copy")
            if not (alteration := edit(earlier)):
                return earlier
            _refuse_stale(alteration, earlier)
            self._insert(alteration, key or secrets.token_hex(8), earlier)
            state = self._advanced(earlier)
            state.check(earlier)
            # If the commit fails, the next call finds this state's key missing, and starts again.
            self._state = state
        return state

    def has(self, key: str) -> bool:
        return self._number(key) is not None

    def state_at(self, key: str) -> State | None:
        """As it was just after that step."""
        with self._database.transaction():
            revision = self._number(key)
            return None if revision is None else State().after(revision, key, (), self._rows(0, revision))

    def given_by(self, file: str, since: int = 0) -> dict[Slot, Value]:
        """What a file last gave each word after that revision, and after the word was last handed out."""
        rows = self._database.rows(
            f"SELECT * FROM (SELECT step, sentence, token, '{TAG}', tag FROM answers WHERE file = ?1 "
            "UNION ALL SELECT step, sentence, token, field, value FROM cells WHERE file = ?1) "
            f"WHERE step > ?2 AND {_STANDS.format('')} ORDER BY step",
            file,
            since,
        )
        query = "SELECT sentence, token, max(step) FROM handouts WHERE is_out GROUP BY sentence, token"
        asked = {(sentence, token): step for sentence, token, step in self._database.rows(query)}
        return {row[1:4]: row[4] for row in rows if row[0] > asked.get(row[1:3], 0)}

    def sources(self, numbers: Iterable[int]) -> list[Sentence]:
        """Sentences as their files had them, without tags."""
        with self._database.transaction():
            rows = [
                self._database.row("SELECT tokens, source FROM sentences WHERE id = ?", n) for n in numbers
            ]
        if None in rows:
            raise StorageError(f"{self.path}: the file was replaced while it was being read; try again")
        return [restored_sentence(*row) for row in rows]

    def history(self, limit: int, kinds: Sequence[str] = _CAN_BE_UNDONE) -> list[Step]:
        """The last steps of these kinds, undone or not, newest first."""
        return self._steps(f"kind IN ({', '.join('?' * len(kinds))}) ORDER BY id DESC LIMIT ?", *kinds, limit)

    def undoable(self, limit: int) -> list[Step]:
        """The last steps about words that stand, newest first."""
        return self._steps("kind = 'answers' AND turn IS NOT 'undo' ORDER BY id DESC LIMIT ?", limit)

    def redoable(self, limit: int) -> list[Step]:
        """The steps that have been undone since the last new one, in the order in which to redo them."""
        latest = "SELECT max(id) FROM steps WHERE target IS NULL"
        return self._steps(f"turn = 'undo' AND turned > ({latest}) ORDER BY turned DESC LIMIT ?", limit)

    def remark(self, key: str) -> str | None:
        """What an undo or a redo has to add to its name."""
        found = self._database.row("SELECT summary FROM steps WHERE key = ? AND target NOT NULL", key)
        return found and found[0]

    def estimates(self) -> list[tuple[str, int, float, float, float]]:
        """Without those that rest on more answers than are left."""
        query = "SELECT * FROM estimates WHERE answers <= ? ORDER BY rowid"
        return self._database.rows(query, len(self.state().answers))

    def add_estimate(self, answers: int, accuracy: float, low: float, high: float) -> None:
        with self._database.transaction(writes=True):
            row = _now(), answers, accuracy, low, high
            if self._database.row("SELECT answers, accuracy FROM estimates ORDER BY rowid DESC") != row[1:3]:
                self._database.add("estimates", [row])

    def queue(self) -> list[Queued]:
        """The page's next questions, less those that have been settled since they were chosen."""
        with self._database.transaction():
            settled, rows = self.state().settled, self._database.rows("SELECT * FROM queue ORDER BY rowid")
        return [
            Queued(sentence, token, bool(spot_check), json.loads(ranked))
            for sentence, token, spot_check, ranked in rows
            if (sentence, token) not in settled
        ]

    def keep_queue(self, questions: Sequence[Queued], chosen_in: State) -> None:
        with self._database.transaction(writes=True):
            if self.has(chosen_in.key):
                self._database.rows("DELETE FROM queue")
                self._database.add("queue", [(*each[:3], _json(each.ranked)) for each in questions])

    def _number(self, key: str) -> int | None:
        found = self._database.row("SELECT id FROM steps WHERE key = ?", key)
        return found and found[0]

    def _steps(self, condition: str, *values: object) -> list[Step]:
        places = " UNION ALL ".join(
            f"SELECT sentence, token FROM {table} WHERE step = ?1" for table in ("answers", "cells", "skips")
        )
        with self._database.transaction():
            steps = self._database.rows(
                "SELECT id, key, time, kind, summary, turn FROM steps "
                f"LEFT JOIN ({_TURNS.format('')}) AS turns ON turns.target = id WHERE {condition}",
                *values,
            )
            return [
                Step(key, time, kind, summary, turn == "undo", self._database.row(places, step))
                for step, key, time, kind, summary, turn in steps
            ]

    def _advanced(self, old: State) -> State:
        new = self._database.row("SELECT id, key FROM steps WHERE id > ? ORDER BY id DESC", old.revision)
        if not new:
            return old
        query = "SELECT tokens FROM sentences WHERE step > ? ORDER BY id"
        added = [json.loads(tokens) for (tokens,) in self._database.rows(query, old.revision)]
        base = old
        if self._database.row("SELECT 1 FROM steps WHERE id > ? AND target NOT NULL", old.revision):
            base = State(
                lineage=old.lineage, unused_tag=self._database.row("SELECT max(tag) + 1 FROM tags")[0]
            )
        tokens = [*old.tokens, *added] if added else old.tokens
        return base.after(new[0], new[1], tokens, self._rows(base.revision, new[0]))

    def _rows(self, after: int, until: int) -> StepRows:
        """Of the steps between these two, those that stood at the later one."""
        condition = f"step > ?1 AND step <= ?2 AND {_STANDS.format('AND id <= ?2')}"

        def read(table: str, columns: Sequence[str]) -> list[Any]:
            query = f"SELECT {', '.join(columns)} FROM {table} WHERE {condition} ORDER BY step, rowid"
            return self._database.rows(query, after, until)

        return StepRows(
            [TagChange(*row) for row in read("tags", TagChange._fields)],
            [Answer(*row) for row in read("answers", Answer._fields)],
            [Cell(*row) for row in read("cells", Cell._fields)],
            read("skips", ("sentence", "token")),
            [Handout(*row) for row in read("handouts", Handout._fields)],
        )

    def _insert(self, step: Alteration, key: str, state: State) -> None:
        target = None
        if step.target is not None:
            found = self._steps(f"key = ? AND kind IN {_CAN_BE_UNDONE}", step.target)
            if not found or found[0].is_undone == (step.kind == "undo"):
                return  # The step was refused, or another tab was first.
            target = self._number(step.target) or 0
            step = replace(step, summary=self._overtaken(target, state))
        number, add = state.revision + 1, self._database.add
        add("steps", [(number, key, _now(), step.kind, step.summary, target)])
        numbered = enumerate(step.sentences, len(state.tokens))
        add(
            "sentences", [(n, number, _json(each.tokens), _json(stored_source(each))) for n, each in numbered]
        )
        answers = [each for each in step.changes if each.field == TAG]
        add("answers", [(number, *each[:2], each.value, each.spot_check, each.file) for each in answers])
        add("cells", [(number, *each[:4], each.file) for each in step.changes if each.field != TAG])
        for table in ("tags", "skips", "handouts"):
            add(table, [(number, *row) for row in getattr(step, table)])

    def _overtaken(self, step: int, state: State) -> str:
        """Later work stays as it is when a step is undone or redone, and the user must be told so."""
        own = self._rows(step - 1, step).subjects()
        later = own & self._rows(step, state.revision).subjects()
        if later and later == own:
            raise StaleError("a later change has taken its place; undo that one first")
        return f"but for {count_of(len(later), 'value')} changed since" if later else ""


def _refuse_stale(step: Alteration, state: State) -> None:
    for seen in step.tags_seen:
        if (now := state.tag(seen.tag)) != seen:
            fate = "merged into" if now.tag != seen.tag else "renamed" if now.name != seen.name else None
            news = f"{fate} {now.name}" if fate else "given another description"
            raise StaleError(f"the tag {seen.name} has been {news} since")
    if stale := [change for change in step.changes if state.is_stale(change)]:
        first, held = stale[0], [state.value(*change.slot) for change in step.changes]
        what = "tag" if first.field == TAG else first.field.upper()
        news = f"has been set to {state.spelt(state.value(*first.slot))} elsewhere"
        others = f", and {count_of(len(stale) - 1, 'more value')} changed" * (len(stale) > 1)
        raise StaleError(f"the {what} of {state.word(*first[:2])!r} {news}{others}", held)


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")
