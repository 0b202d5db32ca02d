"""The scores that `eval` prints, as JSON or as tables."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict
from itertools import chain
from typing import Any

from prgraph.base.characters import printable
from prgraph.data import evaluation
from prgraph.data.spans import marks_spans
from prgraph.formats import Sentence

CONFUSIONS_SHOWN = 10
_MEASURES = {"words": "Words", "ufeats": "UFeats"}


def build_report(
    sentences: Sequence[Sentence], predicted: Sequence[Sequence[str]], seen_words: Collection[str]
) -> dict[str, Any]:
    words, gold = [sentence.tokens for sentence in sentences], [sentence.tags for sentence in sentences]
    seen, unseen = evaluation.seen_and_unseen_accuracy(words, gold, predicted, seen_words)
    report = {
        "sentences": len(sentences),
        **_accuracy(evaluation.accuracy(gold, predicted)),
        "seen": _accuracy(seen),
        "unseen": _accuracy(unseen),
        "tags": {tag: _scores(matches) for tag, matches in evaluation.tag_scores(gold, predicted).items()},
        "confusions": [
            {"gold": truth, "predicted": guess, "count": count}
            for truth, guess, count in evaluation.confusions(gold, predicted)[:CONFUSIONS_SHOWN]
        ],
    }
    if marks_spans({tag for tag in chain(*gold, *predicted) if tag is not None}):
        overall, by_type = evaluation.span_scores(gold, predicted)
        report["spans"] = _scores(overall) | {
            "types": {kind: _scores(matches) for kind, matches in by_type.items()}
        }
    return report


def _accuracy(accuracy: evaluation.Accuracy) -> dict[str, Any]:
    return {"tokens": accuracy.total, "accuracy": accuracy.value}


def _scores(matches: evaluation.Matches) -> dict[str, Any]:
    return {"precision": matches.precision, "recall": matches.recall, "f1": matches.f1, **asdict(matches)}


def format_report(report: Mapping[str, Any]) -> str:
    groups = {"all": report, "seen": report["seen"], "unseen": report["unseen"]}
    rows = [[name, percent(group["accuracy"]), f"{group['tokens']:,}"] for name, group in groups.items()]
    tables = [_table(["Words", "Accuracy", "Tokens"], rows), _score_table("Tag", [*report["tags"].items()])]
    if report["confusions"]:
        rows = [[row["gold"], row["predicted"], f"{row['count']:,}"] for row in report["confusions"]]
        tables.append(_table(["Gold tag", "Tagged as", "Tokens"], rows))
    if "spans" in report:
        tables.append(_score_table("Spans", [("all", report["spans"]), *report["spans"]["types"].items()]))
    if "columns" in report:
        rows = [[_MEASURES.get(name, name.upper()), percent(f1)] for name, f1 in report["columns"].items()]
        tables.append(_table(["Column", "F1"], rows))
    return "\n\n".join(tables)


def percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.2%}"


def _score_table(title: str, scores: list[tuple[str, Mapping[str, Any]]]) -> str:
    rows = [
        [name, *(percent(row[measure]) for measure in ("precision", "recall", "f1")), f"{row['gold']:,}"]
        for name, row in scores
    ]
    return _table([title, "Precision", "Recall", "F1", "Gold"], rows)


def _table(header: list[str], rows: list[list[str]]) -> str:
    # Tags are the user's text: a control character in one must not move the cursor.
    rows = [list(map(printable, row)) for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows
    )
