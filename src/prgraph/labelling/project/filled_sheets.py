"""The answers that come back in spreadsheets, to single questions or to whole sentences."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from prgraph.base.characters import normalise
from prgraph.base.errors import InputError
from prgraph.base.storage import StrPath
from prgraph.formats.cells import cell_at
from prgraph.formats.header import TITLE_ROWS, Places, find_header
from prgraph.formats.kinds import why_unreadable
from prgraph.formats.messages import count_of, display_name, error_at, warn
from prgraph.formats.sentence import GAP
from prgraph.formats.sheets import Date, read_sheet
from prgraph.formats.trees import WORD_NUMBER
from prgraph.labelling.project.alteration import Alteration
from prgraph.labelling.project.arcs import UNIVERSAL_RELATIONS
from prgraph.labelling.project.batches import ACCEPT, HEADER, NOT_A_WORD, NUMBER, PASS, alike, tag_like
from prgraph.labelling.project.columns import COLUMNS, tidied
from prgraph.labelling.project.edits import with_room
from prgraph.labelling.project.intake import Intake, Source
from prgraph.labelling.project.ledger import Tag
from prgraph.labelling.project.log import HEAD, OUT, RELATION, ROOT, SKIP, TAG, YES, Value
from prgraph.labelling.project.sentence_sheets import AS_ASKED, DONE, Asked, head_named
from prgraph.labelling.project.state import MisfitError, Slot, State, WordChange
from prgraph.labelling.project.store import Project
from prgraph.labelling.project.tagsets import listing
from prgraph.labelling.project.words import Place, origin_of

# Each row says for itself what it is about, so that the order of the rows does not matter.
# It ends in r for a question that was drawn at random, and in s for a word of a whole sentence.
_ID = re.compile(r"(?P<project>[a-z]+)-(?P<word>[a-z]*[0-9]{1,9}-[a-z]*[0-9]{1,9})(?P<kind>[rs]?)")


def still_out(path: StrPath, project: Project, state: State) -> frozenset[Place]:
    """The open questions in this file, if it is a sheet that no one has begun to fill in."""
    if not Path(path).is_file():
        return frozenset()
    try:
        sheet = FilledSheets([path], "utf-8", project)
        return frozenset() if sheet(state) else state.handed_out & sheet.places
    except InputError:
        return frozenset()


class _Row(NamedTuple):
    file: str
    line: int
    cells: dict[str, str]

    @property
    def id(self) -> re.Match[str] | None:
        return _ID.fullmatch(self.cells["id"].lower())


class FilledSheets:
    """The edit that takes in filled sheets. If one row is wrong, it takes in none."""

    def __init__(
        self, paths: Sequence[StrPath], encoding: str, project: Project, replace: bool = False
    ) -> None:
        self._project = project
        self._fields = [TAG, *(name for name in COLUMNS if name != project.column)]
        self.has_other_columns = False
        self._rows = [row for path in paths for row in self._read(path, encoding)]
        self._lines: dict[Place, tuple[str, int]] = {}
        self.places = set[Place]()
        self.intake, self.skipped, self.empty = Intake(replace), 0, 0
        # Of each whole sentence in each file: its words by their numbers, and whether it is done.
        self._asked: dict[tuple[str, int], Asked] = {}
        self._words = defaultdict[tuple[str, str], dict[int, str]](dict)
        self._done, self._with_features = set[tuple[str, str]](), set[tuple[str, str]]()
        for row in self._rows:
            if (found := row.id) and found["kind"] == "s":
                with self._blamed(row):
                    self._note(row, found["word"])

    @property
    def has_sentences(self) -> bool:
        return bool(self._asked)

    def handed_to(self, state: State) -> set[str]:
        """The annotators who have been asked all these questions."""
        words = (found["word"] for row in self._rows if (found := row.id))
        asked = [
            {each.step.author for each in state.ledger.history(word, OUT) if each.value} for word in words
        ]
        return set.intersection(*asked) if asked else set()

    def take_in(self, key: str | None = None) -> State:
        try:
            return self._project.record(self, key)
        except MisfitError as error:
            row = next(self._lines[place] for place in error.places if place in self._lines)
            raise error_at(*row, f"{error}; no answers were taken in") from error

    def __call__(self, state: State) -> Alteration | None:
        sources = {name: Source(name, self._project) for name in {row.file for row in self._rows}}
        given: dict[Slot, tuple[Value, str]] = {}
        for row in self._rows:
            where, asked = f"{row.file}, line {row.line}", self._asked.get(row[:2])
            typed = self._typed(row)
            self.empty += not typed
            with suppress(InputError) if not typed else self._blamed(row):
                if not (place := self._place(row, state)):
                    self.intake.stale += [f"{where}: the word has been mended or removed since"] * bool(typed)
                    continue
                self.places.add(place)
                for field, value in self._values(row, typed, place, state):
                    if (slot := (*place, field)) not in given:
                        given[slot], self._lines[place] = (value, where), row[:2]
                        was = sources[row.file].saw(slot, state, asked.checked.get(field) if asked else None)
                        is_drawn = row.cells["id"].lower().endswith("r")
                        if field != SKIP:
                            self.intake.offer(
                                state, where, WordChange(*slot, value, was, is_drawn, sources[row.file].file)
                            )
                    elif given[slot][0] != value:
                        raise InputError(
                            f"this question has another {field} in {given[slot][1]}; delete one of the rows"
                        )
        skips = {slot[:2] for slot in given if slot[2] == SKIP}
        self.skipped = len(skips)
        changes = [change for _, change in sorted(self.intake.changes.items())]
        # A sheet that no one has touched is still out.
        back = sorted(self.places & state.handed_out) if self.empty < len(self._rows) else []
        notes = [WordChange(*place, SKIP, YES, None) for place in sorted(skips - state.skipped)]
        notes += [WordChange(*place, OUT, None, None) for place in back]
        summary = f"Took in {count_of(len(changes), 'answer')} from a spreadsheet"
        every = with_room([*changes, *notes], state)
        return Alteration(kind="sheet", summary=summary, changes=every) if every else None

    @contextmanager
    def _blamed(self, row: _Row) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise error_at(row.file, row.line, f"{error}; no answers were taken in") from error

    def _read(self, path: StrPath, encoding: str) -> Iterator[_Row]:
        if cause := why_unreadable(path):
            raise InputError(f"{path}: {cause}")
        name, known = display_name(path), [*HEADER, *self._fields[1:], WORD_NUMBER, DONE, AS_ASKED]
        columns_in = partial(_columns, known)
        table = find_header(read_sheet(path, encoding, columns_in), columns_in, anywhere=True)
        if not table.places:
            raise error_at(
                name, 1, "no row names the columns id and tag; is this a sheet from `prgraph ask`?"
            )
        used: set[int] = set()
        for number, cells in (*table.titles, *table.rows):
            row = _Row(name, number, {each: cell_at(cells, at[0]) for each, at in table.places.items()})
            is_title = number < table.line <= TITLE_ROWS and not row.id
            is_filled = any(row.cells.get(field) for field in ("id", *self._fields))
            if is_filled and not is_title and not columns_in(cells):
                used.update(index for index, cell in enumerate(cells) if cell)
                yield row
        for index in sorted(used.difference(*table.places.values())):
            self.has_other_columns = True
            column = repr(title[:40]) if (title := cell_at(table.header, index)) else index + 1
            warn(f"{name}: the column {column} is not taken in; only these are: {', '.join(self._fields)}")

    def _note(self, row: _Row, word: str) -> None:
        self._asked[row[:2]] = asked = Asked.read(row.cells.get(AS_ASKED, ""))
        self._words[row.file, asked.sentence][asked.number] = word
        if (number := row.cells.get(WORD_NUMBER)) and not alike(number, str(asked.number)):
            raise InputError(
                f"this is word {asked.number}, not {number[:20]!r}; undo a sort that left some columns out"
            )
        if done := row.cells.get(DONE):
            if not alike(done, ACCEPT):
                raise InputError(f"the column {DONE} takes {ACCEPT} or nothing, not {done[:40]!r}")
            self._done.add((row.file, asked.sentence))
        if row.cells.get("feats"):
            self._with_features.add((row.file, asked.sentence))

    def _typed(self, row: _Row) -> dict[str, str]:
        """The cells that a person vouches for. In a whole sentence, a cell may have been emptied."""
        cells = {field: row.cells[field] for field in self._fields if field in row.cells}
        if not (asked := self._asked.get(row[:2])):
            return {field: cell for field, cell in cells.items() if cell}
        typed, group = {}, (row.file, asked.sentence)
        for field, cell in cells.items():
            old = asked.cells.get(field, "")
            if _is_rewritten(cell, old, row.cells.get("word")) or (
                field == "feats" and {cell, old} <= {"", GAP}
            ):
                if group in self._done and (
                    old or (field == "feats" and (cell or group in self._with_features))
                ):
                    typed[field] = old
                elif cell and not old:
                    typed[field] = cell
            elif cell or field == "feats" or field in asked.checked:
                typed[field] = cell
        return typed

    def _values(
        self, row: _Row, typed: dict[str, str], place: Place, state: State
    ) -> Iterator[tuple[str, Value]]:
        asked = self._asked.get(row[:2])
        for field, cell in typed.items():
            if isinstance(cell, Date) and field != TAG:
                raise InputError(
                    f"{field.upper()} has become a date; format the cell as text, and type it again"
                )
            if field == TAG and cell:
                tag = _chosen(
                    cell, asked.cells.get(TAG, "") if asked else row.cells.get("suggestion", ""), state
                )
                yield (TAG, tag.tag) if tag else (SKIP, YES)
            elif field == HEAD and cell and cell != GAP:
                head = head_named(
                    cell, self._words[row.file, asked.sentence] if asked else {}, state, place[0]
                )
                if head == ROOT or (state.text.place(head) or (None,))[0] == place[0]:
                    yield HEAD, head
                else:
                    self.intake.stale.append(
                        f"{row.file}, line {row.line}: the head has been mended or moved since"
                    )
            elif field in (TAG, HEAD):
                yield field, None
            elif (value := tidied(field, cell)) is not None or asked:
                yield field, _relation(value, state) if value and field == RELATION else value

    def _place(self, row: _Row, state: State) -> Place | None:
        """None if a mend has replaced the word."""
        if not (found := row.id):
            raise InputError(
                f"{row.cells['id'][:40]!r} is not a question's id; restore it, or delete the row"
            )
        if found["project"] != self._project.identifier:
            raise InputError("this question is from another project")
        name, text, spelt = found["word"], state.text, row.cells.get("word")
        if not (place := text.place(name)):
            if name in text.made or ((line := text.added.get(origin_of(name))) and name in line.ids):
                return None
            raise InputError(f"the project has no word {name}; if another copy asked this, merge that first")
        word = state.word(*place)
        # A spreadsheet that opens CSV may rewrite whatever is not plain letters, as 007 to 7.
        is_stable = word.isalpha() and word.lower() not in ("true", "false") and name not in text.made
        if is_stable and spelt and not alike(spelt, word):
            cause = f"the id stands for {word!r}, not {spelt[:40]!r}"
            remedy = "restore the word, undo a sort that left some columns out, or reopen the file as UTF-8"
            raise InputError(f"{cause}; {remedy}")
        return place


def _is_rewritten(cell: str, old: str, word: str | None) -> bool:
    """Whether the cell is as it was handed out, or as a spreadsheet that took it for a number leaves it."""
    if normalise(cell) == normalise(old) or (old.lower() in ("true", "false") and cell == old.upper()):
        return True
    if all(map(NUMBER.fullmatch, (cell, old))):
        return alike(cell, old)
    return bool(NOT_A_WORD.match(old) and (isinstance(cell, Date) or cell == word))


def _relation(typed: str, state: State) -> str:
    """A spreadsheet may give a cell's first letter a capital."""
    is_universal = typed.lower().partition(":")[0] in UNIVERSAL_RELATIONS
    is_own = not typed.islower() and typed in state.cells.get(RELATION, {}).values()
    return typed.lower() if is_universal and not is_own else typed


def _columns(known: list[str], cells: list[str]) -> Places:
    # A spreadsheet that does not take CSV for UTF-8 keeps the byte-order mark, as three letters.
    names = [cell.removeprefix("ï»¿").strip('"').casefold().replace(" ", "_") for cell in cells]
    places = {each: [names.index(each)] for each in known if each in names}
    return places if {"id", "tag"} <= places.keys() else {}


def _chosen(typed: str, suggestion: str, state: State) -> Tag | None:
    """None for a skip. A tag's own name comes before the two keywords."""
    if tag := tag_like(typed, state):
        return tag
    if alike(typed, PASS):
        return None
    if not alike(typed, ACCEPT):
        raise InputError(f"the tag {typed[:40]!r} is not one of the project's: {listing(state.tags)}")
    if tag := tag_like(suggestion, state):
        return tag
    raise InputError(f"{typed!r} accepts the tag in the column 'suggestion', but there is none; choose a tag")
