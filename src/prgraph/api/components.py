"""What a pipeline asks of a component, and the table of those that follow the tags."""

from collections.abc import Collection, Mapping, Sequence
from pkgutil import resolve_name
from typing import Any, Protocol

from prgraph.base.stored import Stored
from prgraph.data.corpus import Tags
from prgraph.formats.annotations import OTHER_COLUMNS
from prgraph.formats.sentence import Sentence
from prgraph.formats.trees import TREE_COLUMNS


class Component(Protocol):
    """Its class also has `fit(lesson)` and `restored(stored, columns, tagset)`."""

    def predict(
        self, sentences: Sequence[Sentence], known: Mapping[str, Tags], confidence: bool, /
    ) -> list[Sentence]:
        """Copies with its columns filled. `known` has, by column and sentence, the values to keep."""

    def stored(self) -> Stored: ...


# In the order in which they run: each one's name in a model file, its class, and the columns that it fills.
_COMPONENTS = {
    "models": ("prgraph.morphology.columns:Columns", OTHER_COLUMNS),
    "parser": ("prgraph.parsing.component:Parser", TREE_COLUMNS),
}


def classes_for(columns: Collection[str]) -> dict[str, Any]:
    """Only these are imported, so that a model of tags alone loads quickly."""
    return {name: resolve_name(code) for name, (code, own) in _COMPONENTS.items() if set(own) & set(columns)}
