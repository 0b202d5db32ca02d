"""Questions as the rows of a spreadsheet, and the answers that come back in them."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import TYPE_CHECKING

from prgraph.base.characters import normalise, printable
from prgraph.base.errors import InputError
from prgraph.base.storage import StrPath
from prgraph.formats import Sentence
from prgraph.formats.cells import cell_at
from prgraph.formats.header import TITLE_ROWS, Places, find_header
from prgraph.formats.kinds import why_unreadable
from prgraph.formats.lines import extension
from prgraph.formats.messages import count_of, display_name, error_at, warn
from prgraph.formats.sheets import read_sheet, write_sheet
from prgraph.labelling.project.learning import is_informed
from prgraph.labelling.project.state import Answer, Place, State, Tag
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


class FilledSheets:
    """The edit that takes in filled sheets: all of their rows or, if one is wrong, none."""

    def __init__(self, paths: Sequence[StrPath], encoding: str, project: Project) -> None:
        self._identifier, self._taken_before = project.identifier, project.sheet_answers()
        self._rows = [row for path in paths for row in _read(path, encoding)]
        self.new = self.changed = self.same = self.outdated = self.skipped = self.empty = 0

    def __call__(self, state: State) -> Alteration | None:
        given: dict[Place, tuple[Answer, str]] = {}
        skips: dict[Place, None] = {}
        for name, line, row in self._rows:
            if not row["tag"]:
                self.empty += 1
                continue
            try:
                place, spot_check = self._place(row, state)
                tag = _chosen(row, state)
            except InputError as error:
                raise error_at(name, line, f"{error}; no answers were taken in") from error
            if tag is None:
                skips[place] = None
                continue
            first, where = given.setdefault(
                place, (Answer(*place, tag.tag, spot_check), f"{name}, line {line}")
            )
            if first.tag != tag.tag:
                cause = f"this question has another tag in {where}; delete one of the rows"
                raise error_at(name, line, f"{cause}; no answers were taken in")
        answers = [answer for _, (answer, _) in sorted(given.items()) if self._counts(answer, state)]
        self.skipped = len(skips)
        if not answers and state.skipped.issuperset(skips):
            return None
        summary = f"Took in {count_of(len(answers), 'answer')} from a spreadsheet"
        return Alteration(kind="sheet", summary=summary, answers=answers, skips=sorted(skips))

    def _counts(self, answer: Answer, state: State) -> bool:
        """A sheet that is given again must not take back what has been corrected since."""
        place = answer.sentence, answer.token
        now, before = state.answers.get(place), self._taken_before.get(place)
        is_repeated = before in state.all_tags and state.tag(before).tag == answer.tag
        if now and state.tag(now.tag).tag == answer.tag:
            self.same += 1
        elif is_repeated:
            self.outdated += 1
        elif now:
            self.changed += 1
        else:
            self.new += 1
        return not is_repeated

    def _place(self, row: dict[str, str], state: State) -> tuple[Place, bool]:
        if not (found := _ID.fullmatch(row["id"].lower())):
            raise InputError(f"{row['id'][:40]!r} is not a question's id; restore it, or delete the row")
        if found["project"] != self._identifier:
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


def _read(path: StrPath, encoding: str) -> Iterator[tuple[str, int, dict[str, str]]]:
    if cause := why_unreadable(path):
        raise InputError(f"{path}: {cause}")
    name, table = (
        display_name(path),
        find_header(read_sheet(path, encoding, _columns), _columns, anywhere=True),
    )
    if not table.places:
        raise error_at(name, 1, "no row names the columns id and tag; is this a sheet from `prgraph ask`?")
    for number, cells in (*table.titles, *table.rows):
        row = dict.fromkeys(_HEADER, "") | {each: cell_at(cells, at[0]) for each, at in table.places.items()}
        is_title = number < table.line <= TITLE_ROWS and not _ID.fullmatch(row["id"])
        if (row["id"] or row["tag"]) and not is_title and not _columns(cells):
            yield name, number, row


def _columns(cells: list[str]) -> Places:
    # A spreadsheet that does not take CSV for UTF-8 keeps the byte-order mark, as three letters.
    names = [cell.removeprefix("ï»¿").strip('"').casefold() for cell in cells]
    places = {each: [names.index(each)] for each in _HEADER if each in names}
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
