"""Whole sentences as the rows of a spreadsheet: every column is filled in, and the speaker corrects it."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from prgraph.base.characters import printable
from prgraph.base.errors import InputError
from prgraph.base.storage import StrPath
from prgraph.formats import Sentence
from prgraph.formats.sheets import write_sheet
from prgraph.formats.trees import WORD_NUMBER
from prgraph.labelling.project.arcs import UNIVERSAL_RELATIONS
from prgraph.labelling.project.columns import COLUMNS
from prgraph.labelling.project.log import HEAD, RELATION, ROOT, TAG, Value
from prgraph.labelling.project.state import State
from prgraph.labelling.project.store import Project

DONE, AS_ASKED = "done", "as_asked"
_LONGEST_TEXT = 2000
_LEGEND = [
    ["Column", "What to do"],
    ["tag to deprel", "Correct what is wrong. A cell that you change counts as checked."],
    [DONE, "Write ok in any row of a sentence once all its cells are right. They then count as checked."],
    [HEAD, f"The {WORD_NUMBER} of the word that this one depends on, or 0 for the root."],
    ["feats", "As in Case=Nom|Number=Sing, or _ for none."],
    [f"id, {AS_ASKED}", "Leave these as they are."],
    [],
    ["Tag", "Meaning"],
]


class Asked(NamedTuple):
    """What a row held when it was handed out. It travels with the row, so that any copy can take it in."""

    sentence: str
    number: int
    cells: Mapping[str, str]
    checked: Mapping[str, Value]

    @classmethod
    def read(cls, cell: str) -> "Asked":
        try:
            match json.loads(cell):
                case [str(sentence), int(number), dict(cells), dict(checked)]:
                    is_text = all(isinstance(each, str) for each in cells.values())
                    if is_text and all(isinstance(each, int | str) for each in checked.values()):
                        return cls(sentence, number, cells, checked)
        except (ValueError, RecursionError):
            pass
        raise InputError(f"the column {AS_ASKED} is missing, or has been changed; restore it")


def write_sentence_sheet(
    path: StrPath, project: Project, sentences: Mapping[int, Sentence], state: State
) -> None:
    """`sentences` have the machine's values in their gaps, and go by their numbers."""
    fields = [TAG, *(name for name in COLUMNS if name != project.column)]
    header = ["id", WORD_NUMBER, "word", *fields, DONE, "sentence", AS_ASKED]

    def rows(number: int, sentence: Sentence) -> Iterator[Sequence[str]]:
        line, columns = state.text.lines[number], sentence.columns | {TAG: sentence.tags}
        for token, word in enumerate(line.ids):
            cells = {name: cell for name in fields if name in columns and (cell := columns[name][token])}
            checked = {
                name: value for name in fields if (value := state.value(number, token, name)) is not None
            }
            asked = json.dumps(Asked(line.id, token + 1, cells, checked), separators=(",", ":"))
            own = [f"{project.identifier}-{word}s", str(token + 1), line.tokens[token]]
            text = "" if token else sentence.text[:_LONGEST_TEXT]
            yield list(map(printable, [*own, *(cells.get(name, "") for name in fields), "", text, asked]))

    relations = sorted({*UNIVERSAL_RELATIONS, *state.cells.get(RELATION, {}).values()})
    lists = {TAG: list(state.tags), RELATION: relations, DONE: ["ok"]}
    table = [header, *(row for pair in sentences.items() for row in rows(*pair))]
    legend = [*_LEGEND, *([name, tag.description] for name, tag in state.tags.items())]
    write_sheet(path, table, {header.index(name): options for name, options in lists.items()}, legend)


def head_named(typed: str, words: Mapping[int, str], state: State, sentence: int) -> str:
    """The id of the word with this number. `words` has those of the sheet's own rows, where it has any."""
    digits = typed.replace(",", ".").partition(".")
    if digits[0].isascii() and digits[0].isdigit() and len(digits[0]) < 9 and not digits[2].strip("0"):
        line = state.text.lines[sentence]
        # A row may have been deleted, which does no harm while the numbers are as they were.
        is_as_asked = all(line.ids[number - 1 : number] == (word,) for number, word in words.items())
        known = dict(enumerate(line.ids if is_as_asked else (), 1)) | {**words, 0: ROOT}
        if int(digits[0]) in known:
            return known[int(digits[0])]
    raise InputError(
        f"HEAD is {typed[:20]!r}; write the number of a word of this sentence, or 0 for the root"
    )
