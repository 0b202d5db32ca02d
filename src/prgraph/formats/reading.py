"""Choosing a reader for a file."""

from collections.abc import Iterator
from functools import partial

from prgraph.base.errors import InputError
from prgraph.base.storage import StrPath
from prgraph.formats import webanno
from prgraph.formats.choices import Choices, Column, Cut, as_column
from prgraph.formats.columns import read_columns
from prgraph.formats.conllu import DECLARED_COLUMNS, read_conllu
from prgraph.formats.header import columns_in
from prgraph.formats.jsonl import read_jsonl
from prgraph.formats.kinds import INPUT_FORMATS, choose_format, format_of, is_conll_x, why_unreadable
from prgraph.formats.lines import peek, read_lines
from prgraph.formats.messages import display_name
from prgraph.formats.running_text import Passage, passages
from prgraph.formats.sentence import Sentence
from prgraph.formats.sheets import csv_rows, xlsx_rows
from prgraph.formats.table import TableReader
from prgraph.formats.text import read_inline, read_text


def read_file(
    path: StrPath,
    cut: Cut,
    format: str | None = None,
    encoding: str = "utf-8",
    *,
    column: str = "upos",
    token_column: Column | None = None,
    tag_column: Column | None = None,
    tokenize: bool = False,
) -> Iterator[Sentence | Passage]:
    """As `read_sentences`, but running text comes as passages. Only documents are `cut` here."""
    if format not in (None, *INPUT_FORMATS):
        raise InputError(f"the format is one of {', '.join(INPUT_FORMATS)}, not {format!r}")
    if column not in ("upos", "xpos"):
        raise InputError(f"the tag column is upos or xpos, not {column!r}")
    choices = Choices(column, as_column(token_column), as_column(tag_column), cut)
    if token_column is not None and choices.token_column == choices.tag_column:
        raise InputError(f"the column {token_column!r} cannot hold both the tokens and the tags")

    def sentences() -> Iterator[Sentence | Passage]:
        if format is None and (cause := why_unreadable(path)):
            raise InputError(f"{display_name(path)}: {cause}")
        sentence = None
        for sentence in _open(path, format, encoding, choices, tokenize):
            yield sentence
        if sentence is None:
            raise InputError(f"{display_name(path)}: the file is empty: it has no sentences")

    return sentences()


def _open(
    path: StrPath, format: str | None, encoding: str, choices: Choices, tokenize: bool
) -> Iterator[Sentence | Passage]:
    name, is_header = display_name(path), partial(columns_in, choices=choices)
    if (format or format_of(path)) == "xlsx":
        return iter(TableReader(xlsx_rows(path, is_header), name, "xlsx", choices))
    numbered, lines = peek(read_lines(path, encoding))
    sample = [line for _, line in numbered]
    format = format or choose_format(path, sample, tokenize, bool(choices.token_column or choices.tag_column))
    if format == "conllx" and not is_conll_x(sample):
        format = "tsv"
    match format:
        case "tsv" if any(line.startswith(webanno.SIGNATURE) for line in sample[:1]):
            return webanno.read_webanno(lines, name, choices)
        case "tsv" if not any(map(DECLARED_COLUMNS.match, sample[:1])):
            return read_columns(lines, name, choices)
        case "conllu" | "conllx" | "tsv":
            return read_conllu(lines, name, "conllx" if format == "conllx" else "conllu", choices)
        case "csv":
            return iter(TableReader(csv_rows(lines, name, is_header), name, "csv", choices))
        case "jsonl":
            return read_jsonl(lines, name, choices)
        case "inline":
            return read_inline(lines, name, choices)
    return passages(lines, name) if tokenize else read_text(lines, name)
