"""`crf` and `crf_plus`: weights fitted to the labelled sentences alone."""

from dataclasses import replace

import numpy as np

from prgraph.features.profiles import TagProfiles
from prgraph.features.registry import FEATURE_GROUPS
from prgraph.features.vectors import WordVectors
from prgraph.methods.problem import Problem
from prgraph.methods.task import Fit, Task
from prgraph.model.predictor import Predictor
from prgraph.model.weights import Model

MAX_ITERATIONS = 1000
TOLERANCE = 1e-4
_FOLD_TOLERANCE = 3e-3


def _fitted(labelled: Task, tolerance: float) -> Model:
    problem, start = Problem.continuing(labelled) if labelled.start else (Problem(labelled), None)
    target = problem.crf.hard_target(labelled.corpus.tags)
    return problem.model(problem.crf.fit(target, start, MAX_ITERATIONS, tolerance))


def _cross_fitted_marginals(task: Task) -> np.ndarray:
    """Predictions that are no better on labelled sentences than on raw ones, since none sees its own tags.

    Each fold of the labelled sentences is tagged by a CRF fitted to the others, and the raw text by the
    mean of those CRFs.
    """
    labelled = task.corpus.tagged_sentences
    blind = Problem(replace(task, corpus=task.corpus.without_tags()).select(labelled))
    fold_of_sentence = np.arange(len(labelled)) % task.settings.profile_folds
    fold_of_token = fold_of_sentence[blind.corpus.sentence_of_token]
    held_out, weights = np.empty((len(fold_of_token), len(task.rules.tagset)), np.float32), []
    for fold in np.unique(fold_of_sentence):
        others = task.select(labelled[fold_of_sentence != fold])
        weights.append(blind.weights_of(_fitted(others, _FOLD_TOLERANCE)))
        held_out[fold_of_token == fold] = blind.tag(weights[-1]).marginals[fold_of_token == fold]
    marginals = Predictor(blind.model(np.mean(weights, axis=0))).tag(task.corpus).marginals
    marginals[task.corpus.token_indices(labelled)] = held_out
    return marginals


def supervised_model(task: Task) -> Model:
    """Fit to convergence. Features of unlabelled text would keep a weight of zero, so they are left out.

    A warm start keeps the earlier model's tag profiles.
    """
    labelled, vectors = task.corpus.tagged_sentences, task.features.get("vectors")
    if (
        isinstance(vectors, WordVectors)
        and task.settings.profile_folds
        and len(labelled) > 1
        and not task.start
    ):
        profiles = TagProfiles.predicted(vectors, task.corpus, _cross_fitted_marginals(task))
        groups = {**task.features, "profiles": profiles}
        task = replace(task, features={name: groups[name] for name in FEATURE_GROUPS if name in groups})
    return _fitted(task.select(labelled), TOLERANCE)


def fit_crf(task: Task) -> Fit:
    model = supervised_model(task)
    tagging = Predictor(model).tag(task.corpus)
    return Fit(model, tagging.tags, tagging.marginals, [])
