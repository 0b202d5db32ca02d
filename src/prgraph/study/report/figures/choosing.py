"""Error against the answers given, and against their cost once reading is charged for."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import StrMethodFormatter

from prgraph.study.report.figures import style
from prgraph.study.report.tables.choosing import strategy_title

_READING = 0.1
"""What reading a token is taken to cost, in answers. It is an assumption, and not a measurement."""
_LOOKS = {
    "random_sentences": (style.OLIVE, "s"),
    "random_tokens": (style.CYAN, "v"),
    "chosen_sentences": (style.TEAL, "D"),
    "chosen_tokens": (style.WINE, "o"),
}


def draw_choosing(active: pd.DataFrame, corpora: pd.DataFrame) -> Figure:
    """Error on new text against the number of answers, and against the cost once reading is charged for."""
    runs = active.assign(cost=active["answers"] + _READING * active["tokens_read"])
    means = runs.groupby(["strategy", "method", "budget"])[["answers", "cost", "error"]].mean()
    figure = Figure(figsize=(style.PAGE_WIDTH, 3.3))
    panels = {
        "answers": ("Counting answers", "Answers"),
        "cost": ("Charging for each sentence read", f"Answers + {_READING:g} × tokens read"),
    }
    for axes, (column, (title, unit)) in zip(figure.subplots(1, 2, sharey=True), panels.items(), strict=True):
        for strategy in filter(set(runs["strategy"]).__contains__, _LOOKS):
            (colour, marker), label = _LOOKS[strategy], strategy_title(strategy)
            joint, plain = means.loc[strategy, "joint_plus"], means.loc[strategy, "crf_plus"]
            axes.plot(joint[column], joint["error"], color=colour, marker=marker, label=label)
            axes.plot(plain[column], plain["error"], color=colour, linestyle="--", linewidth=0.9)
        axes.set_xscale("log", base=2)
        low, high = axes.get_xlim()
        axes.set_xticks([tick for tick in (125 * 2**power / 8 for power in range(20)) if low <= tick <= high])
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
        axes.set(title=title, xlabel=unit)
    figure.axes[0].set_ylabel("Error on new text (%)")
    dashed = Line2D([], [], color=style.INK, linestyle="--", linewidth=0.9)
    style.legend(figure, {"Without the graph": dashed})
    languages = runs["language"].unique()
    tuned = corpora.loc[corpora["language"].isin(languages), "tuned"].sum()
    note = f" Settings were tuned on {tuned} of them." if tuned else ""
    style.footnote(figure, f"Mean of {', '.join(languages)}.{note}")
    return figure
