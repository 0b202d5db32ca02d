"""What people call the columns of a table and the keys of a record."""

import re
from collections.abc import Iterable, Sequence

from prgraph.formats.choices import Column

# Names are compared by their letters alone. An earlier pattern wins over a later one.
TOKEN_NAMES = ("(token|word|form|wordform)s?",)
TAG_NAMES = (
    "tags?",
    "(u?pos|partofspeech|ne|ner|bio|iob|gold)(tags?)?|labels?|wordclass",
    "xpos(tags?)?|category|class",
)
SENTENCE_NAMES = ("(s|sent|sentence)(id|idx|index|n|no|nr|num|number)", "(sent|sentence)s?")


def tag_names(column: str) -> tuple[str, ...]:
    return ("xpos(tags?)?", *TAG_NAMES) if column == "xpos" else TAG_NAMES


def matching(names: Iterable[str], patterns: Iterable[str]) -> list[int]:
    """Positions of the names that match the first pattern that matches any."""
    letters = [re.sub(r"\(.*\)|[\W\d_]", "", name[:100].casefold()) for name in names]
    for pattern in patterns:
        if found := [index for index, name in enumerate(letters) if re.fullmatch(pattern, name)]:
            return found
    return []


def find(names: Sequence[str], chosen: Column | None, patterns: Iterable[str] = ()) -> list[int]:
    """Positions of the column that the user chose or, with no choice, of those that `patterns` name."""
    if chosen is None:
        return matching(names, patterns)
    if isinstance(chosen, int):
        return [chosen - 1] if chosen <= len(names) else []
    return [index for index, name in enumerate(names) if name.casefold() == chosen.strip().casefold()]
