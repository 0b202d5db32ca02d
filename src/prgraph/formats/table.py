"""Rows of cells into sentences, wherever the rows come from."""

from collections import deque
from collections.abc import Iterator
from itertools import dropwhile, zip_longest
from unicodedata import normalize

from prgraph.base.limits import MAX_COLUMNS, MAX_SENTENCE_TOKENS
from prgraph.formats.annotations import column_keys
from prgraph.formats.cells import ROW_ID, cell_at, used_width
from prgraph.formats.choices import Choices
from prgraph.formats.header import TITLE_ROWS, HeadedTable, Row, find_header
from prgraph.formats.layout import Layout, by_header, by_look, columns_in
from prgraph.formats.lines import Rows, peek
from prgraph.formats.messages import advice, count_of, error_at, warn_at
from prgraph.formats.records import holds_lists, sentence_from_cells
from prgraph.formats.sentence import NO_TOKEN, Sentence
from prgraph.formats.sheets import Date
from prgraph.formats.tag_checks import TAG_LIKE, stands_out

Notes = deque[tuple[int, str, str]]
"""What a file says outside its cells, in order: the line of the row concerned, a kind and a value."""
_REMEMBERED_IDS = 10_000  # Enough to notice a sorted sheet, without memory that grows with the file.
_SPREADSHEET_ERRORS = {"#NAME?", "#VALUE!", "#REF!", "#ERROR!", "#DIV/0!"}


def read_table(rows: Rows, name: str, format: str, choices: Choices, notes: Notes) -> Iterator[Sentence]:
    table = find_header(rows, lambda cells: columns_in(cells, choices, token_alone=format != "tsv"))
    sample, rows = peek(table.rows)
    if not (filled := [row for row in sample if any(row[1])]):
        return
    if wide := [number for number, cells in filled if len(cells) > MAX_COLUMNS]:
        raise error_at(name, wide[0], f"the row is over the limit of {MAX_COLUMNS:,} columns")
    layout, titles = _layout(table, filled, name, format, choices)
    pairs = [(cell_at(cells, layout.token), cell_at(cells, layout.tag)) for _, cells in filled]
    rows = dropwhile(lambda row: titles and row[0] <= titles[-1][0], rows)
    if holds_lists(pairs):
        sentences = (
            _from_lists(row, layout, Sentence(file=name, format=format)) for row in rows if any(row[1])
        )
    # A Vietnamese word has a space or two, but most do not have more.
    elif 2 * sum(len(token.split()) > 3 for token, _ in pairs) > len(pairs):
        cause = f"column {layout.token + 1} holds sentences, not tokens; save it alone as a .txt file"
        raise error_at(name, filled[0][0], cause)
    else:
        tags = {tag for _, tag in pairs}
        rows = (_checked(row, layout, table, tags, name) for row in rows)
        blocks = _blocks(rows, layout, name, table.line)
        sentences = (_from_rows(block, layout, notes, Sentence(file=name, format=format)) for block in blocks)
    for sentence in filter(lambda sentence: sentence.tokens, sentences):
        if titles:
            sentence.skipped.add("title rows")
        yield sentence


