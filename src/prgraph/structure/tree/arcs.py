"""A tree as a labelling of candidate arcs, which lets the learner treat an arc as it treats a chain's token.

Each row of the local scores is an arc. Its class is ABSENT, or the relation with which it is in the tree.
"""

from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from prgraph.base.errors import NumericalError
from prgraph.numeric.compiling import kernel
from prgraph.numeric.parallel import balanced_blocks
from prgraph.structure.protocol import Posterior, Scores, Structure

ABSENT = 0
_CUBED_WORDS_PER_BLOCK = 1 << 19


@kernel
def _top(starts: np.ndarray, values: np.ndarray, count: int) -> np.ndarray:
    is_taken = np.zeros(len(values), np.bool_)
    for word in range(len(starts) - 1):
        for _ in range(min(count, starts[word + 1] - starts[word])):
            best = -1
            for arc in range(starts[word], starts[word + 1]):
                if not is_taken[arc] and (best < 0 or values[arc] > values[best]):
                    best = arc
            is_taken[best] = True
    return is_taken


@dataclass(frozen=True, eq=False)
class Arcs:
    """Candidates, in the order of their dependents. A word that heads itself is a root."""

    sentences: np.ndarray
    """Sentence i has the words from `sentences[i]`."""
    dependents: np.ndarray
    heads: np.ndarray

    @classmethod
    def every(cls, sentences: np.ndarray) -> Self:
        lengths = np.diff(sentences)
        counts, first = np.repeat(lengths, lengths), np.repeat(sentences[:-1], lengths)
        heads = np.arange(counts.sum()) + np.repeat(first + counts - np.cumsum(counts), counts)
        return cls(sentences, np.repeat(np.arange(len(counts)), counts), heads)

    def __len__(self) -> int:
        return len(self.heads)

    def where(self, is_kept: np.ndarray) -> Self:
        return type(self)(self.sentences, self.dependents[is_kept], self.heads[is_kept])

    @cached_property
    def starts(self) -> np.ndarray:
        """Each word's first arc, and then the number of arcs."""
        return np.searchsorted(self.dependents, np.arange(self.sentences[-1] + 1))

    def top(self, values: np.ndarray, count: int) -> np.ndarray:
        """Whether each arc has one of its word's `count` highest values."""
        return _top(self.starts, values.astype(float), count)

    def labels(self, heads: np.ndarray, relations: np.ndarray | int = 1) -> np.ndarray:
        """Each arc's class, from each word's head and relation. What is below 0 is a gap in all three."""
        head, relation = heads[self.dependents], np.broadcast_to(relations, heads.shape)[self.dependents]
        return np.where(head < 0, -1, np.where(head == self.heads, relation, ABSENT))


class ArcStructure(Structure):
    """Sums and maximises over the relations. A subclass does so over the heads, in float64."""

    def __init__(self, arcs: Arcs, weights: np.ndarray | None = None) -> None:
        super().__init__(arcs.starts[arcs.sentences], weights)
        self.arcs = arcs
        self._layout = arcs.sentences, self.offsets, arcs.dependents, arcs.heads
        self._blocks = balanced_blocks(
            np.append(0, np.cumsum(np.diff(arcs.sentences) ** 3 + 1)), _CUBED_WORDS_PER_BLOCK
        )

    @abstractmethod
    def _sum(self, potentials: np.ndarray, shared: np.ndarray, weights: np.ndarray) -> Posterior:
        """With one marginal for each arc. The log `potentials` of each word's arcs have the maximum 0."""

    @abstractmethod
    def _max(self, potentials: np.ndarray, shared: np.ndarray) -> np.ndarray:
        """Whether each arc is in the best tree."""

    def posterior(self, scores: Scores, with_counts: bool = True, out: np.ndarray | None = None) -> Posterior:
        return self._posterior(scores, self.weights, out)

    def _posterior(self, scores: Scores, weights: np.ndarray, out: np.ndarray | None = None) -> Posterior:
        local = scores.local
        top = np.nan_to_num(local[:, 1:].max(axis=1, keepdims=True), nan=np.nan, neginf=0)
        shares = np.subtract(local, top, out=out)
        shares[:, ABSENT] = -np.inf
        totals = np.exp(shares, out=shares) @ np.ones(local.shape[1], local.dtype)
        with np.errstate(divide="ignore"):
            potentials, shifts = self._normalised(np.log(totals, dtype=float) + top[:, 0] - local[:, ABSENT])
        log_z, present, counts = self._sum(potentials, scores.shared, weights)
        if not np.isfinite(log_z).all():
            raise NumericalError("a sentence's scores are NaN, too extreme, or allow no tree")
        shares *= (present / np.maximum(totals, 1)).astype(local.dtype)[:, None]
        shares[:, ABSENT] = np.maximum(1 - present, 0)
        log_z += _sums(shifts, self.arcs.sentences) + _sums(local[:, ABSENT], self.offsets)
        return Posterior(log_z, shares, counts)

    def _normalised(self, potentials: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Every tree has one arc of each word, so a word's arcs can all be shifted."""
        if len(potentials) != len(self.arcs):
            raise ValueError("the scores must have a row for each arc")
        shifts = np.maximum.reduceat(potentials, self.arcs.starts[:-1])
        if not np.isfinite(shifts).all():
            raise NumericalError("a word's scores are NaN, or allow it no head")
        return potentials - shifts[self.arcs.dependents], shifts

    def best(self, scores: Scores) -> np.ndarray:
        relations = scores.local[:, 1:].argmax(axis=1) + 1
        potentials = (
            scores.local[np.arange(len(relations)), relations].astype(float) - scores.local[:, ABSENT]
        )
        is_present = self._max(self._normalised(potentials)[0], scores.shared)
        if is_present.sum() != self.arcs.sentences[-1]:
            raise NumericalError("a sentence's scores allow no tree")
        return np.where(is_present, relations, ABSENT)

    def restrict(self, scores: Scores, tokens: np.ndarray, allowed: np.ndarray) -> Scores:
        """An arc is forced by forbidding its word's others, so that ABSENT keeps a finite score."""
        local = super().restrict(scores, tokens, allowed).local
        forced, dependents = tokens[~allowed[:, ABSENT]], self.arcs.dependents
        rivals = np.bincount(dependents[forced], minlength=self.arcs.sentences[-1])[dependents]
        rivals[forced] -= 1
        local[rivals > 0] = -np.inf
        local[:, ABSENT] = scores.local[:, ABSENT]
        return Scores(local, scores.shared)

    def point_mass(self, labels: np.ndarray, like: Scores) -> Posterior:
        is_complete, classes = self.is_complete(labels), like.local.shape[1]
        is_known = np.repeat(is_complete, np.diff(self.offsets))
        even = Scores(np.zeros((len(labels), classes), like.local.dtype), np.zeros(like.shared.shape))
        only = self.restrict(even, np.flatnonzero(is_known), np.eye(classes, dtype=bool)[labels[is_known]])
        _, marginals, counts = self._posterior(only, self.weights * is_complete)
        return Posterior(np.zeros(len(self.weights)), marginals.round() * is_known[:, None], counts)


def _sums(values: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """Each sentence's own, so that its result does not depend on the others."""
    return np.add.reduceat(np.append(values, 0), offsets[:-1], dtype=float) * (np.diff(offsets) > 0)
