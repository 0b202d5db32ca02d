"""From the marginals of arcs to the tree that is expected to have most of them right."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit

from prgraph.parsing.context import Context
from prgraph.parsing.examples import Trees
from prgraph.structure.protocol import Scores
from prgraph.structure.tree.arcs import ABSENT
from prgraph.structure.tree.spanning import SpanningTrees

_HEAD_WORTH = 0.5
"""Of a right head, beside a right head with its relation."""
_SUREST = 1 - 1e-4
_PRIOR_WORDS = 10


def decoded(context: Context, marginals: np.ndarray, relations: Sequence[str]) -> tuple[Trees, np.ndarray]:
    """With each head's chance by both passes. A relation's subtypes pool their marginals."""
    arcs = context.arcs
    _, family = np.unique([name.partition(":")[0] for name in relations], return_inverse=True)
    is_kin, own, chances = family[:, None] == family, marginals[:, 1:], marginals[:, 1:].sum(axis=1)
    pooled = own @ is_kin.astype(own.dtype)
    worth = np.where(
        chances > 0, pooled.max(axis=1) + _HEAD_WORTH * chances, -2 * np.diff(arcs.sentences).max(initial=0)
    )
    chosen = SpanningTrees(arcs).best(Scores(np.column_stack([0 * chances, worth]), np.zeros(0))) != ABSENT
    classes = np.where(is_kin[pooled[chosen].argmax(axis=1)], own[chosen], -1).argmax(axis=1) + 1
    return Trees(arcs.heads[chosen], classes), np.column_stack([chances, context.chances])[chosen]


class HeadCalibration(NamedTuple):
    """Linear in the log odds of both passes (Platt 1999), which are too sure."""

    of_second: float = 0.25
    of_first: float = 0.25
    shift: float = 0.0

    def __call__(self, chances: np.ndarray) -> np.ndarray:
        return expit(_inputs(chances) @ np.array(self))

    def fitted(self, chances: np.ndarray, rightness: np.ndarray) -> Self:
        """To whether, or how likely, each head is right. With few words, it stays near this one."""
        inputs, usual = _inputs(chances), np.array(self)

        def loss(line: np.ndarray) -> float:
            odds = inputs @ line
            return _PRIOR_WORDS * np.sum((line - usual) ** 2) + np.sum(
                np.logaddexp(0, odds) - rightness * odds
            )

        return type(self)(*minimize(loss, usual).x.tolist())


def _inputs(chances: np.ndarray) -> np.ndarray:
    return np.column_stack(
        [logit(np.clip(chances.astype(float), 1 - _SUREST, _SUREST)), np.ones(len(chances))]
    )
