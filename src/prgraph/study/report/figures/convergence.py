"""The objective, its terms and the error, round by round."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from prgraph.study.report.figures.style import PAGE_WIDTH, footnote, legend, look, notice
from prgraph.study.report.schema import TERMS
from prgraph.study.report.summaries import in_method_order

_REPEAT_J = ("joint_one_round", "joint_q")
_PANELS = {
    "objective": "Objective J",
    "likelihood": "Labelled data, −log p",
    "prior": "Prior, ‖θ‖²/2σ²",
    "divergence": "Divergence, KL(q ‖ p)",
    "penalty": "Penalty, λ·g(m)",
    "error": "Error",
}


def language_curves(runs: pd.DataFrame) -> pd.DataFrame:
    """One method's means over samples, indexed by language and round.

    Terms are percentages of the run's first objective, which makes corpora of any size comparable.
    A run that has stopped keeps its last values; dropping it would bend the mean.
    """
    rounds = pd.RangeIndex(runs["round"].max() + 1, name="round")
    terms = ["objective", *TERMS]
    curves = {}
    for key, run in runs.groupby(["language", "sample"]):
        curve = run.set_index("round").sort_index()[[*terms, "error", "error_q"]]
        curve[terms] = 100 * curve[terms] / abs(curve["objective"].iloc[0])
        curves[key] = curve.reindex(rounds, method="ffill")
    return pd.concat(curves, names=["language", "sample"]).groupby(["language", "round"]).mean()


def draw_convergence(convergence: pd.DataFrame) -> Figure:
    """The objective J, its four terms and the error after each round of expectation maximisation. Terms are
    percentages of each run's first objective, and a run that has stopped keeps its last values. The error is
    of tags from the CRF p (solid) and from the regularised distribution q (dashed)."""
    convergence = convergence[~convergence["method"].isin(_REPEAT_J)]
    if convergence.empty:
        return notice("No method of this run has rounds of its own on the joint objective.")
    settings = set(convergence["setting"])
    setting = "transductive" if "transductive" in settings else min(settings)
    runs = convergence[convergence["setting"] == setting]
    figure = Figure(figsize=(PAGE_WIDTH, 4.2))
    panels = dict(zip(_PANELS, figure.subplots(2, 3, sharex=True).flat, strict=True))
    for method in in_method_order(runs["method"]):
        style, curves = look(method), language_curves(runs[runs["method"] == method])
        means = curves.groupby("round").mean()
        for column, axes in panels.items():
            axes.plot(curves[column].unstack("language"), color=style.colour, linewidth=0.5, alpha=0.25)
            axes.plot(
                means[column], color=style.colour, marker=style.marker, markersize=2.5, label=style.title
            )
        if means["error_q"].notna().any():
            title = f"{style.title}, tags from q"
            panels["error"].plot(means["error_q"], color=style.colour, linestyle="--", label=title)
    for column, axes in panels.items():
        axes.set(title=_PANELS[column], ylabel="% of tokens" if column == "error" else "% of J at round 0")
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
    for axes in figure.axes[3:]:
        axes.set_xlabel("Round")
    legend(figure)
    footnote(figure, f"{setting.capitalize()}. Thin lines: each language. Thick lines: their mean.")
    return figure
