"""One experiment: what changing each parameter alone does to each method's error."""

import pandas as pd

from prgraph.study.report.gains import relative_gain
from prgraph.study.report.schema import DEFAULT
from prgraph.study.report.summaries import in_method_order, language_titles, tuning_note
from prgraph.study.report.tables.formats import Document, Section, number, percent


def tabulate_experiment(experiments: pd.DataFrame, corpora: pd.DataFrame, name: str) -> Document:
    """Mean error in the experiment ``{experiment}``, which changes one parameter at a time."""
    experiment = experiments[experiments["experiment"] == name]
    sections = [
        _section(f"{name}, {setting}", runs, language_titles(corpora))
        for setting, runs in experiment.groupby("setting", sort=False)
    ]
    note = (
        "Mean error over the labelled samples, in percent. Each row changes one parameter; the change is in "
        "points from the method's default row. "
    )
    if "crf" in set(experiment["method"]):
        note += "Gains are over crf at the same value, as a mean of languages. "
    return Document(sections, note + tuning_note(corpora, experiment["language"]))


def _section(title: str, runs: pd.DataFrame, titles: dict[str, str]) -> Section:
    languages, methods = runs["language"].unique(), in_method_order(runs["method"])
    means = {
        key: part.groupby("language")["error"].mean().reindex(languages)
        for key, part in runs.groupby(["method", "parameter", "value"], sort=False)
    }
    absent = pd.Series(index=languages, dtype=float)
    rows = []
    for key in sorted(means, key=lambda key: (methods.index(key[0]), key[1] != DEFAULT)):
        method, parameter, value = key
        change = (means[key] - means.get((method, DEFAULT, ""), absent)).mean()
        row = [*key, *(number(error, "{:.2f}") for error in [*means[key], means[key].mean()])]
        row.append("" if parameter == DEFAULT else number(change, "{:+z.2f}"))
        if "crf" in methods:
            gain = relative_gain(means.get(("crf", parameter, value), absent), means[key]).mean()
            row.append("" if method == "crf" else percent(gain))
        rows.append(row)
    header = ["Method", "Parameter", "Value", *(titles[code] for code in languages), "Mean", "Change"]
    return Section(title, header + ["Gain over crf"] * ("crf" in methods), rows, text_columns=3)
