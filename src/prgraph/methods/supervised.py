"""`crf` and `crf_plus`: weights fitted to the labelled sentences alone."""

from dataclasses import replace

import numpy as np

from prgraph.features.space import Text
from prgraph.methods.problem import Fit, Problem
from prgraph.model import Model
from prgraph.rules import TagRules
from prgraph.settings import Settings

MAX_ITERATIONS = 1000
TOLERANCE = 1e-4
_FOLD_TOLERANCE = 3e-3


def _fitted(labelled: Text, rules: TagRules, settings: Settings, tolerance: float) -> Model:
    problem = Problem(labelled, rules, settings)
    target = problem.crf.hard_target(labelled.corpus.tags)
    return problem.model(problem.crf.fit(target, None, MAX_ITERATIONS, tolerance))


def _cross_fitted_marginals(text: Text, rules: TagRules, settings: Settings) -> np.ndarray:
    """Predictions that are no better on labelled sentences than on raw ones, since none sees its own tags.

    Each fold of the labelled sentences is tagged by a CRF fitted to the others, and the raw text by the
    mean of those CRFs.
    """
    labelled = text.corpus.tagged_sentences
    blind = Problem(replace(text, corpus=text.corpus.without_tags()).select(labelled), rules, settings)
    fold_of_sentence = np.arange(len(labelled)) % settings.profile_folds
    fold_of_token = fold_of_sentence[blind.corpus.sentence_of_token]
    held_out, weights = np.empty((len(fold_of_token), len(rules.tagset)), np.float32), []
    for fold in np.unique(fold_of_sentence):
        others = text.select(labelled[fold_of_sentence != fold])
        weights.append(blind.weights_of(_fitted(others, rules, settings, _FOLD_TOLERANCE)))
        held_out[fold_of_token == fold] = blind.tag(weights[-1]).marginals[fold_of_token == fold]
    marginals = blind.model(np.mean(weights, axis=0)).tag(text.corpus, text.states).marginals
    marginals[text.corpus.token_indices(labelled)] = held_out
    return marginals


def supervised_model(text: Text, rules: TagRules, settings: Settings) -> Model:
    """Fit to convergence. Features of unlabelled text would keep a weight of zero, so they are left out."""
    labelled = text.corpus.tagged_sentences
    if text.vectors and settings.profile_folds and len(labelled) > 1:
        marginals = _cross_fitted_marginals(text, rules, settings)
        text = replace(text, vectors=text.vectors.with_profiles(text.corpus, marginals))
    return _fitted(text.select(labelled), rules, settings, TOLERANCE)


def fit_crf(text: Text, rules: TagRules, settings: Settings) -> Fit:
    model = supervised_model(text, rules, settings)
    tagging = model.tag(text.corpus, text.states)
    return Fit(model, tagging.tags, tagging.marginals, [])
