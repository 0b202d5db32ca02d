"""Writing sentences in a chosen format, and saying what that format cannot hold."""

import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import TextIO

from prgraph.base.characters import normalise
from prgraph.base.errors import InputError
from prgraph.formats import conllu_writer, table
from prgraph.formats.annotations import UNCHECKED, as_cells, as_keys, not_in_columns, with_columns
from prgraph.formats.columns import format_columns
from prgraph.formats.conllu import FIELDS, FORM, ID
from prgraph.formats.jsonl import format_jsonl
from prgraph.formats.kinds import OUTPUT_FORMATS
from prgraph.formats.messages import advice, error_at, warn, warn_at
from prgraph.formats.sentence import GAP, Sentence
from prgraph.formats.sheets import FORMULA, write_csv, write_xlsx

_SHEETS = ("csv", "xlsx")
_BREAKS_A_ROW = re.compile(r"[\t\n\r\0]|^[\s\ufeff]|\s$")
_CHANGED_BY_SPREADSHEETS = {
    "tsv": (re.compile(f'"?(?:{FORMULA.pattern})'), "a formula"),
    "csv": (re.compile(r"([0+]\d+|\d+[/:-]\d+|\d{16,})$"), "a number or a date"),
}
_ID_LETTERS = "bcdfghjklmnpqrst"
_PLAIN_ID = re.compile(f"([{_ID_LETTERS}]{{5}}-)?")  # Before a sentence's number, it says nothing more.
# Few would miss these in a copy, so they count only when the output replaces the input.
_SLIGHT = {
    "spacing",
    "title rows",
    "the names of the columns",
    "the order of the columns",
    "the workbook's styles",
}


def write_sentences(
    sentences: Iterable[Sentence],
    stream: TextIO,
    format: str | None = None,
    column: str = "upos",
    warn_of_losses: bool = False,
    replaces_input: bool = False,
) -> None:
    """Write sentences as they arrive, by default in the output format nearest to the one they came in.

    XLSX goes to the stream's `buffer`. With `replaces_input`, any loss is an error.
    """
    if format not in (None, *OUTPUT_FORMATS):
        raise InputError(f"the output format is one of {', '.join(OUTPUT_FORMATS)}, not {format!r}")
    sentences = iter(sentences)
    if (first := next(sentences, None)) is None:
        return
    nearest = {"conllu": "conllu", "conllx": "conllu", "jsonl": "jsonl"}
    format = format or nearest.get(first.format, "conllu" if first.columns else "tsv")
    sentences = _writable(chain([first], sentences), format)
    sentences = (_carrying(sentence, format, column) for sentence in sentences)
    if warn_of_losses or replaces_input:
        sentences = _watched(sentences, format, column, replaces_input)
    if format != "conllu":
        sentences = map(as_keys if format == "jsonl" else as_cells, sentences)
    match format:
        case "jsonl":
            stream.writelines(map(format_jsonl, sentences))
        case "tsv":
            stream.writelines(map(format_columns, _warning_of_changes(sentences, format)))
        case "conllu":
            stream.writelines(_conllu(sentences, column))
        case "csv":
            write_csv(stream, table.table_rows(_identified(_warning_of_changes(sentences, format))))
        case "xlsx":
            write_xlsx(stream.buffer, table.table_rows(_identified(sentences)))


def with_tags(sentence: Sentence, tags: Sequence[str], keep: bool) -> Sentence:
    """A copy with a tagger's tags or, with `keep`, with those in its gaps."""
    tagged = without_confidences(sentence)
    kept: list[str | None] = sentence.tags if keep else [None] * len(sentence.tags)
    if sentence.machine_tags:  # The file tells the two kinds apart, so its copy does too.
        tagged.tags, tagged.machine_tags = kept, list(tags)
    else:
        tagged.tags = [old or new for old, new in zip(kept, tags, strict=True)]
    return tagged


def without_confidences(sentence: Sentence) -> Sentence:
    """A copy without the confidences that its file held, which belong to the tags that it came with."""
    keys = sentence.other_keys
    stale = ("confidence", "confidences") if "confidences" in keys else ()
    copy = replace(sentence, other_keys={key: value for key, value in keys.items() if key not in stale})
    conllu_writer.drop_confidences(copy)
    table.drop_confidences(copy)
    return copy


def _carrying(sentence: Sentence, format: str, column: str) -> Sentence:
    """Lemmas and features pass between CoNLL-U and a sheet, and from JSON Lines to either."""
    if (format in _SHEETS and not sentence.other_cells) or (format == "conllu" and not sentence.conllu_rows):
        return with_columns(sentence, (sentence.conllu_field or column).lower())
    return sentence


def _identified(sentences: Iterable[Sentence], joiner: str = " ") -> Iterator[tuple[str, Sentence]]:
    """Give each sentence an id that no other has. New ones get a prefix, so that files can be joined."""
    prefix, given = "", set[str]()
    for number, sentence in enumerate(sentences, 1):
        if not prefix:
            checksum = zlib.crc32(normalise(" ".join(sentence.tokens)).encode(errors="replace"))
            prefix = "".join(_ID_LETTERS[checksum >> 4 * place & 15] for place in range(5))
        identifier = normalise(joiner.join((sentence.identifier or "").split()))
        while identifier in given:
            identifier += f"-{number}"
        if identifier:
            given.add(identifier)
        yield identifier or f"{prefix}-{number}", sentence


