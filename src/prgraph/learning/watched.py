"""Noticing that a user's regulariser has a wrong gradient, which would stall the E-step in silence."""

import warnings

import numpy as np

from prgraph.base.errors import NumericalError
from prgraph.learning.regularizers import Regularizer, checked_result
from prgraph.numeric.linalg import dot


class Watched(Regularizer):
    """A convex value changes between calls by no less than the first slope says, nor more than the last."""

    def __init__(self, regularizer: Regularizer, name: str) -> None:
        self._regularizer, self._name = regularizer, name
        self._last: tuple[np.ndarray, float, np.ndarray] | None = None
        self._has_warned = False

    def value_and_gradient(self, marginals: np.ndarray) -> tuple[float, np.ndarray]:
        value, gradient = checked_result(
            self._regularizer.value_and_gradient(marginals), marginals, self._name
        )
        # An infinite value only rejects a step, whatever its gradient.
        if np.isnan(value) or (np.isfinite(value) and np.isnan(gradient).any()):
            raise NumericalError(f"the regulariser {self._name} gave a value or gradient that is NaN")
        if self._has_warned:
            return value, gradient
        slope = np.array(gradient, marginals.dtype)  # The regulariser may reuse its array.
        if self._last:
            before, value_before, slope_before = self._last
            step, change = marginals - before, value - value_before
            least, most = dot(step, slope_before), dot(step, slope)
            rounding = 1e-4 * (abs(value) + abs(value_before)) + 1e-7 * float(np.abs(slope).sum()) + 1e-6
            if max(least - change, change - most) > 0.1 * abs(change) + rounding:
                self._has_warned = True
                warnings.warn(
                    f"the regulariser {self._name} has a wrong gradient or is not convex, so training may "
                    "stall; test it with prgraph.check_gradient",
                    stacklevel=2,
                )
        self._last = marginals.copy(), value, slope
        return value, gradient
