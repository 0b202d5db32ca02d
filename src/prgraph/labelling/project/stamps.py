"""The column in which an exported sheet names the state that it was made from."""

from dataclasses import replace

from prgraph.formats import Sentence

_COLUMN = "exported_from"


def stamped(sentence: Sentence, project: str, key: str) -> Sentence:
    """On its first word. The project's letters keep a spreadsheet from taking the key for a number."""
    cells: list[str | None] = [f"{project}-{key}", *[None] * (len(sentence.tokens) - 1)]
    return replace(sentence, columns=sentence.columns | {_COLUMN: cells})


def unstamped(sentence: Sentence) -> tuple[Sentence, str | None]:
    """Without the column, and with the key of the step that it names."""
    if _COLUMN not in sentence.columns:
        return sentence, None
    columns = {name: cells for name, cells in sentence.columns.items() if name != _COLUMN}
    headings = {name: heading for name, heading in sentence.headings.items() if name != _COLUMN}
    keys = (cell.partition("-")[2] for cell in sentence.columns[_COLUMN] if cell)
    return replace(sentence, columns=columns, headings=headings), next(keys, None)
