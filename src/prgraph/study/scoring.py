"""Predictions against gold tags. This is the only reader of the tags that fits do not see."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from prgraph.corpus import Corpus
from prgraph.study.plan import Run
from prgraph.study.predictions import Predictions
from prgraph.study.samples import held_out_sentences, labelled_sample, training_sentences

Rows = list[dict[str, Any]]
_KEY = ("language", "method", "labelled", "sample", "setting")
_TERMS = ("round", "objective", "likelihood", "prior", "divergence", "penalty")
COLUMNS = {
    "errors": (*_KEY, "error", "error_seen", "error_unseen", "tokens", "unseen_tokens"),
    "experiments": ("experiment", "parameter", "value", *_KEY, "error"),
    "confusions": ("language", "method", "setting", "gold", "predicted", "count"),
    "convergence": ("language", "method", "sample", "setting", *_TERMS, "error", "error_q"),
}


def _percent(wrong: np.ndarray) -> float | None:
    return 100 * np.count_nonzero(wrong) / len(wrong) if len(wrong) else None


def _score_run(gold: Corpus, seed: int, run: Run, predictions: Predictions) -> dict[str, Rows]:
    labelled = gold.token_indices(labelled_sample(len(gold), run.labelled, run.sample, seed))
    if run.setting == "inductive":
        shown, tags = gold.token_indices(held_out_sentences(len(gold), seed)), predictions.held_out
    else:
        shown = gold.token_indices(training_sentences(len(gold), seed, run.setting, run.sentences))
        tags = predictions.training
    assert tags is not None
    is_test = ~np.isin(shown, labelled)
    truth, gold_id = (
        gold.tags[shown[is_test]],
        np.array([gold.tagset.index(tag) for tag in predictions.tagset]),
    )
    predicted = gold_id[tags[is_test]]
    wrong, row = predicted != truth, run._asdict()
    if run.experiment:
        return {"experiments": [row | {"error": _percent(wrong)}]}

    seen = np.isin(gold.tokens[shown[is_test]], gold.tokens[labelled])
    errors = {
        "error": _percent(wrong),
        "error_seen": _percent(wrong[seen]),
        "error_unseen": _percent(wrong[~seen]),
    }
    size = len(gold.tagset)
    counts = np.bincount(truth * size + predicted, minlength=size**2).reshape(size, size)
    by_round: np.ndarray | list[np.ndarray] = (
        predictions.by_round if run.setting == "transductive" and predictions.by_round is not None else []
    )
    return {
        "errors": [row | errors | {"tokens": len(wrong), "unseen_tokens": int(np.count_nonzero(~seen))}],
        "confusions": [
            row | {"gold": gold.tagset[a], "predicted": gold.tagset[b], "count": int(counts[a, b])}
            for a, b in np.argwhere(counts)
        ],
        "convergence": [
            row
            | terms
            | {
                "error": _percent(gold_id[p[is_test]] != truth),
                "error_q": _percent(gold_id[q[is_test]] != truth),
            }
            for terms, (p, q) in zip(predictions.history, by_round, strict=False)
        ],
    }


def score(gold: Corpus, seed: int, results: Iterable[tuple[Run, Predictions]]) -> dict[str, Rows]:
    """The rows that these runs add to each table."""
    tables: dict[str, Rows] = {name: [] for name in COLUMNS}
    for run, predictions in results:
        for name, rows in _score_run(gold, seed, run, predictions).items():
            tables[name] += [{column: row[column] for column in COLUMNS[name]} for row in rows]
    return tables
