"""Which sentences are labelled, which are raw text, and which are held out.

One seeded shuffle decides all three: labelled samples are consecutive runs from its start, and the
held-out sentences are its last fifth.
"""

import numpy as np

from prgraph.corpus import Corpus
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


def held_out_sentences(sentences: int, seed: int) -> np.ndarray:
    return np.sort(_shuffled(sentences, seed)[training_size(sentences, "inductive", None) :])


def training_size(sentences: int, setting: str, limit: int | None) -> int:
    available = sentences - max(1, round(HELD_OUT_SHARE * sentences)) if setting == "inductive" else sentences
    return min(available, limit or available)


def training_sentences(sentences: int, seed: int, setting: str, limit: int | None) -> np.ndarray:
    """The text that a fit may see, labelled samples included: at most `limit` sentences."""
    return np.sort(_shuffled(sentences, seed)[: training_size(sentences, setting, limit)])


def untagged(gold: Corpus, sentences: np.ndarray) -> Corpus:
    return gold.select(sentences).keep_tags(sentences[:0])


def with_sample(gold: Corpus, training: np.ndarray, sample: np.ndarray) -> Corpus:
    """The training text with the sample's tags, and no trace of any other."""
    return gold.select(training).keep_tags(np.flatnonzero(np.isin(training, sample)))
