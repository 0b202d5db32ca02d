"""Predictions against gold tags. This is the only reader of the tags that fits do not see."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from prgraph.data.evaluation import Comparison
from prgraph.study.plan import Run
from prgraph.study.predictions import Predictions
from prgraph.study.report.schema import MEASURED
from prgraph.study.samples import Split

Rows = list[dict[str, Any]]
TABLES = ("errors", "confusions", "convergence", "experiments")


def _score_run(split: Split, run: Run, predictions: Predictions) -> dict[str, Rows]:
    gold, is_inductive = split.gold, run.setting == "inductive"
    sample = split.sample(run.labelled, run.sample)
    shown = gold.token_indices(
        split.held_out() if is_inductive else split.training(run.setting, run.sentences)
    )
    is_test = split.scored(sample)[gold.sentence_of_token[shown]]
    if run.scored_sample is not None:
        is_test = np.isin(gold.sentence_of_token[shown], split.sample(run.labelled, run.scored_sample))
    # A lexicon may bring tags that the corpus lacks.
    tested, tagset = shown[is_test], list(dict.fromkeys([*gold.tagset, *predictions.tagset]))
    gold_id = np.array([tagset.index(tag) for tag in predictions.tagset])

    def compared(tags: np.ndarray | None) -> Comparison:
        assert tags is not None
        return Comparison(tagset, gold.tags[tested], gold_id[tags[is_test]])

    by_round: Any = () if is_inductive or predictions.by_round is None else predictions.by_round
    if run.last_round is None:
        final = compared(predictions.held_out if is_inductive else predictions.training)
    else:
        by_round = by_round[: run.last_round + 1]
        final = compared(by_round[-1, "pq".index(run.tags_from)])
    row = run._asdict() | {"error": final.accuracy().error}
    if run.experiment:
        return {"experiments": [row]}
    is_seen = np.isin(gold.tokens[tested], gold.tokens[gold.token_indices(sample)])
    seen, unseen = final.accuracy(is_seen), final.accuracy(~is_seen)
    by_words = {"error_seen": seen.error, "error_unseen": unseen.error, "unseen_tokens": unseen.total}
    return {
        "errors": [row | by_words | {"tokens": len(tested)}],
        "confusions": [
            row | {"gold": truth, "predicted": guess, "count": count}
            for (truth, guess), count in final.pairs().items()
        ],
        "convergence": [
            row | terms | {"error": compared(p).accuracy().error, "error_q": compared(q).accuracy().error}
            for terms, (p, q) in zip(predictions.history, by_round, strict=False)
        ],
    }


def score(split: Split, results: Iterable[tuple[Run, Predictions]]) -> dict[str, Rows]:
    """The rows that these runs add to each table."""
    tables: dict[str, Rows] = {name: [] for name in TABLES}
    for run, predictions in results:
        for name, rows in _score_run(split, run, predictions).items():
            tables[name] += [{column: row[column] for column in MEASURED[name].columns} for row in rows]
    return tables
