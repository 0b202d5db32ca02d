"""The one scorer of sentences: every measure that `eval` prints and `score` returns."""

from collections.abc import Collection, Sequence
from dataclasses import asdict
from itertools import accumulate, chain
from typing import Any

import numpy as np

from prgraph.api.alignment import aligned_words
from prgraph.base.characters import normalise
from prgraph.data.evaluation import Accuracy, Comparison, Matches, TagRows, matches_by_name
from prgraph.data.spans import marks_spans, spans
from prgraph.formats.annotations import known_values
from prgraph.formats.sentence import GAP, Sentence

_CONFUSIONS_SHOWN = 10
_ROOT = "root"
_UNIVERSAL = {
    *("PronType", "NumType", "Poss", "Reflex", "Foreign", "Abbr", "Gender", "Animacy", "Number", "Case"),
    *("Definite", "Degree", "VerbForm", "Mood", "Tense", "Aspect", "Voice", "Evident", "Polarity"),
    *("Person", "Polite"),
}


def tag_scores(
    gold: Sequence[Sentence], predicted: Sequence[Sentence], seen_words: Collection[str]
) -> dict[str, Any]:
    """For two taggings of the same words. `seen_words` are in NFC."""
    truths, guesses = _tags(gold), _tags(predicted)
    comparison = Comparison.of(truths, guesses)
    words = (word for each in gold for word, tag in zip(each.tokens, each.tags, strict=True) if tag)
    is_seen = np.array([normalise(word) in seen_words for word in words], bool)
    mistakes = sorted((-count, *pair) for pair, count in comparison.pairs().items() if pair[0] != pair[1])
    report = {
        "sentences": len(gold),
        **_accuracy(comparison.accuracy()),
        "seen": _accuracy(comparison.accuracy(is_seen)),
        "unseen": _accuracy(comparison.accuracy(~is_seen)),
        "tags": {tag: _described(matches) for tag, matches in comparison.by_tag().items()},
        "confusions": [
            {"gold": truth, "predicted": guess, "count": -count}
            for count, truth, guess in mistakes[:_CONFUSIONS_SHOWN]
        ],
    }
    if marks_spans(set(filter(None, chain(*truths, *guesses)))):
        report["spans"] = _span_scores(truths, guesses)
    return report


def _tags(sentences: Sequence[Sentence]) -> TagRows:
    return [[tag and normalise(tag) for tag in sentence.tags] for sentence in sentences]


def _span_scores(truths: TagRows, guesses: TagRows) -> dict[str, Any]:
    """A gap would hide a span's end, so sentences that have one are skipped."""
    whole = [number for number, row in enumerate(truths) if all(row)]
    expected, found = (
        {(*span, n) for n in whole for span in spans(list(map(str, side[n])))} for side in (truths, guesses)
    )
    sets = expected & found, expected, found
    by_type = matches_by_name(*([span[0] for span in each] for each in sets))
    types = {kind: _described(matches) for kind, matches in by_type.items()}
    return _described(Matches(*map(len, sets))) | {"types": types}


def _accuracy(accuracy: Accuracy) -> dict[str, Any]:
    return {"tokens": accuracy.total, "accuracy": accuracy.value}


def _described(matches: Matches) -> dict[str, Any]:
    return {"precision": matches.precision, "recall": matches.recall, "f1": matches.f1, **asdict(matches)}


def column_scores(
    gold: Sequence[Sentence], predicted: Sequence[Sentence], columns: Sequence[str]
) -> dict[str, Matches]:
    """As in CoNLL 2018, for two cuts of one text. Gold words without a tag, or a head, are left out."""
    pairs = aligned_words(gold, predicted)
    truths, guesses = _values(gold, columns), _values(predicted, columns)
    truths["upos"] = list(chain(*_tags(gold)))
    if "head" in truths:
        # A predicted head is right if it is the match of the gold one. Relations count without subtypes.
        gold_word = {str(match): str(word) for word, match in pairs} | {_ROOT: _ROOT}
        guesses["head"] = [gold_word.get(str(head)) for head in guesses["head"]]
        for side in truths, guesses:
            side["uas"], relations = side.pop("head"), side.pop("deprel", None)
            if relations:
                side["las"] = [
                    f"{h} {str(r).partition(':')[0]}" for h, r in zip(side["uas"], relations, strict=True)
                ]
    scores = {"words": Matches(len(pairs), len(truths["upos"]), len(guesses["upos"]))}
    for name, truth in truths.items():
        # The shared task accepts any lemma where the gold data has none.
        free = (GAP,) if name == "lemma" else ()
        is_scored = [bool(tag) for tag in truths["upos"]]
        if name in ("uas", "las"):
            is_scored = [GAP not in str(value).split() for value in truth]
        scored = [(word, match) for word, match in pairs if is_scored[word]]
        totals = sum(is_scored), len(guesses["upos"]) - len(pairs) + len(scored)
        scores[name] = Matches(sum(truth[i] in (guesses[name][j], *free) for i, j in scored), *totals)
    return scores


def _values(sentences: Sequence[Sentence], columns: Sequence[str]) -> dict[str, list[str | None]]:
    values = {"upos": [tag for sentence in sentences for tag in sentence.tags]}
    for name in columns[1:]:
        values[name] = [value or GAP for row in known_values(sentences, name) for value in row]
    if "head" in values:  # As places in the whole text.
        ends = accumulate(len(each.tokens) for each in sentences)
        firsts = (
            end - len(each.tokens) for end, each in zip(ends, sentences, strict=True) for _ in each.tokens
        )
        values["head"] = [
            head if head == GAP else _ROOT if head == "0" else str(first + int(str(head)) - 1)
            for head, first in zip(values["head"], firsts, strict=True)
        ]
    if "feats" in values:
        bundles = (str(bundle).split("|") for bundle in values["feats"])
        values["ufeats"] = [
            "|".join(f for f in each if f.partition("=")[0] in _UNIVERSAL) for each in bundles
        ]
    return values
