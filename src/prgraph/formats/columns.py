"""A token on each line, in columns split by tabs or spaces; an empty line after each sentence."""

import re
from collections.abc import Callable, Iterator
from itertools import chain, pairwise

from prgraph.formats.cells import join_tabs, split_spaces, split_tabs
from prgraph.formats.choices import Choices
from prgraph.formats.lines import Lines, Rows, peek
from prgraph.formats.markup import Markup, may_be_markup
from prgraph.formats.messages import advice, error_at, warn_at
from prgraph.formats.sentence import GAP, MACHINE_TAG, Sentence
from prgraph.formats.table import Asides, read_table

_SENTENCE_ID = re.compile(r"# ?sent_id = (.*\S)\s*")


def read_columns(lines: Lines, name: str, choices: Choices) -> Iterator[Sentence]:
    sample, lines = peek(lines)
    split = _splitter([line for line in sample if line[1].strip() and not may_be_markup(line[1])], name)
    markup = Markup.of([line for _, line in sample], split)
    asides = Asides(splits_at_spaces=split is split_spaces)
    return read_table(_token_rows(lines, markup, asides), name, "tsv", choices, asides)


def _splitter(sample: list[tuple[int, str]], name: str) -> Callable[[str], list[str]]:
    """One separator serves the whole file, since a token may hold a space where tabs split the columns."""
    tabbed = sum("\t" in line.strip() for _, line in sample)
    spaced = [number for number, line in sample if " " in line.strip() and "\t" not in line.strip()]
    if len(spaced) > tabbed and 2 * (len(spaced) + tabbed) > len(sample):
        return split_spaces
    if tabbed or not sample:
        return split_tabs
    if spaced:
        warn_at(
            name, spaced[0], "most lines have one column, so this one is read as a token with a space in it"
        )
    for delimiter in ",;":
        if 2 * sum(delimiter in line.strip()[1:] for _, line in sample) > len(sample) > 2:
            remedy = advice(", or use {}", "format", "csv")
            cause = f"the columns seem to be split by {delimiter!r}; name the file .csv{remedy}"
            raise error_at(name, sample[0][0], cause)
    return split_tabs


def _token_rows(lines: Lines, markup: Markup, asides: Asides) -> Rows:
    """Token rows and empty rows. What the other lines say is noted in `asides`, under the row it concerns."""
    previous: int | None = None
    position, skipped, identifier = 0, False, None
    for (number, line), (_, following) in pairwise(chain(lines, [(0, "")])):
        kind = markup.kind(line, previous is None, not following.strip())
        cells = [] if kind else markup.split(line)
        if kind == "glue" and previous:
            asides.glued.add(previous)
        elif kind == "comment" and (found := _SENTENCE_ID.fullmatch(line)):
            identifier = found[1]
        elif kind:
            skipped = True
        if any(cells):
            position = position + 1 if previous else 1
            if markup.has_chunks:  # Elsewhere, an id such as 2.1 is an empty node's.
                cells[0] = str(position)
            if skipped:
                asides.after_markup.add(number)
            if identifier:
                asides.identifiers[number] = identifier
            if len(cells) > 2 and MACHINE_TAG in line:
                marks = [cell for cell in cells[1:-1] if cell.startswith(MACHINE_TAG)]
                for mark in marks[-1:]:
                    asides.marks[number] = mark.removeprefix(MACHINE_TAG)
                    del cells[cells.index(mark, 1)]
            previous, skipped, identifier = number, False, None
            yield number, cells
        elif kind in (None, "boundary"):
            previous = None
            yield number, []


def format_columns(sentence: Sentence) -> str:
    lines = []
    for index, (tag, mark) in enumerate(sentence.tags_and_marks()):
        others = sentence.other_cells[index] if sentence.other_cells else []
        middle = [" ".join(cell.split()) or GAP for cell in others]
        if sentence.machine_tags:
            middle.append(MACHINE_TAG + (mark or GAP))
        if sentence.confidences is not None:
            middle += [f"{sentence.confidences[index]:.4g}", f"{sentence.confidence:.4g}"]
        lines.append(join_tabs([sentence.tokens[index], *middle, tag or GAP]) + "\n")
    return "".join(lines) + "\n"