def _layout(
    table: HeadedTable, rows: list[Row], name: str, format: str, choices: Choices
) -> tuple[Layout, list[Row]]:
    """The layout, and the rows that are titles. A first row that is unlike the others is doubted."""
    titles = table.titles if table.places else rows[: _count_titles(rows)]
    rows = rows if table.places else rows[len(titles) :]
    layout = by_header(table, rows, name, choices) if table.places else by_look(rows, name, choices)
    (line, first), (tag, *tags) = rows[0], [cell_at(cells, layout.tag) for _, cells in rows]
    is_sure = tag in tags or TAG_LIKE.fullmatch(tag)
    if format != "tsv" and not table.places and not (tag and is_sure):
        # A sheet usually has a header, perhaps in a language that is not known here.
        if choices.token_column is None:
            remedy = advice(", or choose them with {}", "token_column") + advice(" and {}", "tag_column")
            cause = (
                "no header names the columns; make the first row sentence,token,tag, in your columns' order"
            )
            raise error_at(name, line, cause + remedy)
        if tag and stands_out(tag, tags, surely=False):
            titles, layout = [*titles, rows[0]], by_look(rows[1:], name, choices)
        elif tag:
            warn_at(
                name, line, f"{_shown(first)} is read as a token and its tag; if it is a header, delete it"
            )
    elif not is_sure and (stands_out(tag, tags) if tag else not table.places and tags and all(tags)):
        cause = f"{_shown(first)} is unlike the rows below it; delete it if it is a title or a header"
        if choices.tag_column is None:
            raise error_at(name, line, cause + advice(", or give {} to read it as a token", "tag_column"))
        warn_at(name, line, cause)
    # Above a header, a phrase is surely a title.
    if words := [row for row in titles if not table.places or _holds_token(row[1], layout)]:
        last = table.line or titles[-1][0]
        cause = f"{_shown(words[0][1])} is taken for a title, and rows are read after line {last}"
        warn_at(name, words[0][0], f"{cause}; if it holds a token, put a header such as token,tag above it")
    return layout, titles


def _holds_token(cells: list[str], layout: Layout) -> bool:
    return len(cell_at(cells, layout.token).split()) == 1 and " " not in "".join(cells[: layout.token])


def _shown(cells: list[str]) -> str:
    return repr(" ".join(filter(None, cells))[:40])


def _count_titles(rows: list[Row]) -> int:
    """Titles fill one cell of a wider table, and are phrases or stand apart, as no token below them does."""
    lone = [sum(map(bool, cells)) == 1 for _, cells in rows]
    if not (count := lone.index(False) if False in lone[:TITLE_ROWS] else 0):
        return 0
    phrases = [" " in next(filter(None, cells)) for _, cells in rows]
    stands_apart = rows[count][0] > rows[count - 1][0] + 1 and not any(lone[count:])
    are_phrases = all(phrases[:count]) and not any(phrases[count:])
    return count if are_phrases or (stands_apart and any(phrases[:count])) else 0


def _checked(row: Row, layout: Layout, table: HeadedTable, tags: set[str], name: str) -> Row:
    number, cells = row
    if (len(cells) == layout.width and not layout.margin) or not any(cells):
        return row
    least, most = layout.width, max(layout.width, (layout.tag or 0) + 1)
    if table.places or layout.position is not None:  # Then it is clear which cells are missing.
        least = min(least, max(layout.token, layout.tag or 0, layout.sentence or 0) + 1)
    if (
        len(cells) == layout.width - 1
        and cells[-1] in tags - {""}
        and cells[-1] != cell_at(cells, layout.tag)
    ):
        raise error_at(name, number, f"{NO_TOKEN}; fill it in or delete it")
    if len(cells) < least:
        remedy = "write _ for no tag" + (", and split columns by tabs" if " " in cells[0] else "")
        raise error_at(name, number, f"{count_of(len(cells), 'column')} instead of {layout.width}; {remedy}")
    if used_width(cells) > most or any(cells[: layout.margin]):
        remedy = "if a token holds the separator, split the columns by tabs or, in CSV, put quotes around it"
        raise error_at(
            name, number, f"{count_of(used_width(cells), 'column')} instead of {layout.width}; {remedy}"
        )
    return row


