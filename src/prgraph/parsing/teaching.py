"""Fitting the two passes to the trees, and then to the raw text."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np

from prgraph.base.progress import report, reported
from prgraph.data.folds import folds
from prgraph.learning.trust import Worth
from prgraph.parsing.context import Context, Guide
from prgraph.parsing.decoding import HeadCalibration, decoded
from prgraph.parsing.examples import RAW, Examples, Trees
from prgraph.parsing.passes import FirstPass, SecondPass, centred, put, second_context, taken
from prgraph.parsing.rounds import q_after_rounds
from prgraph.parsing.words import Words

Pass = TypeVar("Pass", FirstPass, SecondPass)

_FOLDS, _BORROWED_FOLDS = 4, 2
_TRUST = 0.75
_MOST_FIRST_ARCS = 3_000_000
_RAW_WEIGHT = 0.3
_SPARED = 6
"""One raw sentence in so many is not trained on, and shows how much surer that training makes the parser."""


class Taught(NamedTuple):
    first: FirstPass
    second: SecondPass
    calibration: HeadCalibration

    def parse(self, words: Words, given: Trees, relations: list[str]) -> tuple[Trees, np.ndarray]:
        """With each head's chance by both passes, for the calibration."""
        context = second_context(words, self.first.guide(words, given.heads), given)
        return decoded(context, self.second.marginals(context, given), relations)


def _splits(origins: np.ndarray, count: int = _FOLDS) -> list[tuple[np.ndarray, np.ndarray]]:
    """The labelled sentences that each fold trains on, and holds out. A lone one has to do for both."""
    labelled = np.flatnonzero(origins != RAW)
    distinct, place = np.unique(origins[labelled], return_inverse=True)
    return [
        (labelled[~is_held_out[place] | (len(distinct) == 1)], labelled[is_held_out[place]])
        for is_held_out in folds(len(distinct), count)
    ]


def _affordable(examples: Examples) -> np.ndarray:
    """The origins, with RAW for the labelled sentences whose arcs the first pass has no room for."""
    arcs = np.bincount(examples.origins + 1, examples.words.corpus.lengths**2, 2)[1:]
    return np.where((np.cumsum(arcs) - arcs < _MOST_FIRST_ARCS)[examples.origins], examples.origins, RAW)


def _parsed(examples: Examples) -> tuple[Words, np.ndarray]:
    words, trees, *_ = examples.select(np.flatnonzero(_affordable(examples) != RAW))
    return words, trees.heads


def _mean(prior: Pass, fitted: Sequence[Pass]) -> Pass:
    return replace(prior, weights=np.mean([each.weights for each in fitted], axis=0)) if fitted else prior


def _first_pass(examples: Examples, prior: FirstPass, count: int = _FOLDS) -> tuple[FirstPass, Guide]:
    """The mean of the folds' passes, and a guide that has seen no sentence's own tree."""
    origins, words, fitted, guides = _affordable(examples), examples.words, [], []
    for kept, held_out in reported("heads", splits := _splits(origins, count)):
        part = examples.select(kept)
        fitted.append(prior.fitted(part.words, part.trees.heads))
        guides.append(fitted[-1].guide(words.select(held_out)))
    first, rest = _mean(prior, fitted), np.flatnonzero(origins == RAW)
    order = np.concatenate([*(held_out for _, held_out in splits), rest])
    guide = Guide.joined([*guides, first.guide(words.select(rest))])
    return first, guide.select(words.corpus.select(order), np.argsort(order))


class Start(NamedTuple):
    """The parser from the trees alone, and what the rounds on raw text take over."""

    taught: Taught
    priors: tuple[FirstPass, SecondPass]
    whole: Context
    labels: int
    errors: int
    """In those labelled words' heads or relations, when they were held out."""


