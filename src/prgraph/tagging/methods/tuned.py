"""`crf_tuned`: sigma, and the order unless it is given, are chosen by cross-validation on the labels."""

from dataclasses import replace
from itertools import product

import numpy as np

from prgraph.base.progress import report
from prgraph.data.corpus import NO_TAG
from prgraph.data.folds import folds
from prgraph.tagging.methods.supervised import fit_crf, supervised_model
from prgraph.tagging.methods.task import Fit, Task, chain_order
from prgraph.tagging.model.predictor import Predictor

SIGMAS = (1.0, 2.0, 5.0, 20.0, 100.0)
FOLDS = 5


def _held_out_errors(labelled: Task) -> int:
    errors, count = 0, len(labelled.corpus)
    for is_held_out in folds(count, FOLDS) if count > 1 else ():
        model = supervised_model(labelled.select(np.flatnonzero(~is_held_out)))
        test = labelled.corpus.select(np.flatnonzero(is_held_out))
        predicted = Predictor(model).tag(test.without_tags()).tags
        errors += int(np.count_nonzero((predicted != test.tags) & (test.tags != NO_TAG)))
    return errors


def fit_tuned(task: Task) -> Fit:
    """Ties go to the simpler model."""

    def using(order: float, sigma: float) -> Task:
        return replace(task, settings=replace(task.settings, order=int(order), sigma=sigma), start=None)

    highest = chain_order(task.settings, len(task.rules.tagset))
    grid = list(product(range(task.settings.order or 1, highest + 1), SIGMAS))
    history: list[dict[str, float]] = []
    for order, sigma in grid:
        errors = _held_out_errors(using(order, sigma).select(task.corpus.tagged_sentences))
        history.append({"order": order, "sigma": sigma, "errors": errors})
        report("cross-validation", len(history), len(grid))
    best = min(history, key=lambda record: record["errors"])
    return fit_crf(using(best["order"], best["sigma"]))._replace(history=history)
