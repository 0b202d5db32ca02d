"""Error against the answers given, and against their cost once reading is charged for."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import StrMethodFormatter

from prgraph.study.report.choosing import READING, STRATEGIES
from prgraph.study.report.figures import style

_LOOKS = {
    "random_sentences": (style.OLIVE, "s"),
    "random_tokens": (style.CYAN, "v"),
    "chosen_sentences": (style.TEAL, "D"),
    "chosen_tokens": (style.WINE, "o"),
}


@style.paper_style()
def draw_choosing(active: pd.DataFrame, corpora: pd.DataFrame) -> Figure:
    runs = active.assign(cost=active["answers"] + READING * active["tokens_read"])
    means = runs.groupby(["strategy", "method", "budget"])[["answers", "cost", "error"]].mean()
    figure = Figure(figsize=(style.PAGE_WIDTH, 3.3))
    panels = {
        "answers": ("Counting answers", "Answers"),
        "cost": ("Charging for each sentence read", f"Answers + {READING:g} × tokens read"),
    }
    for axes, (column, (title, unit)) in zip(figure.subplots(1, 2, sharey=True), panels.items(), strict=True):
        for strategy in filter(set(runs["strategy"]).__contains__, STRATEGIES):
            colour, marker = _LOOKS[strategy]
            joint, plain = means.loc[strategy, "joint_plus"], means.loc[strategy, "crf_plus"]
            axes.plot(joint[column], joint["error"], color=colour, marker=marker, label=STRATEGIES[strategy])
            axes.plot(plain[column], plain["error"], color=colour, linestyle="--", linewidth=0.9)
        axes.set_xscale("log", base=2)
        low, high = axes.get_xlim()
        axes.set_xticks([tick for tick in (125 * 2**power / 8 for power in range(20)) if low <= tick <= high])
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
        axes.set(title=title, xlabel=unit)
    figure.axes[0].set_ylabel("Error on new text (%)")
    style.legend(
        figure, {"Without the graph": Line2D([], [], color=style.INK, linestyle="--", linewidth=0.9)}
    )
    languages = runs["language"].unique()
    tuned = corpora.loc[corpora["language"].isin(languages), "tuned"].sum()
    style.footnote(
        figure, f"Mean of {', '.join(languages)}." + f" Settings were tuned on {tuned} of them." * bool(tuned)
    )
    return figure
