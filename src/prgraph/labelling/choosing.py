"""Which tokens to ask about."""

from collections.abc import Iterator

import numpy as np

from prgraph.numeric.linalg import unit_rows

_CANDIDATES = 2000
_SHARPNESS = 6
_SAME_WORD = 0.6


def doubt(marginals: np.ndarray) -> np.ndarray:
    """One less the margin between each token's two best tags."""
    top = np.sort(marginals, axis=1)[:, -2:]
    return 1 - (top[:, -1] - top[:, 0])


def typical_uses(
    words: np.ndarray, windows: np.ndarray, is_open: np.ndarray, is_answered: np.ndarray
) -> Iterator[int]:
    """The most typical open use of each word that has no answer, commonest word first."""
    uses = np.bincount(words)
    uses[words[is_answered]] = 0
    for word in np.argsort(-uses, kind="stable")[: np.count_nonzero(uses)]:
        tokens = np.flatnonzero((words == word) & is_open)
        if len(tokens):
            yield int(tokens[(windows[tokens] @ windows[tokens].mean(axis=0)).argmax()])


def covering(
    words: np.ndarray, windows: np.ndarray, marginals: np.ndarray, is_open: np.ndarray
) -> Iterator[int]:
    """Again and again, the token whose similar tokens hold the most doubt that is not yet covered."""
    doubts, tokens = doubt(marginals), np.flatnonzero(is_open)
    tokens = tokens[np.argsort(-doubts[tokens], kind="stable")]
    for start in range(0, len(tokens), _CANDIDATES):
        pool = tokens[start : start + _CANDIDATES]
        similar = np.maximum(windows[pool] @ windows[pool].T, 0) ** _SHARPNESS
        np.maximum(similar, np.float32(_SAME_WORD) * (words[pool, None] == words[pool]), out=similar)
        tags = unit_rows(marginals[pool])
        similar *= tags @ tags.T
        left, is_taken = doubts[pool], np.zeros(len(pool), bool)
        for _ in pool:
            best = np.where(is_taken, -1, similar @ left).argmax()
            is_taken[best], left = True, left * np.maximum(1 - similar[best], 0)
            yield int(pool[best])
