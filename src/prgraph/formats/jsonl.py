"""JSON Lines: `{"tokens": [...], "tags": [...]}`, or a text and its spans, on each line."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import accumulate, chain, groupby, pairwise
from math import prod
from typing import Any

from prgraph.base.errors import InputError
from prgraph.data.spans import OUTSIDE, marks_spans
from prgraph.formats.annotations import NAMED, column_keys, is_column
from prgraph.formats.choices import Choices, Column
from prgraph.formats.documents import Entity, entities, extents, read_spans
from prgraph.formats.header import TOKEN_NAMES, find, matching, tag_names
from prgraph.formats.lines import Lines
from prgraph.formats.messages import advice, error_at
from prgraph.formats.records import check_lists, sentences_from_text
from prgraph.formats.sentence import BY_MACHINE, Sentence

_SHAPE = 'each line should be one object, such as {"tokens": ["Hi"], "tags": ["INTJ"]}'
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
_SPAN_NAMES = ("labels?|spans|entities|ents|annotations",)
_STARTS = "sentence_starts"


def read_jsonl(lines: Lines, name: str, choices: Choices) -> Iterator[Sentence]:
    for number, line in lines:
        if not line.strip():
            continue
        record = _parse(line, name, number)
        by_machine = record.get(BY_MACHINE) is True and record.pop(BY_MACHINE)
        token_key = _key(record, "token", choices.token_column, TOKEN_NAMES, name, number)
        tokens = record[token_key] if token_key else None
        text_key = token_key if token_key and choices.token_column and isinstance(tokens, str) else "text"
        is_listed = isinstance(tokens, list) and dict not in map(type, tokens)
        is_listed &= not ("text" in record and choices.tag_column == "spans")
        if not is_listed and isinstance(record.get(text_key), str):
            sentences = _read_text(record, text_key, choices, name, number)
        else:
            record.pop(token_key or "", None)
            sentences = _read_tokens(record, tokens, choices, name, number)
        # The whole text is kept once, with the first of its sentences.
        for sentence in sentences[1:]:
            sentence.record = {key: value for key, value in record.items() if key not in ("text", text_key)}
        for sentence in sentences:
            sentence.by_machine = by_machine
            yield sentence


def with_columns(sentence: Sentence) -> Sentence:
    """Move the lemmas and their like from its record to its columns."""
    sentence.headings = column_keys(tuple(sentence.record))
    for key, heading in sentence.headings.items():
        if key in NAMED and is_column(sentence.record[heading], len(sentence.tokens)):
            sentence.columns[key] = sentence.record.pop(heading)
    return sentence


def _read_tokens(
    record: dict[str, Any], tokens: Any, choices: Choices, name: str, line: int
) -> list[Sentence]:
    tag_key = _key(record, "tag", choices.tag_column, tag_names(choices.column), name, line)
    tags, marks = record.pop(tag_key) if tag_key else None, record.pop("machine_tags", None)
    starts = record.pop(_STARTS, [0])
    check_lists(tokens, tags, marks, name, line)
    usable = [n for n in starts if type(n) is int and 0 < n < len(tokens)] if isinstance(starts, list) else []
    if starts != [0, *sorted(set(usable))]:
        raise error_at(name, line, f'"{_STARTS}" should list the first token of each sentence, from 0')
    whole = with_columns(Sentence(tokens, record=record))
    text = record.get("text")
    places = extents(tokens, text) if isinstance(text, str) else None
    spaces = [*(end < start for (_, end), (start, _) in pairwise(places)), True] if places else []
    tags, marks = tags or [None] * len(tokens), [mark or "" for mark in marks or ()]
    sentences, lines = [], [line] * len(tokens)
    for part in (slice(start, stop) for start, stop in pairwise([0, *usable, len(tokens)])):
        sentence = Sentence(file=name, format="jsonl", record=record, headings=whole.headings)
        sentence.columns = {key: values[part] for key, values in whole.columns.items()}
        sentences.append(sentence.fill(tokens[part], tags[part], lines[part], marks[part], spaces[part]))
    if places and "spans" in record and (marked := _entities(sentences, str(text))) is not None:
        given = _spans(record["spans"], str(text), name, line) if not choices.tag_column else marked
        if given is not None and sorted(span[:3] for span in given) != sorted(span[:3] for span in marked):
            remedy = "delete one of them" + advice(", or choose one with {}", "tag_column")
            raise error_at(name, line, f'the tags and the "spans" disagree; {remedy}')
        if given is not None:
            del record["spans"]
    return sentences


def _spans(listed: Any, text: str, name: str, line: int) -> list[Entity] | None:
    try:
        return read_spans(listed, text)
    except InputError as error:
        raise error_at(name, line, str(error)) from None


def _read_text(record: dict[str, Any], key: str, choices: Choices, name: str, number: int) -> list[Sentence]:
    text, spans = record[key], None
    if choices.tag_column is None:
        keys = [list(record)[index] for index in matching(record, _SPAN_NAMES)]
    else:
        keys = [_key(record, "tag", choices.tag_column, (), name, number) or ""]
    for span_key in keys:
        if (found := _spans(record[span_key], text, name, number)) is not None:
            spans = [*(spans or []), *((span.start, span.end, span.type) for span in found)]
            del record[span_key]
    if not (sentences := list(sentences_from_text(text, spans, choices.tokenizer, name, number))):
        raise error_at(name, number, f'"{key}" is empty; delete the line')
    for stale in ("tokens", "tags", "machine_tags", _STARTS) if choices.tag_column == "spans" else ():
        record.pop(stale, None)
    sentences[0].record = {"text": text} | record if key != "text" else record
    return [with_columns(sentences[0]), *sentences[1:]]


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


def format_jsonl(sentences: Iterable[Sentence]) -> Iterator[str]:
    """A line for each sentence, or for each document that was read from one line and is still whole."""
    for _, group in groupby(sentences, lambda s: (s.file, s.line) if s.format == "jsonl" else object()):
        document = list(group)
        text = document[0].record.get("text")
        if isinstance(text, str) and extents(chain(*(each.written_forms for each in document)), text):
            yield _line(document, _entities(document, text))
        else:
            yield from (_line([sentence], None) for sentence in document)


def _entities(document: list[Sentence], text: str) -> list[Entity] | None:
    """None unless every word has a tag of a scheme for spans."""
    tags = {tag or "" for sentence in document for tag in sentence.tag_cells()[0]}
    return entities(document, text) if tags == {OUTSIDE} or marks_spans(tags) else None


def _line(document: list[Sentence], found: list[Entity] | None) -> str:
    def joined(lists: Iterable[list[Any] | None]) -> list[Any]:
        pairs = zip(lists, document, strict=True)
        return list(chain.from_iterable(values or [None] * len(each.tokens) for values, each in pairs))

    first, (tags, marks) = document[0], zip(*map(Sentence.tag_cells, document), strict=True)
    record: dict[str, Any] = {"tokens": joined(each.tokens for each in document), "tags": joined(tags)}
    if any(each.machine_tags for each in document):
        record["machine_tags"] = joined(marks)
    if any(each.by_machine for each in document):
        record[BY_MACHINE] = True
    if document[1:]:
        record[_STARTS] = list(accumulate((len(each.tokens) for each in document[:-1]), initial=0))
    if found is not None:
        record["spans"] = list(map(_span, found))
    for key, value in first.record.items():
        record[f"other_{key}" if key in record else key] = value
    for key in first.columns:
        record[first.headings.get(key) or key] = joined(each.columns.get(key) for each in document)
    if first.confidences is not None:
        record["confidences"] = list(map(_rounded, joined(each.confidences for each in document)))
        record["confidence"] = _rounded(prod(each.confidence or 0 for each in document))
    return json.dumps(record, ensure_ascii=False) + "\n"


def _span(entity: Entity) -> dict[str, Any]:
    span = {"start": entity.start, "end": entity.end, "label": entity.type, "text": entity.text}
    return span if entity.confidence is None else span | {"confidence": _rounded(entity.confidence)}


def _rounded(probability: float) -> float:
    return float(f"{probability:.4g}")
