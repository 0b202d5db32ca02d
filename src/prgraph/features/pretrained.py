"""A user's own word vectors, as features."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from prgraph.base.errors import InputError
from prgraph.base.settings import Settings
from prgraph.base.stored import Stored, numbered
from prgraph.data.corpus import Corpus, normalise
from prgraph.features.group import WINDOW, Block, FeatureGroup, Sources
from prgraph.features.privacy import hashed, salt_for, stored_salt
from prgraph.numeric.linalg import unit_rows

_SCALE = 2.0
_EXPECTED = "vectors must map words to lists of finite numbers, all of one length"


@dataclass(frozen=True, eq=False)
class Pretrained(FeatureGroup):
    rows: Mapping[str, int]
    """By the hashes of the words, which may have been chosen because the text has them."""
    salt: str
    matrix: np.ndarray

    @classmethod
    def of(cls, sources: Sources, settings: Settings) -> Self | None:
        """Rows are centred and given one length, so that the scale of the user's numbers does not matter."""
        if sources.user_vectors is None:
            return None
        try:
            by_word = {normalise(word): vector for word, vector in sources.user_vectors.items()}
            matrix = np.array(list(by_word.values()), np.float32)
        except (AttributeError, TypeError, ValueError) as error:
            raise InputError(_EXPECTED) from error
        if matrix.ndim != 2 or not matrix.size or not np.isfinite(matrix).all():
            raise InputError(_EXPECTED)
        matrix, salt = unit_rows(matrix), salt_for(by_word)
        rows = numbered([hashed(word, salt) for word in by_word])
        return cls(rows, salt, np.float32(_SCALE) * unit_rows(matrix - matrix.mean(axis=0)))

    def blocks(self, corpus: Corpus) -> dict[str, Block]:
        """A word's vector, or else that of its lower case, or else zeros."""
        keys = ((hashed(word, self.salt), hashed(word.lower(), self.salt)) for word in corpus.words)
        rows = np.array([self.rows.get(own, self.rows.get(lower, -1)) for own, lower in keys], int)
        return {"pretrained": Block(self.matrix[rows] * (rows >= 0)[:, None], WINDOW)}

    def stored(self) -> Stored:
        return Stored(
            {"pretrained": list(self.rows), "pretrained_salt": self.salt}, {"pretrained": self.matrix}
        )

    @classmethod
    def restored(cls, stored: Stored, other: Callable[[str], Any]) -> Self | None:
        if (words := stored.header.get("pretrained")) is None:
            return None
        salt = stored_salt(stored.header, "pretrained_salt")
        return cls(numbered(words), salt, stored.array("pretrained", len(words), None))