def _conllu(sentences: Iterable[Sentence], column: str) -> Iterator[str]:
    warned = False
    for identifier, sentence in _identified(sentences, GAP):
        text, was_tidied = conllu_writer.format_conllu(sentence, identifier, column)
        if was_tidied and not warned:
            warned = True
            cause = "CoNLL-U forbids some of this sentence's white space, so it is trimmed or written as _"
            warn_at(sentence.file, sentence.line, cause)
        yield text


def _writable(sentences: Iterable[Sentence], format: str) -> Iterator[Sentence]:
    for sentence in sentences:
        tokens = [] if format == "conllu" and sentence.conllu_rows else sentence.tokens
        for text in (
            () if format == "jsonl" else (*tokens, *filter(None, sentence.tags + sentence.machine_tags))
        ):
            if _BREAKS_A_ROW.search(text):
                cause = f"{format} cannot hold the white space in {text[:40]!r}"
                raise error_at(sentence.file, sentence.line, cause + advice("; use {}", "to", "jsonl"))
        yield sentence


def _warning_of_changes(sentences: Iterable[Sentence], format: str) -> Iterator[Sentence]:
    """Escaping would change the word for every other reader of the file, so the user is told instead."""
    pattern, change = _CHANGED_BY_SPREADSHEETS[format]
    found = None
    for sentence in sentences:
        cells = chain(sentence.tokens, filter(None, sentence.tags), *sentence.other_cells)
        if not found and (found := next(filter(pattern.match, cells), None)):
            remedy = "import the output's columns as text" + advice(", or use {}", "to", "xlsx")
            cause = f"a spreadsheet would take {found[:40]!r} as {change}; {remedy}"
            warn_at(sentence.file, sentence.line, cause)
        yield sentence


def _watched(
    sentences: Iterable[Sentence], format: str, column: str, replaces_input: bool
) -> Iterator[Sentence]:
    by_file: dict[str, dict[str, None]] = {}
    for number, sentence in enumerate(sentences, 1):
        lost = by_file.setdefault(sentence.file, {})
        lost.update(dict.fromkeys(_losses(sentence, number, format, column)))
        if lost and replaces_input:
            cause = f"the output would replace this file and lose {', '.join(lost)}; write to another file"
            raise error_at(sentence.file, sentence.line, cause)
        yield sentence
    for file, lost in by_file.items():
        if named := [loss for loss in lost if loss not in _SLIGHT]:
            warn(f"{file}: left out of the {format} output: {', '.join(named)}")


def _losses(sentence: Sentence, number: int, format: str, column: str) -> Iterator[str]:
    yield from sorted(sentence.skipped)
    if sentence.format == "xlsx":
        yield "the workbook's styles"
    if format != "conllu":
        yield from _conllu_losses(sentence, format, sentence.conllu_field or column.upper())
        if sentence.multiwords:
            yield "multiword ranges"
    if format in ("tsv", "jsonl"):
        if sentence.identifier and not _PLAIN_ID.fullmatch(sentence.identifier.removesuffix(str(number))):
            yield "sentence ids"
        if not all(sentence.space_after) and "text" not in sentence.other_keys:
            yield "spacing"
    if format not in ("tsv", *_SHEETS) and sentence.other_cells:
        names = sentence.other_names or [""] * len(sentence.other_cells[0])
        for place in sorted(not_in_columns(sentence, names)):
            if any(row[place] not in ("", GAP) for row in sentence.other_cells):
                yield (
                    f"the column {names[place][:40]!r}"
                    if names[place]
                    else "columns other than the token and the tag"
                )
    if format == "tsv" and sentence.other_names:
        yield "the names of the columns"
    if format != "jsonl" and not_in_columns(sentence, list(sentence.other_keys)):
        yield 'keys other than "tokens" and "tags"'


def _conllu_losses(sentence: Sentence, format: str, field: str) -> Iterator[str]:
    """Ids, the text and the marks have their own places in a `Sentence`."""
    unchecked = "UNCHECKED|" * (UNCHECKED in sentence.columns)
    carried = re.compile(rf"(SpaceAfter|MachineTag|{unchecked}{re.escape(field)})=[^|]*\|?")
    for row in sentence.conllu_rows:
        if len(row) == 1:
            if not row[ID].startswith(("# sent_id =", "# text =")):
                yield "comments"
        elif not row[ID].isdigit():
            yield "multiword ranges" if "-" in row[ID] else "empty nodes"
        else:
            for name, cell in zip(FIELDS[FORM + 1 :], row[FORM + 1 :], strict=True):
                if (
                    name != field
                    and name.lower() not in sentence.columns
                    and cell != GAP
                    and carried.sub("", cell)
                ):
                    yield (
                        name
                        if format in _SHEETS or sentence.columns
                        else f"columns other than FORM and {field}"
                    )
