"""Where the errors fall: on which words, and on which tags."""

import pandas as pd

from prgraph.study.report.gains import relative_gain
from prgraph.study.report.schema import HANDWRITING
from prgraph.study.report.summaries import in_method_order, language_titles, per_language, tuning_note
from prgraph.study.report.tables.formats import Document, Section, number, percent

_SHOWN = 3


def tabulate_seen_unseen(errors: pd.DataFrame, corpora: pd.DataFrame) -> Document:
    """Error on words that occur in the labelled sentences, and on words that do not."""
    titles = language_titles(corpora)
    sections = []
    for setting, runs in errors[errors["language"] != HANDWRITING].groupby("setting", sort=False):
        seen, unseen = per_language(runs, "error_seen"), per_language(runs, "error_unseen")
        totals = runs.groupby("language")[["unseen_tokens", "tokens"]].sum()
        share = (100 * totals["unseen_tokens"] / totals["tokens"]).loc[seen.index]
        rows = [_row(titles[name], share[name], seen.loc[name], unseen.loc[name]) for name in seen.index]
        rows.append(_row("Average", share.mean(), seen.mean(), unseen.mean()))
        header = ["Language", "Unseen tokens", *seen.columns]
        if {"crf", "joint"} <= set(seen):
            header.append("Gain of joint")
            gains = [relative_gain(each["crf"], each["joint"]) for each in (seen, unseen)]
            for row, *pair in zip(rows, *([*each, each.mean()] for each in gains), strict=True):
                row.append(" / ".join(map(percent, pair)))
        sections.append(Section(f"Error on seen / unseen words, {setting}", header, rows))
    note = "Mean error in percent. A word is seen if it occurs in the run's labelled sentences. "
    return Document(sections, note + tuning_note(corpora, errors["language"]))


def _row(name: str, share: float, seen: pd.Series, unseen: pd.Series) -> list[str]:
    return [name, percent(share), *(f"{number(seen[key])} / {number(unseen[key])}" for key in seen.index)]


def tabulate_confusions(confusions: pd.DataFrame) -> Document:
    """For each method and gold tag, the error rate and the commonest wrong tags, pooled over languages and
    samples."""
    header = ["Tag", "Mistaken for", "Share of tokens", "Error"]
    sections = [
        Section(f"{method}, {setting}", header, _by_tag(block[block["method"] == method]), text_columns=2)
        for setting, block in confusions[confusions["count"] > 0].groupby("setting", sort=False)
        for method in in_method_order(block["method"])
    ]
    note = (
        "Tokens are pooled over languages and samples, commonest tag first. The error and the "
        f"{_SHOWN} commonest mistakes are shares of the tokens that have this gold tag."
    )
    return Document(sections, note)


def _by_tag(confusions: pd.DataFrame) -> list[list[str]]:
    counts = confusions.groupby(["gold", "predicted"])["count"].sum()
    totals = counts.groupby("gold").sum().sort_values(ascending=False, kind="stable")
    rows = []
    for gold, total in totals.items():
        mistakes = 100 * counts[gold].drop(gold, errors="ignore") / total
        commonest = mistakes.sort_values(ascending=False, kind="stable").head(_SHOWN)
        listed = ", ".join(f"{tag} ({percent(share)})" for tag, share in commonest.items())
        rows.append([gold, listed or "–", percent(100 * total / totals.sum()), percent(mistakes.sum())])
    return rows
