"""One experiment: what changing each parameter alone does to each method's error."""

import pandas as pd

from prgraph.study.report.gains import average_gain, paired_errors
from prgraph.study.report.schema import DEFAULT
from prgraph.study.report.summaries import in_method_order, language_titles, tuning_note
from prgraph.study.report.tables.formats import Document, Section, number, with_interval


def tabulate_experiment(experiments: pd.DataFrame, corpora: pd.DataFrame, name: str) -> Document:
    """Mean error in the experiment ``{experiment}``, which changes one parameter at a time."""
    experiment = experiments[experiments["experiment"] == name]
    sections, titles = [], language_titles(corpora)
    for setting, runs in experiment.groupby("setting", sort=False):
        sections += [_errors(f"{name}, {setting}", runs, titles), *_gains(runs, titles)]
    note = (
        "Mean error over the labelled samples, in percent. Each row changes one parameter; the change is in "
        "points from the method's default row. "
    )
    if "crf" in set(experiment["method"]):
        note += "Gains are over crf at the same value, with 95% intervals paired by sample. "
    return Document(sections, note + tuning_note(corpora, experiment["language"]))


def _errors(title: str, runs: pd.DataFrame, titles: dict[str, str]) -> Section:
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
        rows.append(row)
    header = ["Method", "Parameter", "Value", *(titles[code] for code in languages), "Mean", "Change"]
    return Section(title, header, rows, text_columns=3)


def _gains(runs: pd.DataFrame, titles: dict[str, str]) -> list[Section]:
    languages, rows = runs["language"].unique(), []
    for method in in_method_order(runs.loc[runs["method"] != "crf", "method"]):
        for key, part in runs.groupby(["parameter", "value"], sort=False):
            if not (pairs := paired_errors(part, method, "crf")).empty:
                scopes = [*(pairs[pairs["language"] == code] for code in languages), pairs]
                rows.append([method, *key, *(with_interval(*average_gain(each)[:3]) for each in scopes)])
    header = ["Method", "Parameter", "Value", *(titles[code] for code in languages), "Average"]
    return [Section("Gain over crf", header, rows, text_columns=3)] if rows else []
