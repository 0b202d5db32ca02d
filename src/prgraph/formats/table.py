"""Rows of cells into sentences, wherever the rows come from."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from itertools import dropwhile, zip_longest
from unicodedata import normalize

from prgraph.base.limits import MAX_COLUMNS, MAX_SENTENCE_TOKENS
from prgraph.formats.annotations import column_keys
from prgraph.formats.cells import ROW_ID, cell_at, used_width
from prgraph.formats.choices import Choices
from prgraph.formats.header import TITLE_ROWS, Row, columns_in, find_header
from prgraph.formats.layout import Layout, by_header, by_look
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


class TableReader:
    def __init__(self, rows: Rows, name: str, format: str, choices: Choices, notes: Notes | None = None):
        self.name, self.format, self.choices = name, format, choices
        self.notes = Notes() if notes is None else notes
        self.table = find_header(rows, lambda cells: columns_in(cells, choices, token_alone=format != "tsv"))

    def __iter__(self) -> Iterator[Sentence]:
        sample, rows = peek(self.table.rows)
        if not (sample := [row for row in sample if any(row[1])]):
            return
        if wide := [number for number, cells in sample if len(cells) > MAX_COLUMNS]:
            raise error_at(self.name, wide[0], f"the row is over the limit of {MAX_COLUMNS:,} columns")
        layout, titles = self._layout(sample)
        rows = dropwhile(lambda row: titles and row[0] <= titles[-1][0], rows)
        pairs = [(cell_at(cells, layout.token), cell_at(cells, layout.tag)) for _, cells in sample]
        has_lists = holds_lists(pairs)
        # A Vietnamese word has a space or two, but most do not have more.
        if not has_lists and 2 * sum(len(token.split()) > 3 for token, _ in pairs) > len(pairs):
            cause = f"column {layout.token + 1} holds sentences, not tokens; save it alone as a .txt file"
            raise error_at(self.name, sample[0][0], cause)
        tags = {tag for token, tag in pairs if tag and tag != token}
        blocks = ([row] for row in rows if any(row[1])) if has_lists else self._blocks(rows, layout, tags)
        for block in blocks:
            sentence = Sentence(
                file=self.name, format=self.format, skipped={"title rows"} if titles else set()
            )
            sentence.identifier = " ".join(cell_at(block[0][1], layout.sentence).split()) or None
            if (_from_lists if has_lists else self._from_rows)(block, layout, sentence).tokens:
                yield sentence

    def _layout(self, rows: list[Row]) -> tuple[Layout, list[Row]]:
        """The layout, and the rows that are titles. A first row that is unlike the others is doubted."""
        table, name, choices = self.table, self.name, self.choices
        titles = table.titles if table.places else rows[: _count_titles(rows)]
        rows = rows if table.places else rows[len(titles) :]
        layout = by_header(table, rows, name, choices) if table.places else by_look(rows, name, choices)
        tag, *tags = [cell_at(cells, layout.tag) for _, cells in rows]
        # A sheet usually has a header, perhaps in a language that is not known here.
        lacks_header = self.format != "tsv" and not table.places
        is_unlike = stands_out(tag, tags) if tag else not table.places and tags and all(tags)
        # A second row of headings follows the first at once, and has no sentence's id.
        ids = [cell_at(cells, layout.sentence) for _, cells in rows[:2]]
        if table.places and (
            rows[0][0] > table.line + 1 or re.search(r"\d", ids[0]) or "" != ids[0] == ids[-1]
        ):
            is_unlike = False
        if (lacks_header or is_unlike) and not (tag and (tag in tags or TAG_LIKE.fullmatch(tag))):
            cause = f"{_shown(rows[0])} is unlike the rows below it; if it is a title or a header, delete it"
            if lacks_header and not choices.token_column:
                cause = "no header names the columns; make the first row sentence,token,tag, in their order"
            if not (choices.token_column if lacks_header else choices.tag_column):
                remedy = advice(", or choose the columns with {}", "token_column")
                raise error_at(name, rows[0][0], cause + remedy + advice(" and {}", "tag_column"))
            if lacks_header and tag and stands_out(tag, tags, surely=False):
                titles, layout = [*titles, rows[0]], by_look(rows[1:], name, choices)
            elif tag or is_unlike:
                cause = f"{_shown(rows[0])} is read as a token; if it is a title or a header, delete it"
                warn_at(name, rows[0][0], cause)
        # Above a header, a phrase is surely a title.
        words = [
            row
            for row in titles
            if cell_at(row[1], layout.token) and " " not in row[1][0] + row[1][layout.token]
        ]
        for row in (words if table.places else titles)[:1]:
            last = table.line or titles[-1][0]
            cause = f"{_shown(row)} is taken for a title, and rows are read after line {last}"
            warn_at(name, row[0], f"{cause}; if it holds a token, put a header such as token,tag above it")
        return layout, titles

    def _blocks(self, rows: Rows, layout: Layout, tags: set[str]) -> Iterator[list[Row]]:
        """A sentence ends where its id changes or, without ids, at an empty row or where numbers restart."""
        block: list[Row] = []
        current, is_first, seen = "", True, set[str]()
        for row in rows:
            number, cells = row
            if (is_filled := any(cells)) and (len(cells) != layout.width or layout.margin):
                self._check_width(row, layout, tags)
            identifier = "" if layout.sentence is None or not is_filled else cells[layout.sentence]
            if identifier and identifier != current:
                # Keyboards for East Asian scripts type digits in two widths.
                identifier = normalize("NFKC", " ".join(identifier.split()))
            if identifier or current:
                is_new = identifier not in ("", current)
            else:
                is_new = not is_filled or (
                    layout.position is not None and _restarts(block, cells, layout.position)
                )
            if block and (is_new or len(block) > MAX_SENTENCE_TOKENS):
                yield block
                block, is_first = [], False
            if is_new and (current := identifier):
                if current in seen:
                    warn_at(
                        self.name, number, f"sentence {current!r} starts a second time; were rows sorted?"
                    )
                    seen.clear()
                if len(seen) < _REMEMBERED_IDS:
                    seen.add(current)
            if is_filled:
                block.append(row)
        if self.table.places and is_first and block[1:] and not current:
            cause = "with no 'sentence' column and no empty rows, the whole table is read as one sentence"
            warn_at(self.name, self.table.line, cause)
        if block:
            yield block

    def _check_width(self, row: Row, layout: Layout, tags: set[str]) -> None:
        (number, cells), least = row, layout.width
        if self.table.places or layout.position is not None:  # Then it is clear which cells are missing.
            least = min(
                least, 1 + max(layout.token, layout.tag or 0, layout.sentence or 0, layout.position or 0)
            )
        if len(cells) == layout.width - 1 and cells[-1] in tags and not cell_at(cells, layout.tag):
            raise error_at(self.name, number, f"{NO_TOKEN}; fill it in or delete it")
        if (width := len(cells)) < least:
            remedy = "write _ for no tag" + (", and split columns by tabs" if " " in cells[0] else "")
        elif (width := used_width(cells)) > max(layout.width, (layout.tag or 0) + 1) or any(
            cells[: layout.margin]
        ):
            remedy = "if a token holds the separator, split columns by tabs or, in CSV, put quotes around it"
        else:
            return
        raise error_at(self.name, number, f"{count_of(width, 'column')} instead of {layout.width}; {remedy}")

    def _from_rows(self, block: list[Row], layout: Layout, sentence: Sentence) -> Sentence:
        noted: dict[str, dict[int, str]] = {"id": {}, "glue": {}, "mark": {}, "skipped": {}}
        while self.notes and self.notes[0][0] <= block[-1][0]:
            line, kind, value = self.notes.popleft()
            noted[kind][line] = value
        sentence.identifier = next(iter(noted["id"].values()), sentence.identifier)
        sentence.skipped.update(noted["skipped"].values())
        rows = {}
        for number, cells in block:
            token, place = cells[layout.token], "" if layout.position is None else cells[layout.position]
            if "\n" in token:
                cause = 'the token runs over several lines; a quotation mark as a token is written """"'
                raise error_at(self.name, number, cause)
            if type(token) is Date or type(place) is Date:
                cause = "the spreadsheet turned a cell into a date; format its column as text and retype it"
                raise error_at(self.name, number, cause)
            if not _SPREADSHEET_ERRORS.isdisjoint(cells):
                warn_at(self.name, number, "the spreadsheet replaced a cell with an error; format it as text")
            if place and not place.isdigit() and ROW_ID.fullmatch(place):
                sentence.skipped.add("multiword ranges" if "-" in place else "empty nodes")
            elif token or cell_at(cells, layout.tag):
                rows[number] = cells
        columns: dict[int | None, Sequence[str]] = defaultdict(lambda: [""] * len(rows))
        columns.update(enumerate(zip_longest(*rows.values(), fillvalue="")))
        sentence.opens_paragraph = cell_at(block[0][1], layout.paragraph).lower() in ("yes", "true")
        sentence.by_machine = any(cell.lower() in ("yes", "true") for cell in columns[layout.by_machine])
        sentence.headings = column_keys(tuple(layout.others.values()))
        sentence.columns = {
            key: [*columns[i]] for key, i in zip(sentence.headings, layout.others, strict=True)
        }
        marks = list(map(noted["mark"].get, rows)) if layout.mark is None else columns[layout.mark]
        spaces = [line not in noted["glue"] for line in rows] if noted["glue"] else []
        if layout.space is not None:
            spaces = [cell.lower() not in ("no", "false") for cell in columns[layout.space]]
        return sentence.fill(columns[layout.token], columns[layout.tag], list(rows), marks, spaces)


