"""From a chain's probabilities, which are too sure, to confidences that match accuracy."""

from dataclasses import dataclass

import numpy as np

POWERS = (0.1, 3.0)
INDEPENDENCES = (0.0, 1.0)


@dataclass(frozen=True)
class Calibration:
    power: float
    """Each token's marginals are raised to it and normalised, which keeps their order, zeros and ones."""
    independence: float
    """1 if a sentence's errors are independent, and 0 if it is right whenever its weakest token is."""

    def __post_init__(self) -> None:
        for value, (low, high) in (self.power, POWERS), (self.independence, INDEPENDENCES):
            if not isinstance(value, float) or not low <= value <= high:
                raise ValueError("the calibration is out of range")

    def marginals(self, marginals: np.ndarray) -> np.ndarray:
        powers = marginals**self.power
        return powers / powers.sum(axis=1, keepdims=True)

    def of_sentences(self, confidences: np.ndarray, offsets: np.ndarray) -> np.ndarray:
        """The chance that all of a sentence's tags are right, from each one's calibrated confidence."""
        result, is_filled = np.ones(len(offsets) - 1), np.diff(offsets) > 0
        starts = offsets[:-1][is_filled]
        weakest = np.minimum.reduceat(confidences, starts).astype(float)
        product = np.multiply.reduceat(confidences, starts, dtype=float)
        mixed = weakest ** (1 - self.independence) * product**self.independence
        result[is_filled] = np.minimum(weakest, mixed)
        return result
