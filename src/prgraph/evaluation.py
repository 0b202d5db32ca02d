"""Scores of predicted tags against gold tags. Tokens with no gold tag are not counted."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from prgraph.corpus import Sentences, normalise
from prgraph.spans import spans

Gold = Sequence[Sequence[str | None]]


@dataclass(frozen=True)
class Accuracy:
    correct: int
    total: int

    @property
    def value(self) -> float | None:
        return self.correct / self.total if self.total else None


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
    return _count([truth == guess for truth, guess, _ in _scored(gold, predicted)])


def seen_and_unseen_accuracy(
    sentences: Sentences, gold: Gold, predicted: Sentences, seen_words: Collection[str]
) -> tuple[Accuracy, Accuracy]:
    """Accuracy on the words in `seen_words`, which are in NFC, and on all the others."""
    outcomes: dict[bool, list[bool]] = {True: [], False: []}
    for truth, guess, (sentence, position) in _scored(gold, predicted):
        outcomes[normalise(sentences[sentence][position]) in seen_words].append(truth == guess)
    return _count(outcomes[True]), _count(outcomes[False])


def tag_scores(gold: Gold, predicted: Sentences) -> dict[str, Matches]:
    """Scores for each tag, commonest first."""
    pairs = [(truth, guess) for truth, guess, _ in _scored(gold, predicted)]
    return _matches_by_name(
        correct=Counter(truth for truth, guess in pairs if truth == guess),
        gold=Counter(truth for truth, _ in pairs),
        predicted=Counter(guess for _, guess in pairs),
    )


def confusions(gold: Gold, predicted: Sentences) -> list[tuple[str, str, int]]:
    """Each mistake as (gold tag, predicted tag, count), commonest first."""
    counts = Counter((truth, guess) for truth, guess, _ in _scored(gold, predicted) if truth != guess)
    return sorted(((*pair, count) for pair, count in counts.items()), key=lambda row: (-row[2], row))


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


def _scored(gold: Gold, predicted: Sentences) -> Iterator[tuple[str, str, tuple[int, int]]]:
    """The gold tag, predicted tag and place of each token that has a gold tag."""
    for sentence, (truths, guesses) in enumerate(zip(gold, predicted, strict=True)):
        for position, (truth, guess) in enumerate(zip(truths, guesses, strict=True)):
            if truth is not None:
                yield normalise(truth), normalise(guess), (sentence, position)


def _count(outcomes: list[bool]) -> Accuracy:
    return Accuracy(sum(outcomes), len(outcomes))


def _matches_by_name(
    correct: Counter[str], gold: Counter[str], predicted: Counter[str]
) -> dict[str, Matches]:
    """For each tag or type of span, commonest in the gold data first."""
    names = sorted(gold | predicted, key=lambda name: (-gold[name], name))
    return {name: Matches(correct[name], gold[name], predicted[name]) for name in names}
