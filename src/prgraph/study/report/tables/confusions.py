"""Per gold tag: how often a method misses it, and what it says instead."""

import pandas as pd

from prgraph.study.report.summaries import in_method_order
from prgraph.study.report.tables.formats import Document, Section, percent

_SHOWN = 3


def tabulate_confusions(confusions: pd.DataFrame) -> Document:
    header = ["Tag", "Mistaken for", "Share of tokens", "Error"]
    sections = [
        Section(f"{method}, {setting}", header, _rows(block[block["method"] == method]), text_columns=2)
        for setting, block in confusions[confusions["count"] > 0].groupby("setting", sort=False)
        for method in in_method_order(block["method"])
    ]
    note = (
        "Tokens are pooled over languages and samples, commonest tag first. The error and the "
        f"{_SHOWN} commonest mistakes are shares of the tokens that have this gold tag."
    )
    return Document(sections, note)


def _rows(confusions: pd.DataFrame) -> list[list[str]]:
    counts = confusions.groupby(["gold", "predicted"])["count"].sum()
    totals = counts.groupby("gold").sum().sort_values(ascending=False, kind="stable")
    rows = []
    for gold, total in totals.items():
        mistakes = 100 * counts[gold].drop(gold, errors="ignore") / total
        commonest = mistakes.sort_values(ascending=False, kind="stable").head(_SHOWN)
        listed = ", ".join(f"{tag} ({percent(share)})" for tag, share in commonest.items())
        rows.append([gold, listed or "–", percent(100 * total / totals.sum()), percent(mistakes.sum())])
    return rows
