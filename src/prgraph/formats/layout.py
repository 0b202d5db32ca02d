"""Which column of a table holds what: by the user's choice, else by a header, else by the columns' look."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from prgraph.formats.cells import ROW_ID, cell_at, used_width
from prgraph.formats.choices import Choices
from prgraph.formats.header import HeadedTable, Row, find, matching, only
from prgraph.formats.messages import advice, at_line, choose_columns, count_of, error_at, warn_at
from prgraph.formats.sentence import GAP
from prgraph.formats.tag_checks import SWAPPED, are_swapped, looks_like_tags, spelt_as_tags

Cells = list[list[str]]
Place = tuple[str, int]
_POSITION_NAMES = "(token|word)?(id|index|idx|n|no|nr|num|number|position)|"
_MOST_LOOKED_AT = 100


@dataclass(frozen=True)
class Layout:
    """Columns count from 0."""

    width: int
    token: int
    others: dict[int, str]
    """The columns that are only carried along, with their headings."""
    tag: int | None = None
    sentence: int | None = None
    position: int | None = None
    space: int | None = None
    mark: int | None = None
    paragraph: int | None = None
    by_machine: int | None = None
    margin: int = 0


def by_header(table: HeadedTable, rows: list[Row], name: str, choices: Choices) -> Layout:
    header, chosen = table.header, {"token": choices.token_column, "tag": choices.tag_column}
    places = {role: find(header, by) for role, by in chosen.items() if by}
    with at_line(name, table.line):
        everything = ({"token": list[int]()} | table.places | places).items()
        roles = {role: only(found, header, role, chosen.get(role)) for role, found in everything}
    others = {index: cell for index, cell in enumerate(header) if cell and index not in roles.values()}
    if others and "tag" not in roles:
        remedy = advice("; another column can be chosen with {}", "tag_column")
        warn_at(name, table.line, f"no column is named 'tag', so the words are read without tags{remedy}")
    for index in (index for index in others if matching([header[index]], [_POSITION_NAMES])):
        if _numbering([cell_at(cells, index) for _, cells in rows]) == "position":
            roles.setdefault("position", index)
    return Layout(len(header), others=others, **roles)


def _numbering(cells: list[str]) -> str | None:
    """What a column counts: the "position" of each word in its sentence, or each "sentence"."""
    ids = [cell for cell in cells if ROW_ID.fullmatch(cell)]
    if len(ids) < max(2, 0.6 * len(cells)):
        return None
    steps = Counter(after - before for before, after in pairwise(map(int, filter(str.isdecimal, ids))))
    if steps[0] > steps[1]:
        return "sentence"
    restarts = sum(cell in ("0", "1") for cell in ids[1:])
    return "position" if steps[1] and steps[1] + restarts >= 0.8 * steps.total() else None


def by_look(rows: list[Row], name: str, choices: Choices) -> Layout:
    line, by_number = rows[0][0], (choices.token_column, choices.tag_column)
    if named := [chosen for chosen in by_number if isinstance(chosen, str)]:
        cause = f"no header names the column {' and '.join(map(repr, named))}; choose by number, from 1"
        raise error_at(name, line, f"{cause}, or from {' '.join(map(repr, rows[0][1][:20]))}")
    # A sheet may start to the right of column A.
    margin = min(cells.index(next(filter(None, cells))) for _, cells in rows)
    # The widest layout that at least half of the rows have room for; the other rows are the faulty ones.
    usual = sorted(len(cells) for _, cells in rows)[len(rows) // 2]
    width = max(margin + 1, min(usual, max(used_width(cells) for _, cells in rows)))
    columns = [[cell_at(cells, index) for _, cells in rows] for index in range(min(width, _MOST_LOOKED_AT))]
    token, tag = (int(chosen) - 1 if chosen else None for chosen in by_number)
    if (chosen := max(token or 0, tag or 0)) >= max(len(columns), 2 if token is None else 0):
        raise error_at(name, line, f"there is no column {chosen + 1} among {count_of(width, 'column')}")
    counters: dict[str, int] = {}
    first = min(margin, len(columns) - 1)
    while first < len(columns) - 1 and first not in (token, tag) and (kind := _numbering(columns[first])):
        after = columns[first + 1]
        is_tag = spelt_as_tags(after) or len(set(after)) <= max(1, len(after) / 10)
        if (is_tag and first == len(columns) - 2) or all(re.fullmatch(r"0\.\d+", cell) for cell in after):
            break  # Numerals, with their tags or confidences.
        counters[kind] = first
        first += 1
    doubt = ""
    if token is None:
        token = first + (first == tag and first + 1 < len(columns))
    if tag is None:
        tag, doubt = _tag_by_look(columns, token, bool(counters), choices.column, (name, line))
        if columns[tag:] and are_swapped(columns[token], columns[tag]):
            doubt = SWAPPED
    if sum(a == b for a, b in pairwise(columns[token])) > 5 + 0.8 * len(rows) and columns[token][0][3:]:
        doubt = f"the tokens would be {columns[token][0][:40]!r} row after row"
    if doubt and not choices.token_column:
        raise error_at(name, line, f"{doubt}; add a header row{choose_columns(', or ')}")
    if doubt and not choices.tag_column:  # Whoever chose only the tokens may have no use for the tags.
        warn_at(name, line, doubt + choose_columns("; "))
    others = {index: "" for index in range(margin, width) if index not in (token, tag, *counters.values())}
    return Layout(width, token, others, tag, margin=margin, **counters)


def _tag_by_look(columns: Cells, token: int, numbered: bool, kind: str, at: Place) -> tuple[int, str]:
    """Tags come last, as in CoNLL-2003, or first after row numbers, as in GermEval. Also gives any doubt."""
    last = len(columns) - 1
    if last <= token + 1:
        return token + (-1 if token == last > 0 and not numbered and any(columns[token - 1]) else 1), ""
    fitting = [i for i in range(token + 1, last + 1) if looks_like_tags(columns[token], columns[i])]
    if not fitting or (not numbered and set(columns[last]) <= {"", GAP}):
        return last, ""
    chosen = fitting[0] if numbered else fitting[-1]
    if kind == "xpos" and (numbered or chosen != last):
        chosen = fitting[:2][-1]
    found = f"column {chosen + 1} ({', '.join([*dict.fromkeys(filter(None, columns[chosen]))][:3])})"
    spelt = [index for index in fitting if spelt_as_tags(columns[index])]
    is_sparse = not numbered and fitting[1:] and 2 * sum(map(bool, columns[chosen])) < len(columns[chosen])
    if is_sparse or (spelt and chosen not in spelt):
        return chosen, f"{found} may hold notes, not tags"
    if fitting[1:] if numbered else chosen != last:
        warn_at(*at, f"tags are read from {found}" + advice("; choose another with {}", "tag_column"))
    return chosen, ""
