"""Holding out each part of some items in turn."""

import numpy as np


def folds(count: int, most: int) -> list[np.ndarray]:
    """For each fold, whether it holds out each of `count` items. They are dealt in turn.

    >>> [fold.tolist() for fold in folds(3, 2)]
    [[True, False, True], [False, True, False]]
    """
    return [np.arange(count) % most == fold for fold in range(min(most, count))]