def _from_lists(block: list[Row], layout: Layout, sentence: Sentence) -> Sentence:
    [(number, cells)] = block
    if any(cell_at(cells, index) for index in layout.others):
        sentence.skipped.add("columns other than the token and the tag")
    return sentence_from_cells(sentence, cell_at(cells, layout.token), cell_at(cells, layout.tag), number)


def _restarts(block: list[Row], cells: list[str], position: int) -> bool:
    earlier = (int(row[position][:9]) for _, row in reversed(block) if row[position].isdecimal())
    return cells[position] in ("0", "1") and int(cells[position]) <= next(earlier, -1)


def _shown(row: Row) -> str:
    return repr(" ".join(filter(None, row[1]))[:40])


def _count_titles(rows: list[Row]) -> int:
    """Titles fill one cell of a wider table, and are phrases or stand apart, as no token below them does."""
    lone = [sum(map(bool, cells)) == 1 for _, cells in rows]
    if not (count := lone.index(False) if False in lone[:TITLE_ROWS] else 0):
        return 0
    phrases = [" " in next(filter(None, cells)) for _, cells in rows]
    stands_apart = rows[count][0] > rows[count - 1][0] + 1 and not any(lone[count:])
    are_phrases = all(phrases[:count]) and not any(phrases[count:])
    return count if are_phrases or (stands_apart and any(phrases[:count])) else 0
