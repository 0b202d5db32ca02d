"""The scores that `eval` prints, as tables."""

from collections.abc import Mapping
from typing import Any

from prgraph.base.characters import printable

_MEASURES = {"words": "Words", "ufeats": "UFeats"}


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
