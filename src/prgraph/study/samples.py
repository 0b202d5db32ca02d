"""Which sentences are labelled, which are raw text, and which are held out.

One seeded shuffle decides all three: labelled samples are consecutive runs from its start, and the
held-out sentences are its last fifth.
"""

import numpy as np

from prgraph.errors import InputError

HELD_OUT_SHARE = 0.2


def _shuffled(sentences: int, seed: int) -> np.ndarray:
    # NumPy freezes RandomState's stream, so samples stay the same across its releases.
    return np.random.RandomState(seed).permutation(sentences)


def labelled_sample(sentences: int, labelled: int, sample: int, seed: int) -> np.ndarray:
    """Indices of the `sample`-th of the disjoint samples, counted from 0."""
    if labelled * (sample + 1) > sentences:
        raise InputError(f"{sample + 1} disjoint samples of {labelled} do not fit in {sentences} sentences")
    return np.sort(_shuffled(sentences, seed)[labelled * sample : labelled * (sample + 1)])


def inductive_split(sentences: int, seed: int, training: int | None = None) -> tuple[np.ndarray, np.ndarray]:
    """Indices of the training text (at most `training` sentences) and of the held-out sentences."""
    order = _shuffled(sentences, seed)
    boundary = sentences - max(1, round(HELD_OUT_SHARE * sentences))
    return np.sort(order[:boundary][:training]), np.sort(order[boundary:])
