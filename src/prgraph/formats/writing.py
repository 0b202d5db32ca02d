"""Writing sentences in a chosen format, and saying what that format cannot hold."""

import re
import warnings
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TextIO

from prgraph.errors import InputError
from prgraph.formats.columns import format_columns
from prgraph.formats.conllu import FORM, ID, TAG_COLUMNS, format_conllu
from prgraph.formats.jsonl import format_jsonl
from prgraph.formats.lines import InputWarning, error_at, warn_at
from prgraph.formats.sentence import GAP, Sentence

OUTPUT_FORMATS = ("conllu", "tsv", "jsonl")
_BREAKS_A_ROW = r"[\t\n\r\0]|^[\s\ufeff]|\s$"
# Some CoNLL-U parsers also split columns at two spaces.
_UNWRITABLE = {"tsv": re.compile(_BREAKS_A_ROW), "conllu": re.compile(_BREAKS_A_ROW + "|  ")}
# Escaping these would change the word for every other reader of the file, so the user is told instead.
_FORMULA = re.compile(r'"?(=.|[-+@].*\w[(|!])')


def write_sentences(
    sentences: Iterable[Sentence],
    stream: TextIO,
    format: str | None = None,
    column: str = "upos",
    warn_of_losses: bool = False,
) -> None:
    """Write sentences as they arrive, by default in the output format nearest to the one they came in."""
    if format not in (None, *OUTPUT_FORMATS):
        raise InputError(f"the output format is one of {', '.join(OUTPUT_FORMATS)}, not {format!r}")
    lost: dict[str, None] = {}
    has_formula = False
    for number, sentence in enumerate(sentences, 1):
        format = format or {"conllu": "conllu", "conllx": "conllu", "jsonl": "jsonl"}.get(
            sentence.format, "tsv"
        )
        if format == "jsonl":
            stream.write(format_jsonl(sentence))
        else:
            _check_writable(sentence, format)
            stream.write(
                format_columns(sentence) if format == "tsv" else format_conllu(sentence, number, column)
            )
        if format == "tsv" and not has_formula:
            has_formula = _warn_of_formula(sentence)
        if warn_of_losses:
            lost.update(dict.fromkeys(_losses(sentence, number, format, column)))
    if lost:
        message = f"{sentence.file}: left out of the {format} output: {', '.join(lost)}"
        warnings.warn(message, InputWarning, stacklevel=2)


def _check_writable(sentence: Sentence, format: str) -> None:
    tokens = [] if format == "conllu" and sentence.conllu_rows else sentence.tokens
    for text in (*tokens, *filter(None, sentence.tags)):
        if _UNWRITABLE[format].search(text):
            cause = f"{format} cannot hold the white space in {text[:40]!r}; use --to jsonl"
            raise error_at(sentence.file, sentence.line, cause)


def _warn_of_formula(sentence: Sentence) -> bool:
    cells = chain(sentence.tokens, filter(None, sentence.tags), *sentence.other_cells)
    if formula := next(filter(_FORMULA.match, cells), None):
        cause = f"a spreadsheet would run {formula[:40]!r} as a formula; import the output's columns as text"
        warn_at(sentence.file, sentence.line, cause)
    return formula is not None


def _losses(sentence: Sentence, number: int, format: str, column: str) -> Iterator[str]:
    if format != "conllu":
        for row in sentence.conllu_rows:
            if len(row) == 1:
                yield "comments"
            elif not row[ID].isdigit():
                yield "multiword ranges" if "-" in row[ID] else "empty nodes"
            elif any(
                cell != GAP for index, cell in enumerate(row) if index not in (ID, FORM, TAG_COLUMNS[column])
            ):
                yield f"columns other than FORM and {column.upper()}"
        if sentence.identifier not in (None, str(number)):
            yield "sentence ids"
    if format != "tsv" and any(map(any, sentence.other_cells)):
        yield "columns other than the token and the tag"
    if format != "jsonl" and sentence.other_keys:
        yield 'keys other than "tokens" and "tags"'
