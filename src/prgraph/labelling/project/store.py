"""The project: a log of steps, each of which is on disk, whole, before it is acknowledged."""

import json
import secrets
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple, Self

from prgraph.base.errors import InputError, PrgraphError
from prgraph.base.storage import StrPath, atomic_path
from prgraph.formats import Sentence
from prgraph.formats.messages import count_of
from prgraph.labelling.project.alteration import Edit, StaleError, entry_of, next_step, now
from prgraph.labelling.project.database import Database, StorageError
from prgraph.labelling.project.log import Entry, add_entry, as_json, read_entries
from prgraph.labelling.project.mended_sentences import assembled
from prgraph.labelling.project.state import State
from prgraph.labelling.project.stored_sentences import restored_sentence, stored_source
from prgraph.labelling.project.words import LETTERS, Line, Text, origin_of


class Queued(NamedTuple):
    sentence: int
    token: int
    spot_check: bool
    ranked: Sequence[tuple[int, float]]
    """The likeliest tags' numbers, with their probabilities."""


class Project:
    """Threads may share one, and other processes may have the same file open."""

    def __init__(
        self, path: StrPath, name: StrPath | None = None, author: str = "", is_read: bool = False
    ) -> None:
        """Messages call it `name`, if that is given. If it only `is_read`, an old format is not upgraded."""
        self.path, self.author = Path(name or path), author
        self._database = Database(Path(path), self.path, is_read)
        self._whole = self._seen = State()
        self._files: tuple[Text | None, dict[str, list[int]]] = None, {}
        try:
            self.identifier, self.column, self.language = self._database.row("SELECT * FROM project")
        except PrgraphError:
            self.close()
            raise

    @classmethod
    def create(
        cls, path: StrPath, first: Edit, column: str = "upos", language: str | None = None, author: str = ""
    ) -> Self:
        """The file appears only once it holds its first step."""
        identifier = "".join(secrets.choice(LETTERS) for _ in range(8))
        with atomic_path(path) as temporary:
            Database.create(temporary, Path(path), identifier, column, language)
            with cls(temporary, path, author) as project:
                state = project.record(first, is_open=True)
            # SQLite would play a deleted project's journal onto the new one.
            Path(f"{Path(path).resolve()}-journal").unlink(missing_ok=True)
        project = cls(path, author=author)
        project._whole = state  # It need not be read again.
        return project

    @property
    def seat(self) -> str:
        """Names the project with its author, so that one annotator's open tab never answers as another."""
        return self.identifier + (self.author and f"/{self.author}")

    def close(self) -> None:
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def whole(self) -> State:
        """With everyone's answers, less those that are in dispute."""
        with self._database.transaction():
            if self._database.row("SELECT identifier FROM project") != (self.identifier,):
                raise StorageError(f"{self.path}: the file now holds another project; open it again")
            last = self._database.row("SELECT key FROM steps WHERE id = ?", self._whole.revision)
            known = self._whole if last == (self._whole.key,) else State()
            new = read_entries(self._database, known.revision)
            self._whole = known.after(new) if new else known
            return self._whole

    def state(self) -> State:
        """As the author sees it. It is the same object for as long as no step is added."""
        with self._database.transaction():
            if (whole := self.whole()).ledger is not self._seen.ledger or self._seen.author != self.author:
                self._seen = whole.seen_by(self.author)
            return self._seen

    def states(self) -> tuple[State, State]:
        """The author's and the whole, of one moment."""
        with self._database.transaction():
            return self.state(), self.whole()

    def record(
        self, edit: Edit, key: str | None = None, seen: str | None = None, is_open: bool = False
    ) -> State:
        """Make one step, unless one with this `key` has been made. Its author knew of the step `seen`.

        If it `is_open`, it is made from everyone's answers, and hidden from no one.
        """
        with self._database.transaction(writes=True):
            look = self.whole if is_open else self.state
            earlier = look()
            if key in earlier.ledger.entries:
                return earlier
            if seen and seen not in earlier.ledger.entries:
                raise StaleError("it was made before the project's file was replaced by another copy")
            alteration = edit(earlier)
            entry = alteration and entry_of(alteration, earlier, key or secrets.token_hex(8), self.author)
            if not (alteration and entry):
                return earlier
            sources = [as_json(stored_source(each)) for each in alteration.sentences]
            add_entry(self._database, earlier.revision + 1, entry, sources)
            whole = self._whole.after([entry])
            state = whole if is_open else whole.seen_by(self.author)
            state.check(earlier, alteration.changes)
            # If the commit fails, the next call finds this state's key missing, and starts again.
            self._whole, self._seen = whole, state
        return state

    def merge(self, other: "Project") -> list[Entry]:
        """Take in the steps that only another copy has, and give those that are more than merges."""
        if other.identifier != self.identifier:
            raise InputError(f"{other.path}: not a copy of {self.path}; add its export with --text instead")
        theirs, aids = other.whole(), other._database.rows("SELECT * FROM aids")
        new = [
            entry for key, entry in theirs.ledger.entries.items() if key not in self.whole().ledger.entries
        ]
        sources = {line.id: other._stored(line.id)[1] for entry in new for line in entry.lines}
        with self._database.transaction(writes=True):
            ours = self.whole()
            new = [entry for entry in new if entry.step.key not in ours.ledger.entries]
            self._database.add("aids", [row for row in aids if self.aid(row[0]) is None])
            if not (news := [entry for entry in new if entry.step.kind != "merge"]):
                return []
            _refuse_rival_ids(new, ours, other.path)
            summary = f"Merged {count_of(len(news), 'change')} from another copy"
            own, last = next_step(ours, secrets.token_hex(8), self.author, "merge", summary), new[-1].step
            own = own._replace(clock=max(own.clock, last.clock + 1), parents=(*own.parents, last.key))
            for number, entry in enumerate([*new, Entry(own)], ours.revision + 1):
                add_entry(self._database, number, entry, [sources[line.id] for line in entry.lines])
        return news

    def state_at(self, key: str) -> State | None:
        """The whole of it, as the copy that made that step had it just afterwards."""
        entries = self.whole().ledger.ancestry(key)
        return State().after(entries) if entries else None

    def sources(self, numbers: Iterable[int], state: State | None = None) -> list[Sentence]:
        """Sentences as their files had them and mends have left them, without tags."""
        with self._database.transaction():
            text = (state or self.state()).text
            return [assembled(text.lines[number], text, self.identifier, self._source) for number in numbers]

    def originals(self, lines: Iterable[Line]) -> list[Sentence]:
        """Sentences as they were added."""
        with self._database.transaction():
            return [self._source(line.id) for line in lines]

    def files(self, state: State) -> dict[str, list[int]]:
        """The sentences that came from each file."""
        if self._files[0] is not state.text:
            names = dict(self._database.rows("SELECT id, json_extract(source, '$.file') FROM sentences"))
            files: dict[str, list[int]] = {}
            for number, line in enumerate(state.text.lines):
                files.setdefault(names.get(origin_of(line.id)) or "", []).append(number)
            self._files = state.text, files
        return self._files[1]

    def aid(self, name: str) -> bytes | None:
        found = self._database.row("SELECT content FROM aids WHERE name = ?", name)
        return found and found[0]

    def set_aid(self, name: str, content: bytes | None) -> None:
        """None removes it."""
        with self._database.transaction(writes=True):
            self._database.rows("DELETE FROM aids WHERE name = ?", name)
            self._database.add("aids", [] if content is None else [(name, content)])

    def estimates(self) -> list[tuple[str, int, float, float, float]]:
        """Without those that rest on more answers than are left."""
        query = "SELECT * FROM estimates WHERE answers <= ? ORDER BY rowid"
        return self._database.rows(query, len(self.state().answers))

    def add_estimate(self, answers: int, accuracy: float, low: float, high: float) -> None:
        with self._database.transaction(writes=True):
            row = now(), answers, accuracy, low, high
            if self._database.row("SELECT answers, accuracy FROM estimates ORDER BY rowid DESC") != row[1:3]:
                self._database.add("estimates", [row])

    def queue(self, state: State) -> list[Queued]:
        """The page's next questions, less those that have been settled since they were chosen."""
        rows = self._database.rows("SELECT * FROM queue WHERE author = ? ORDER BY rowid", self.author)
        return [
            Queued(*place, bool(spot_check), json.loads(ranked))
            for _, word, spot_check, ranked in rows
            if (place := state.text.place(word)) and place not in state.settled
        ]

    def keep_queue(self, questions: Sequence[Queued], chosen_in: State) -> None:
        rows = [
            (self.author, chosen_in.text.id(*each[:2]), each[2], as_json(each.ranked)) for each in questions
        ]
        with self._database.transaction(writes=True):
            if chosen_in.key in self.whole().ledger.entries:
                self._database.rows("DELETE FROM queue WHERE author = ?", self.author)
                self._database.add("queue", rows)

    def _stored(self, name: str) -> tuple[str, str]:
        query = "SELECT tokens, source FROM sentences JOIN steps ON step = steps.id WHERE sentences.id = ?"
        if not (row := self._database.row(f"{query} ORDER BY clock, key", name)):
            raise StorageError(f"{self.path}: the file was replaced while it was being read; try again")
        return row

    def _source(self, name: str) -> Sentence:
        return restored_sentence(*self._stored(name))


def _refuse_rival_ids(new: Sequence[Entry], ours: State, path: Path) -> None:
    """Earlier formats counted sentences and tags up, so two copies could give one number two meanings."""
    added = ours.text.added
    names = {change.tag: change.name for entry in reversed(ours.ledger.tag_steps) for change in entry.tags}
    lines = (line for entry in new for line in entry.lines)
    tags = (change for entry in new if entry.step.summary.startswith("Added") for change in entry.tags)
    if any(added.get(line.id, line) != line for line in lines) or any(
        names.get(change.tag, change.name) != change.name for change in tags
    ):
        cause = "both copies were given other text or tags by an earlier prgraph, so they cannot be merged"
        raise InputError(f"{path}: {cause}; add its export with --text instead")
