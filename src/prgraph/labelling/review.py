"""What the answers say of each other: which are doubtful, and how accurate the machine tags are."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from prgraph.data.corpus import NO_TAG, Corpus
from prgraph.data.folds import folds
from prgraph.labelling.quick import QuickCrf
from prgraph.tagging.methods import calibrating
from prgraph.tagging.model.calibration import POWERS, Calibration

_FOLDS = 4
# Measured on the tuning languages: how far hard, scattered answers lower the fitted power, and how far
# the errors that the confidences then expect are from the truth, as a share of them.
_HARDNESS_BIAS = 0.35
_SPREAD = 0.2
_NORMAL_95 = 1.96
# Chosen on the tuning languages with 3% of the answers wrong: a slip's probability is below this one shared
# out among the other tags, and the model counts for as much as this many answers about the same word.
_SLIP_PROBABILITY = 0.04
_MODEL_VOTES = 3


class Estimate(NamedTuple):
    """The share of machine tags that are right, with a 95% interval."""

    accuracy: float
    low: float
    high: float


class Review(NamedTuple):
    answered: np.ndarray
    held_out: np.ndarray
    """A row of marginals for each answered token, from a fit that saw no answer in its sentence."""
    calibration: Calibration
    estimate: Estimate | None


def scattered_share(corpus: Corpus) -> float:
    """The share of the answers that lie in sentences with gaps."""
    is_gap, sentence = corpus.tags == NO_TAG, corpus.sentence_of_token
    return 0.0 if is_gap.all() else float(np.isin(sentence[~is_gap], sentence[is_gap]).mean())


def likely_slips(corpus: Corpus, held_out: np.ndarray) -> np.ndarray:
    """Ranks among the answers, most doubtful first, by the model and by the same word's other answers."""
    words, tags = (each[corpus.tags != NO_TAG] for each in (corpus.tokens, corpus.tags))
    _, pair, repeats = np.unique([words, tags], axis=1, return_inverse=True, return_counts=True)
    given = held_out[np.arange(len(tags)), tags]
    likely = (repeats[pair] - 1 + _MODEL_VOTES * given) / (np.bincount(words)[words] - 1 + _MODEL_VOTES)
    is_slip = (likely < _SLIP_PROBABILITY / (len(corpus.tagset) - 1)) & (given < held_out.max(axis=1))
    order = np.argsort(likely, kind="stable")
    return order[is_slip[order]]


def _without(crf: QuickCrf, corpus: Corpus, is_hidden: np.ndarray) -> np.ndarray:
    """Marginals of the whole text. The fit starts afresh, as a warm one would remember the hidden tags."""
    others = replace(corpus, tags=np.where(is_hidden, NO_TAG, corpus.tags))
    return crf.tag(crf.fit(others), corpus.without_tags()).marginals


def _held_out(crf: QuickCrf, corpus: Corpus) -> np.ndarray:
    """Answers that all lie in one sentence are held out one by one."""
    answered = np.flatnonzero(corpus.tags != NO_TAG)
    groups = np.unique(corpus.sentence_of_token[answered], return_inverse=True)[1]
    groups = groups if groups.any() else np.arange(len(answered))
    marginals = np.zeros((len(corpus.tokens), len(corpus.tagset)), np.float32)
    for is_held_out in folds(groups.max() + 1, _FOLDS):
        is_hidden = np.isin(np.arange(len(marginals)), answered[is_held_out[groups]])
        marginals[is_hidden] = _without(crf, corpus, is_hidden)[is_hidden]
    return marginals


def _expected_error(calibration: Calibration, marginals: np.ndarray) -> float:
    return float(np.clip(1 - calibration.marginals(marginals).max(axis=1).mean(), 1e-4, 1 - 1e-4))


def review(crf: QuickCrf, corpus: Corpus, marginals: np.ndarray, is_spot_check: np.ndarray) -> Review:
    """`corpus` has two answers or more, and `marginals` come from a fit to them all.

    The error is measured twice, and the two are weighed by their precision. The calibrated confidences give
    a steady figure. The spot checks give a noisy one, which owes nothing to how questions were chosen.
    """
    is_answered, held_out = corpus.tags != NO_TAG, _held_out(crf, corpus)
    answered, calibration = np.flatnonzero(is_answered), calibrating.fitted(corpus, held_out)
    held_out, machine = held_out[answered], marginals[~is_answered]
    if not len(machine):
        return Review(answered, held_out, calibration, None)
    hardness = max(0, 1 - _expected_error(calibration, machine) / _expected_error(calibration, held_out))
    power = min(POWERS[1], calibration.power * (1 + _HARDNESS_BIAS * hardness * scattered_share(corpus)))
    calibration = replace(calibration, power=power)
    error = _expected_error(calibration, machine)
    wrong = np.count_nonzero(held_out.argmax(axis=1) != corpus.tags[answered])
    variance = (error * (1 - error)) ** 2 * (_SPREAD**2 + 1 / (wrong + 1))
    if 0 < (checks := np.count_nonzero(is_spot_check)) < len(answered):
        checked = calibration.marginals(_without(crf, corpus, is_spot_check)[is_spot_check])
        surprises = checked.max(axis=1) - (checked.argmax(axis=1) == corpus.tags[is_spot_check])
        noise = max(error * (1 - error), surprises.var()) / checks
        # Spot checks that differ by more than two standard errors show that the confidences are off.
        variance = max(variance, surprises.mean() ** 2 - 4 * noise)
        trust = variance / (variance + noise)
        error = float(np.clip(error + trust * surprises.mean(), error / 4, (3 + error) / 4))
        variance *= 1 - trust
        calibration = calibrating.matching(calibration, machine, 1 - error)
    reach = _NORMAL_95 * np.sqrt(variance) / (error * (1 - error))
    low, high = expit(logit(1 - error) + np.array([-reach, reach])).tolist()
    return Review(answered, held_out, calibration, Estimate(1 - error, low, high))
