"""How far to trust a related language's treebank, and which of its labels to take, by the user's own."""

from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

import numpy as np

TRUSTS = (0.0, 0.4, 0.7, 1.0)
FOLDS = 4
_POWERS = np.array([0.3, 0.4, 0.5, 0.65, 0.8, 1.0, 1.3])[:, None, None]
_LEAST_CHANCE = 1e-6
_DOUBT = 1.0
"""In standard errors."""
_MISSED_USES, _ENOUGH_LABELS, _LEAST_IN_COMMON = 4, 1000, 0.5


class Worth(NamedTuple):
    trust: float = 1.0
    """The share of the relative's weights that is kept."""
    labels: int = 0
    """How many of the user's labels were held out to choose it."""
    errors_without: int = 0
    errors_with: int = 0

    @classmethod
    def of_errors(cls, trust: float, labels: int, without: int, with_it: int) -> "Worth":
        return cls(trust if with_it < without else 0, labels, without, min(without, with_it))


def _losses(marginals: np.ndarray, gold: np.ndarray) -> np.ndarray:
    """At the best temperature, so that a model gains nothing by merely being less sure."""
    powers = (marginals + _LEAST_CHANCE) ** _POWERS
    losses = -np.log(powers[:, np.arange(len(gold)), gold] / powers.sum(axis=2))
    return losses[losses.sum(axis=1).argmin()]


def chosen_trust(held_out: Callable[[float], np.ndarray], gold: np.ndarray) -> Worth:
    """`held_out` gives the marginals of the labels `gold`, from fits that have not seen them.

    Log loss chooses, being less noisy than a count of errors. A gain that may be chance counts as none.
    """
    found = {trust: held_out(trust) for trust in TRUSTS}
    losses = {trust: _losses(found[trust], gold) for trust in TRUSTS}
    gains = {trust: losses[0] - losses[trust] for trust in TRUSTS}
    clear = [trust for trust in TRUSTS if gains[trust].sum() >= _DOUBT * np.linalg.norm(gains[trust])]
    trust = max(clear, key=lambda each: gains[each].sum())
    return Worth(trust, len(gold), *(int((found[each].argmax(axis=1) != gold).sum()) for each in (0, trust)))


def lent(own: Mapping[str, int], expected: Mapping[str, float]) -> Collection[str]:
    """The relative's labels that the user lacks and may yet need.

    `own` counts the user's labels, and `expected` how often the relative would have given each of its own.

    >>> lent({"NOUN": 30, "VERB": 20}, {"NOUN": 25, "VERB": 14, "AUX": 10.5, "INTJ": 0.5})
    ['INTJ']
    """
    total, in_common = sum(own.values()), sum(count for name, count in own.items() if name in expected)
    if total >= _ENOUGH_LABELS or in_common < _LEAST_IN_COMMON * total:
        return []
    return [name for name, count in expected.items() if name not in own and count < _MISSED_USES]
