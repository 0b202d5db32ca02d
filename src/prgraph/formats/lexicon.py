"""A lexicon: a word on each line, then the tags that it may take."""

import re
from collections import Counter
from collections.abc import Collection

from prgraph.base.characters import normalise
from prgraph.base.errors import InputError
from prgraph.base.limits import MAX_TAG_CHARACTERS, MAX_TAGS
from prgraph.base.storage import StrPath
from prgraph.formats.cells import cell_at, split_spaces, split_tabs
from prgraph.formats.kinds import format_of
from prgraph.formats.lines import Rows, peek, read_lines
from prgraph.formats.messages import display_name, error_at, warn_at
from prgraph.formats.names import TAG_NAMES, TOKEN_NAMES, matching
from prgraph.formats.sentence import GAP
from prgraph.formats.sheets import TITLE_ROWS, Date, csv_rows, read_sheet
from prgraph.formats.tag_checks import are_swapped, warn_of_slips

_TAG_NAMES = ("(allowed|possible)tags", *TAG_NAMES)
_COMMENT = re.compile(r"#+ .*[a-z].* .*|sep=\t*")


def read_lexicon(
    path: StrPath, encoding: str = "utf-8", tagset: Collection[str] = (), *, new_tags: bool = True
) -> dict[str, set[str]]:
    """Map each word to its allowed tags, over all of its lines.

    `tagset` has the tags known so far. Another is an error unless `new_tags`; a near miss gets a warning.
    """
    name = display_name(path)
    rows = [(number, cells) for number, cells in _rows(path, encoding) if any(cells)]
    word_column, tag_columns = min((_margin(cells) for _, cells in rows), default=0), None
    for position, (_, cells) in enumerate(rows[:TITLE_ROWS]):
        if not _is_header(cells):
            continue
        words, tags = matching(cells, TOKEN_NAMES), matching(cells, _TAG_NAMES)
        used = {*tagset, *(cell_at(row, tags[0]) for _, row in rows if row != cells)}
        above = [cell_at(row, tags[0]) for _, row in rows[:position]]
        below = {*tagset, *(cell_at(row, tags[0]) for _, row in rows[position + 1 :])} - {""}
        if cells[tags[0]] in used - {"POS"} or below.intersection(above) or any(map(str.isupper, above)):
            continue  # An entry such as "form NE".
        # Further tags may spill into cells that the header leaves unnamed.
        ignored = {index for index, cell in enumerate(cells) if cell and index not in tags}
        widest = max(len(cells) for _, cells in rows)
        word_column, tag_columns = words[0], set(range(tags[0], widest)) - ignored
        rows = [row for row in rows[position + 1 :] if row[1] != cells]
        break
    lexicon: dict[str, set[str]] = {}
    first_use: dict[str, tuple[str, int]] = {}
    for number, cells in rows:
        word = cell_at(cells, word_column)
        listed = cells[word_column + 1 :] if tag_columns is None else [cell_at(cells, i) for i in tag_columns]
        allowed = {tag for cell in listed for tag in _split_tags(normalise(cell), tagset)} - {GAP}
        if not word or not allowed or isinstance(word, Date):
            raise error_at(name, number, "a line needs a word, as text, then at least one tag")
        for tag in sorted(allowed.difference(tagset, first_use)):
            first_use[tag] = name, number
            _check_new_tag(tag, tagset, len(first_use), new_tags, name, number)
        lexicon.setdefault(normalise(word), set()).update(allowed)
    if not lexicon:
        raise InputError(f"{name}: the lexicon is empty")
    pairs = [(word, tag) for word, tags in lexicon.items() for tag in tags]
    if len(first_use) > 2 and are_swapped(pairs):
        raise error_at(name, rows[0][0], "the columns seem to be swapped; a word comes before its tags")
    counts = Counter(tag for tags in lexicon.values() for tag in tags)
    counts.update(dict.fromkeys(tagset, len(lexicon)))  # So that a slip is blamed on the new tag.
    warn_of_slips(counts, first_use)
    if numbers := [tag for tag in first_use if tag.isdecimal() and tagset]:
        warn_at(*first_use[numbers[0]], f"{numbers[0]!r} is read as a tag; a header can name the tag column")
    return lexicon


def _check_new_tag(
    tag: str, tagset: Collection[str], count: int, new_tags: bool, name: str, line: int
) -> None:
    if not new_tags:
        raise error_at(name, line, f"the tag {tag!r} is not among the model's: {' '.join(sorted(tagset))}")
    if len(tag) > MAX_TAG_CHARACTERS:
        raise error_at(name, line, f"a tag is over the limit of {MAX_TAG_CHARACTERS} characters")
    if len(tagset) + count > MAX_TAGS:
        raise error_at(
            name, line, f"over the limit of {MAX_TAGS} different tags; a word comes before its tags"
        )


def _margin(cells: list[str]) -> int:
    return next(index for index, cell in enumerate(cells) if cell)


def _is_header(cells: list[str]) -> bool:
    return bool(matching(cells, TOKEN_NAMES) and matching(cells, _TAG_NAMES))


def _rows(path: StrPath, encoding: str) -> Rows:
    if format_of(path) in ("csv", "xlsx"):
        return read_sheet(path, encoding, _is_header)
    sample, lines = peek(line for line in read_lines(path, encoding) if not _COMMENT.fullmatch(line[1]))
    openings = [line.split()[0][1:] for _, line in sample if line.strip() and "\t" not in line.strip()]
    if 2 * sum("," in text or ";" in text for text in openings) > sum(
        bool(line.strip()) for _, line in sample
    ):
        return csv_rows(lines, display_name(path), _is_header)
    return (
        (number, split_tabs(line) if "\t" in line.strip() else split_spaces(line)) for number, line in lines
    )


def _split_tags(cell: str, tagset: Collection[str]) -> list[str]:
    """Spaces split tags. So does punctuation, unless it is part of a tag, as in `$,` or `Case=Nom|Num=Sg`."""
    if cell in tagset:
        return [cell]
    return [
        tag
        for part in cell.split()
        for tag in (
            [part] if part in tagset or not re.fullmatch(r"[^=]*\w[^=]*", part) else re.split("[,;|/]", part)
        )
        if tag
    ]
