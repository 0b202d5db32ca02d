"""Questions as the rows of a spreadsheet."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from decimal import Decimal
from typing import TYPE_CHECKING

from prgraph.base.characters import normalise, printable
from prgraph.base.storage import StrPath
from prgraph.formats import Sentence
from prgraph.formats.lines import extension
from prgraph.formats.messages import warn
from prgraph.formats.sheets import write_sheet
from prgraph.labelling.project.alteration import Alteration
from prgraph.labelling.project.learning import is_informed
from prgraph.labelling.project.ledger import Tag
from prgraph.labelling.project.log import OUT, YES
from prgraph.labelling.project.state import State, WordChange
from prgraph.labelling.project.store import Project

if TYPE_CHECKING:
    from prgraph.labelling.labeller import Question

HEADER = ["id", "word", "context", "suggestion", "tag", "sentence"]
ACCEPT, PASS = "ok", "skip"
_KEYWORDS = {ACCEPT: "the suggestion is right", PASS: "I cannot tell; do not ask this again"}
NOT_A_WORD = re.compile(r"=.|0\d|\d+[./:,-]\d")
NUMBER = re.compile(r"\d{1,20}(\.\d{1,20})?")
_CONTEXT_CHARACTERS, _SENTENCE_CHARACTERS = 26, 500


def write_batch(path: StrPath, project: Project, questions: Sequence["Question"], state: State) -> None:
    rows = [HEADER]
    for question, sentence in zip(
        questions, project.sources((q.sentence for q in questions), state), strict=True
    ):
        token = question.token
        cells = [
            f"{project.identifier}-{state.text.id(*question[:2])}{'r' * question.spot_check}",
            sentence.tokens[token],
            _context(sentence, token, _CONTEXT_CHARACTERS),
            question.tags[0] if is_informed(question.probabilities) else "",
            "",
            _context(sentence, token, _SENTENCE_CHARACTERS),
        ]
        rows.append(list(map(printable, cells)))
    meanings = {name: tag.description for name, tag in state.tags.items()}
    keywords = {word: meaning for word, meaning in _KEYWORDS.items() if not tag_like(word, state)}
    legend = [["In the column tag", "Meaning"], *(meanings | keywords).items()]
    write_sheet(path, rows, {HEADER.index("tag"): list(state.tags)}, legend)
    if extension(path) != ".xlsx" and (risky := next(filter(NOT_A_WORD.match, state.tags), None)):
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


def hand_out(words: Iterable[str], what: str, state: State, withdrawn: Collection[str] = ()) -> Alteration:
    """The words go by their ids, as the text may have been mended while they were chosen."""
    is_out = dict.fromkeys(sorted(withdrawn)) | dict.fromkeys(words, YES)
    places = {word: place for word in is_out if (place := state.text.place(word))}
    changes = [WordChange(*place, OUT, is_out[word], None) for word, place in places.items()]
    return Alteration(kind="sheet", summary=f"Handed out {what} in a spreadsheet", changes=changes)


def tag_like(typed: str, state: State) -> Tag | None:
    if tag := state.named(normalise(typed)):
        return tag
    similar = [tag for name, tag in state.tags.items() if alike(typed, name)]
    return similar[0] if len(similar) == 1 else None


def alike(*texts: str) -> bool:
    """Equal but for what a keyboard or a spreadsheet changes: case, width, and zeros around a number."""
    folded = (unicodedata.normalize("NFKC", text).casefold() for text in texts)
    return len({Decimal(text) if NUMBER.fullmatch(text) else text for text in folded}) == 1
