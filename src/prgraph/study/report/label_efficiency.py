"""How many labelled sentences CRFsuite needs to match our error."""

import numpy as np
import pandas as pd

from prgraph.study.report.registry import LABEL_EFFICIENCY
from prgraph.study.report.schema import DEFAULT, RUN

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
    rows = []
    for (language, setting), runs in errors[errors["method"] == method].groupby(
        ["language", "setting"], sort=False
    ):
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
