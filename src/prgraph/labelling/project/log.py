"""The steps of a project, and their rows in its file."""

import json
from collections import defaultdict
from collections.abc import Sequence
from sys import intern
from typing import Any, NamedTuple, Protocol

from prgraph.labelling.project.words import Line, Mend, Word

TAG, HEAD, RELATION = "tag", "head", "deprel"
ROOT = "0"
"""The head of a sentence's root."""
SKIP, SKIP_HEAD, OUT, TEAM = NOTES = "skip", "skip head", "out", "team"
"""The fields that are not columns of the text. Their answers never disagree: the last one holds."""
YES = "yes"
Value = int | str | None
"""A tag's number, a head's id, the text of another column, or None for nothing checked."""


class Step(NamedTuple):
    key: str
    clock: int
    parents: tuple[str, ...]
    time: str
    author: str
    kind: str
    summary: str
    target: str | None

    @property
    def order(self) -> tuple[int, str]:
        return self.clock, self.key


class TagChange(NamedTuple):
    """None leaves that part of the tag as it is, so that each part can be undone by itself."""

    tag: int
    name: str | None = None
    description: str | None = None
    merged_into: int | None = None

    @property
    def parts(self) -> dict[str, object]:
        return {part: value for part in self._fields[1:] if (value := getattr(self, part)) is not None}


class Write(NamedTuple):
    """One answer, about any field of a word."""

    step: Step
    word: str
    field: str
    value: Value
    spot_check: bool = False
    is_blind: bool = False
    file: str | None = None
    replaces: tuple[str, ...] = ()


class Entry(NamedTuple):
    step: Step
    lines: Sequence[Line] = ()
    mends: Sequence[Mend] = ()
    tags: Sequence[TagChange] = ()
    writes: Sequence[Write] = ()


class Tables(Protocol):
    def rows(self, query: str, *values: object) -> list[Any]: ...

    def add(self, table: str, rows: Sequence[tuple[object, ...]]) -> None: ...


def read_entries(tables: Tables, after: int) -> list[Entry]:
    """Those after that many, in the order in which the file got them."""

    def by_step(table: str, columns: str = "*") -> defaultdict[int, list[Any]]:
        found = defaultdict(list)
        for row in tables.rows(f"SELECT {columns} FROM {table} WHERE step > ? ORDER BY step, rowid", after):
            found[row[0]].append(row[1:])
        return found

    if not (steps := tables.rows("SELECT * FROM steps WHERE id > ? ORDER BY id", after)):
        return []
    lines, (mends, tags, answers) = by_step("sentences", "step, id, tokens"), map(by_step, _TABLES)
    return [
        Entry(
            step := Step(key, clock, tuple(json.loads(parents)), *rest),
            [Line(name, json.loads(tokens)) for name, tokens in lines[number]],
            [_mend(*row) for row in mends[number]],
            [TagChange(*row) for row in tags[number]],
            [_write(step, *row) for row in answers[number]],
        )
        for number, key, clock, parents, *rest in steps
    ]


def add_entry(tables: Tables, number: int, entry: Entry, sources: Sequence[str]) -> None:
    """`sources` has what its file held beside the tokens of each of its sentences."""
    step, lines = entry.step, zip(entry.lines, sources, strict=True)
    tables.add("steps", [(number, *step[:2], as_json(step.parents), *step[3:])])
    tables.add("sentences", [(number, line.id, as_json(line.tokens), source) for line, source in lines])
    tables.add("mends", [(number, mend.kind, *map(as_json, mend[1:])) for mend in entry.mends])
    tables.add("tags", [(number, *change) for change in entry.tags])
    tables.add("answers", [(number, *write[1:-1], as_json(write.replaces)) for write in entry.writes])


def as_json(value: object) -> str:
    return _ENCODER.encode(value) if value != () else "[]"


_TABLES = ("mends", "tags", "answers")
_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))


def _mend(kind: str, ids: str, was: str, words: str) -> Mend:
    old, new = (tuple(word and Word(*word) for word in json.loads(each)) for each in (was, words))
    return Mend(kind, tuple(json.loads(ids)), old, new)


def _write(
    step: Step, word: str, field: str, value: Value, check: int, blind: int, file: str | None, replaces: str
) -> Write:
    earlier = () if replaces == "[]" else tuple(json.loads(replaces))
    return Write(
        step, intern(word), intern(field), value, bool(check), bool(blind), file and intern(file), earlier
    )
