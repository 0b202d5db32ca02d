"""The penalty that stops later rounds from smoothing further and further."""

import numpy as np

from prgraph.learning.regularizers import Regularizer
from prgraph.numeric.linalg import dot


class Anchor(Regularizer):
    """The expected number of tokens whose tag differs from a draw from the starting marginals.

    The divergence ties q only to p, which follows q. This term does not move.
    """

    def __init__(self, start: np.ndarray) -> None:
        self._cost = 1 - start

    def value_and_gradient(self, marginals: np.ndarray) -> tuple[float, np.ndarray]:
        cost = self._cost.astype(marginals.dtype, copy=False)
        return dot(marginals, cost), cost
