"""What the learner may ask of a distribution over each sentence's labellings, and what follows from that."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import NamedTuple

import numpy as np

from prgraph.numeric.linalg import dot


class Scores(NamedTuple):
    """A labelling scores the sum of the entries that it uses. A score of -inf forbids."""

    local: np.ndarray
    """(tokens, classes). Its type, float32 or float64, sets the precision."""
    shared: np.ndarray
    """Of the parts that score alike wherever they occur, such as a chain's transitions."""


class Posterior(NamedTuple):
    log_z: np.ndarray
    """(sentences,)"""
    marginals: np.ndarray
    """(tokens, classes): P(y_t = k)."""
    counts: np.ndarray
    """Expected uses of each shared part, summed over sentences by their weights."""


class Structure(ABC):
    """Over one text, whose sentence i has the tokens from `offsets[i]` and a positive weight."""

    def __init__(self, offsets: np.ndarray, weights: np.ndarray | None = None) -> None:
        self.offsets = np.asarray(offsets, np.int64)
        self.weights = np.ones(len(self.offsets) - 1) if weights is None else np.asarray(weights, float)

    @abstractmethod
    def posterior(self, scores: Scores, with_counts: bool = True, out: np.ndarray | None = None) -> Posterior:
        """The counts may be zero unless they are asked for, and `out` may receive the marginals."""

    @abstractmethod
    def point_mass(self, labels: np.ndarray, like: Scores) -> Posterior:
        """The distribution that is certain of `labels`. A sentence with a gap (below 0) has no mass."""

    @abstractmethod
    def best(self, scores: Scores) -> np.ndarray:
        """Each token's class in the labelling that scores highest."""

    def restrict(self, scores: Scores, tokens: np.ndarray, allowed: np.ndarray) -> Scores:
        """Forbid the classes that `allowed`, a boolean row for each of `tokens`, leaves out."""
        local = scores.local.copy()
        local[tokens] = np.where(allowed, local[tokens], -np.inf)
        return Scores(local, scores.shared)

    def is_complete(self, labels: np.ndarray) -> np.ndarray:
        """Whether each sentence has no gap."""
        return np.diff(np.append(0, np.cumsum(labels < 0))[self.offsets]) == 0

    @cached_property
    def token_weights(self) -> np.ndarray | None:
        """A column with the weight of each token's sentence, or None if all are 1."""
        return np.repeat(self.weights, np.diff(self.offsets))[:, None] if (self.weights != 1).any() else None

    def weighted(self, q: Posterior) -> Posterior:
        """With log Z and the marginals weighted by sentence, as the counts are."""
        if self.token_weights is None:
            return q
        marginals = q.marginals * self.token_weights.astype(q.marginals.dtype)
        return Posterior(self.weights * q.log_z, marginals, q.counts)

    def entropy(self, q: Posterior, q_scores: Scores) -> float:
        """H(q) = log Z_q - E_q[s_q], summed over sentences by their weights."""
        q = self.weighted(q)
        return float(q.log_z.sum()) - expected_score(q, q_scores)

    def kl_divergence(self, q: Posterior, q_scores: Scores, p: Posterior, p_scores: Scores) -> float:
        """KL(q || p) = log Z_p - E_q[s_p] - H(q), summed over sentences by their weights."""
        cross_entropy = float((self.weights * p.log_z).sum()) - expected_score(self.weighted(q), p_scores)
        return cross_entropy - self.entropy(q, q_scores)


def expected_score(weighted: Posterior, scores: Scores) -> float:
    """E[score(y)], summed over sentences, under what `Structure.weighted` gives."""
    return dot(weighted.marginals, scores.local) + dot(weighted.counts, scores.shared)
