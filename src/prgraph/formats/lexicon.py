"""A lexicon: a word on each line, then the tags that it may take."""

import re
from collections import Counter
from collections.abc import Collection
from functools import partial

from prgraph.base.characters import normalise
from prgraph.base.errors import InputError
from prgraph.base.limits import MAX_TAG_CHARACTERS, MAX_TAGS
from prgraph.base.storage import StrPath
from prgraph.formats.cells import cell_at, split_spaces, split_tabs
from prgraph.formats.header import TAG_NAMES, TOKEN_NAMES, ColumnsIn, Places, find_header, matching
from prgraph.formats.kinds import format_of
from prgraph.formats.lines import Rows, peek, read_lines
from prgraph.formats.messages import display_name, error_at, warn_at
from prgraph.formats.sentence import GAP
from prgraph.formats.sheets import Date, csv_rows, read_sheet
from prgraph.formats.tag_checks import are_swapped, warn_of_slips

_TAG_NAMES = ("(allowed|possible)tags", *TAG_NAMES)
_LISTED = re.compile(r"[^=]*\w[^=]*")
_COMMENT = re.compile(r"#+ .*[a-z].* .*|sep=\t*")


def read_lexicon(
    path: StrPath, encoding: str = "utf-8", tagset: Collection[str] = (), *, new_tags: bool = True
) -> dict[str, set[str]]:
    """Map each word to its allowed tags, over all of its lines.

    `tagset` has the tags known so far. Another is an error unless `new_tags`; a near miss gets a warning.
    """
    name, columns_in = display_name(path), partial(_columns_in, tagset=tagset)
    table = find_header(_rows(path, encoding, columns_in), columns_in)
    rows = [row for row in table.rows if any(row[1])]
    margin = min((cells.index(next(filter(None, cells))) for _, cells in rows), default=0)
    words, tags = table.places.get("token", [margin]), table.places.get("tag", [margin + 1])
    lexicon: dict[str, set[str]] = {}
    first_use: dict[str, tuple[str, int]] = {}
    for number, cells in rows:
        word = cell_at(cells, words[0])
        # Further tags may spill into cells that the header leaves unnamed.
        listed = [cells[i] for i in range(tags[0], len(cells)) if i in tags or not cell_at(table.header, i)]
        allowed = {tag for cell in listed for tag in _split_tags(normalise(cell), tagset)} - {GAP}
        if not word or not allowed or isinstance(word, Date):
            raise error_at(name, number, "a line needs a word, as text, then at least one tag")
        for tag in sorted(allowed.difference(tagset, first_use)):
            first_use[tag] = name, number
            if not new_tags:
                cause = f"the tag {tag!r} is not among the model's: {' '.join(sorted(tagset))}"
                raise error_at(name, number, cause)
            if len(tagset) + len(first_use) > MAX_TAGS or len(tag) > MAX_TAG_CHARACTERS:
                cause = f"over the limit of {MAX_TAGS} different tags of {MAX_TAG_CHARACTERS} characters"
                raise error_at(name, number, f"{cause}; a word comes before its tags")
        lexicon.setdefault(normalise(word), set()).update(allowed)
    if not lexicon:
        raise InputError(f"{name}: the lexicon is empty")
    counts = Counter(tag for allowed in lexicon.values() for tag in allowed)
    if len(first_use) > 2 and are_swapped(lexicon, counts):
        raise error_at(name, rows[0][0], "the columns seem to be swapped; a word comes before its tags")
    counts.update(dict.fromkeys(tagset, len(lexicon)))  # So that a slip is blamed on the new tag.
    warn_of_slips(counts, first_use)
    if numbers := [tag for tag in first_use if tag.isdecimal() and tagset]:
        warn_at(*first_use[numbers[0]], f"{numbers[0]!r} is read as a tag; a header can name the tag column")
    return lexicon


def _columns_in(cells: list[str], tagset: Collection[str]) -> Places:
    words, tags = matching(cells, TOKEN_NAMES), matching(cells, _TAG_NAMES)
    is_header = words and tags and (cells[tags[0]] == "POS" or cells[tags[0]] not in tagset)
    return {"token": words, "tag": tags} if is_header else {}


def _rows(path: StrPath, encoding: str, columns_in: ColumnsIn) -> Rows:
    if format_of(path) in ("csv", "xlsx"):
        return read_sheet(path, encoding, columns_in)
    sample, lines = peek(line for line in read_lines(path, encoding) if not _COMMENT.fullmatch(line[1]))
    filled = [line.strip() for _, line in sample if line.strip()]
    if sum("\t" not in line and bool(re.match(r"\S+[,;]", line)) for line in filled) > len(filled) / 2:
        return csv_rows(lines, display_name(path), columns_in)
    return ((n, split_tabs(line) if "\t" in line.strip() else split_spaces(line)) for n, line in lines)


def _split_tags(cell: str, tagset: Collection[str]) -> list[str]:
    """Spaces split tags. So does punctuation, unless it is part of a tag, as in `$,` or `Case=Nom|Num=Sg`."""
    if cell in tagset:
        return [cell]
    parts = (
        [part] if part in tagset or not _LISTED.fullmatch(part) else re.split("[,;|/]", part)
        for part in cell.split()
    )
    return [tag for part in parts for tag in part if tag]
