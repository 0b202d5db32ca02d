"""Fitting the two passes, each to text that is as flawed as what it will meet."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from prgraph.base.progress import reported
from prgraph.data.folds import folds
from prgraph.parsing.context import Guide
from prgraph.parsing.decoding import HeadCalibration, decoded
from prgraph.parsing.passes import FirstPass, SecondPass, Trees, second_context
from prgraph.parsing.words import Words

_FOLDS = 4
_MOST_FIRST_ARCS = 3_000_000
_ARCS_PER_BATCH = 60_000
_MOST_CALIBRATION_SENTENCES = 200


class Examples(NamedTuple):
    words: Words
    trees: Trees
    origins: np.ndarray
    """The labelled sentence that each is a copy of."""
    is_realistic: np.ndarray
    """Whether each has the tags of a tagger that had not seen it."""

    def select(self, sentences: np.ndarray) -> "Examples":
        parts = self.words.select(sentences), self.trees.select(self.words, sentences)
        return Examples(*parts, self.origins[sentences], self.is_realistic[sentences])


def batches(lengths: np.ndarray) -> list[np.ndarray]:
    """Runs of sentences with few enough arcs to stay in the processor's cache."""
    turns = np.cumsum(lengths**2) // _ARCS_PER_BATCH
    return np.split(np.arange(len(lengths)), np.flatnonzero(np.diff(turns)) + 1)


def guides(first: FirstPass, words: Words) -> Iterator[Guide]:
    return (first.guide(words.select(batch)) for batch in batches(words.corpus.lengths) if len(batch))


def _splits(origins: np.ndarray, count: int) -> list[tuple[np.ndarray, np.ndarray]]:
    """The sentences that each fold trains on and holds out. A lone one has to do for both."""
    distinct, place = np.unique(origins, return_inverse=True)
    return [
        (np.flatnonzero(~is_held_out[place] | (len(distinct) == 1)), np.flatnonzero(is_held_out[place]))
        for is_held_out in folds(len(distinct), count)
    ]


def first_pass(examples: Examples) -> tuple[FirstPass, Examples, Guide]:
    """The mean of the folds' passes, and the examples, reordered, with guides that never saw their trees."""
    arcs = np.bincount(examples.origins, examples.words.corpus.lengths**2)
    is_used = (np.cumsum(arcs) - arcs < _MOST_FIRST_ARCS)[examples.origins]
    used, weights, order, found = np.flatnonzero(is_used), [], [], []
    blank = FirstPass.blank(*(part := examples.select(used))[:1], part.trees.heads)
    for kept, held_out in reported("heads", _splits(part.origins, _FOLDS)):
        words, trees, *_ = part.select(kept)
        weights.append((fold := blank.fitted(words, trees.heads)).weights)
        order.append(used[held_out])
        found += guides(fold, part.words.select(held_out))
    first, rest = replace(blank, weights=np.mean(weights, axis=0)), np.flatnonzero(~is_used)
    found += guides(first, examples.words.select(rest))
    return first, examples.select(np.concatenate([*order, rest])), Guide.joined(found)
