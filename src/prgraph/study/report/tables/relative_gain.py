"""The headline table: each method's error per language, and J's gain over the CRF."""

import pandas as pd

from prgraph.study.report.gains import PUBLISHED_GAIN, relative_gain
from prgraph.study.report.summaries import (
    in_method_order,
    language_titles,
    per_language,
    tuning_languages,
    tuning_note,
)
from prgraph.study.report.tables.formats import Document, Section, number, percent

_BASELINES = {"gain": "crf", "gain_over_crf_tuned": "crf_tuned"}


def tabulate_relative_gain(errors: pd.DataFrame, corpora: pd.DataFrame) -> Document:
    titles = language_titles(corpora)
    sections, blocks = [], []
    for _, runs in errors.groupby("setting", sort=False):
        blocks.append(_numbers(runs, tuning_languages(corpora)))
        sections.append(_section(blocks[-1], runs, titles))
    note = (
        "Error in percent: mean ± standard deviation over the labelled samples. A gain is the share of the "
        "baseline's mean error that joint removes; its average is the mean of the languages' gains. "
    )
    return Document(sections, note + tuning_note(corpora, errors["language"]), pd.concat(blocks))


def _numbers(runs: pd.DataFrame, tuned: set[str]) -> pd.DataFrame:
    """A row per language, then their average."""
    means, deviations = per_language(runs), per_language(runs, statistic="std")
    columns = {"setting": runs["setting"].iloc[0], "language": means.index, "tuned": means.index.isin(tuned)}
    for method in means:
        columns |= {f"{method}_mean": means[method], f"{method}_sd": deviations[method]}
    gains = {
        column: relative_gain(means[baseline], means["joint"])
        for column, baseline in _BASELINES.items()
        if {"joint", baseline} <= set(means)
    }
    average = {"setting": columns["setting"], "language": "average"}
    average |= {f"{method}_mean": means[method].mean() for method in means}
    average |= {column: gain.mean() for column, gain in gains.items()}
    if "gain" in gains:
        average["published_gain"] = PUBLISHED_GAIN
    return pd.DataFrame([*pd.DataFrame(columns | gains).to_dict("records"), average])


def _section(numbers: pd.DataFrame, runs: pd.DataFrame, titles: dict[str, str]) -> Section:
    def error(mean: float, deviation: float) -> str:
        return number(mean) + ("" if pd.isna(deviation) else f" ± {number(deviation)}")

    methods = in_method_order(runs["method"])
    gains = [column for column in _BASELINES if column in numbers]
    names = [*(titles[language] for language in numbers["language"].iloc[:-1]), "Average"]
    rows = [
        [name, *(error(row[f"{method}_mean"], row[f"{method}_sd"]) for method in methods)]
        + [percent(row[column]) for column in gains]
        for name, row in zip(names, numbers.to_dict("records"), strict=True)
    ]
    if "gain" in gains:
        rows.append(
            ["He et al. 2013", *[""] * len(methods), f"{PUBLISHED_GAIN:g}%", *[""] * (len(gains) - 1)]
        )
    samples = runs["sample"].nunique()
    title = (
        f"{runs['setting'].iloc[0].capitalize()}: {samples} sample{'s' * (samples != 1)} "
        f"of {runs['labelled'].iloc[0]:,} labelled sentences"
    )
    headings = [f"Gain of joint over {_BASELINES[gain]}" for gain in gains]
    return Section(title, ["Language", *methods, *headings], rows)
