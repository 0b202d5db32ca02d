"""A token on each line, first, with its tag last; an empty line after each sentence."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import takewhile

from prgraph.formats.cells import count_columns, join_tabs, split_spaces, split_tabs, used_width
from prgraph.formats.lines import Lines, error_at, peek, warn_at
from prgraph.formats.sentence import GAP, Sentence
from prgraph.formats.table import find_header, read_table

# `#` is a token like any other, so only what CoNLL-U would write, and Excel's `sep=`, count as comments.
_COMMENT = re.compile(r"(# ?[\w.-]+( \w+)? = [^\t]*|# new(doc|par)|sep=)\t*")
_DOCUMENT_START = "-DOCSTART-"


def read_columns(lines: Lines, name: str, column: str) -> Iterator[Sentence]:
    sample, lines = peek(line for line in lines if not _COMMENT.fullmatch(line[1]))
    sample = [(number, line) for number, line in sample if line.strip() and _DOCUMENT_START not in line]
    split = _splitter(sample, name)
    rows = ((number, split(line)) for number, line in lines)
    sample_rows = [(number, cells) for number, line in sample if any(cells := split(line))]
    if not sample_rows:
        return
    if header := find_header(iter(sample_rows), name, column):
        yield from read_table((row for row in rows if row[0] > header.line), header, name, "tsv")
        return

    # A sheet may start to the right of column A.
    margin = min(len(list(takewhile(lambda cell: not cell, cells))) for _, cells in sample_rows)
    width = _width([(number, cells[margin:]) for number, cells in sample_rows], name)
    tag_index = max(width - 1, 1)
    sentence = Sentence(file=name, format="tsv")
    for number, cells in rows:
        if not any(cells) or cells[0] == _DOCUMENT_START:
            if sentence.tokens:
                yield sentence
                sentence = Sentence(file=name, format="tsv")
            continue
        cells = cells if any(cells[:margin]) else cells[margin:]
        if len(cells) < width:
            remedy = "write _ for no tag" + (", and split columns by tabs" if " " in cells[0] else "")
            raise error_at(name, number, f"{count_columns(len(cells))} instead of {width}; {remedy}")
        if used_width(cells) > tag_index + 1:
            cause = f"{count_columns(used_width(cells))} instead of {width}"
            remedy = (
                "if tokens hold spaces, split columns by tabs"
                if split is split_spaces
                else "the tag comes last"
            )
            raise error_at(name, number, f"{cause}; {remedy}")
        sentence.add(cells[0], cells[tag_index] if len(cells) > tag_index else None, number)
        if width > 2:
            sentence.other_cells.append(cells[1:tag_index])
    if sentence.tokens:
        yield sentence


def _splitter(sample: list[tuple[int, str]], name: str) -> Callable[[str], list[str]]:
    """One separator serves the whole file, since a token may hold a space where tabs split the columns."""
    tabbed = sum("\t" in line.strip() for _, line in sample)
    spaced = [number for number, line in sample if " " in line.strip() and "\t" not in line.strip()]
    if len(spaced) > tabbed and 2 * (len(spaced) + tabbed) > len(sample):
        return split_spaces
    if tabbed:
        return split_tabs
    if spaced:
        warn_at(
            name, spaced[0], "most lines have one column, so this one is read as a token with a space in it"
        )
    for delimiter in ",;":
        if 2 * sum(delimiter in line.strip()[1:] for _, line in sample) > len(sample) > 2:
            cause = f"the columns seem to be split by {delimiter!r}; use --format csv, with a header row"
            raise error_at(name, sample[0][0], cause)
    return split_tabs


def _width(rows: list[tuple[int, list[str]]], name: str) -> int:
    """The widest layout that at least half of the rows have room for; the other rows are the faulty ones."""
    used = Counter(used_width(cells) for _, cells in rows)
    room = sorted(len(cells) for _, cells in rows)[len(rows) // 2]
    width = min(max(used), room)
    if width > 2 and len(rows) > 2 and 0.9 * len(rows) <= sum(cells[0].isdecimal() for _, cells in rows):
        remedy = "add a header row that names the token and tag columns, or use --format conllu"
        raise error_at(name, rows[0][0], f"the first column holds numbers, not tokens; {remedy}")
    if width > 2 and 2 * used[width] < len(rows):
        line = next(number for number, cells in rows if used_width(cells) >= width)
        cause = f"tags are read from column {width}, which is mostly empty; a header row can name another"
        warn_at(name, line, cause)
    return width


def format_columns(sentence: Sentence) -> str:
    lines = []
    for index, (token, tag) in enumerate(zip(sentence.tokens, sentence.tags, strict=True)):
        middle = (
            [" ".join(cell.split()) or GAP for cell in sentence.other_cells[index]]
            if sentence.other_cells
            else []
        )
        if sentence.confidences is not None:
            middle += [f"{sentence.confidences[index]:.4g}", f"{sentence.confidence:.4g}"]
        lines.append(join_tabs([token, *middle, tag or GAP]) + "\n")
    return "".join(lines) + "\n"
