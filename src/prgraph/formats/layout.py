"""Which column of a table holds what: by the user's choice, else by a header, else by the columns' look."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import pairwise

from prgraph.formats.cells import cell_at, used_width
from prgraph.formats.choices import Choices
from prgraph.formats.header import SENTENCE_NAMES, TITLE_ROWS, TOKEN_NAMES, find, matching, tag_names
from prgraph.formats.messages import advice, count_of, error_at, warn_at
from prgraph.formats.sentence import GAP
from prgraph.formats.tag_checks import TAG_LIKE, looks_like_tags, spelt_as_tags, stands_out

Sample = list[tuple[int, list[str]]]
ROW_ID = re.compile(r"[0-9]{1,9}(?:[-.][0-9]{1,9})?")
_CONFIDENCE = re.compile(r"0\.\d+")
_POSITION_NAMES = ("(token|word)?(id|index|idx|n|no|nr|num|number|position)|",)


@dataclass(frozen=True)
class Layout:
    """Columns count from 0."""

    width: int
    token: int
    tag: int | None
    sentence: int | None = None
    position: int | None = None
    space: int | None = None
    mark: int | None = None
    header: tuple[str, ...] = ()
    first_line: int = 0
    margin: int = 0

    @property
    def others(self) -> list[int]:
        """The columns that are only carried along."""
        used = (self.token, self.tag, self.sentence, self.space, self.mark)
        if self.header:
            return [index for index, name in enumerate(self.header) if name and index not in used]
        return [index for index in range(self.margin, self.width) if index not in (*used, self.position)]


def names_columns(cells: list[str], choices: Choices, token_alone: bool = True) -> bool:
    """Whether a row could be the header, going by the row alone."""
    token, tag = (
        find(cells, chosen if isinstance(chosen, str) else None, names)
        for chosen, names in (
            (choices.token_column, TOKEN_NAMES),
            (choices.tag_column, tag_names(choices.column)),
        )
    )
    if named := [
        found
        for found, by in ((token, choices.token_column), (tag, choices.tag_column))
        if isinstance(by, str)
    ]:
        return all(named)
    if isinstance(choices.token_column, int) and (tag or matching(cells, SENTENCE_NAMES)):
        return True
    return bool(token and (tag or matching(cells, SENTENCE_NAMES) or token_alone))


def find_layout(sample: Sample, name: str, choices: Choices, is_sheet: bool) -> Layout:
    """`sample` has the first rows, empty ones included, and at least one that is not."""
    rows = [row for row in sample if any(row[1])]
    for token_alone in (False, True)[: 1 + is_sheet]:
        for index, (_, cells) in enumerate(rows[:TITLE_ROWS]):
            if names_columns(cells, choices, token_alone) and (
                layout := _by_header(rows, index, name, choices)
            ):
                _warn_of_titles(rows[:index], layout, name)
                return replace(layout, position=_named_position(layout, rows[index + 1 :]))
    if named := [chosen for chosen in (choices.token_column, choices.tag_column) if isinstance(chosen, str)]:
        cause = f"no header names the column {' and '.join(map(repr, named))}; choose by number, from 1"
        raise error_at(name, rows[0][0], f"{cause}, or from {' '.join(map(repr, rows[0][1][:20]))}")
    titles = _count_titles(sample, rows)
    layout = _by_look(rows[titles:], name, choices)
    if is_sheet and not _has_tag(rows[titles][1], layout, rows[titles + 1 :]):
        # A sheet usually has a header, perhaps in a language that is not known here.
        if choices.token_column is None:
            remedy = advice(", or choose them with {}", "token_column") + advice(" and {}", "tag_column")
            cause = (
                "no header names the columns; make the first row sentence,token,tag, in your columns' order"
            )
            raise error_at(name, rows[titles][0], cause + remedy)
        tag, *tags = (cell_at(cells, layout.tag) for _, cells in rows[titles:])
        if tag and stands_out(tag, tags):
            titles += 1
            layout = _by_look(rows[titles:], name, choices)
        elif tag:
            cause = f"{_shown(rows[titles][1])} is read as a token and its tag; if it is a header, delete it"
            warn_at(name, rows[titles][0], cause)
    if titles:
        cause = f"{_shown(rows[0][1])} is taken for a title, and rows are read from line {rows[titles][0]}"
        cause += "; if it holds a token, put a header such as token,tag above it"
        warn_at(name, rows[0][0], cause)
    return replace(layout, first_line=rows[titles][0] if titles else 0)


def _shown(cells: list[str]) -> str:
    return repr(" ".join(filter(None, cells))[:40])


def _by_header(rows: Sample, index: int, name: str, choices: Choices) -> Layout | None:
    """None if the row is only a word such as "form" with a tag such as NE."""
    number, cells = rows[index]
    found = {
        "token": find(cells, choices.token_column, TOKEN_NAMES),
        "tag": find(cells, choices.tag_column, tag_names(choices.column)),
        "sentence": matching(cells, SENTENCE_NAMES),
        "space": matching(cells, ["spaceafter"]),
        "mark": matching(cells, ["machinetags?"]),
    }
    found["sentence"] = [index for index in found["sentence"] if index not in found["token"]]
    for role, chosen in (("token", choices.token_column), ("tag", choices.tag_column)):
        if not found[role] and (role == "token" or chosen is not None):
            remedy = advice("; choose it with {}", f"{role}_column")
            raise error_at(name, number, f"the header has no {role} column {chosen or ''}".rstrip() + remedy)
    first = {role: indices[0] if indices else None for role, indices in found.items()}
    layout = Layout(
        len(cells), found["token"][0], first["tag"], first["sentence"], None, first["space"], first["mark"]
    )
    body = [row for row in rows[index + 1 :] if row[1] != cells]
    above = [cells for _, cells in rows[:index]]
    own_tag = cell_at(cells, layout.tag)
    # Titles are phrases, or are narrower than the table.
    alike = [row for row in above if used_width(row) == used_width(cells) and " " not in "".join(row)]
    if alike and layout.sentence is None and (layout.tag is None or len(alike) == len(above)):
        return None
    # A header has a name for the tags beneath it, so a lone "form" among tagged words is one of them.
    tag = layout.token + 1 if layout.tag is None else layout.tag
    words = [row for _, row in rows if len(cell_at(row, layout.token).split()) == 1]
    if sum(map(bool, cells)) == 1 and any(cell_at(row, tag) for row in words):
        return None
    # POS is both a common header and a tag of the Penn Treebank.
    if any(_has_tag(title, layout, body) for title in above if used_width(title) == used_width(cells)) or (
        own_tag not in ("", "POS") and any(cell_at(row, layout.tag) == own_tag for _, row in body)
    ):
        return None
    for role, indices in found.items():
        if len(indices) > 1:
            rivals = " and ".join(repr(cells[index]) for index in indices)
            remedy = advice(", or choose one with {}", f"{role}_column") if role in ("token", "tag") else ""
            raise error_at(name, number, f"both {rivals} could be the {role} column; rename one{remedy}")
    layout = replace(layout, header=tuple(cells), first_line=number + 1)
    if layout.others and layout.tag is None:
        remedy = advice("; another column can be chosen with {}", "tag_column")
        warn_at(name, number, f"no column is named 'tag', so the words are read without tags{remedy}")
    return layout


def _has_tag(cells: list[str], layout: Layout, others: Sample) -> bool:
    """Whether a row has a token and what is surely a tag, and so is neither a title nor a header."""
    tag, tags = cell_at(cells, layout.tag), [cell_at(row, layout.tag) for _, row in others]
    if not tag or not cell_at(cells, layout.token):
        return False
    is_numbered = all(
        ROW_ID.fullmatch(cell_at(cells, i)) for i in (layout.sentence, layout.position) if i is not None
    )
    return tag in tags or (is_numbered and bool(TAG_LIKE.fullmatch(tag)))


def _warn_of_titles(titles: Sample, layout: Layout, name: str) -> None:
    for number, cells in titles:
        if len(cell_at(cells, layout.token).split()) == 1 and " " not in "".join(cells[: layout.token]):
            cause = f"{_shown(cells)} is above the header, so it is taken for a title"
            warn_at(name, number, cause + (f", one of {len(titles)} skipped rows" if titles[1:] else ""))
            return


def _named_position(layout: Layout, body: Sample) -> int | None:
    named = [i for i in layout.others if matching([layout.header[i]], _POSITION_NAMES)]
    return next(
        (i for i in named if _numbering([cell_at(cells, i) for _, cells in body]) == "position"), None
    )


def _count_titles(sample: Sample, rows: Sample) -> int:
    """A title fills one cell of a wider table, and is a phrase or stands apart, as no token below it does."""
    lone = [sum(map(bool, cells)) == 1 for _, cells in rows]
    count = lone.index(False) if False in lone[:TITLE_ROWS] else 0
    if not count:
        return 0
    phrases = [index + 1 for index in range(count) if " " in "".join(rows[index][1])]
    stands_apart = not any(sample[sample.index(rows[count]) - 1][1]) and not any(lone[count:])
    if stands_apart and count <= 3 and (phrases or len(rows) > 3 * count):
        return count
    has_phrases_below = any(" " in next(filter(None, cells)) for _, cells in rows[count:])
    return count if phrases[-1:] == [count] == [len(phrases)] and not has_phrases_below else 0


def _numbering(cells: list[str]) -> str | None:
    """What a column counts: the "position" of each word in its sentence, or each "sentence"."""
    ids = [cell for cell in cells if ROW_ID.fullmatch(cell)]
    if len(ids) < max(2, 0.6 * len(cells)):
        return None
    steps = Counter(
        after - before for before, after in pairwise(int(cell) for cell in ids if cell.isdecimal())
    )
    if steps[0] > steps[1]:
        return "sentence"
    restarts = sum(cell in ("0", "1") for cell in ids[1:])
    return "position" if steps[1] and steps[1] + restarts >= 0.8 * steps.total() else None


def _by_look(rows: Sample, name: str, choices: Choices) -> Layout:
    # The widest layout that at least half of the rows have room for; the other rows are the faulty ones.
    used = Counter(used_width(cells) for _, cells in rows)
    width = min(max(used), sorted(len(cells) for _, cells in rows)[len(rows) // 2])
    # A sheet may start to the right of column A.
    margin = min(next(index for index, cell in enumerate(cells) if cell) for _, cells in rows)
    width = max(width, margin + 1)
    columns = [[cell_at(cells, index) for _, cells in rows] for index in range(min(width, 100))]
    token, tag = (
        by - 1 if isinstance(by, int) else None for by in (choices.token_column, choices.tag_column)
    )
    if (chosen := max(token or 0, tag or 0)) >= max(len(columns), 2 if token is None else 0):
        raise error_at(
            name, rows[0][0], f"there is no column {chosen + 1}: the table has {count_of(width, 'column')}"
        )
    counters: dict[str, int] = {}
    first = min(margin, len(columns) - 1)
    while first < len(columns) - 1 and first not in (token, tag) and (kind := _numbering(columns[first])):
        after = columns[first + 1]
        is_tag = spelt_as_tags(after) or len(set(after)) <= max(1, len(after) / 10)
        if (is_tag and first == len(columns) - 2) or all(map(_CONFIDENCE.fullmatch, after)):
            break  # Numerals and their tags.
        counters[kind] = first
        first += 1
    if token is None:
        token = first + (first == tag and first + 1 < len(columns))
        _warn_if_repeated(columns[token], rows[0][0], name)
    if tag is None:
        tag = _tag_by_look(columns, token, bool(counters), rows[0][0], name, choices)
        if tag == width - 1 > token + 1 and 2 * used[width] < len(rows):
            line = next(number for number, cells in rows if used_width(cells) >= width)
            remedy = advice("; choose another with {}", "tag_column")
            warn_at(name, line, f"tags are read from column {width}, which is mostly empty{remedy}")
    return Layout(width, token, tag, counters.get("sentence"), counters.get("position"), margin=margin)


def _warn_if_repeated(tokens: list[str], line: int, name: str) -> None:
    if len(tokens[0]) > 3 and sum(before == after for before, after in pairwise(tokens)) > 5 + 0.8 * len(
        tokens
    ):
        remedy = advice("; choose their column with {}", "token_column")
        warn_at(name, line, f"the tokens are {tokens[0][:40]!r} row after row{remedy}")


def _tag_by_look(
    columns: list[list[str]], token: int, is_numbered: bool, line: int, name: str, choices: Choices
) -> int:
    """Tags come last, as in CoNLL-2003. After row numbers they come first, as in CoNLL-X and GermEval."""
    last = len(columns) - 1
    if last <= token + 1:
        return token - 1 if token == last > 0 and not is_numbered and any(columns[token - 1]) else token + 1
    fitting = [
        index
        for index in range(token + 1, last + 1)
        if looks_like_tags(columns[token], columns[index]) and not all(map(ROW_ID.fullmatch, columns[index]))
    ]
    remedy = advice("; choose another with {}", "tag_column")
    if not fitting or (not is_numbered and (last in fitting or set(columns[last]) <= {"", GAP})):
        if last in fitting and all(columns[last]) and not spelt_as_tags(columns[last]):
            for index in [index for index in fitting if spelt_as_tags(columns[index])][:1]:
                cause = f"tags are read from the last column, though column {index + 1} looks more like them"
                warn_at(name, line, cause + remedy)
        return last
    chosen = fitting[:2][-1] if choices.column == "xpos" else fitting[0] if is_numbered else fitting[-1]
    if len(fitting) > 1 or not is_numbered:
        examples = ", ".join(list(dict.fromkeys(columns[chosen]))[:3])
        warn_at(name, line, f"tags are read from column {chosen + 1} ({examples}){remedy}")
    return chosen