def _start(
    examples: Examples, borrowed: Examples | None, relations: list[str], is_possible: np.ndarray
) -> Start:
    trust = _TRUST if (examples.origins != RAW).any() else 1
    first_prior, theirs = FirstPass.blank(*map(_parsed, filter(None, [examples, borrowed]))), []
    if borrowed:
        first_prior, their_guide = _first_pass(borrowed, first_prior, _BORROWED_FOLDS)
        first_prior = replace(first_prior, weights=trust * first_prior.weights)
        theirs = [(second_context(borrowed.words, their_guide, borrowed.trees), borrowed.trees.heads)]
    first, guide = _first_pass(examples, first_prior)

    def part(sentences: np.ndarray, with_trees: bool = True) -> tuple[Context, Trees]:
        words, trees, *_ = examples.select(sentences)
        own = guide.select(examples.words.corpus, sentences)
        return second_context(words, own, trees if with_trees else Trees.blank(len(trees.heads))), trees

    whole, given = part(np.arange(len(examples.origins)))
    prior = SecondPass.blank(
        is_possible, (whole, np.where(given.heads < 0, guide.heads, given.heads)), *theirs
    )
    if borrowed:
        prior = replace(prior, weights=trust * prior.fitted(theirs[0][0], borrowed.trees).weights)
    fitted, evidence, is_right, errors = [], [np.zeros((0, 2))], [np.zeros(0, bool)], 0
    for kept, held_out in reported("relations", _splits(examples.origins)):
        fitted.append(prior.fitted(*part(kept)))
        context, trees = part(held_out[examples.is_as_new[held_out]], with_trees=False)
        found, chances = decoded(context, fitted[-1].marginals(context), relations)
        evidence.append(chances[is_given := trees.heads >= 0])
        is_right.append((found.heads == trees.heads)[is_given])
        is_misnamed = (found.relations != trees.relations) & (trees.relations >= 0)
        errors += int(np.count_nonzero(~is_right[-1] | is_misnamed[is_given]))
    calibration = HeadCalibration().fitted(np.concatenate(evidence), rightness := np.concatenate(is_right))
    taught = Taught(first, _mean(prior, fitted), calibration)
    return Start(taught, (first_prior, prior), whole, len(rightness), errors)


def _on_raw_text(start: Start, examples: Examples, relations: list[str], graph_strength: float) -> Taught:
    (first, second), whole, is_raw = start.priors, start.whole, examples.origins == RAW
    labels, sentence_weights = whole.arcs.labels(*examples.trees), np.where(is_raw, _RAW_WEIGHT, 1)
    crf = centred(second.crf(whole, labels, sentence_weights), second.weights)
    final, q = q_after_rounds(crf, whole, labels, taken(crf, start.taught.second.weights), graph_strength)
    report("heads", 0, 1)
    used = np.flatnonzero(is_raw | (_affordable(examples) != RAW))
    words, trees, *_ = examples._replace(trees=decoded(whole, q, relations)[0]).select(used)
    first = first if len(first.weights) else FirstPass.blank((words, trees.heads))
    first = first.fitted(words, trees.heads, sentence_weights[used])
    return Taught(first, replace(second, weights=put(crf, final, second.weights)), start.taught.calibration)


def taught(
    examples: Examples,
    relations: list[str],
    is_possible: np.ndarray,
    graph_strength: float,
    borrowed: tuple[Examples, np.ndarray] | None = None,
) -> tuple[Taught, Worth]:
    """`borrowed` has a relative's trees, and what is possible with them. They are used if they do better."""
    spared = np.flatnonzero(examples.origins == RAW)[::_SPARED]
    new = examples.select(spared)
    examples, worth = examples.select(np.delete(np.arange(len(examples.origins)), spared)), Worth()
    start = _start(examples, borrowed[0], relations, borrowed[1]) if borrowed else None
    if not start or len(set(examples.origins) - {RAW}) > 1:
        alone = _start(examples, None, relations, is_possible)
        worth = Worth.of_errors(_TRUST, alone.labels, alone.errors, (start or alone).errors)
        start = start if start and worth.trust else alone
    if not (examples.origins == RAW).any():
        return start.taught, worth
    end = _on_raw_text(start, examples, relations, graph_strength)
    # Raw text adds far more to confidence than to accuracy, so stay as sure as the start.
    before, after = (each.parse(new.words, new.trees, relations)[1] for each in (start.taught, end))
    return end._replace(calibration=end.calibration.fitted(after, end.calibration(before))), worth
