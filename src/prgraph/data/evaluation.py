"""Scores of predicted tags against gold tags. Tokens with no gold tag are not counted."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from prgraph.base.characters import normalise
from prgraph.data.spans import spans

Sentences = Sequence[Sequence[str]]
Gold = Sequence[Sequence[str | None]]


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
    def of(cls, gold: Gold, predicted: Sentences) -> Self:
        index: dict[str, int] = {}
        tags = (normalise(tag) for pair in _scored(gold, predicted) for tag in pair)
        places = np.fromiter((index.setdefault(tag, len(index)) for tag in tags), int)
        return cls(list(index), places[::2], places[1::2])

    def accuracy(self, among: np.ndarray | slice = slice(None)) -> Accuracy:
        is_correct = (self.gold == self.predicted)[among]
        return Accuracy(int(np.count_nonzero(is_correct)), len(is_correct))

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


def accuracy(gold: Gold, predicted: Sentences) -> Accuracy:
    """The share of gold tags that were predicted.

    >>> accuracy([["DET", None, "VERB"]], [["DET", "NOUN", "NOUN"]]).value
    0.5
    """
    return Comparison.of(gold, predicted).accuracy()


def seen_and_unseen_accuracy(
    sentences: Sentences, gold: Gold, predicted: Sentences, seen_words: Collection[str]
) -> tuple[Accuracy, Accuracy]:
    """Accuracy on the words in `seen_words`, which are in NFC, and on all the others."""
    is_seen = np.array([normalise(word) in seen_words for _, word in _scored(gold, sentences)], bool)
    comparison = Comparison.of(gold, predicted)
    return comparison.accuracy(is_seen), comparison.accuracy(~is_seen)


def tag_scores(gold: Gold, predicted: Sentences) -> dict[str, Matches]:
    """Scores for each tag, commonest first."""
    pairs = list(Counter(Comparison.of(gold, predicted).pairs()).elements())
    return _matches_by_name(
        correct=Counter(truth for truth, guess in pairs if truth == guess),
        gold=Counter(truth for truth, _ in pairs),
        predicted=Counter(guess for _, guess in pairs),
    )


def confusions(gold: Gold, predicted: Sentences) -> list[tuple[str, str, int]]:
    """Each mistake as (gold tag, predicted tag, count), commonest first."""
    rows = [
        (*pair, count) for pair, count in Comparison.of(gold, predicted).pairs().items() if pair[0] != pair[1]
    ]
    return sorted(rows, key=lambda row: (-row[2], row))


def span_scores(gold: Gold, predicted: Sentences) -> tuple[Matches, dict[str, Matches]]:
    """Exact matches of spans, overall and by type. Sentences with gaps, which hide span ends, are skipped."""
    correct, expected, found = Counter[str](), Counter[str](), Counter[str]()
    for truths, guesses in zip(gold, predicted, strict=True):
        if None in truths:
            continue
        gold_spans = spans([normalise(tag) for tag in truths if tag is not None])
        predicted_spans = spans([normalise(tag) for tag in guesses])
        correct.update(kind for kind, _, _ in gold_spans & predicted_spans)
        expected.update(kind for kind, _, _ in gold_spans)
        found.update(kind for kind, _, _ in predicted_spans)
    overall = Matches(correct.total(), expected.total(), found.total())
    return overall, _matches_by_name(correct, expected, found)


def _scored(gold: Gold, others: Sentences) -> list[tuple[str, str]]:
    """Each gold tag, with what `others` has in its place."""
    rows = (zip(*pair, strict=True) for pair in zip(gold, others, strict=True))
    return [(truth, other) for row in rows for truth, other in row if truth is not None]


def _matches_by_name(
    correct: Counter[str], gold: Counter[str], predicted: Counter[str]
) -> dict[str, Matches]:
    """For each tag or type of span, commonest in the gold data first."""
    names = sorted(gold | predicted, key=lambda name: (-gold[name], name))
    return {name: Matches(correct[name], gold[name], predicted[name]) for name in names}
