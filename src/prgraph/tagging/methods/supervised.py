"""`crf` and `crf_plus`: weights fitted to the labelled sentences alone."""

from dataclasses import replace

import numpy as np

from prgraph.base.progress import reported
from prgraph.data.corpus import NO_TAG
from prgraph.data.folds import folds
from prgraph.features.profiles import TagProfiles
from prgraph.features.registry import FEATURE_GROUPS
from prgraph.features.vectors import WordVectors
from prgraph.tagging.methods import calibrating
from prgraph.tagging.methods.problem import Problem
from prgraph.tagging.methods.task import Fit, Task
from prgraph.tagging.model.calibration import POWERS, Calibration
from prgraph.tagging.model.predictor import Predictor
from prgraph.tagging.model.weights import Model

MAX_ITERATIONS = 1000
TOLERANCE = 1e-4
FOLD_TOLERANCE = 3e-3
# With more tags, profiles and the last iterations take most of the time, to save 3% of the errors at most.
_MANY_TAGS = 100
_CALIBRATION_FOLDS, _CALIBRATION_TOKENS = 2, 6000
_HELD_OUT_FOLDS = 5
# Tuned: a model with tag profiles has this share of the folds' errors, and of their calibration's power.
_WITH_PROFILES = 0.8


def _has_many_tags(task: Task) -> bool:
    return "vectors" in task.features and len(task.rules.tagset) > _MANY_TAGS


def fitted(labelled: Task, tolerance: float, stage: str | None = None) -> Model:
    problem, start = Problem.continuing(labelled) if labelled.start else (Problem(labelled), None)
    target = problem.crf.hard_target(labelled.corpus.tags)
    return problem.model(problem.crf.fit(target, start, MAX_ITERATIONS, tolerance, stage))


def _cross_fitted_marginals(task: Task, count: int) -> np.ndarray:
    """Predictions that are no better on labelled sentences than on raw ones, since none sees its own tags.

    Each fold of the labelled sentences is tagged by a CRF fitted to the others, and the raw text by the
    mean of those CRFs.
    """
    labelled = task.corpus.tagged_sentences
    blind = Problem(replace(task, corpus=task.corpus.without_tags()).select(labelled))
    held_out, weights = np.empty((len(blind.corpus.tokens), len(task.rules.tagset)), np.float32), []
    for is_held_out in reported("folds", folds(len(labelled), count)):
        weights.append(blind.weights_of(fitted(task.select(labelled[~is_held_out]), FOLD_TOLERANCE)))
        tokens = is_held_out[blind.corpus.sentence_of_token]
        held_out[tokens] = blind.tag(weights[-1]).marginals[tokens]
    marginals = Predictor(blind.model(np.mean(weights, axis=0))).tag(task.corpus).marginals
    marginals[task.corpus.token_indices(labelled)] = held_out
    return marginals


def held_out_marginals(labelled: Task) -> np.ndarray:
    """A lone sentence cannot be held out."""
    if len(labelled.corpus) == 1:
        return Predictor(_converged(labelled)).tag(labelled.corpus).marginals
    return _cross_fitted_marginals(labelled, _HELD_OUT_FOLDS)


def _with_profiles(task: Task) -> tuple[Task, np.ndarray | None]:
    """The task with tag profiles, if it takes them, and the marginals from which they were made.

    A warm start keeps the earlier model's.
    """
    vectors, count = task.features.get("vectors"), task.settings.profile_folds
    is_possible = count and len(task.corpus.tagged_sentences) > 1 and not task.start
    if not (isinstance(vectors, WordVectors) and is_possible) or _has_many_tags(task):
        return task, None
    marginals = _cross_fitted_marginals(task, count)
    groups = {**task.features, "profiles": TagProfiles.predicted(vectors, task.corpus, marginals)}
    in_order = {name: groups[name] for name in FEATURE_GROUPS if name in groups}
    return replace(task, features=in_order), marginals


def _converged(task: Task, stage: str | None = None) -> Model:
    """Features of unlabelled text would keep a weight of zero, so they are left out."""
    if task.prior and not len(task.corpus.tagged_sentences):
        return replace(task.prior, rules=task.rules)
    tolerance = FOLD_TOLERANCE if _has_many_tags(task) else TOLERANCE
    return fitted(task.select(task.corpus.tagged_sentences), tolerance, stage)


def supervised_model(task: Task) -> Model:
    return _converged(_with_profiles(task)[0])


def _calibration(task: Task, cross_fitted: np.ndarray | None, marginals: np.ndarray) -> Calibration | None:
    """From the profiles' folds. Without them, from folds of its own, on a part of any large set of labels."""
    corpus, labelled = task.corpus, task.corpus.tagged_sentences
    if len(labelled) < 2 or np.count_nonzero(corpus.tags != NO_TAG) < calibrating.FEWEST_LABELS:
        return calibrating.BORROWED if task.prior else None
    if cross_fitted is None:
        step = min(-(-corpus.lengths[labelled].sum() // _CALIBRATION_TOKENS), len(labelled) // 2)
        part = replace(task.select(labelled[::step]), start=None)
        return calibrating.fitted(part.corpus, _cross_fitted_marginals(part, _CALIBRATION_FOLDS))
    of_folds = calibrating.fitted(corpus, cross_fitted)
    on_raw_text = calibrating.carried_over(of_folds, corpus, cross_fitted, marginals, _WITH_PROFILES)
    return on_raw_text or replace(of_folds, power=max(POWERS[0], _WITH_PROFILES * of_folds.power))


def fit_crf(task: Task) -> Fit:
    task, cross_fitted = _with_profiles(task)
    model = _converged(task, "weights")
    tagging = Predictor(model).tag(task.corpus)
    if task.calibrate:
        model = replace(model, calibration=_calibration(task, cross_fitted, tagging.marginals))
    return Fit(model, tagging.tags, tagging.marginals, [])
