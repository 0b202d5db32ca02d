"""Scores of predicted tags against gold tags. Tokens with no gold tag are not counted."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from prgraph.base.characters import normalise

TagRows = Sequence[Sequence[str | None]]


@dataclass(frozen=True)
class Accuracy:
    correct: int
    total: int

    @property
    def value(self) -> float | None:
        return self.correct / self.total if self.total else None

    @property
    def error(self) -> float | None:
        """In percent."""
        return 100 * (self.total - self.correct) / self.total if self.total else None


@dataclass(frozen=True)
class Comparison:
    """The gold and the predicted tag of each scored token, as places in `tagset`."""

    tagset: Sequence[str]
    gold: np.ndarray
    predicted: np.ndarray

    @classmethod
    def of(cls, gold: TagRows, predicted: TagRows) -> Self:
        index: dict[str, int] = {}
        pairs = (pair for rows in zip(gold, predicted, strict=True) for pair in zip(*rows, strict=True))
        tags = (normalise(str(tag)) for pair in pairs if pair[0] is not None for tag in pair)
        places = np.fromiter((index.setdefault(tag, len(index)) for tag in tags), int)
        return cls(list(index), places[::2], places[1::2])

    def accuracy(self, among: np.ndarray | slice = slice(None)) -> Accuracy:
        is_correct = (self.gold == self.predicted)[among]
        return Accuracy(int(np.count_nonzero(is_correct)), len(is_correct))

    def by_tag(self) -> dict[str, "Matches"]:
        places = self.gold[self.gold == self.predicted], self.gold, self.predicted
        return matches_by_name(*(map(self.tagset.__getitem__, each.tolist()) for each in places))

    def pairs(self) -> dict[tuple[str, str], int]:
        """How often each gold tag was given each tag, in the order of the tag set."""
        size = len(self.tagset)
        cells, counts = np.unique(self.gold * np.int64(size) + self.predicted, return_counts=True)
        return {
            (self.tagset[cell // size], self.tagset[cell % size]): count
            for cell, count in zip(cells.tolist(), counts.tolist(), strict=True)
        }


@dataclass(frozen=True)
class Matches:
    """How many items are in the gold data, in the prediction, and in both. An empty ratio is 0."""

    correct: int
    gold: int
    predicted: int

    @property
    def precision(self) -> float:
        return self.correct / max(self.predicted, 1)

    @property
    def recall(self) -> float:
        return self.correct / max(self.gold, 1)

    @property
    def f1(self) -> float:
        return 2 * self.correct / max(self.gold + self.predicted, 1)


def accuracy(gold: TagRows, predicted: TagRows) -> Accuracy:
    """The share of gold tags that were predicted.

    >>> accuracy([["DET", None, "VERB"]], [["DET", "NOUN", "NOUN"]]).value
    0.5
    """
    return Comparison.of(gold, predicted).accuracy()


def matches_by_name(
    correct: Iterable[str], gold: Iterable[str], predicted: Iterable[str]
) -> dict[str, Matches]:
    """For each tag or type of span, commonest in the gold data first."""
    right, expected, found = Counter(correct), Counter(gold), Counter(predicted)
    names = sorted(expected | found, key=lambda name: (-expected[name], name))
    return {name: Matches(right[name], expected[name], found[name]) for name in names}


def calibration_error(confidence: np.ndarray, is_right: np.ndarray, ranges: int = 10) -> float:
    """The gap between confidence and accuracy in each equal range, averaged over the items."""
    places = np.minimum((confidence * ranges).astype(int), ranges - 1)
    return float(np.abs(np.bincount(places, confidence - is_right)).sum() / len(confidence))
