"""Each method against the baselines that test its claim, with intervals and paired tests."""

from itertools import chain
from typing import Any

import pandas as pd

from prgraph.study.report.gains import Gain, average_gain, gain_of_mean_errors, paired_errors
from prgraph.study.report.summaries import language_titles, tuning_languages, tuning_note
from prgraph.study.report.tables.formats import Document, Section, number, percent

_BASELINES = {
    "joint": ["crf", "crf_tuned", "alternating", "self_training"],
    **dict.fromkeys(["joint_one_round", "joint_cv", "joint_q"], ["crf", "joint"]),
    "joint_plus": ["crf", "joint", "crf_plus", "crfsuite"],
    "joint_encoder": ["crf", "joint_plus"],
}
_OTHERS_BASELINES = ["crf", "joint", "joint_plus"]
"""For any method that this file does not name, such as a user's variant."""
_NAMED = {"gp", "gp_crf", *_BASELINES, *chain(*_BASELINES.values())}
_SCOPES = {
    "average": "Average gain",
    "mean_errors": "Gain of the mean errors",
    "average_untuned": "Average gain, untuned languages",
    "mean_errors_untuned": "Gain of the mean errors, untuned languages",
}
_COLUMNS = ["setting", "method", "baseline", "scope", "language", "baseline_error", "error", *Gain._fields]
_NOTE = (
    "Errors are means over the labelled samples, in percent. The interval and the two-sided p come from a "
    "paired t-test over the samples, with languages held fixed; both need differences that vary. "
)


def tabulate_comparisons(errors: pd.DataFrame, corpora: pd.DataFrame) -> Document:
    """Each method's gain over the baselines that test its claim, per language and on average. The 95%
    intervals and p-values come from a paired t-test over labelled samples."""
    titles = language_titles(corpora)
    sections, records = [], []
    for setting, runs in errors.groupby("setting", sort=False):
        others = [method for method in runs["method"].unique() if method not in _NAMED]
        for method, baselines in (_BASELINES | dict.fromkeys(others, _OTHERS_BASELINES)).items():
            for baseline in baselines:
                if (pairs := paired_errors(runs, method, baseline)).empty:
                    continue
                rows = _compare(pairs, tuning_languages(corpora))
                records += [
                    {"setting": setting, "method": method, "baseline": baseline} | row for row in rows
                ]
                header = ["Language", baseline, method, "Gain", "95% interval", "p"]
                cells = [_cells(row, titles) for row in rows]
                sections.append(Section(f"{method} against {baseline}, {setting}", header, cells))
    note = _NOTE + tuning_note(corpora, errors["language"])
    numbers = pd.DataFrame(records, columns=_COLUMNS)
    # Further digits of a tail's area would depend on how SciPy computes it.
    numbers["p_value"] = numbers["p_value"].map(lambda value: float(f"{value:.3g}"))
    return Document(sections, note if sections else "This run has no pair of methods to compare.", numbers)


def _compare(pairs: pd.DataFrame, tuned: set[str]) -> list[dict[str, Any]]:
    def row(scope: str, language: str, part: pd.DataFrame, gain: Gain) -> dict[str, Any]:
        means = part.groupby("language")[["baseline_error", "error"]].mean().mean()
        return {"scope": scope, "language": language, **means, **gain._asdict()}

    rows = [
        row("language", language, part, average_gain(part))
        for language, part in pairs.groupby("language", sort=False)
    ]
    untuned = pairs[~pairs["language"].isin(tuned)]
    parts = {"": pairs} | ({"_untuned": untuned} if 0 < len(untuned) < len(pairs) else {})
    for suffix, part in parts.items():
        rows.append(row(f"average{suffix}", "", part, average_gain(part)))
        rows.append(row(f"mean_errors{suffix}", "", part, gain_of_mean_errors(part)))
    return rows


def _cells(row: dict[str, Any], titles: dict[str, str]) -> list[str]:
    return [
        titles[row["language"]] if row["scope"] == "language" else _SCOPES[row["scope"]],
        number(row["baseline_error"], "{:.2f}"),
        number(row["error"], "{:.2f}"),
        percent(row["gain"]),
        "–" if pd.isna(row["low"]) else f"{number(row['low'])} to {number(row['high'])}",
        number(row["p_value"], "{:.2g}"),
    ]
