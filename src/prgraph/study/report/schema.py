"""The measured tables, from which every report is derived. The Snakefile imports this, so it stays light."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

Config = Mapping[str, Any]

TERMS = ("likelihood", "prior", "divergence", "penalty")
DEFAULT = "default"
"""The `parameter` of an experiment's reference rows, in which nothing is changed."""
HANDWRITING = "ocr"
"""The language whose sentences are words, and whose tokens are letters."""
LABEL_EFFICIENCY = "label_efficiency"
"""How the names of the experiments with CRFsuite's learning curve begin."""
RUN = {"language": str, "method": str, "labelled": int, "sample": int, "setting": str}


class MeasuredTable(NamedTuple):
    columns: Mapping[str, type]
    when: Callable[[Config], object] = lambda config: config["methods"]
    """Whether a config's run writes it."""
    verified: bool = False
    """Whether `verify` compares its `error`. The columns before that one identify a row."""
    published: bool = True


def _typed(kind: type, *names: str) -> dict[str, type]:
    return dict.fromkeys(names, kind)


def _letters(columns: Mapping[str, type]) -> MeasuredTable:
    """A table that holds handwritten letters' images, which no licence allows us to pass on."""
    return MeasuredTable(
        {**columns, "pixels": str}, when=lambda config: HANDWRITING in config["languages"], published=False
    )


def _on_treebanks(key: str, **more: type) -> MeasuredTable:
    columns = {"language": str, "system": str, **more, "measure": str, "sample": int, "error": float}
    return MeasuredTable(columns, when=lambda config: key in config, verified=True)


MEASURED = {
    "errors": MeasuredTable(
        RUN | _typed(float, "error", "error_seen", "error_unseen", "tokens", "unseen_tokens"),
        verified=True,
    ),
    "experiments": MeasuredTable(
        _typed(str, "experiment", "parameter", "value") | RUN | {"error": float},
        when=lambda config: config["experiments"],
        verified=True,
    ),
    "confusions": MeasuredTable(
        _typed(str, "language", "method", "setting", "gold", "predicted") | {"count": int}
    ),
    "convergence": MeasuredTable(
        {"language": str, "method": str, "sample": int, "setting": str, "round": int}
        | _typed(float, "objective", *TERMS, "error", "error_q")
    ),
    "corpora": MeasuredTable(
        {"language": str, "title": str, "sentences": int, "tokens": int, "tuned": bool, "sha256": str},
        when=lambda config: config["methods"] or config["experiments"] or "active" in config,
    ),
    "timings": MeasuredTable({"stage": str, "seconds": float}),  # The file has more, which no report reads.
    "neighbourhood_vertices": MeasuredTable(
        {"vertex": int, "trigram": str, "method": str, "tag": str, "probability": float},
        when=lambda config: config["neighbourhood"],
    ),
    "neighbourhood_edges": MeasuredTable(
        {"source": int, "target": int, "weight": float}, when=lambda config: config["neighbourhood"]
    ),
    "active": MeasuredTable(
        _typed(str, "language", "strategy", "method")
        | _typed(int, "sample", "budget")
        | {"error": float}
        | _typed(int, "answers", "sentences_read", "tokens_read"),
        when=lambda config: "active" in config,
        verified=True,
    ),
    "morphology": _on_treebanks("morphology"),
    "cutting": _on_treebanks("cutting"),
    "parsing": _on_treebanks("parsing", labelled=int),
    "related": _on_treebanks("related", labelled=int),
    "letter_neighbours": _letters({"position": int, "rank": int, "letter": str, "weight": float}),
    "misread_words": _letters({"word": int, "position": int} | _typed(str, "letter", "crf", "joint")),
}
