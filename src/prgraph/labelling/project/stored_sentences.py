"""How a project keeps a sentence as its file had it, without tags."""

import json
from pathlib import Path
from typing import Any

from prgraph.formats.annotations import column_keys
from prgraph.formats.conllu import columns_of
from prgraph.formats.jsonl import with_columns
from prgraph.formats.sentence import Sentence, WrittenToken

# Part of the format: the fields of a `Sentence` that are stored beside its tokens.
_SOURCE = (
    *("identifier", "opens_paragraph", "space_after", "multiwords", "columns", "line", "format"),
    *("headings", "conllu_field", "comments", "other_rows", "record"),
)


def stored_source(sentence: Sentence) -> dict[str, Any]:
    held = {name: value for name in _SOURCE if (value := getattr(sentence, name))}
    # Projects are passed on, and the folders of their maker's machine are no one else's business.
    return held | {"file": Path(sentence.file).name.encode(errors="replace").decode()}


def restored_sentence(tokens: str, source: str) -> Sentence:
    held = json.loads(source)
    sentence = Sentence(
        json.loads(tokens), **{name: held[name] for name in (*_SOURCE, "file") if name in held}
    )
    sentence.tags = [None] * len(sentence.tokens)
    sentence.multiwords = [WrittenToken(*each) for each in sentence.multiwords]
    sentence.other_rows = [(place, row) for place, row in sentence.other_rows]
    _migrate(sentence, held)
    return sentence


def _migrate(sentence: Sentence, held: dict[str, Any]) -> None:
    """Format 1 kept a treebank's rows, a table's cells and a record's keys, each in its own way."""
    words: list[list[str]] = []
    for row in held.get("conllu_rows", ()):
        if len(row) == 1:
            sentence.comments += row
            sentence.opens_paragraph |= row[0].startswith("# newpar")
        elif row[0].isdigit():
            words.append(row)
        else:
            sentence.other_rows.append((len(words), row))
    if words:
        sentence.columns = columns_of(words)
        if (forms := [row[1] for row in words]) != sentence.tokens:
            sentence.columns["form"] = list(forms)
    if rows := held.get("other_cells"):
        sentence.headings = column_keys(tuple(held.get("other_names") or [""] * len(rows[0])))
        sentence.columns = dict(zip(sentence.headings, map(list, zip(*rows, strict=True)), strict=True))
    if "other_keys" in held:
        sentence.record = held["other_keys"]
        with_columns(sentence)
