"""What a fit leaves for the scorer."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from prgraph.base.archive import load_arrays, save_arrays
from prgraph.base.storage import StrPath


@dataclass(frozen=True, eq=False)
class Predictions:
    tagset: tuple[str, ...]
    history: list[dict[str, float]]
    training: np.ndarray
    """A tag for each token of the training text."""
    held_out: np.ndarray | None = None
    by_round: np.ndarray | None = None
    """(rounds, 2, tokens): the training text's tags from p and from q."""

    def save(self, path: StrPath) -> None:
        arrays = {"training": self.training, "held_out": self.held_out, "by_round": self.by_round}
        compact = np.min_scalar_type(len(self.tagset))
        present = {name: tags.astype(compact) for name, tags in arrays.items() if tags is not None}
        save_arrays(path, {"tagset": self.tagset, "history": self.history}, present)

    @classmethod
    def load(cls, path: StrPath) -> Self:
        header, arrays = load_arrays(path)
        return cls(tuple(header["tagset"]), header["history"], **arrays)
