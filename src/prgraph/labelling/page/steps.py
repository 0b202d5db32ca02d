"""The steps that the page sends, as edits of the project."""

from functools import partial
from typing import Any

from prgraph.base.errors import InputError
from prgraph.labelling.project import edits
from prgraph.labelling.project.state import Answer, Cell
from prgraph.labelling.project.store import Edit


def parse_step(step: Any) -> tuple[Edit, str]:
    """The edit, and the key that its sender gave it."""
    match step:
        case {"key": str(key)} if 0 < len(key) <= 100:
            return _edit(step), key
    raise InputError("a step needs a key")


def _edit(step: Any) -> Edit:
    match step:
        case {"do": "answer", "answers": list(answers)} if isinstance(cells := step.get("cells", []), list):
            return partial(edits.answer, list(map(_answer, answers)), cells=list(map(_cell, cells)))
        case {"do": "skip", "sentence": int(sentence), "token": int(token)}:
            return partial(edits.skip, (sentence, token))
        case {"do": "add", "name": str(name), "description": str(description)}:
            return partial(edits.add_tag, name, description)
        case {"do": "rename", "tag": int(tag), "name": str(name), "description": str(description)}:
            return partial(edits.rename_tag, tag, name, description)
        case {"do": "merge", "tag": int(tag), "into": int(into)}:
            return partial(edits.merge_tags, tag, into)
        case {"do": "undo", "step": str(key)}:
            return partial(edits.undo, key)
    raise InputError("the step is not one that this version knows; reload the page")


def _cell(cell: Any) -> Cell:
    match cell:
        case {"sentence": int(sentence), "token": int(token), "field": str(field), "value": str(value)}:
            return Cell(sentence, token, field, value)
    raise InputError("a cell needs a sentence, a token, a field and a value")


def _answer(answer: Any) -> Answer:
    match answer:
        case {"sentence": int(sentence), "token": int(token), "tag": int() | None as tag}:
            return Answer(sentence, token, tag, bool(answer.get("spotCheck")))
    raise InputError("an answer needs a sentence, a token and a tag")
