"""How many labelled sentences CRFsuite needs to match our error."""

import numpy as np
import pandas as pd

from prgraph.study.report.schema import DEFAULT, LABEL_EFFICIENCY, RUN
from prgraph.study.report.summaries import language_titles, tuning_note
from prgraph.study.report.tables.formats import Document, Section, number

_COLUMNS = ["language", "setting", "method", "labelled", "error", "bound", "sentences"]


def sentences_to_match(errors: pd.DataFrame, experiments: pd.DataFrame) -> pd.DataFrame:
    """Per language, where CRFsuite's learning curve reaches the mean error of `joint_plus`.

    A run without `joint_plus` is represented by its most accurate method.
    """
    means = errors.groupby("method")["error"].mean()
    method = "joint_plus" if "joint_plus" in means else means.idxmin()
    curves = experiments[
        experiments["experiment"].str.startswith(LABEL_EFFICIENCY)
        & experiments["parameter"].isin(["labelled", DEFAULT])
        & (experiments["method"] == "crfsuite")
    ].drop_duplicates(list(RUN))
    ours, rows = errors[errors["method"] == method], []
    for (language, setting), runs in ours.groupby(["language", "setting"], sort=False):
        rival = curves[(curves["language"] == language) & (curves["setting"] == setting)]
        if not rival.empty:
            target = runs["error"].mean()
            bound, sentences = crossing(rival.groupby("labelled")["error"].mean(), target)
            rows.append([language, setting, method, runs["labelled"].iloc[0], target, bound, sentences])
    return pd.DataFrame(rows, columns=_COLUMNS)


def crossing(curve: pd.Series, target: float) -> tuple[str, int]:
    """The first size at which the error falls to `target`, taking error as linear in log size."""
    sizes, errors = curve.index.to_numpy(), curve.to_numpy()
    reached = np.flatnonzero(errors <= target)
    if reached.size == 0:
        return "more than", int(sizes[-1])
    if (first := reached[0]) == 0:
        return "at most", int(sizes[0])
    around = [first, first - 1]
    return "about", round(np.exp(np.interp(target, errors[around], np.log(sizes[around]))))


def tabulate_sentences_to_match(
    errors: pd.DataFrame, experiments: pd.DataFrame, corpora: pd.DataFrame
) -> Document:
    """The number of labelled sentences at which CRFsuite's error falls to ours, per language."""
    matches, titles = sentences_to_match(errors, experiments), language_titles(corpora)
    sections = []
    for (method, labelled, setting), block in matches.groupby(["method", "labelled", "setting"], sort=False):
        rows = [
            [
                titles[row.language],
                number(row.error, "{:.2f}"),
                f"{row.bound} {row.sentences:,}",
                f"{row.bound} {row.sentences / labelled:.1f}×",
            ]
            for row in block.itertuples()
        ]
        header = ["Language", f"Error of {method}", "Sentences that crfsuite needs", "Ratio"]
        sections.append(Section(f"Matching {method} with {labelled:,} sentences, {setting}", header, rows))
    note = (
        "The mean error of crfsuite is interpolated linearly in the logarithm of the number of labelled "
        "sentences. Where it does not cross within the sizes tried, the largest or smallest is a bound. "
    )
    return Document(sections, note + tuning_note(corpora, matches["language"]), matches)
