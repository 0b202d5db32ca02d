"""A lexicon: a word on each line, then the tags that it may take."""

import re
from collections.abc import Collection
from pathlib import Path

from prgraph.corpus import normalise
from prgraph.errors import InputError
from prgraph.formats.cells import split_spaces, split_tabs
from prgraph.formats.lines import Lines, display_name, error_at, peek, read_lines
from prgraph.formats.table import DELIMITERS, TAG_NAMES, TITLE_ROWS, TOKEN_NAMES, Rows, csv_rows, matching
from prgraph.storage import StrPath


def read_lexicon(
    path: StrPath, encoding: str = "utf-8", tagset: Collection[str] | None = None
) -> dict[str, set[str]]:
    """Map each word to its allowed tags, over all of its lines. A tag outside `tagset` is an error."""
    name = display_name(path)
    rows = [(number, cells) for number, cells in _rows(read_lines(path, encoding), name, path) if any(cells)]
    word_column, tag_columns = 0, None
    for position, (_, cells) in enumerate(rows[:TITLE_ROWS]):
        words, tags = matching(cells, TOKEN_NAMES), matching(cells, ("(allowed|possible)tags", *TAG_NAMES))
        if words and tags and cells[tags[0]] not in (tagset or ()):
            # Further tags may spill into cells that the header leaves unnamed.
            ignored = {index for index, cell in enumerate(cells) if cell and index not in tags}
            widest = max(len(cells) for _, cells in rows)
            word_column, tag_columns = words[0], set(range(tags[0], widest)) - ignored
            rows = rows[position + 1 :]
            break
    lexicon: dict[str, set[str]] = {}
    for number, cells in rows:
        word = cells[word_column] if word_column < len(cells) else ""
        listed = cells[1:] if tag_columns is None else [cells[i] for i in tag_columns if i < len(cells)]
        allowed = {tag for cell in listed for tag in _split_tags(cell, tagset)}
        if not word or not allowed:
            raise error_at(name, number, "a line needs a word, then at least one tag")
        if tagset is not None and (unknown := allowed.difference(tagset)):
            cause = f"the tag {min(unknown)!r} is not among the labelled tags: {' '.join(sorted(tagset))}"
            raise error_at(name, number, cause)
        lexicon.setdefault(normalise(word), set()).update(allowed)
    if not lexicon:
        raise InputError(f"{name}: the lexicon is empty")
    return lexicon


def _rows(lines: Lines, name: str, path: StrPath) -> Rows:
    sample, lines = peek(line for line in lines if not re.match(r'"?sep=.\W*$', line[1]))
    if Path(path).suffix.lower() == ".csv":
        delimiter = max(DELIMITERS, key=lambda mark: sum(mark in line for _, line in sample))
        # A list of tags in one cell may hold commas, so another separator on every line wins over them.
        delimiter = next(
            (mark for mark in "\t;" if all(mark in line for _, line in sample if line)), delimiter
        )
        return csv_rows(lines, name, delimiter)
    return (
        (number, split_tabs(line) if "\t" in line.strip() else split_spaces(line)) for number, line in lines
    )


def _split_tags(cell: str, tagset: Collection[str] | None) -> list[str]:
    """Spaces split tags. So does punctuation, unless the tag set uses it, as the Penn Treebank's does."""
    cell = normalise(cell)
    if tagset is None:
        return cell.split()
    if cell in tagset:
        return [cell]
    return [
        tag
        for part in cell.split()
        for tag in ([part] if part in tagset else re.split("[,;|/]", part))
        if tag
    ]
