"""The chain: score(y) = sum_t local[t, y_t] + sum_t shared[y_(t-order), ..., y_t].

With K tags, the shared scores have order + 1 axes of K + 1. Index K is the boundary, which pads the start and
follows the last token once.
"""

from functools import cached_property

import numpy as np

from prgraph.structure.chain import inference, paths
from prgraph.structure.chain.layout import Batches
from prgraph.structure.protocol import Posterior, Scores, Structure


class Chain(Structure):
    @cached_property
    def batches(self) -> Batches:
        return Batches(self.offsets, self.weights)

    def posterior(self, scores: Scores, with_counts: bool = True, out: np.ndarray | None = None) -> Posterior:
        return inference.posterior(self._checked(scores), self.batches, with_counts, out)

    def point_mass(self, labels: np.ndarray, like: Scores) -> Posterior:
        is_complete = self.is_complete(labels)
        used, sentence = paths.transitions_used(np.maximum(labels, 0), self.offsets, like.shared.shape)
        counts = np.bincount(used, (self.weights * is_complete)[sentence], like.shared.size)
        marginals = np.eye(like.local.shape[1], dtype=like.local.dtype)[labels]
        marginals[np.repeat(~is_complete, np.diff(self.offsets))] = 0
        return Posterior(np.zeros(len(self.weights)), marginals, counts.reshape(like.shared.shape))

    def best(self, scores: Scores) -> np.ndarray:
        return paths.best_path(self._checked(scores), self.offsets)

    def _checked(self, scores: Scores) -> Scores:
        """The scores as the kernels need them; kernels check nothing themselves."""
        tokens, tags = scores.local.shape
        if scores.local.dtype not in (np.float32, np.float64) or tokens != self.offsets[-1] or tags < 1:
            raise ValueError("emissions must be float32 or float64, with a row for each token")
        if scores.shared.shape not in ((tags + 1,) * 2, (tags + 1,) * 3):
            raise ValueError("transitions must have two or three axes, each one longer than the tag set")
        return Scores(np.ascontiguousarray(scores.local), scores.shared)
