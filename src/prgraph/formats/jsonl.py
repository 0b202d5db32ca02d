"""JSON Lines: `{"tokens": [...], "tags": [...]}`, or a text and its spans, on each line."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import accumulate, groupby, pairwise
from math import prod
from operator import attrgetter
from typing import Any

from prgraph.base.errors import InputError
from prgraph.formats.annotations import HEAD_CONFIDENCE, NAMED, column_keys, is_column
from prgraph.formats.choices import Choices, Column
from prgraph.formats.documents import Entity, lay_out, marked_entities, read_spans, word_extents
from prgraph.formats.header import TOKEN_NAMES, find, matching, only, tag_names
from prgraph.formats.lines import Lines
from prgraph.formats.messages import advice, at_line
from prgraph.formats.records import check_lists, sentences_from_text
from prgraph.formats.sentence import BY_MACHINE, RUNNING_TEXT, SPLIT_TEXT, Sentence
from prgraph.formats.trees import TREE_COLUMNS

Record = dict[str, Any]
_SHAPE = 'each line should be one object, such as {"tokens": ["Hi"], "tags": ["INTJ"]}'
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
_SPAN_NAMES = ("labels?|spans|entities|ents|annotations",)
_STARTS = "sentence_starts"
_encoded = json.JSONEncoder(ensure_ascii=False).encode


def read_jsonl(lines: Lines, name: str, choices: Choices) -> Iterator[Sentence]:
    for number, line in (each for each in lines if each[1].strip()):
        with at_line(name, number):
            record = _parse(line, number == 1)
            by_machine = record.get(BY_MACHINE) is True and record.pop(BY_MACHINE)
            key = _key(record, "token", choices.token_column, TOKEN_NAMES)
            tokens = record.get(key)
            text_key = key if choices.token_column and isinstance(tokens, str) else "text"
            is_listed = isinstance(tokens, list) and dict not in map(type, tokens)
            if isinstance(record.get(text_key), str) and (not is_listed or choices.tag_column == "spans"):
                sentences = _read_text(record, text_key, choices, name, number)
            else:
                sentences = _read_tokens(record, record.pop(key, None), choices, number)
        for sentence in sentences:
            if sentence is not sentences[0]:  # The whole text is kept once, with the first of its sentences.
                sentence.record = {k: value for k, value in record.items() if k not in ("text", text_key)}
            sentence.file, sentence.by_machine = name, by_machine
            yield sentence


def with_columns(sentence: Sentence) -> Sentence:
    """Move the lemmas and their like from its record to its columns."""
    sentence.headings = column_keys(tuple(sentence.record))
    for key, heading in sentence.headings.items():
        if key == "head" and isinstance(heads := sentence.record[heading], list):
            sentence.record[heading] = [str(head) if type(head) is int else head for head in heads]
        if key in (*NAMED, *TREE_COLUMNS) and is_column(sentence.record[heading], len(sentence.tokens)):
            sentence.columns[key] = sentence.record.pop(heading)
    return sentence


def _read_tokens(record: Record, tokens: Any, choices: Choices, line: int) -> list[Sentence]:
    tags = record.pop(_key(record, "tag", choices.tag_column, tag_names(choices.column)), None)
    marks, starts = record.pop("machine_tags", None), record.pop(_STARTS, [0])
    check_lists(tokens, tags, marks)
    usable = [n for n in starts if type(n) is int and 0 < n < len(tokens)] if isinstance(starts, list) else []
    if starts != [0, *sorted(set(usable))]:
        raise InputError(f'"{_STARTS}" should list the first token of each sentence, from 0')
    tags, marks = tags or [None] * len(tokens), [mark or "" for mark in marks or ()]
    whole, sentences = with_columns(Sentence(tokens, record=record)) if record else None, []
    for start, stop in pairwise([0, *usable, len(tokens)]):
        sentences.append(sentence := Sentence(format="jsonl", record=record))
        sentence.fill(tokens[start:stop], tags[start:stop], [line] * (stop - start), marks[start:stop])
        if whole:
            sentence.headings = whole.headings
            sentence.columns = {key: values[start:stop] for key, values in whole.columns.items()}
    is_document = isinstance(text := record.get("text"), str) and lay_out(sentences, text)
    if is_document and "spans" in record and (marked := marked_entities(sentences, str(text))) is not None:
        if (given := marked if choices.tag_column else read_spans(record["spans"], str(text))) is not None:
            del record["spans"]
        if given is not None and {span[:3] for span in given} != {span[:3] for span in marked}:
            remedy = "delete one of them" + advice(", or choose one with {}", "tag_column")
            raise InputError(f'the tags and the "spans" disagree; {remedy}')
    return sentences


def _read_text(record: Record, key: str, choices: Choices, name: str, number: int) -> list[Sentence]:
    text, spans = record[key], None
    keys = [list(record)[index] for index in matching(record, _SPAN_NAMES)]
    for span_key in [_key(record, "tag", choices.tag_column, ())] if choices.tag_column else keys:
        if (found := read_spans(record[span_key], text)) is not None:
            spans = [*(spans or []), *((span.start, span.end, span.type) for span in found)]
            del record[span_key]
    if not (sentences := list(sentences_from_text(text, spans, choices.cut, name, number))):
        raise InputError(f'"{key}" is empty; delete the line')
    for stale in ("tokens", "tags", "machine_tags", _STARTS) if choices.tag_column == "spans" else ():
        record.pop(stale, None)
    if "\n" in text:
        lay_out(sentences, text)
    sentences[0].record = {"text": text} | record if key != "text" else record
    return [with_columns(sentences[0]), *sentences[1:]]


def _parse(line: str, is_first: bool) -> Record:
    if is_first and re.match(r"\s*(\[\s*(\{|$)|\{\s*$)", line):
        cause = "this is one JSON document, as Label Studio exports; export CoNLL, or JSON Lines"
        raise InputError(f"{cause}: {_SHAPE}")
    try:
        record = json.loads(line)
    except (ValueError, RecursionError) as error:
        where = f" at character {error.pos + 1}" if isinstance(error, json.JSONDecodeError) else ""
        raise InputError(f"not valid JSON{where}; {_SHAPE}") from error
    if not isinstance(record, dict):
        raise InputError(_SHAPE)
    if "\\u" in line and _LONE_SURROGATE.search(_encoded(record)):
        raise InputError("a \\u escape stands for half of a character")
    return record


def _key(record: Record, role: str, chosen: Column | None, synonyms: tuple[str, ...]) -> str:
    """The key that the user chose, else "tokens" or "tags", else the one list that goes by a synonym."""
    if chosen is None and f"{role}s" in record:
        return f"{role}s"
    keys = [key for key, value in record.items() if chosen or isinstance(value, list)]
    found = find(keys, chosen and str(chosen), synonyms)
    return keys[only(found, keys, role, chosen)] if found or chosen else f"{role}s"


def format_jsonl(sentences: Iterable[Sentence]) -> Iterator[str]:
    """A line for each sentence, or for each document that was read from one line and is still whole."""
    for _, group in groupby(sentences, lambda s: (s.file, s.line) if s.format == "jsonl" else object()):
        first, *_ = document = list(group)
        held = {"text": first.text} if first.format in (RUNNING_TEXT, SPLIT_TEXT) else first.record
        if isinstance(text := held.get("text"), str) and word_extents(document, text):
            yield _line(document, held, marked_entities(document, text))
        else:
            yield from [_line([sentence], sentence.record, None) for sentence in document]


def _line(document: list[Sentence], held: Record, found: list[Entity] | None) -> str:
    def joined(lists: Iterable[list[Any] | None]) -> list[Any]:
        whole: list[Any] = []
        for values, each in zip(lists, document, strict=True):
            whole += values or [None] * len(each.tokens)
        return whole

    first, (tags, marks) = document[0], zip(*map(Sentence.tag_cells, document), strict=True)
    record: Record = {"tokens": first.tokens, "tags": tags[0]}
    if document[1:]:
        record = {"tokens": joined(each.tokens for each in document), "tags": joined(tags)}
        record[_STARTS] = list(accumulate((len(each.tokens) for each in document[:-1]), initial=0))
    if any(map(attrgetter("machine_tags"), document)):
        record["machine_tags"] = joined(marks)
    if any(map(attrgetter("by_machine"), document)):
        record[BY_MACHINE] = True
    if found is not None:
        record["spans"] = list(map(_span, found))
    for key, value in held.items():
        record[f"other_{key}" if key in record else key] = value
    for key in first.columns:
        record[first.headings.get(key) or key] = joined([each.columns.get(key) for each in document])
    if first.head_confidences is not None:
        record[HEAD_CONFIDENCE] = list(map(float, record[HEAD_CONFIDENCE]))
    if first.confidences is not None:
        record["confidences"] = list(map(_rounded, joined([each.confidences for each in document])))
        record["confidence"] = _rounded(prod(each.confidence or 0 for each in document))
    return _encoded(record) + "\n"


def _span(entity: Entity) -> Record:
    span = {"start": entity.start, "end": entity.end, "label": entity.type, "text": entity.text}
    return span if entity.confidence is None else span | {"confidence": _rounded(entity.confidence)}


def _rounded(probability: float) -> float:
    return float(f"{probability:.4g}")
