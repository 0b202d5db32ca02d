"""Each error that the paper publishes, beside ours."""

import pandas as pd

from prgraph.study.report.gains import relative_gain
from prgraph.study.report.paper import ERRORS, PAPER_METHODS, SPREADS
from prgraph.study.report.summaries import (
    language_titles,
    paper_runs,
    per_language,
    sample_title,
    tuning_note,
)
from prgraph.study.report.tables.formats import Document, Section, percent, with_spread

_NOTE = (
    "Error in percent. Ours is the mean ± standard deviation over the labelled samples; the paper's (He, "
    "Gillenwater and Taskar 2013) has the spread that it prints, and calls joint_one_round PR1 and joint PR. "
    "For tagging it used other corpora of these languages. A gain is the share of the mean error of crf that "
    "a method removes; averages are means over the languages shown. "
)


def tabulate_paper_table(errors: pd.DataFrame, corpora: pd.DataFrame) -> Document:
    """Each error that the paper publishes beside ours, which is marked as within its spread or not."""
    runs = paper_runs(errors, corpora)
    means, deviations = per_language(runs), per_language(runs, statistic="std")
    extra = [method for method in means if method not in PAPER_METHODS]
    shape = {"index": means.index, "columns": [*PAPER_METHODS, *extra]}
    ours = _with_gains(means.reindex(**shape), deviations.reindex(**shape))
    theirs = _with_gains(*(pd.Series(cells).unstack().reindex(**shape) for cells in (ERRORS, SPREADS)))
    excess = ours["error"].round(2) - theirs["error"]
    ours["verdict"] = (
        excess.gt(0).map({True: "above", False: "below"}).where(excess.notna() & theirs["sd"].notna())
    )
    ours.loc[excess.abs().round(2) <= theirs["sd"], "verdict"] = "within"

    titles, gained = language_titles(corpora) | {"average": "Average"}, ["joint", *extra]
    rows = [
        [name, source]
        + [_cell(cells.loc[method]) for method in shape["columns"]]
        + [percent(cells.loc[method, "gain"]) for method in gained]
        for language in [*means.index, *["average"] * (len(means) > 1)]
        for name, source, cells in [
            (titles[language], "ours", ours.loc[language]),
            ("", "paper", theirs.loc[language]),
        ]
    ]
    header = ["Language", "Source", *shape["columns"], *(f"Gain of {method}" for method in gained)]
    numbers = ours.join(theirs.rename(columns={"sd": "spread"}).add_prefix("published_")).reset_index()
    section = Section(sample_title(runs), header, rows, text_columns=2)
    counts = ", ".join(f"{(ours['verdict'] == word).sum()} {word}" for word in ("within", "below", "above"))
    verdict = f"Each of our errors is marked against the paper's spread: {counts}. "
    return Document([section], verdict + _NOTE + tuning_note(corpora, means.index), numbers)


def _cell(row: pd.Series) -> str:
    return with_spread(row["error"], row["sd"], "{:.2f}") + (
        f" {mark}" if pd.notna(mark := row.get("verdict")) else ""
    )


def _with_gains(means: pd.DataFrame, deviations: pd.DataFrame) -> pd.DataFrame:
    """`error`, `sd` and `gain`, by language and method, with the languages' average last."""
    gains = means.apply(lambda error: relative_gain(means["crf"], error))
    blocks = {name: [table.loc[name] for table in (means, deviations, gains)] for name in means.index}
    blocks["average"] = [means.mean(), pd.Series(index=means.columns, dtype=float), gains.mean()]
    frames = {name: pd.concat(block, axis=1, keys=["error", "sd", "gain"]) for name, block in blocks.items()}
    return pd.concat(frames, names=["language", "method"])
