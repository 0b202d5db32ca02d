"""A feature for each word of the training text, which is known only by its hash."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Self

from prgraph.base.stored import Stored, numbered
from prgraph.data.corpus import Corpus
from prgraph.features.group import WINDOW, Block, FeatureGroup
from prgraph.features.privacy import hashed, stored_salt
from prgraph.features.spelling import feature_matrix, fold


@dataclass(frozen=True, eq=False)
class Remainders(FeatureGroup):
    """Their weights are what a word scored before the model lost its rare words, less what it scores now."""

    index: Mapping[str, int]
    salt: str

    def blocks(self, corpus: Corpus) -> dict[str, Block]:
        def names(word: str) -> list[str]:
            return [hashed(each, self.salt) for each in {fold(word): None, word: None}]

        return {"remainders": Block(feature_matrix(corpus.words, names, self.index)[0], WINDOW)}

    def stored(self) -> Stored:
        return Stored({"remainders": list(self.index), "remainders_salt": self.salt}, {})

    @classmethod
    def restored(cls, stored: Stored, other: Callable[[str], Any]) -> Self | None:
        if "remainders" not in stored.header:
            return None
        return cls(numbered(stored.header["remainders"]), stored_salt(stored.header, "remainders_salt"))
