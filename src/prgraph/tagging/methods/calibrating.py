"""Fitting a calibration: to held-out labelled tokens, and from one model to a later one."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from prgraph.data.corpus import NO_TAG, Corpus
from prgraph.tagging.methods.task import Fit, Task
from prgraph.tagging.model.calibration import INDEPENDENCES, POWERS, Calibration
from prgraph.tagging.model.predictor import Predictor

FEWEST_LABELS = 20
_FEWEST_RAW, _MOST_RAW = 1000, 20_000
# Where few labels say little, the fit stays near these. The weights count in tokens and in sentences.
USUAL = Calibration(power=0.8, independence=0.9)
BORROWED = replace(USUAL, power=0.7)
"""For a model from a related language, while no labels can check it."""
_POWER_WEIGHT, _INDEPENDENCE_WEIGHT = 10, 30


def _root(rising: Callable[[float], float], low: float, high: float) -> float:
    """Where the function crosses zero, or the nearer bound."""
    for _ in range(14):
        middle = (low + high) / 2
        low, high = (middle, high) if rising(middle) < 0 else (low, middle)
    return (low + high) / 2


def _confidences(marginals: np.ndarray, power: float) -> np.ndarray:
    return replace(USUAL, power=power).marginals(marginals).max(axis=1).astype(float)


def fitted(corpus: Corpus, held_out: np.ndarray) -> Calibration:
    """Expect as many right tokens, and sentences, as there are. No row of `held_out` saw its own tag."""
    is_labelled = corpus.tags != NO_TAG
    marginals, sentence = held_out[is_labelled], corpus.sentence_of_token[is_labelled]
    is_right = marginals.argmax(axis=1) == corpus.tags[is_labelled]

    def excess_of_tokens(power: float) -> float:
        return (_confidences(marginals, power) - is_right).sum() + _POWER_WEIGHT * np.log(power / USUAL.power)

    power = _root(excess_of_tokens, *POWERS)
    confidences = _confidences(marginals, power)
    offsets = np.append(np.unique(sentence, return_index=True)[1], len(sentence))
    right = np.logical_and.reduceat(is_right, offsets[:-1]).sum()

    def lack_of_sentences(independence: float) -> float:
        expected = Calibration(power, independence).of_sentences(confidences, offsets).sum()
        return right - expected + _INDEPENDENCE_WEIGHT * (independence - USUAL.independence)

    return Calibration(power, _root(lack_of_sentences, *INDEPENDENCES))


def _thinned(rows: np.ndarray) -> np.ndarray:
    return rows[:: -(-len(rows) // _MOST_RAW)]


def matching(calibration: Calibration, marginals: np.ndarray, accuracy: float) -> Calibration:
    """With the power at which the mean confidence in these tokens' best tags is `accuracy`."""
    power = _root(lambda power: _confidences(_thinned(marginals), power).mean() - accuracy, *POWERS)
    return replace(calibration, power=power)


def carried_over(
    calibration: Calibration, corpus: Corpus, earlier: np.ndarray, later: np.ndarray, errors_left: float = 1
) -> Calibration | None:
    """For a model that has seen every label: on raw text, expect `errors_left` of the earlier one's errors.

    `earlier` and `later` are their marginals. None if there is too little raw text to compare them on.
    """
    raw = np.flatnonzero(corpus.tags == NO_TAG)
    if len(raw) < _FEWEST_RAW:
        return None
    accuracy = 1 - errors_left * (1 - _confidences(earlier[_thinned(raw)], calibration.power).mean())
    return matching(calibration, later[_thinned(raw)], accuracy)


def following(start: Fit, fit: Fit, task: Task) -> Fit:
    """Rounds on raw text add far more to confidence than to accuracy, so stay as sure as their start."""
    if not (calibration := start.model.calibration):
        return fit
    is_from_model = task.settings.tags_from == "p"
    marginals = fit.marginals if is_from_model else Predictor(fit.model).tag(task.corpus).marginals
    calibration = carried_over(calibration, task.corpus, start.marginals, marginals) or calibration
    return fit._replace(model=replace(fit.model, calibration=calibration))
