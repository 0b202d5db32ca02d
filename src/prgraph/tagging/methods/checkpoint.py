"""A fit's state after a round, from which it can go on."""

from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np

from prgraph.base.archive import load_arrays, save_arrays
from prgraph.base.storage import StrPath
from prgraph.structure.protocol import Scores


@dataclass(frozen=True)
class Checkpoint:
    """All that a fit needs to go on after a round, and the tags from p and from q at each round so far."""

    weights: np.ndarray
    q_scores: Scores
    history: list[dict[str, float]]
    round_tags: list[np.ndarray]

    def save(self, path: StrPath) -> None:
        arrays = {"weights": self.weights, **self.q_scores._asdict(), "round_tags": np.stack(self.round_tags)}
        save_arrays(path, {"history": self.history}, arrays)

    @classmethod
    def load(cls, path: StrPath) -> Self:
        header, arrays = load_arrays(path)
        q_scores = Scores(arrays["local"], arrays["shared"])
        return cls(arrays["weights"], q_scores, header["history"], list(arrays["round_tags"]))


class Checkpoints(Protocol):
    """A fit that resumes from any checkpoint that was added ends with the same result."""

    latest: Checkpoint | None

    def add(self, checkpoint: Checkpoint) -> None: ...
