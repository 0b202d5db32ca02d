"""Fitting the two passes to the trees, and then to the raw text."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np

from prgraph.base.progress import report, reported
from prgraph.data.folds import folds
from prgraph.parsing.context import Context, Guide
from prgraph.parsing.decoding import HeadCalibration, decoded
from prgraph.parsing.examples import RAW, Examples, Trees
from prgraph.parsing.passes import FirstPass, SecondPass, centred, put, second_context, taken
from prgraph.parsing.rounds import q_after_rounds
from prgraph.parsing.words import Words

Pass = TypeVar("Pass", FirstPass, SecondPass)

_FOLDS, _BORROWED_FOLDS = 4, 2
TRUST = [1, 1]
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
    return replace(prior, weights=sum(each.weights for each in fitted) / len(fitted)) if fitted else prior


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


def taught(
    examples: Examples,
    borrowed: Examples | None,
    relations: list[str],
    is_possible: np.ndarray,
    graph_strength: float,
) -> Taught:
    spared = np.flatnonzero(examples.origins == RAW)[::_SPARED]
    new = examples.select(spared)
    examples = examples.select(np.delete(np.arange(len(examples.origins)), spared))
    first_prior, theirs = FirstPass.blank(*map(_parsed, filter(None, [examples, borrowed]))), []
    if borrowed:
        first_prior, their_guide = _first_pass(borrowed, first_prior, _BORROWED_FOLDS)
        first_prior = replace(first_prior, weights=TRUST[0] * first_prior.weights)
        theirs = [(second_context(borrowed.words, their_guide, borrowed.trees), borrowed.trees.heads)]
    first, guide = _first_pass(examples, first_prior)

    def part(sentences: np.ndarray, with_trees: bool = True) -> tuple[Context, Trees]:
        words, trees, *_ = examples.select(sentences)
        own = guide.select(examples.words.corpus, sentences)
        return second_context(words, own, trees if with_trees else Trees.blank(len(trees.heads))), trees

    is_raw, (whole, given) = examples.origins == RAW, part(np.arange(len(examples.origins)))
    prior = SecondPass.blank(is_possible, (whole, np.where(given.heads < 0, guide.heads, given.heads)), *theirs)
    if borrowed:
        prior = prior.fitted(theirs[0][0], borrowed.trees)
        prior = replace(prior, weights=TRUST[1] * prior.weights)
    fitted, evidence, is_right = [], [np.zeros((0, 2))], [np.zeros(0, bool)]
    for kept, held_out in reported("relations", _splits(examples.origins)):
        fitted.append(prior.fitted(*part(kept)))
        context, trees = part(held_out[examples.is_as_new[held_out]], with_trees=False)
        found, chances = decoded(context, fitted[-1].marginals(context), relations)
        evidence.append(chances[trees.heads >= 0])
        is_right.append((found.heads == trees.heads)[trees.heads >= 0])
    calibration = HeadCalibration().fitted(np.concatenate(evidence), np.concatenate(is_right))
    start = Taught(first, _mean(prior, fitted), calibration)
    if not is_raw.any():
        return start

    labels, sentence_weights = whole.arcs.labels(*given), np.where(is_raw, _RAW_WEIGHT, 1)
    crf = centred(prior.crf(whole, labels, sentence_weights), prior.weights)
    final, q = q_after_rounds(crf, whole, labels, taken(crf, start.second.weights), graph_strength)
    report("heads", 0, 1)
    used = np.flatnonzero(is_raw | (_affordable(examples) != RAW))
    words, trees, *_ = examples._replace(trees=decoded(whole, q, relations)[0]).select(used)
    first_prior = first_prior if borrowed else FirstPass.blank((words, trees.heads))
    first = first_prior.fitted(words, trees.heads, sentence_weights[used])
    end = Taught(first, replace(prior, weights=put(crf, final, prior.weights)), calibration)
    # Raw text adds far more to confidence than to accuracy, so stay as sure as the start.
    before, after = (each.parse(new.words, new.trees, relations)[1] for each in (start, end))
    return end._replace(calibration=calibration.fitted(after, calibration(before)))
