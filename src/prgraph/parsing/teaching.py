"""Fitting the two passes to the trees, and then to the raw text."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from prgraph.base.progress import report, reported
from prgraph.data.folds import folds
from prgraph.parsing.context import Context, Guide
from prgraph.parsing.decoding import HeadCalibration, decoded
from prgraph.parsing.examples import RAW, Examples, Trees
from prgraph.parsing.passes import FirstPass, SecondPass, second_context
from prgraph.parsing.rounds import q_after_rounds
from prgraph.parsing.words import Words

_FOLDS = 4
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


def _splits(origins: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
    """The labelled sentences that each fold trains on, and holds out. A lone one has to do for both."""
    labelled = np.flatnonzero(origins != RAW)
    distinct, place = np.unique(origins[labelled], return_inverse=True)
    return [
        (labelled[~is_held_out[place] | (len(distinct) == 1)], labelled[is_held_out[place]])
        for is_held_out in folds(len(distinct), _FOLDS)
    ]


def _affordable(examples: Examples) -> np.ndarray:
    """The origins, with RAW for the labelled sentences whose arcs the first pass has no room for."""
    arcs = np.bincount(examples.origins + 1, examples.words.corpus.lengths**2)[1:]
    return np.where((np.cumsum(arcs) - arcs < _MOST_FIRST_ARCS)[examples.origins], examples.origins, RAW)


def _first_pass(examples: Examples) -> tuple[FirstPass, Guide]:
    """The mean of the folds' passes, and a guide that has seen no sentence's own tree."""
    origins, words = _affordable(examples), examples.words
    used, rest = examples.select(np.flatnonzero(origins != RAW)), np.flatnonzero(origins == RAW)
    blank, weights, guides = FirstPass.blank(used.words, used.trees.heads), [], []
    for kept, held_out in reported("heads", splits := _splits(origins)):
        part = examples.select(kept)
        weights.append((fold := blank.fitted(part.words, part.trees.heads)).weights)
        guides.append(fold.guide(words.select(held_out)))
    first = replace(blank, weights=np.mean(weights, axis=0))
    order = np.concatenate([*(held_out for _, held_out in splits), rest])
    guide = Guide.joined([*guides, first.guide(words.select(rest))])
    return first, guide.select(words.corpus.select(order), np.argsort(order))


def taught(
    examples: Examples, relations: list[str], is_possible: np.ndarray, graph_strength: float
) -> Taught:
    spared = np.flatnonzero(examples.origins == RAW)[::_SPARED]
    new = examples.select(spared)
    examples = examples.select(np.delete(np.arange(len(examples.origins)), spared))
    first, guide = _first_pass(examples)

    def part(sentences: np.ndarray, with_trees: bool = True) -> tuple[Context, Trees]:
        words, trees, *_ = examples.select(sentences)
        own = guide.select(examples.words.corpus, sentences)
        return second_context(words, own, trees if with_trees else Trees.blank(len(trees.heads))), trees

    is_raw, (whole, given) = examples.origins == RAW, part(np.arange(len(examples.origins)))
    blank = SecondPass.blank(whole, np.where(given.heads < 0, guide.heads, given.heads), is_possible)
    weights, evidence, is_right = [], [], []
    for kept, held_out in reported("relations", _splits(examples.origins)):
        weights.append((fold := blank.fitted(*part(kept))).weights)
        context, trees = part(held_out[examples.is_as_new[held_out]], with_trees=False)
        found, chances = decoded(context, fold.marginals(context), relations)
        evidence.append(chances[trees.heads >= 0])
        is_right.append((found.heads == trees.heads)[trees.heads >= 0])
    calibration = HeadCalibration().fitted(np.concatenate(evidence), np.concatenate(is_right))
    start = Taught(first, replace(blank, weights=np.mean(weights, axis=0)), calibration)
    if not is_raw.any():
        return start

    labels, sentence_weights = whole.arcs.labels(*given), np.where(is_raw, _RAW_WEIGHT, 1)
    crf = blank.crf(whole, labels, sentence_weights)
    final, q = q_after_rounds(crf, whole, labels, start.second.weights, graph_strength)
    report("heads", 0, 1)
    used = np.flatnonzero(is_raw | (_affordable(examples) != RAW))
    words, trees, *_ = examples._replace(trees=decoded(whole, q, relations)[0]).select(used)
    first = FirstPass.blank(words, trees.heads).fitted(words, trees.heads, sentence_weights[used])
    end = Taught(first, replace(blank, weights=final), calibration)
    # Raw text adds far more to confidence than to accuracy, so stay as sure as the start.
    before, after = (each.parse(new.words, new.trees, relations)[1] for each in (start, end))
    return end._replace(calibration=calibration.fitted(after, calibration(before)))
