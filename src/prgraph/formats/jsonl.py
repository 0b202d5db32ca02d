"""JSON Lines: `{"tokens": [...], "tags": [...]}`, or a text and its spans, on each line."""

import json
import re
from collections.abc import Iterator
from typing import Any

from prgraph.formats.annotations import NAMED, column_keys, is_column
from prgraph.formats.choices import Choices, Column
from prgraph.formats.header import TOKEN_NAMES, find, matching, tag_names
from prgraph.formats.lines import Lines
from prgraph.formats.messages import advice, error_at
from prgraph.formats.records import as_spans, fill, sentences_from_text
from prgraph.formats.sentence import Sentence

_SHAPE = 'each line should be one object, such as {"tokens": ["Hi"], "tags": ["INTJ"]}'
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
_SPAN_NAMES = ("labels?|spans|entities|ents|annotations",)


def read_jsonl(lines: Lines, name: str, choices: Choices) -> Iterator[Sentence]:
    for number, line in lines:
        if not line.strip():
            continue
        record = _parse(line, name, number)
        token_key = _key(record, "token", choices.token_column, TOKEN_NAMES, name, number)
        tokens = record[token_key] if token_key else None
        text_key = token_key if token_key and choices.token_column and isinstance(tokens, str) else "text"
        is_listed = isinstance(tokens, list) and not any(isinstance(token, dict) for token in tokens)
        if not is_listed and isinstance(record.get(text_key), str):
            yield from map(with_columns, _read_text(record, text_key, choices, name, number))
            continue
        record.pop(token_key or "", None)
        tag_key = _key(record, "tag", choices.tag_column, tag_names(choices.column), name, number)
        tags, marks = record.pop(tag_key) if tag_key else None, record.pop("machine_tags", None)
        yield with_columns(
            fill(Sentence(file=name, format="jsonl", record=record), tokens, tags, number, marks)
        )


def with_columns(sentence: Sentence) -> Sentence:
    """Move the lemmas and their like from its record to its columns."""
    sentence.headings = column_keys(tuple(sentence.record))
    for key, heading in sentence.headings.items():
        if key in NAMED and is_column(sentence.record[heading], len(sentence.tokens)):
            sentence.columns[key] = sentence.record.pop(heading)
    return sentence


def _read_text(
    record: dict[str, Any], key: str, choices: Choices, name: str, number: int
) -> Iterator[Sentence]:
    text, spans = record[key], None
    if choices.tag_column is None:
        keys = [list(record)[index] for index in matching(record, _SPAN_NAMES)]
    else:
        keys = [_key(record, "tag", choices.tag_column, (), name, number) or ""]
    for span_key in keys:
        if (found := as_spans(record[span_key])) is not None:
            spans = [*(spans or []), *found]
            del record[span_key]
    sentences = list(sentences_from_text(text, spans, choices.tokenizer, name, number))
    if not sentences:
        raise error_at(name, number, f'"{key}" is empty; delete the line')
    for sentence in sentences:
        # The whole text is not repeated for each of its sentences.
        sentence.record = {k: value for k, value in record.items() if k != key or len(sentences) == 1}
        yield sentence


def _parse(line: str, name: str, number: int) -> dict[str, Any]:
    if number == 1 and re.match(r"\s*(\[\s*(\{|$)|\{\s*$)", line):
        cause = "this is one JSON document, as Label Studio exports; export CoNLL, or JSON Lines"
        raise error_at(name, number, f"{cause}: {_SHAPE}")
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


def _key(
    record: dict[str, Any],
    role: str,
    chosen: Column | None,
    synonyms: tuple[str, ...],
    name: str,
    number: int,
) -> str | None:
    """The key that the user chose, else "tokens" or "tags", else the one list that goes by a synonym."""
    if chosen is None and f"{role}s" in record:
        return f"{role}s"
    keys = [key for key, value in record.items() if chosen or isinstance(value, list)]
    found = [] if isinstance(chosen, int) else [keys[index] for index in find(keys, chosen, synonyms)]
    if chosen and not found:
        raise error_at(name, number, f"there is no key {chosen!r}; choose from {' '.join(keys[:20])}")
    if len(found) > 1:
        remedy = f'name one "{role}s"' + advice(", or choose one with {}", f"{role}_column")
        raise error_at(name, number, f'both "{found[0]}" and "{found[1]}" could be the {role}s; {remedy}')
    return found[0] if found else None


def format_jsonl(sentence: Sentence) -> str:
    tags, marks = sentence.tag_cells()
    record: dict[str, Any] = {"tokens": sentence.tokens, "tags": tags}
    if sentence.machine_tags:
        record["machine_tags"] = marks
    for key, value in sentence.record.items():
        record[f"other_{key}" if key in record else key] = value
    record |= {sentence.headings.get(key) or key: values for key, values in sentence.columns.items()}
    if sentence.confidences is not None:
        record["confidences"] = [float(f"{value:.4g}") for value in sentence.confidences]
        record["confidence"] = float(f"{sentence.confidence:.4g}")
    return json.dumps(record, ensure_ascii=False) + "\n"
