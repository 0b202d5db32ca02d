"""The tables of formats 1 and 2, as the steps of today's."""

import json
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from prgraph.base.errors import InputError
from prgraph.formats.annotations import HEAD_CONFIDENCE, UNCHECKED
from prgraph.labelling.project.arcs import checked_arcs
from prgraph.labelling.project.log import (
    HEAD,
    OUT,
    SKIP,
    TAG,
    YES,
    Entry,
    Step,
    Tables,
    TagChange,
    Value,
    Write,
    add_entry,
)
from prgraph.labelling.project.stored_sentences import restored_sentence
from prgraph.labelling.project.words import Line

_Row = tuple[int, int, str, Value, bool, str | None]
"""A sentence, a token, a field, its value, whether it is a spot check, and the file that gave it."""


def migrate(tables: Tables, version: int) -> None:
    """From the tables whose names start with `old_`. Every copy of a project gets the same ids."""

    def by_step(table: str, columns: str, since: int = 1) -> defaultdict[int, list[Any]]:
        found, query = defaultdict(list), f"SELECT step, {columns} FROM old_{table} ORDER BY rowid"
        for step, *row in tables.rows(query) if version >= since else ():
            found[step].append(row)
        return found

    file = "file" if version > 1 else "NULL"
    answers = [
        by_step("answers", f"sentence, token, '{TAG}', tag, spot_check, {file}"),
        by_step("cells", f"sentence, token, field, value, 0, {file}"),
        by_step("skips", f"sentence, token, '{SKIP}', '{YES}', 0, NULL"),
        by_step("handouts", f"sentence, token, '{OUT}', CASE WHEN is_out THEN '{YES}' END, 0, NULL", since=2),
    ]
    sentences, tags = (
        by_step("sentences", "id, tokens, source"),
        by_step("tags", ", ".join(TagChange._fields)),
    )
    keys: dict[int, str] = {}
    earlier = defaultdict[tuple[str, str], tuple[str, ...]](tuple)
    old = tables.rows("SELECT * FROM old_steps ORDER BY id")
    for clock, (number, key, time, kind, summary, target) in enumerate(old, 1):
        parents, keys[number] = (old[clock - 2][1],) if clock > 1 else (), key
        step = Step(key, clock, parents, time, "", kind, summary, keys.get(target))
        rows = [row for table in answers for row in table[number]]
        rows += _trees(sentences[number], {row[0] for row in rows})
        last = {(f"{sentence + 1}-{token + 1}", field): rest for sentence, token, field, *rest in rows}
        writes = [
            Write(step, *subject, value, spot_check, False, source, earlier[subject])
            for subject, (value, spot_check, source) in last.items()
        ]
        for subject in last:
            earlier[subject] += (key,)
        lines = [Line(str(name + 1), json.loads(tokens)) for name, tokens, _ in sentences[number]]
        entry = Entry(step, lines, (), [TagChange(*row) for row in tags[number]], writes)
        add_entry(tables, clock, entry, [source for _, _, source in sentences[number]])
    for table in "project", "estimates":
        tables.add(table, tables.rows(f"SELECT * FROM old_{table} ORDER BY rowid"))
    queue = (
        "SELECT '', (sentence + 1) || '-' || (token + 1), spot_check, ranked FROM old_queue ORDER BY rowid"
    )
    tables.add("queue", tables.rows(queue) if version > 1 else [])


def _trees(sentences: list[Any], trusted: set[int]) -> Iterator[_Row]:
    """Trees were only passed through. They count as checked where the rest of their sentence did."""
    for number, tokens, source in sentences:
        if number not in trusted or HEAD not in source and "conllu_rows" not in source:
            continue
        sentence = restored_sentence(tokens, source)
        if HEAD_CONFIDENCE in sentence.columns or any(sentence.columns.get(UNCHECKED, ())):
            continue
        try:
            arcs = checked_arcs(sentence, Line(str(number + 1), sentence.tokens).ids)
        except InputError:
            continue  # It stays in the sentence's source.
        yield from ((number, token, field, value, False, None) for token, field, value in arcs)
