"""Attachment scores beside UDPipe's, and what raw text, J and its graph each add."""

import pandas as pd

from prgraph.study.datasets.catalogue import PARSING_TUNING_LANGUAGES
from prgraph.study.report.gains import average_gain, paired_errors
from prgraph.study.report.summaries import per_language
from prgraph.study.report.tables.columns import treebank_title
from prgraph.study.report.tables.formats import Document, Section, number, with_interval

DEFAULT = "prgraph"
_MEASURES = {"las": "LAS", "uas": "UAS", "upos": "UPOS accuracy"}
_NOTE = (
    "Means over samples, in percent, on the gold words of held-out sentences with predicted tags. Relations "
    "count without subtypes. Intervals are paired by sample. The gap is between the heads' confidence and "
    "their accuracy, over ten equal ranges. † Settings were chosen on this treebank; the mean leaves it out."
)


def untuned(runs: pd.DataFrame) -> pd.DataFrame:
    """All of them, if they are all from tuning treebanks."""
    rest = runs[~runs["language"].isin(PARSING_TUNING_LANGUAGES)]
    return runs if rest.empty else rest


def tabulate_trees(parsing: pd.DataFrame) -> Document:
    """Attachment scores on new text from {labelled} trees, and the share of each other system's errors that
    the default parser removes."""
    grid = parsing[parsing["labelled"] == parsing["labelled"].iloc[0]].rename(columns={"system": "method"})
    runs = dict(list(grid.groupby("measure")))
    sections = [
        _means(title, runs[name].assign(error=100 - runs[name]["error"])) for name, title in _MEASURES.items()
    ]
    las, rows = untuned(runs["las"]), []
    for other in las["method"].unique():
        if other != DEFAULT:
            means = (pairs := paired_errors(las, DEFAULT, other))[["error", "baseline_error"]].mean()
            points = number(means["baseline_error"] - means["error"], "{:z.2f}")
            rows.append([other, points, with_interval(*average_gain(pairs)[:3])])
    gains = Section(f"Gain of {DEFAULT} in LAS", ["Over", "Points", "Fewer errors (95% interval)"], rows)
    return Document([gains, *sections, _means("Gap in confidence", runs["confidence"])], _NOTE)


def _means(title: str, runs: pd.DataFrame) -> Section:
    means = per_language(runs)
    rows = [
        [treebank_title(name, PARSING_TUNING_LANGUAGES), *map(number, row)] for name, row in means.iterrows()
    ]
    rows.append(["Mean", *map(number, per_language(untuned(runs)).mean())])
    return Section(title, ["Treebank", *means], rows)
