"""What people call a table's columns, and which of its rows, if any, is the header that says so."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import dropwhile
from typing import NamedTuple

from prgraph.base.errors import InputError
from prgraph.formats.cells import cell_at, used_width
from prgraph.formats.choices import Choices, Column
from prgraph.formats.lines import Rows, peek
from prgraph.formats.messages import advice
from prgraph.formats.tag_checks import TAG_LIKE

TITLE_ROWS = 20
# Names are compared by their letters alone. An earlier pattern wins over a later one.
TOKEN_NAMES = ("(token|word|form|wordform)s?",)
TAG_NAMES = (
    "tags?",
    "(u?pos|partofspeech|ne|ner|bio|iob|gold)(tags?)?|labels?|wordclass",
    "xpos(tags?)?|category|class",
)
SENTENCE_NAMES = ("(s|sent|sentence)(id|idx|index|n|no|nr|num|number)", "(sent|sentence)s?")

Row = tuple[int, list[str]]
Places = dict[str, list[int]]
ColumnsIn = Callable[[list[str]], Places]
"""Going by one row alone: the cells that name each column, from 0. Empty if the row could not be a header."""


class HeadedTable(NamedTuple):
    places: Places
    """Empty if there is no header. Then all is in `rows`."""
    line: int
    header: list[str]
    titles: list[Row]
    rows: Rows


def find_header(rows: Rows, columns_in: ColumnsIn, anywhere: bool = False) -> HeadedTable:
    """The header is among the first rows or, in a sheet that may have been sorted with it, `anywhere`."""
    rows = dropwhile(lambda row: not any(row[1]), rows)
    sample, rows = (whole := list(rows), iter(whole)) if anywhere else peek(rows)
    filled = [row for row in sample if any(row[1])]
    candidates = [
        (index, places)
        for index, (_, cells) in enumerate(filled if anywhere else filled[:TITLE_ROWS])
        if (places := columns_in(cells)) and not _is_entry(index, places, [row[1] for row in filled])
    ]
    if not candidates:
        return HeadedTable({}, 0, [], [], rows)
    # A title such as "Words" names only one column.
    index, places = max(candidates, key=lambda candidate: len(candidate[1]) > 1)
    line, header = filled[index]
    # The header is repeated where two sheets were joined.
    below = (row for row in rows if row[0] > line and row[1] != header)
    return HeadedTable(places, line, header, filled[:index], below)


def _is_entry(index: int, places: Places, rows: list[list[str]]) -> bool:
    """Whether a row such as "form NE" is only a word with its tag, like the rows around it."""
    if "token" not in places or "sentence" in places:
        return False
    cells, above, token = rows[index], rows[:index], places["token"][0]
    tag = places.get("tag", [token + 1])[0]
    below = {cell_at(row, tag) for row in rows[index + 1 :] if row != cells} - {""}
    # POS is both a common header and a tag of the Penn Treebank.
    if cell_at(cells, tag) in below - {"POS"} or (below and sum(map(bool, cells)) == 1):
        return True
    tags_above = [cell_at(row, tag) for row in above if cell_at(row, token)]
    # Titles are phrases, or are narrower than the table.
    alike = [used_width(row) >= used_width(cells) and " " not in "".join(row) for row in above]
    return any(name in below or TAG_LIKE.fullmatch(name) for name in tags_above) or all(alike or [False])


def tag_names(column: str) -> tuple[str, ...]:
    return ("xpos(tags?)?", *TAG_NAMES) if column == "xpos" else TAG_NAMES


def matching(names: Iterable[str], patterns: Iterable[str]) -> list[int]:
    """Positions of the names that match the first pattern that matches any."""
    letters = [re.sub(r"\(.*\)|[\W\d_]", "", name[:100].casefold()) for name in names]
    for pattern in patterns:
        if found := [index for index, name in enumerate(letters) if re.fullmatch(pattern, name)]:
            return found
    return []


def find(names: Sequence[str], chosen: Column | None, patterns: Iterable[str] = ()) -> list[int]:
    """Positions of the column that the user chose or, with no choice, of those that `patterns` name."""
    if chosen is None:
        return matching(names, patterns)
    if isinstance(chosen, int):
        return [chosen - 1] if chosen <= len(names) else []
    return [index for index, name in enumerate(names) if name.casefold() == chosen.strip().casefold()]


def only(found: list[int], names: Sequence[str], role: str, chosen: Column | None) -> int:
    """The one column that was `found` for a role."""
    remedy = advice(", or choose one with {}", f"{role}_column") if role in ("token", "tag") else ""
    if found[1:]:
        rivals = " and ".join(repr(names[index]) for index in found)
        raise InputError(f"both {rivals} could be the {role} column; rename one{remedy}")
    if not found:
        raise InputError(f"none of {' '.join(names[:20])} is the column {chosen or role!r}; add it{remedy}")
    return found[0]


def columns_in(cells: list[str], choices: Choices, token_alone: bool = True) -> Places:
    """For a table of sentences. In a sheet, a row that names the token alone may be the header."""
    token, tag = (by if isinstance(by, str) else None for by in (choices.token_column, choices.tag_column))
    places = {"token": find(cells, token, TOKEN_NAMES), "tag": find(cells, tag, tag_names(choices.column))}
    places["sentence"] = [index for index in matching(cells, SENTENCE_NAMES) if index not in places["token"]]
    if token or tag:
        is_header = all(places[role] for role, chosen in (("token", token), ("tag", tag)) if chosen)
    elif places["tag"] or places["sentence"]:
        is_header = bool(places["token"] or choices.token_column)
    else:
        is_header = token_alone and bool(places["token"])
    places |= {"space": matching(cells, ["spaceafter"]), "mark": matching(cells, ["machinetags?"])}
    places |= {"paragraph": matching(cells, ["newpar"]), "by_machine": matching(cells, ["bymachine"])}
    return {role: found for role, found in places.items() if found} if is_header else {}
