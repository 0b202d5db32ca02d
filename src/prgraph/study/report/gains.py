"""Relative gains of one method over another, and their uncertainty over labelled samples."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit  # Student's t, without the slow import of scipy.stats.


class Gain(NamedTuple):
    """A gain and its 95% interval in percent, and the two-sided p-value of no gain. NaN where undefined."""

    gain: float = np.nan
    low: float = np.nan
    high: float = np.nan
    p_value: float = np.nan


def relative_gain(baseline: pd.Series, error: pd.Series) -> pd.Series:
    """The percentage of the baseline's error that is removed; NaN where the baseline makes none."""
    return 100 * (baseline - error) / baseline.where(baseline > 0)


def paired_errors(runs: pd.DataFrame, method: str, baseline: str) -> pd.DataFrame:
    """Columns language, sample, error and baseline_error, for the samples that both methods ran on."""
    first, second = (
        runs.loc[runs["method"] == name, ["language", "sample", "error"]] for name in (method, baseline)
    )
    return first.merge(second.rename(columns={"error": "baseline_error"}), on=["language", "sample"])


def average_gain(pairs: pd.DataFrame) -> Gain:
    """The mean of the languages' gains, leaving out those where the baseline makes no error."""
    baselines = pairs.groupby("language")["baseline_error"].mean()
    baselines = baselines[baselines > 0]
    return _weighted_difference(pairs, 100 / (len(baselines) * baselines))


def gain_of_mean_errors(pairs: pd.DataFrame) -> Gain:
    """The gain between the two errors, each averaged over languages first."""
    baselines = pairs.groupby("language")["baseline_error"].mean()
    if baselines.sum() == 0:
        return Gain()
    return _weighted_difference(pairs, pd.Series(100 / baselines.sum(), index=baselines.index))


def _weighted_difference(pairs: pd.DataFrame, weights: pd.Series) -> Gain:
    """Σ_language weight · mean(baseline − error), as a t statistic with the weights held fixed.

    Languages are sampled independently, so their variances add, with Welch-Satterthwaite degrees
    of freedom. For one language this is the paired t-test.
    """
    if weights.empty:
        return Gain()
    differences = (pairs["baseline_error"] - pairs["error"]).groupby(pairs["language"])
    moments = differences.agg(["mean", "var", "count"]).loc[weights.index]
    gain = float((weights * moments["mean"]).sum())
    variances = weights**2 * moments["var"] / moments["count"]
    deviation = np.sqrt(variances.sum(skipna=False))
    if not deviation > 1e-9:  # One sample, or equal differences: the spread is unknown.
        return Gain(gain)
    freedom = deviation**4 / (variances**2 / (moments["count"] - 1)).sum()
    margin = stdtrit(freedom, 0.975) * deviation
    return Gain(gain, gain - margin, gain + margin, 2 * stdtr(freedom, -abs(gain) / deviation))
