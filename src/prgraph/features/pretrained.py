"""A user's own word vectors, as features."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from prgraph.corpus import normalise
from prgraph.errors import InputError
from prgraph.numeric.linalg import unit_rows

_SCALE = 2.0
_EXPECTED = "vectors must map words to lists of finite numbers, all of one length"


@dataclass(frozen=True, eq=False)
class Pretrained:
    rows: Mapping[str, int]
    matrix: np.ndarray

    @classmethod
    def of(cls, vectors: Mapping[str, np.ndarray]) -> Self:
        """Rows are centred and given one length, so that the scale of the user's numbers does not matter."""
        try:
            by_word = {normalise(word): vector for word, vector in vectors.items()}
            matrix = np.array(list(by_word.values()), np.float32)
        except (AttributeError, TypeError, ValueError) as error:
            raise InputError(_EXPECTED) from error
        if matrix.ndim != 2 or not matrix.size or not np.isfinite(matrix).all():
            raise InputError(_EXPECTED)
        matrix = unit_rows(matrix)
        rows = {word: row for row, word in enumerate(by_word)}
        return cls(rows, np.float32(_SCALE) * unit_rows(matrix - matrix.mean(axis=0)))

    def features(self, words: Sequence[str]) -> np.ndarray:
        """A word's vector, or else that of its lower case, or else zeros."""
        rows = np.array([self.rows.get(word, self.rows.get(word.lower(), -1)) for word in words], int)
        return self.matrix[rows] * (rows >= 0)[:, None]
