"""JSON Lines: `{"tokens": [...], "tags": [...]}` on each line."""

import json
import re
from collections.abc import Iterator
from typing import Any

from prgraph.formats.lines import Lines, error_at
from prgraph.formats.sentence import Sentence
from prgraph.formats.table import TAG_NAMES, TOKEN_NAMES, matching

_SHAPE = 'each line should be one object, such as {"tokens": ["Hi"], "tags": ["INTJ"]}'
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


def read_jsonl(lines: Lines, name: str, column: str) -> Iterator[Sentence]:
    tag_names = ("xpos(tags?)?", *TAG_NAMES) if column == "xpos" else TAG_NAMES
    for number, line in lines:
        if not line.strip():
            continue
        record = _parse(line, name, number)
        tokens = _take(record, "tokens", TOKEN_NAMES, name, number)
        tags = _take(record, "tags", tag_names, name, number)
        if not isinstance(tokens, list) or not all(isinstance(token, str) for token in tokens):
            raise error_at(name, number, '"tokens" should be a list of strings')
        if not tokens:
            raise error_at(name, number, '"tokens" is empty; delete the line')
        tags = [None] * len(tokens) if tags is None else tags
        if not isinstance(tags, list) or not all(isinstance(tag, str | None) for tag in tags):
            raise error_at(name, number, '"tags" should be a list of strings, with null for no tag')
        if len(tags) != len(tokens):
            raise error_at(name, number, f"{len(tokens)} tokens but {len(tags)} tags; write null for no tag")
        sentence = Sentence(file=name, format="jsonl", other_keys=record)
        for token, tag in zip(tokens, tags, strict=True):
            sentence.add(token, tag, number)
        yield sentence


def _parse(line: str, name: str, number: int) -> dict[str, Any]:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError) as error:
        where = f" at character {error.pos + 1}" if isinstance(error, json.JSONDecodeError) else ""
        raise error_at(name, number, f"not valid JSON{where}; {_SHAPE}") from error
    if not isinstance(record, dict):
        raise error_at(name, number, _SHAPE)
    if "\\u" in line and _LONE_SURROGATE.search(json.dumps(record, ensure_ascii=False)):
        raise error_at(name, number, "a \\u escape stands for half of a character")
    return record


def _take(record: dict[str, Any], key: str, synonyms: tuple[str, ...], name: str, number: int) -> Any:
    """Remove the value of `key` or, failing that, of the one list that goes by a synonym."""
    if key in record:
        return record.pop(key)
    lists = [other for other, value in record.items() if isinstance(value, list)]
    found = [lists[index] for index in matching(lists, synonyms)]
    if len(found) > 1:
        raise error_at(
            name, number, f'both "{found[0]}" and "{found[1]}" could be the {key}; name one "{key}"'
        )
    return record.pop(found[0]) if found else None


def format_jsonl(sentence: Sentence) -> str:
    record = {"tokens": sentence.tokens, "tags": sentence.tags, **sentence.other_keys}
    if sentence.confidences is not None:
        record["confidences"] = [float(f"{value:.4g}") for value in sentence.confidences]
        record["confidence"] = float(f"{sentence.confidence:.4g}")
    return json.dumps(record, ensure_ascii=False) + "\n"
