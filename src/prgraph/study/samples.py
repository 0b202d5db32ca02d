"""Which sentences are labelled, which are raw text, and which are scored.

One seeded shuffle decides all three: labelled samples are consecutive runs from its start, and the
held-out sentences are its last fifth.
"""

import numpy as np

from prgraph.corpus import Corpus
from prgraph.errors import InputError

HELD_OUT_SHARE = 0.2


def training_size(sentences: int, setting: str, limit: int | None) -> int:
    available = sentences - max(1, round(HELD_OUT_SHARE * sentences)) if setting == "inductive" else sentences
    return min(available, limit or available)


class Split:
    def __init__(self, gold: Corpus, seed: int) -> None:
        self.gold = gold
        # NumPy freezes RandomState's stream, so samples stay the same across its releases.
        self._order = np.random.RandomState(seed).permutation(len(gold))

    def sample(self, labelled: int, number: int) -> np.ndarray:
        """The sentences of one of the disjoint samples, which count from 0."""
        if labelled * (number + 1) > len(self._order):
            raise InputError(
                f"{number + 1} disjoint samples of {labelled} do not fit in {len(self._order)} sentences"
            )
        return np.sort(self._order[labelled * number : labelled * (number + 1)])

    def held_out(self) -> np.ndarray:
        return np.sort(self._order[training_size(len(self._order), "inductive", None) :])

    def training(self, setting: str, limit: int | None = None) -> np.ndarray:
        """The sentences that a fit may see, labelled samples included."""
        return np.sort(self._order[: training_size(len(self._order), setting, limit)])

    def untagged(self, sentences: np.ndarray) -> Corpus:
        return self.gold.select(sentences).text()

    def with_sample(self, training: np.ndarray, sample: np.ndarray) -> Corpus:
        """The training text with the sample's tags, and no trace of any other."""
        return self.gold.select(training).keep_tags(np.flatnonzero(np.isin(training, sample)))
