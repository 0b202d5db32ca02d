"""`crf_tuned`: sigma and the order are chosen by cross-validation inside the labelled sentences."""

from dataclasses import replace
from itertools import product

import numpy as np

from prgraph.corpus import NO_TAG
from prgraph.features.space import Text
from prgraph.methods.problem import Fit, chain_order
from prgraph.methods.supervised import fit_crf, supervised_model
from prgraph.progress import report
from prgraph.rules import TagRules
from prgraph.settings import Settings

SIGMAS = (1.0, 2.0, 5.0, 20.0, 100.0)
FOLDS = 5


def _held_out_errors(labelled: Text, rules: TagRules, settings: Settings) -> int:
    sentences = np.arange(len(labelled.corpus))
    errors = 0
    for fold in range(min(FOLDS, len(sentences)) if len(sentences) > 1 else 0):
        model = supervised_model(labelled.select(sentences[sentences % FOLDS != fold]), rules, settings)
        test = labelled.select(sentences[fold::FOLDS])
        gold = test.corpus.tags
        predicted = model.tag(test.corpus.without_tags(), test.states).tags
        errors += int(np.count_nonzero((predicted != gold) & (gold != NO_TAG)))
    return errors


def fit_tuned(text: Text, rules: TagRules, settings: Settings) -> Fit:
    """Ties go to the simpler model."""
    labelled = text.select(text.corpus.tagged_sentences)
    grid = list(product(range(1, chain_order(settings, len(rules.tagset)) + 1), SIGMAS))
    history: list[dict[str, float]] = []
    for order, sigma in grid:
        errors = _held_out_errors(labelled, rules, replace(settings, order=order, sigma=sigma))
        history.append({"order": order, "sigma": sigma, "errors": errors})
        report("cross-validation", len(history), len(grid))
    best = min(history, key=lambda record: record["errors"])
    return fit_crf(text, rules, replace(settings, order=int(best["order"]), sigma=best["sigma"]))._replace(
        history=history
    )
