"""Which sentences are labelled, which are raw text, and which are scored.

One seeded shuffle decides all three: labelled samples are consecutive runs from its start, and the
held-out sentences are its last fifth, unless the corpus has a fixed test set.
"""

from collections import defaultdict
from itertools import count

import numpy as np

from prgraph.base.errors import InputError
from prgraph.data.corpus import Corpus

HELD_OUT_SHARE = 0.2


def training_size(sentences: int, setting: str, limit: int | None, test: int = 0) -> int:
    """How many of the shuffled sentences a fit may see. A fixed test set is not among them."""
    held_out = test or (max(1, round(HELD_OUT_SHARE * sentences)) if setting == "inductive" else 0)
    return min(sentences - held_out, limit or sentences)


class Split:
    def __init__(self, gold: Corpus, seed: int, test: int = 0, balanced: bool = False) -> None:
        """The last `test` sentences are a fixed test set. `balanced` takes each tag sequence in turn."""
        self.gold, self._test = gold, np.arange(len(gold) - test, len(gold))
        # NumPy freezes RandomState's stream, so samples stay the same across its releases.
        self._order = np.random.RandomState(seed).permutation(len(gold) - test)
        if balanced:
            kinds = gold.split(gold.tags)
            seen: dict[bytes, count[int]] = defaultdict(count)
            turns = [next(seen[kinds[sentence].tobytes()]) for sentence in self._order]
            self._order = self._order[np.argsort(turns, kind="stable")]

    def sample(self, labelled: int, number: int) -> np.ndarray:
        """The sentences of one of the disjoint samples, which count from 0."""
        if labelled * (number + 1) > len(self._order):
            raise InputError(
                f"{number + 1} disjoint samples of {labelled} do not fit in {len(self._order)} sentences"
            )
        return np.sort(self._order[labelled * number : labelled * (number + 1)])

    def held_out(self) -> np.ndarray:
        return np.setdiff1d(np.arange(len(self.gold)), self.training("inductive"))

    def training(self, setting: str, limit: int | None = None) -> np.ndarray:
        """The sentences that a fit may see, labelled samples included."""
        shuffled = self._order[: training_size(len(self.gold), setting, limit, len(self._test))]
        return np.union1d(shuffled, self._test) if setting == "transductive" else np.sort(shuffled)

    def scored(self, sample: np.ndarray) -> np.ndarray:
        """Whether each sentence counts, where it is tagged."""
        sentences = np.arange(len(self.gold))
        return np.isin(sentences, self._test) if len(self._test) else ~np.isin(sentences, sample)

    def untagged(self, sentences: np.ndarray) -> Corpus:
        return self.gold.select(sentences).text()

    def with_sample(self, training: np.ndarray, sample: np.ndarray) -> Corpus:
        """The training text with the sample's tags, and no trace of any other."""
        return self.gold.select(training).keep_tags(np.flatnonzero(np.isin(training, sample)))
