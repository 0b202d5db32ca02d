"""The headline table: each method's error per language, and J's gain over the CRF."""

import pandas as pd

from prgraph.study.report.gains import relative_gain
from prgraph.study.report.summaries import (
    comparable_gain,
    in_method_order,
    language_titles,
    per_language,
    sample_title,
    tuning_languages,
    tuning_note,
)
from prgraph.study.report.tables.formats import Document, Section, percent, with_spread

_GAINS = {
    "gain": ("joint", "crf"),
    "gain_over_crf_tuned": ("joint", "crf_tuned"),
    **{f"{method}_gain": (method, "crf") for method in ("joint_one_round", "joint_cv", "joint_q")},
}


def tabulate_relative_gain(errors: pd.DataFrame, corpora: pd.DataFrame) -> Document:
    """Each method's error per language, as the mean and standard deviation over labelled samples, and the
    share of the CRF's error that J removes. The average is the mean of the languages' gains."""
    titles = language_titles(corpora)
    sections, blocks = [], []
    for _, runs in errors.groupby("setting", sort=False):
        blocks.append(_numbers(runs, corpora))
        sections.append(_section(blocks[-1], runs, titles))
    note = (
        "Error in percent: mean ± standard deviation over the labelled samples. A gain is the share of the "
        "baseline's mean error that a method removes; its average is the mean of the languages' gains. "
    )
    return Document(sections, note + tuning_note(corpora, errors["language"]), pd.concat(blocks))


def _numbers(runs: pd.DataFrame, corpora: pd.DataFrame) -> pd.DataFrame:
    """A row per language, then their average."""
    means, deviations = per_language(runs), per_language(runs, statistic="std")
    tuned = tuning_languages(corpora)
    columns = {"setting": runs["setting"].iloc[0], "language": means.index, "tuned": means.index.isin(tuned)}
    for method in means:
        columns |= {f"{method}_mean": means[method], f"{method}_sd": deviations[method]}
    gains = {
        column: relative_gain(means[baseline], means[method])
        for column, (method, baseline) in _GAINS.items()
        if {method, baseline} <= set(means)
    }
    average = {"setting": columns["setting"], "language": "average"}
    average |= {f"{method}_mean": means[method].mean() for method in means}
    average |= {column: gain.mean() for column, gain in gains.items()}
    if "gain" in gains:
        average["published_gain"] = comparable_gain(runs, corpora)
    return pd.DataFrame([*pd.DataFrame(columns | gains).to_dict("records"), average])


def _section(numbers: pd.DataFrame, runs: pd.DataFrame, titles: dict[str, str]) -> Section:
    methods = in_method_order(runs["method"])
    gains = [column for column in _GAINS if column in numbers]
    names = [*(titles[language] for language in numbers["language"].iloc[:-1]), "Average"]
    rows = [
        [name, *(with_spread(row[f"{method}_mean"], row[f"{method}_sd"]) for method in methods)]
        + [percent(row[column]) for column in gains]
        for name, row in zip(names, numbers.to_dict("records"), strict=True)
    ]
    if pd.notna(published := numbers.iloc[-1].get("published_gain")):
        rows.append(["He et al. 2013", *[""] * len(methods), percent(published), *[""] * (len(gains) - 1)])
    headings = ["Gain of {} over {}".format(*_GAINS[gain]) for gain in gains]
    return Section(sample_title(runs), ["Language", *methods, *headings], rows)
