"""Rows of cells into sentences, wherever the rows come from."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from itertools import chain, dropwhile, zip_longest
from operator import itemgetter, not_
from unicodedata import normalize

from prgraph.base.limits import MAX_COLUMNS, MAX_SENTENCE_TOKENS
from prgraph.formats.annotations import column_keys
from prgraph.formats.cells import ROW_ID, cell_at, used_width
from prgraph.formats.choices import Choices
from prgraph.formats.header import Row, columns_in, find_header
from prgraph.formats.layout import Layout, by_header, by_look
from prgraph.formats.lines import Rows, peek
from prgraph.formats.messages import at_line, choose_columns, count_of, error_at, warn_at
from prgraph.formats.records import check_lists, holds_lists, items_in
from prgraph.formats.sentence import NO_TOKEN, Sentence
from prgraph.formats.sheets import Date
from prgraph.formats.tag_checks import TAG_LIKE, stands_out

Notes = deque[tuple[int, str, str]]
"""What a file says outside its cells, in order: the line of the row concerned, a kind and a value."""
_REMEMBERED_IDS = 10_000  # Enough to notice a sorted sheet, without memory that grows with the file.
_YES = {"yes", "true"}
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
            skipped = {"title rows"} if titles else set()
            sentence = Sentence(file=self.name, format=self.format, skipped=skipped)
            sentence.identifier = " ".join(cell_at(block[0][1], layout.sentence).split()) or None
            if (_from_lists if has_lists else self._from_rows)(block, layout, sentence).tokens:
                yield sentence

    def _layout(self, rows: list[Row]) -> tuple[Layout, list[Row]]:
        """The layout, and the rows that are titles. A first row that is unlike the others is doubted."""
        table, name, choices = self.table, self.name, self.choices
        titles = table.titles if table.places else _titles(rows)
        rows = rows if table.places else rows[len(titles) :]
        layout = by_header(table, rows, name, choices) if table.places else by_look(rows, name, choices)
        line, (tag, *tags) = rows[0][0], [cell_at(cells, layout.tag) for _, cells in rows]
        is_on_top = any(tags[:5]) and all(dropwhile(not_, tags))  # As under titles, no later tag is missing.
        is_unlike = stands_out(tag, tags) if tag else not table.places and is_on_top
        # A second row of headings follows the first at once, and has no sentence's id.
        ids = [cell_at(cells, layout.sentence) for _, cells in rows[:2]]
        is_first = line == table.line + 1 and not (re.search(r"\d", ids[0]) or "" != ids[0] == ids[-1])
        is_doubted = (is_first or not table.places) and not (tag and (tag in tags or TAG_LIKE.fullmatch(tag)))
        # A sheet usually has a header, perhaps in a language that is not known here.
        if is_doubted and self.format != "tsv" and not table.places and (tag or not choices.token_column):
            if not (choices.token_column and is_unlike):
                cause = "no header names the columns; make the first row sentence,token,tag, in their order"
                raise error_at(name, line, cause + choose_columns(", or ", " by name"))
            titles, layout = [*titles, rows[0]], by_look(rows[1:], name, choices)
        elif is_doubted and is_unlike:
            cause = f"{_shown(rows[0])} is unlike the rows below it; if it is a title or a header, delete it"
            if not choices.tag_column:
                raise error_at(name, line, cause + choose_columns(", or "))
            warn_at(name, line, cause)
        for row in titles:
            token = cell_at(row[1], layout.token)
            if not table.places or (token and " " not in row[1][0] + token):  # Or else it is surely one.
                cause = f"{_shown(row)} is taken for a title; if it holds a token, put a header above it"
                warn_at(name, row[0], cause)
        return layout, titles

    def _blocks(self, rows: Rows, layout: Layout, tags: set[str]) -> Iterator[list[Row]]:
        """A sentence ends where its id changes or, without ids, at an empty row or where numbers restart."""
        block: list[Row] = []
        current, is_first, seen, position = "", True, set[str](), layout.position
        is_plain, width = layout.sentence is None and position is None and not layout.margin, layout.width
        for row in rows:
            number, cells = row
            if is_plain and len(cells) == width and cells[0] and len(block) < MAX_SENTENCE_TOKENS:
                block.append(row)
                continue
            if (is_filled := any(cells)) and (len(cells) != layout.width or layout.margin):
                self._check_width(row, layout, tags)
            identifier = "" if layout.sentence is None or not is_filled else cells[layout.sentence]
            if identifier and identifier != current:
                # Keyboards for East Asian scripts type digits in two widths.
                identifier = normalize("NFKC", " ".join(identifier.split()))
            if identifier or current:
                is_new = identifier not in ("", current)
            else:
                is_new = not is_filled or (position is not None and _restarts(block, cells, position))
            if block and (is_new or len(block) > MAX_SENTENCE_TOKENS):
                yield block
                block, is_first = [], False
            if is_new and (current := identifier):
                if current in seen:
                    warn_at(self.name, number, f"sentence {current!r} starts again; were rows sorted?")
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
        (number, cells), least, most = row, layout.width, max(layout.width, (layout.tag or 0) + 1)
        if self.table.places or layout.position is not None:  # Then it is clear which cells are missing.
            needed = (layout.token, layout.tag, layout.sentence, layout.position)
            least = min(least, 1 + max(index or 0 for index in needed))
        if len(cells) == layout.width - 1 and cells[-1] in tags and not cell_at(cells, layout.tag):
            raise error_at(self.name, number, f"{NO_TOKEN}; fill it in or delete it")
        if (width := len(cells)) < least:
            remedy = "write _ for no tag" + (", and split columns by tabs" if " " in cells[0] else "")
        elif (width := used_width(cells)) > most or any(cells[: layout.margin]):
            remedy = "if a token holds the separator, split columns by tabs or, in CSV, put quotes around it"
        else:
            return
        raise error_at(self.name, number, f"{count_of(width, 'column')} instead of {layout.width}; {remedy}")

    def _from_rows(self, block: list[Row], layout: Layout, sentence: Sentence) -> Sentence:
        noted: dict[str, dict[int, str]] = defaultdict(dict)
        while self.notes and self.notes[0][0] <= block[-1][0]:
            line, kind, value = self.notes.popleft()
            noted[kind][line] = value
        sentence.identifier = next(iter(noted["id"].values()), sentence.identifier)
        sentence.skipped.update(noted["skipped"].values())
        rows, everything = dict(block), [*chain.from_iterable(map(itemgetter(1), block))]
        is_plain = self.format == "tsv" and layout.position is None and all(everything)
        for number, cells in () if is_plain and _SPREADSHEET_ERRORS.isdisjoint(everything) else block:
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
                continue
            del rows[number]
        columns: dict[int | None, Sequence[str]] = defaultdict(lambda: [""] * len(rows))
        columns.update(enumerate(zip_longest(*rows.values(), fillvalue="")))
        sentence.opens_paragraph = cell_at(block[0][1], layout.paragraph).lower() in _YES
        sentence.by_machine = "machine" in noted or any(
            c.lower() in _YES for c in {*columns[layout.by_machine]}
        )
        sentence.headings = column_keys(tuple(layout.others.values()))
        for key, index in zip(sentence.headings, layout.others, strict=True):
            sentence.columns[key] = [*columns[index]]
        marks = list(map(noted["mark"].get, rows)) if layout.mark is None else columns[layout.mark]
        spaces = [line not in noted["glue"] for line in rows] if noted["glue"] else []
        if layout.space is not None:
            spaces = [cell.lower() not in ("no", "false") for cell in columns[layout.space]]
        return sentence.fill(columns[layout.token], columns[layout.tag], list(rows), marks, spaces)


def _from_lists(block: list[Row], layout: Layout, sentence: Sentence) -> Sentence:
    [(number, cells)] = block
    if any(cell_at(cells, index) for index in layout.others):
        sentence.skipped.add("columns other than the token and the tag")
    with at_line(sentence.file, number):
        tokens, tags = items_in(cell_at(cells, layout.token)), items_in(cell_at(cells, layout.tag))
        check_lists(tokens, tags or None)
    return sentence.fill(tokens, tags or [None] * len(tokens), [number] * len(tokens))


def _restarts(block: list[Row], cells: list[str], position: int) -> bool:
    earlier = (int(row[position][:9]) for _, row in reversed(block) if row[position].isdecimal())
    return cells[position] in ("0", "1") and int(cells[position]) <= next(earlier, -1)


def _shown(row: Row) -> str:
    return repr(" ".join(filter(None, row[1]))[:40])


def _titles(rows: list[Row]) -> list[Row]:
    """The first rows, if each is a phrase alone in a wider table, as no row below them is."""
    are_titles = [sum(map(bool, cells)) == 1 and " " in "".join(cells) for _, cells in rows]
    is_wider = any(sum(map(bool, cells)) > 1 for _, cells in rows)
    return rows[:count] if is_wider and all(are_titles[: (count := sum(are_titles))]) else []
