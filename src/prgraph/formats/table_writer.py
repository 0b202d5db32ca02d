"""Sentences into rows: those of a sheet, or the lines of a `tsv` file."""

import pickle
import tempfile
import warnings
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice, zip_longest
from typing import TypeVar

from prgraph.base.errors import InputError
from prgraph.base.limits import MAX_SHEET_ROWS
from prgraph.formats.cells import join_tabs
from prgraph.formats.choices import Choices
from prgraph.formats.columns import read_columns
from prgraph.formats.sentence import BY_MACHINE, GAP, MACHINE_COMMENT, MACHINE_TAG, POSITIONS, Sentence
from prgraph.formats.trees import WORD_NUMBER

Item = TypeVar("Item")
CONFIDENCES = ("confidence", "sentence_confidence")
_SENTENCES_TRIED = 200
_TAKEN = ("sentence", "token", "tag", "word", "form")


@contextmanager
def spooled(items: Iterable[Item]) -> Iterator[Iterator[Item]]:
    """Takes them all at once, and gives them again. They wait on disk."""

    def again() -> Iterator[Item]:
        while waiting.peek(1):
            yield pickle.load(waiting)

    with tempfile.TemporaryFile() as waiting:
        for item in items:
            pickle.dump(item, waiting)
        waiting.seek(0)
        yield again()


def within_a_sheet(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    rows = 1
    for sentence in sentences:
        if (rows := rows + len(sentence.tokens)) > MAX_SHEET_ROWS:
            raise InputError(f"a workbook's sheet holds only {MAX_SHEET_ROWS:,} rows; write CSV instead")
        yield sentence


def table_rows(sentences: Iterable[Sentence]) -> Iterator[Sequence[str]]:
    """A header, then a row for each token of the sentences, which have ids."""
    names = dict.fromkeys(["sentence", "token", "tag"])

    def noted(sentence: Sentence) -> dict[str, list[str]]:
        columns = {"sentence": [sentence.identifier or ""] * len(sentence.tokens), **_columns(sentence)}
        names.update(dict.fromkeys(columns))
        return columns

    # The header has only the columns that some sentence needs.
    with spooled(map(noted, sentences)) as waiting:
        yield list(names)
        for columns in waiting:
            yield from zip_longest(*(columns.get(name, ()) for name in names), fillvalue="")


def _columns(sentence: Sentence) -> dict[str, list[str]]:
    tags, marks = sentence.tag_cells()
    columns = {"token": sentence.tokens, "tag": [tag or "" for tag in tags]}
    if sentence.machine_tags:
        columns["machine_tag"] = [mark or "" for mark in marks]
    columns.update(zip(CONFIDENCES, _confidences(sentence), strict=False))
    if not all(sentence.space_after):
        columns["space_after"] = ["" if space else "no" for space in sentence.space_after]
    if sentence.opens_paragraph:
        columns["newpar"] = ["yes"] + [""] * (len(tags) - 1)
    if "head" in sentence.columns:
        columns[WORD_NUMBER] = POSITIONS[: len(tags)]
    for key, cells in sentence.columns.items():
        if key == WORD_NUMBER:
            columns.pop(key, None)
        columns[_heading(sentence, key, columns)] = [cell or "" for cell in cells]
    if sentence.by_machine:
        columns[BY_MACHINE] = ["yes"] * len(tags)
    return columns


def _heading(sentence: Sentence, key: str, taken: Container[str]) -> str:
    name = sentence.headings.get(key) or key
    while name in taken or name.casefold() in _TAKEN:
        name = f"other {name}"
    return name


def _confidences(sentence: Sentence) -> list[list[str]]:
    if (values := sentence.confidences) is None:
        return []
    return [[f"{value:.4g}" for value in values], [f"{sentence.confidence:.4g}"] * len(values)]


def format_tsv(sentences: Iterator[Sentence], with_comments: bool) -> Iterator[str]:
    """They all have the same columns. A header is written only if the file would not read back without it."""
    first = list(islice(sentences, _SENTENCES_TRIED))
    texts, model = [_tsv_lines(each, with_comments) for each in first], first[0]
    if any(model.headings.get(key, key) for key in model.columns) or not _reads_back(texts, first):
        names = [_heading(model, key, ()) for key in model.columns]
        names += [f"{MACHINE_TAG}="] * bool(model.machine_tags) + [*CONFIDENCES] * bool(model.confidences)
        yield join_tabs(["token", *names, "tag"]) + "\n\n"
    yield from chain(texts, (_tsv_lines(each, with_comments) for each in sentences))


def _reads_back(texts: list[str], sentences: list[Sentence]) -> bool:
    try:
        with warnings.catch_warnings(record=True, action="always") as doubts:
            found = list(read_columns(enumerate("".join(texts).split("\n"), 1), "", Choices()))
    except InputError:
        return False
    return not doubts and [(s.tokens, s.tags) for s in found] == [(s.tokens, s.tags) for s in sentences]


def _tsv_lines(sentence: Sentence, with_comments: bool) -> str:
    tags, marks = sentence.tag_cells()
    middle = [[" ".join((cell or "").split()) or GAP for cell in row] for row in sentence.columns.values()]
    if sentence.machine_tags:
        middle.append([f"{MACHINE_TAG}={mark or GAP}" for mark in marks])
    columns = [sentence.tokens, *middle, *_confidences(sentence), [tag or GAP for tag in tags]]
    join = join_tabs if '"' in "".join(chain(*columns)) else "\t".join
    comments = [MACHINE_COMMENT] if with_comments and sentence.by_machine else []
    return "\n".join([*comments, *map(join, zip(*columns, strict=True))]) + "\n\n"