def _blocks(rows: Rows, layout: Layout, name: str, header_line: int) -> Iterator[list[Row]]:
    """A sentence ends where its id changes or, without ids, at an empty row or where numbering restarts."""
    block: list[Row] = []
    current, position, is_first, seen = "", -1, True, set[str]()
    for row in rows:
        is_filled, identifier = any(row[1]), cell_at(row[1], layout.sentence)
        place = "" if layout.position is None else cell_at(row[1], layout.position)
        if identifier and identifier != current:
            # Keyboards for East Asian scripts type digits in two widths.
            identifier = normalize("NFKC", " ".join(identifier.split()))
        if identifier or current:
            is_new = identifier not in ("", current)
        else:
            is_new = not is_filled or (place in ("0", "1") and int(place) <= position)
        if block and (is_new or len(block) > MAX_SENTENCE_TOKENS):
            yield block
            block, position, is_first = [], -1, False
        if is_new and (current := identifier):
            if current in seen:
                warn_at(name, row[0], f"sentence {current!r} starts a second time; were the rows sorted?")
                seen.clear()
            if len(seen) < _REMEMBERED_IDS:
                seen.add(current)
        if is_filled:
            block.append(row)
            position = int(place[:9]) if place.isdecimal() else position
    if header_line and is_first and block[1:] and not current:
        cause = "with no 'sentence' column and no empty rows, the whole table is read as one sentence"
        warn_at(name, header_line, cause)
    yield from filter(None, [block])


def _from_lists(row: Row, layout: Layout, sentence: Sentence) -> Sentence:
    number, cells = row
    sentence.identifier = cell_at(cells, layout.sentence) or None
    if any(cell_at(cells, index) for index in layout.others):
        sentence.skipped.add("columns other than the token and the tag")
    return sentence_from_cells(sentence, cell_at(cells, layout.token), cell_at(cells, layout.tag), number)


def _from_rows(block: list[Row], layout: Layout, notes: Notes, sentence: Sentence) -> Sentence:
    noted: dict[str, dict[int, str]] = {"id": {}, "glue": {}, "mark": {}, "skipped": {}}
    while notes and notes[0][0] <= block[-1][0]:
        line, kind, value = notes.popleft()
        noted[kind][line] = value
    identifier = " ".join(cell_at(block[0][1], layout.sentence).split())
    sentence.identifier = next(iter(noted["id"].values()), identifier) or None
    sentence.skipped.update(noted["skipped"].values())
    rows = {}
    for number, cells in block:
        if (
            layout.position is not None
            and ROW_ID.fullmatch(place := cells[layout.position])
            and not place.isdigit()
        ):
            sentence.skipped.add("multiword ranges" if "-" in place else "empty nodes")
        elif cells[layout.token] or cell_at(cells, layout.tag):
            rows[number] = cells
    columns, blank = (
        dict[int | None, tuple[str, ...]](enumerate(zip_longest(*rows.values(), fillvalue=""))),
        ("",) * len(rows),
    )
    tokens, tags = columns.get(layout.token, blank), columns.get(layout.tag, blank)
    _check_cells(rows, layout, sentence.file)
    sentence.headings = column_keys(tuple(layout.others.values()))
    sentence.columns = {
        key: list(columns.get(i, blank)) for key, i in zip(sentence.headings, layout.others, strict=True)
    }
    marks = columns.get(layout.mark) or (noted["mark"] and list(map(noted["mark"].get, rows))) or ()
    spaces = [line not in noted["glue"] for line in rows] if noted["glue"] else []
    if layout.space is not None:
        spaces = [cell.lower() not in ("no", "false") for cell in columns.get(layout.space, blank)]
    return sentence.fill(tokens, tags, list(rows), marks, spaces)


def _check_cells(rows: dict[int, list[str]], layout: Layout, name: str) -> None:
    """What spreadsheets do to cells."""
    for number, cells in rows.items():
        if "\n" in cells[layout.token]:
            cause = 'the token runs over several lines; a quotation mark as a token is written """"'
            raise error_at(name, number, cause)
        if Date in (type(cells[layout.token]), type(cell_at(cells, layout.position))):
            cause = (
                "the spreadsheet turned a cell into a date or a time; format its column as text and retype it"
            )
            raise error_at(name, number, cause)
        if not _SPREADSHEET_ERRORS.isdisjoint(cells):
            warn_at(name, number, "the spreadsheet replaced a cell with an error; format its column as text")
