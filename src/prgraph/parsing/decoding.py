"""From the marginals of arcs to the tree that is expected to have most of them right."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from scipy.special import expit, logit

from prgraph.parsing.passes import Trees
from prgraph.structure.protocol import Scores
from prgraph.structure.tree.arcs import ABSENT, Arcs
from prgraph.structure.tree.spanning import SpanningTrees

_HEAD_WORTH = 0.5
"""Of a right head, beside a right head with its relation."""
_SUREST = 1 - 1e-4
_PRIOR_WORDS = 10


def decoded(arcs: Arcs, marginals: np.ndarray, relations: Sequence[str]) -> tuple[Trees, np.ndarray]:
    """With each head's chance. A relation's subtypes pool theirs."""
    _, family = np.unique([name.partition(":")[0] for name in relations], return_inverse=True)
    is_kin, own, chances = family[:, None] == family, marginals[:, 1:], marginals[:, 1:].sum(axis=1)
    pooled = own @ is_kin.astype(own.dtype)
    worth = np.where(chances > 0, pooled.max(axis=1) + _HEAD_WORTH * chances, -np.diff(arcs.sentences).max())
    chosen = SpanningTrees(arcs).best(Scores(np.column_stack([0 * chances, worth]), np.zeros(0))) != ABSENT
    classes = np.where(is_kin[pooled[chosen].argmax(axis=1)], own[chosen], -1).argmax(axis=1) + 1
    return Trees(arcs.heads[chosen], classes), chances[chosen]


class HeadCalibration(NamedTuple):
    """A line in the log odds (Platt 1999). The model is too sure, and knows nothing of pruned arcs."""

    slope: float = 0.7
    shift: float = -0.1

    def __call__(self, chances: np.ndarray) -> np.ndarray:
        return expit(self.slope * _log_odds(chances) + self.shift)

    @classmethod
    def fit(cls, chances: np.ndarray, is_right: np.ndarray) -> Self:
        """By Newton's method. With few held-out words, it stays near the usual line."""
        inputs, usual = np.column_stack([_log_odds(chances), np.ones(len(chances))]), np.array(cls())
        line = usual
        for _ in range(30):
            expected = expit(inputs @ line)
            gradient = inputs.T @ (expected - is_right) + _PRIOR_WORDS * (line - usual)
            curvature = inputs.T * (expected * (1 - expected)) @ inputs + _PRIOR_WORDS * np.eye(2)
            line = line - np.linalg.solve(curvature, gradient) / 2
        return cls(*line.tolist())


def _log_odds(chances: np.ndarray) -> np.ndarray:
    return logit(np.clip(chances.astype(float), 1 - _SUREST, _SUREST))
