"""Scores against counts worked out by hand."""

import pytest

from prgraph.data import evaluation
from prgraph.data.evaluation import Accuracy, Matches

WORDS = [["the", "cafe\u0301", "opens", "early"], ["hens", "peck"]]
GOLD = [["DET", "NOUN", "VERB", None], ["NOUN", "VERB"]]
PREDICTED = [["DET", "NOUN", "NOUN", "ADV"], ["ADJ", "NOUN"]]


def test_accuracy_skips_gaps():
    assert evaluation.accuracy(GOLD, PREDICTED) == Accuracy(2, 5)
    assert evaluation.accuracy([[None]], [["X"]]).value is None


def test_composed_and_decomposed_spellings_match():
    seen, unseen = evaluation.seen_and_unseen_accuracy(WORDS, GOLD, PREDICTED, {"café", "peck", "early"})
    assert (seen, unseen) == (Accuracy(1, 2), Accuracy(1, 3))
    assert evaluation.accuracy([["E\u0301"]], [["É"]]).value == 1


def test_tag_scores():
    scores = evaluation.tag_scores(GOLD, PREDICTED)
    assert list(scores.items()) == [
        ("NOUN", Matches(correct=1, gold=2, predicted=3)),
        ("VERB", Matches(correct=0, gold=2, predicted=0)),
        ("DET", Matches(correct=1, gold=1, predicted=1)),
        ("ADJ", Matches(correct=0, gold=0, predicted=1)),
    ]
    assert (scores["NOUN"].precision, scores["NOUN"].recall, scores["NOUN"].f1) == (1 / 3, 1 / 2, 2 / 5)
    assert scores["VERB"].precision == scores["ADJ"].recall == 0


def test_confusions_come_commonest_first():
    assert evaluation.confusions(GOLD, PREDICTED) == [("VERB", "NOUN", 2), ("NOUN", "ADJ", 1)]


def test_unequal_lengths_are_refused():
    with pytest.raises(ValueError, match="shorter"):
        evaluation.accuracy([["X", "Y"]], [["X"]])


def test_spans_must_match_exactly_and_sentences_with_gaps_are_skipped():
    gold = [["B-A", "I-A", "B-B"], ["B-A", None]]
    overall, by_type = evaluation.span_scores(gold, [["B-A", "O", "B-B"], ["B-A", "O"]])
    assert overall == Matches(correct=1, gold=2, predicted=2)
    assert by_type == {"A": Matches(0, 1, 1), "B": Matches(1, 1, 1)}
