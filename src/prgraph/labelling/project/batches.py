"""Questions as the rows of a spreadsheet, and the answers that come back in them."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from prgraph.base.characters import normalise, printable
from prgraph.base.errors import InputError
from prgraph.base.storage import StrPath
from prgraph.formats import Sentence
from prgraph.formats.annotations import OTHER_COLUMNS
from prgraph.formats.cells import cell_at
from prgraph.formats.header import TITLE_ROWS, Places, find_header
from prgraph.formats.kinds import why_unreadable
from prgraph.formats.lines import extension
from prgraph.formats.messages import count_of, display_name, error_at, warn
from prgraph.formats.sheets import read_sheet, write_sheet
from prgraph.labelling.project.columns import tidied
from prgraph.labelling.project.intake import Intake, Source
from prgraph.labelling.project.learning import is_informed
from prgraph.labelling.project.state import TAG, BrokenSpan, Handout, Place, Slot, State, Tag, Value
from prgraph.labelling.project.store import Alteration, Project
from prgraph.labelling.project.tagsets import listing

if TYPE_CHECKING:
    from prgraph.labelling.labeller import Question

_HEADER = ["id", "word", "context", "suggestion", "tag", "sentence"]
_ACCEPT, _SKIP = "ok", "skip"
_KEYWORDS = {_ACCEPT: "the suggestion is right", _SKIP: "I cannot tell; do not ask this again"}
_NOT_A_WORD = re.compile(r"=.|0\d|\d+[./:,-]\d")
_NUMBER = re.compile(r"\d{1,20}(\.\d{1,20})?")
# Each row says for itself what it is about, so that the order of the rows does not matter.
_ID = re.compile(r"(?P<project>[a-z]+)-(?P<sentence>[0-9]{1,9})-(?P<token>[0-9]{1,9})(?P<random>r?)")
_CONTEXT_CHARACTERS, _SENTENCE_CHARACTERS = 26, 500


def write_batch(path: StrPath, project: Project, questions: Sequence["Question"], state: State) -> None:
    rows = [_HEADER]
    for question, sentence in zip(questions, project.sources(q.sentence for q in questions), strict=True):
        token = question.token
        cells = [
            f"{project.identifier}-{question.sentence + 1}-{token + 1}{'r' * question.spot_check}",
            sentence.tokens[token],
            _context(sentence, token, _CONTEXT_CHARACTERS),
            question.tags[0] if is_informed(question.probabilities) else "",
            "",
            _context(sentence, token, _SENTENCE_CHARACTERS),
        ]
        rows.append(list(map(printable, cells)))
    meanings = {name: tag.description for name, tag in state.tags.items()}
    keywords = {word: meaning for word, meaning in _KEYWORDS.items() if not _match(word, state)}
    legend = [["In the column tag", "Meaning"], *(meanings | keywords).items()]
    write_sheet(path, rows, {_HEADER.index("tag"): list(state.tags)}, legend)
    if extension(path) != ".xlsx" and (risky := next(filter(_NOT_A_WORD.match, state.tags), None)):
        warn(f"a spreadsheet may turn the tag {risky!r} into a number, date or formula; use .xlsx")


def _context(sentence: Sentence, token: int, reach: int) -> str:
    """The word in brackets, among the whole words within `reach` characters of it."""
    spaces = [" " * space for space in sentence.space_after or [True] * len(sentence.tokens)]
    words = [word + space for word, space in zip(sentence.tokens, spaces, strict=True)]
    before, after = _within(words[:token][::-1], reach)[::-1], _within(words[token + 1 :], reach)
    return "".join([*before, f"[{sentence.tokens[token]}]{spaces[token]}", *after]).strip()


def _within(words: list[str], reach: int) -> list[str]:
    for count, word in enumerate(words):
        if (reach := reach - len(word)) < 0 and count:
            return [*words[:count], "… "]
    return words


def hand_out(questions: Sequence["Question"], _: State, withdrawn: Collection[Place] = ()) -> Alteration:
    is_out = dict.fromkeys(sorted(withdrawn), False) | {question[:2]: True for question in questions}
    handouts = [Handout(*place, is_out[place]) for place in is_out]
    summary = f"Handed out {count_of(len(questions), 'question')} in a spreadsheet"
    return Alteration(kind="sheet", summary=summary, handouts=handouts)


def still_out(path: StrPath, project: Project, state: State) -> frozenset[Place]:
    """The open questions in this file, if it is a sheet that no one has begun to fill in."""
    if not Path(path).is_file():
        return frozenset()
    try:
        sheet = FilledSheets([path], "utf-8", project)
        return frozenset() if sheet(state) else state.handed_out & sheet.places
    except InputError:
        return frozenset()


class FilledSheets:
    """The edit that takes in filled sheets. If one row is wrong, it takes in none."""

    def __init__(
        self, paths: Sequence[StrPath], encoding: str, project: Project, replace: bool = False
    ) -> None:
        self._project = project
        # The columns, such as lemma, that a speaker may add.
        self._added = [name for name in OTHER_COLUMNS if name != project.column]
        self.has_other_columns = False
        self._rows = [row for path in paths for row in self._read(path, encoding)]
        self._lines: dict[Place, tuple[str, int]] = {}
        self.places = set[Place]()
        self.intake, self.skipped, self.empty = Intake(replace), 0, 0

    def take_in(self, key: str | None = None) -> State:
        try:
            return self._project.record(self, key)
        except BrokenSpan as error:
            sentence, token = error.place
            row = self._lines.get(error.place) or self._lines[sentence, token - 1]
            raise error_at(*row, f"{error}; no answers were taken in") from error

    def __call__(self, state: State) -> Alteration | None:
        sources = {name: Source(name, self._project) for name in {name for name, _, _ in self._rows}}
        given: dict[Slot, tuple[Value, str]] = {}
        skips = set[Place]()
        for name, line, row in self._rows:
            is_empty, where = not any(row[field] for field in (TAG, *self._added)), f"{name}, line {line}"
            self.empty += is_empty
            try:
                place, spot_check = self._place(row, state)
                values = self._values(row, state)
            except InputError as error:
                if is_empty:
                    continue
                raise error_at(name, line, f"{error}; no answers were taken in") from error
            self.places.add(place)
            for field, value in values.items():
                if value is None:
                    skips.add(place)
                elif (slot := (*place, field)) not in given:
                    given[slot], self._lines[place] = (value, where), (name, line)
                    self.intake.offer(state, sources[name], where, slot, value, spot_check)
                elif given[slot][0] != value:
                    cause = f"this question has another {field} in {given[slot][1]}; delete one of the rows"
                    raise error_at(name, line, f"{cause}; no answers were taken in")
        self.skipped = len(skips)
        changes = [change for _, change in sorted(self.intake.changes.items())]
        # A sheet that no one has touched is still out.
        back = sorted(self.places & state.handed_out) if self.empty < len(self._rows) else []
        if not (changes or back or skips - state.skipped):
            return None
        return Alteration(
            kind="sheet",
            summary=f"Took in {count_of(len(changes), 'answer')} from a spreadsheet",
            changes=changes,
            skips=sorted(skips - state.skipped),
            handouts=[Handout(*place, is_out=False) for place in back],
        )

    def _read(self, path: StrPath, encoding: str) -> Iterator[tuple[str, int, dict[str, str]]]:
        if cause := why_unreadable(path):
            raise InputError(f"{path}: {cause}")
        name, known = display_name(path), [*_HEADER, *self._added]
        columns_in = partial(_columns, known)
        table = find_header(read_sheet(path, encoding, columns_in), columns_in, anywhere=True)
        if not table.places:
            raise error_at(
                name, 1, "no row names the columns id and tag; is this a sheet from `prgraph ask`?"
            )
        used: set[int] = set()
        for number, cells in (*table.titles, *table.rows):
            row = dict.fromkeys(known, "") | {
                each: cell_at(cells, at[0]) for each, at in table.places.items()
            }
            is_title = number < table.line <= TITLE_ROWS and not _ID.fullmatch(row["id"])
            if (
                any(row[field] for field in ("id", TAG, *self._added))
                and not is_title
                and not columns_in(cells)
            ):
                used.update(index for index, cell in enumerate(cells) if cell)
                yield name, number, row
        for index in sorted(used.difference(*table.places.values())):
            self.has_other_columns = True
            column = repr(title[:40]) if (title := cell_at(table.header, index)) else index + 1
            taken = ", ".join([TAG, *self._added])
            warn(f"{name}: the column {column} is not taken in; only these are: {taken}")

    def _values(self, row: dict[str, str], state: State) -> dict[str, Value]:
        """A tag of None is a skip."""
        values: dict[str, Value] = {name: tidied(name, row[name]) for name in self._added if row[name]}
        if row[TAG]:
            values[TAG] = tag.tag if (tag := _chosen(row, state)) else None
        return values

    def _place(self, row: dict[str, str], state: State) -> tuple[Place, bool]:
        if not (found := _ID.fullmatch(row["id"].lower())):
            raise InputError(f"{row['id'][:40]!r} is not a question's id; restore it, or delete the row")
        if found["project"] != self._project.identifier:
            raise InputError("this question is from another project")
        place = int(found["sentence"]) - 1, int(found["token"]) - 1
        word = state.word(*place)
        # A spreadsheet that opens CSV may rewrite whatever is not plain letters, as 007 to 7.
        is_stable = word.isalpha() and word.lower() not in ("true", "false")
        if is_stable and row["word"] and not _alike(row["word"], word):
            cause = f"the id stands for {word!r}, not {row['word'][:40]!r}"
            remedy = "restore the word, undo a sort that left some columns out, or reopen the file as UTF-8"
            raise InputError(f"{cause}; {remedy}")
        return place, bool(found["random"])


def _columns(known: list[str], cells: list[str]) -> Places:
    # A spreadsheet that does not take CSV for UTF-8 keeps the byte-order mark, as three letters.
    names = [cell.removeprefix("ï»¿").strip('"').casefold() for cell in cells]
    places = {each: [names.index(each)] for each in known if each in names}
    return places if {"id", "tag"} <= places.keys() else {}


def _chosen(row: dict[str, str], state: State) -> Tag | None:
    """None for a skip. A tag's own name comes before the two keywords."""
    typed = row["tag"]
    if tag := _match(typed, state):
        return tag
    if _alike(typed, _SKIP):
        return None
    if not _alike(typed, _ACCEPT):
        raise InputError(f"the tag {typed[:40]!r} is not one of the project's: {listing(state.tags)}")
    if tag := _match(row["suggestion"], state):
        return tag
    raise InputError(f"{typed!r} accepts the tag in the column 'suggestion', but there is none; choose a tag")


def _match(typed: str, state: State) -> Tag | None:
    if tag := state.named(normalise(typed)):
        return tag
    alike = [tag for name, tag in state.tags.items() if _alike(typed, name)]
    return alike[0] if len(alike) == 1 else None


def _alike(*texts: str) -> bool:
    """Equal but for what a keyboard or a spreadsheet changes: case, width, and zeros around a number."""
    folded = (unicodedata.normalize("NFKC", text).casefold() for text in texts)
    return len({Decimal(text) if _NUMBER.fullmatch(text) else text for text in folded}) == 1
