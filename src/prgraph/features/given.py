"""Features that come with the tokens, such as a letter's pixels."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from prgraph.base.errors import InputError
from prgraph.base.settings import Settings
from prgraph.base.stored import Stored
from prgraph.data.arrays import GIVEN
from prgraph.data.corpus import Corpus
from prgraph.features.group import WINDOW, Block, Sources, TokenGroup

# As long as an encoder's states, so that one prior suits both.
_ROW_LENGTH = 5.0
# The paper divides pixels by the ratio of emission to transition features.
_PIXEL_SCALE = 1 / 11


@dataclass(frozen=True, eq=False)
class GivenFeatures(TokenGroup):
    key = GIVEN
    mean: np.ndarray
    scale: np.ndarray

    @classmethod
    def of(cls, sources: Sources, settings: Settings) -> Self | None:
        """Centred, and scaled by one factor, so that the user's unit does not matter and their ratios do."""
        if (rows := sources.corpus.token_data.get(GIVEN)) is None:
            return None
        mean, scale = np.zeros(rows.shape[1]), _PIXEL_SCALE
        if settings.features != "pixels":
            mean, spread = rows.mean(axis=0, dtype=float), np.sqrt(rows.var(axis=0, dtype=float).sum())
            scale = _ROW_LENGTH / spread if spread > 1e-30 else 1.0
        return cls(mean.astype(np.float32), np.array([scale], np.float32))

    @property
    def width(self) -> int:
        return len(self.mean)

    def blocks(self, corpus: Corpus) -> dict[str, Block]:
        rows = corpus.token_data.get(GIVEN, np.zeros((0, self.width), np.float32))
        if rows.shape != (len(corpus.tokens), self.width):
            found = rows.shape[1] if len(rows) else "none"
            raise InputError(f"the model needs {self.width} features for each token, and these have {found}")
        return {"given": Block((rows - self.mean) * self.scale, WINDOW, per_token=True)}

    def stored(self) -> Stored:
        return Stored({}, {"given/mean": self.mean, "given/scale": self.scale})

    @classmethod
    def restored(cls, stored: Stored, other: Callable[[str], Any]) -> Self | None:
        if "given/mean" not in stored.arrays:
            return None
        return cls(stored.array("given/mean", None), stored.array("given/scale", 1))
