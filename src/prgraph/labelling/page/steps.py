"""The steps that the page sends, as edits of the project. They name words by ids, which mends leave alone."""

from functools import partial
from typing import Any, NamedTuple

from prgraph.base.errors import InputError
from prgraph.labelling.project import edits, mends
from prgraph.labelling.project.alteration import Edit
from prgraph.labelling.project.ledger import Tag
from prgraph.labelling.project.log import SKIP, SKIP_HEAD
from prgraph.labelling.project.state import State, WordChange
from prgraph.labelling.project.store import Project

_UNKNOWN = "the step is not one that this version knows; reload the page, and make it again"


class Sent(NamedTuple):
    edit: Edit
    key: str
    seen: str
    """The key of the last step that the sender had seen."""
    is_open: bool


def parse_step(step: Any, project: Project) -> Sent:
    match step:
        case {"key": str(key), "seen": str(seen)} if 0 < len(key) <= 100 and seen:
            return Sent(_edit(step, project), key, seen, step.get("do") == "settle")
    raise InputError(_UNKNOWN)


def _edit(step: Any, project: Project) -> Edit:
    match step:
        case {"do": "answer", "changes": list(changes)}:
            return lambda state: edits.answer([_change(each, state) for each in changes], state)
        case {"do": "settle", "changes": list(changes), "sides": list(sides)}:
            return lambda state: edits.settle(
                [_change(each, state) for each in changes], _texts(sides), state
            )
        case {"do": "skip" | "skip head" as what, "word": str(word)}:
            return lambda state: edits.skip(state.place(word), state, SKIP if what == "skip" else SKIP_HEAD)
        case {
            "do": "recut",
            "ids": list(ids),
            "old": list(old),
            "forms": list(forms),
            "token": str() | None as token,
        }:
            seen = list(zip(_texts(ids), _texts(old), strict=False))
            return partial(mends.recut, project, seen, _texts(forms), token, bool(step.get("everywhere")))
        case {"do": "split", "word": str(word)}:
            return partial(mends.split, project, word)
        case {"do": "join", "word": str(word)}:
            return partial(mends.join, word)
        case {"do": "remove", "first": str(first), "last": str(last)}:
            return partial(mends.remove, first, last)
        case {"do": "remove", "file": str(name)}:
            return partial(mends.remove_file, project, name)
        case {"do": "add", "name": str(name), "description": str(description)}:
            return partial(edits.add_tag, name, description)
        case {"do": "rename", "tag": tag, "name": str(name), "description": str(description)}:
            return partial(edits.rename_tag, _tag(tag), name, description)
        case {"do": "merge", "tag": tag, "into": into}:
            return partial(edits.merge_tags, _tag(tag), _tag(into))
        case {"do": "undo", "step": str(key)}:
            return partial(edits.undo, key)
        case {"do": "redo", "step": str(key)}:
            return partial(edits.redo, key)
    raise InputError(_UNKNOWN)


def _texts(items: list[Any]) -> list[str]:
    if not all(isinstance(item, str) for item in items):
        raise InputError(_UNKNOWN)
    return items


def _tag(tag: Any) -> Tag:
    match tag:
        case {"id": int(number), "name": str(name), "description": str(description)}:
            return Tag(number, name, description)
    raise InputError(_UNKNOWN)


def _change(change: Any, state: State) -> WordChange:
    match change:
        case {
            "word": str(word),
            "field": str(field),
            "value": int() | str() | None as value,
            "was": int() | str() | None as was,
        }:
            return WordChange(*state.place(word), field, value, was, bool(change.get("spotCheck")))
    raise InputError(_UNKNOWN)
