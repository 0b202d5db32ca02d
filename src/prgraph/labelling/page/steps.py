"""The steps that the page sends, as edits of the project."""

from functools import partial
from typing import Any

from prgraph.base.errors import InputError
from prgraph.labelling.project import edits
from prgraph.labelling.project.state import Tag, WordChange
from prgraph.labelling.project.store import Edit

_UNKNOWN = "the step is not one that this version knows; reload the page, and make it again"


def parse_step(step: Any) -> tuple[Edit, str, str]:
    """The edit, the key that its sender gave it, and the key of the last step that the sender had seen."""
    match step:
        case {"key": str(key), "seen": str(seen)} if 0 < len(key) <= 100 and seen:
            return _edit(step), key, seen
    raise InputError(_UNKNOWN)


def _edit(step: Any) -> Edit:
    match step:
        case {"do": "answer", "changes": list(changes)}:
            return partial(edits.answer, list(map(_change, changes)))
        case {"do": "skip", "sentence": int(sentence), "token": int(token)}:
            return partial(edits.skip, (sentence, token))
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


def _tag(tag: Any) -> Tag:
    match tag:
        case {"id": int(number), "name": str(name), "description": str(description)}:
            return Tag(number, name, description)
    raise InputError(_UNKNOWN)


def _change(change: Any) -> WordChange:
    match change:
        case {
            "sentence": int(sentence),
            "token": int(token),
            "field": str(field),
            "value": int() | str() | None as value,
            "was": int() | str() | None as was,
        }:
            return WordChange(sentence, token, field, value, was, bool(change.get("spotCheck")))
    raise InputError(_UNKNOWN)
