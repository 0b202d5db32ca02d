"""What the commands print of a model: its scores, and what it owes to related treebanks."""

from collections.abc import Mapping, Sequence
from pathlib import PurePath
from typing import Any

from prgraph.base.characters import printable
from prgraph.formats.messages import count_of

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


def describe_related(record: Mapping[str, Any], given: Sequence[str] = ()) -> str:
    used = [each["file"] for each in record["files"]]
    lines = [f"{each['file']}, {count_of(each['sentences'], 'sentence')}" for each in record["files"]]
    unused = (name for path in given if (name := PurePath(path).name) not in used)
    lines += [f"{name} is left out, being much less like your text" for name in unused]
    for column, worth in record["worth"].items():
        lines.append(f"{column.upper()}: {_verdict(**worth)}")
    return "Related:    " + "\n            ".join(map(printable, lines))


def _verdict(trust: float, labels: int, errors_without: int, errors_with: int) -> str:
    if not labels:
        return "trusted, as there are too few labels to check it"
    if not trust:
        return f"not used, as it did not help on {labels:,} of your labels"
    errors = f"{errors_with / labels:.1%} errors with it and {errors_without / labels:.1%} without"
    reason = "" if errors_with < errors_without else ", as it made the right tags likelier"
    return f"trust {trust:g}{reason}; {errors}, on {labels:,} of your labels"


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
