"""Gains over the CRF, as a group of bars per language."""

import pandas as pd
from matplotlib.figure import Figure

from prgraph.study.report.figures.bars import draw_bars, language_panels
from prgraph.study.report.figures.style import (
    INK,
    legend,
    look,
    notice,
    paper_style,
)
from prgraph.study.report.gains import paired_errors, relative_gain
from prgraph.study.report.summaries import comparable_gain, per_language

_GAINS = [
    ("joint_one_round", "crf"),
    ("joint", "crf"),
    ("joint", "crf_tuned"),
    *((method, "crf") for method in ("joint_cv", "joint_q", "joint_plus", "joint_encoder")),
]


@paper_style()
def draw_relative_gain(errors: pd.DataFrame, corpora: pd.DataFrame) -> Figure:
    """Gains over the CRF, with a dot per sample, and the paper's average if the run follows its protocol."""
    shown = [pair for pair in _GAINS if set(pair) <= set(errors["method"])]
    if not shown:
        return notice("A relative gain needs the methods crf and joint.")
    figure, panels = language_panels(errors, corpora, len(shown), "Relative gain (%)")
    for axes, runs in panels:
        means = per_language(runs)
        for slot, (method, baseline) in enumerate(shown):
            gains = relative_gain(means[baseline], means[method])
            style = look(method)._replace(
                title=f"{look(method).title} over {look(baseline).title}",
                hatch="" if baseline == "crf" else "////",
            )
            places = draw_bars(axes, gains, style, slot, len(shown))
            pairs = paired_errors(runs, method, baseline)
            dots = places[means.index.get_indexer(pairs["language"])]
            samples = relative_gain(pairs["baseline_error"], pairs["error"])
            axes.scatter(dots, samples, s=7, color=INK, edgecolor="white", linewidth=0.4, zorder=3)
            if len(gains) > 1 and gains.notna().any():
                axes.annotate(
                    f"{gains.mean():z.1f}",
                    (places[-1], max(gains.mean(), 0)),
                    (0, 2),
                    textcoords="offset points",
                    ha="center",
                    va="bottom",
                    rotation=90 if len(shown) > 2 else 0,
                    fontsize=7,
                    bbox={"facecolor": "white", "edgecolor": "none", "pad": 0.5},
                )
        axes.axhline(0, color=INK, linewidth=0.6)
        if pd.notna(published := comparable_gain(runs, corpora)):
            title = f"Published J over CRF, {published:.1f}%"
            axes.axhline(published, color=INK, linewidth=0.8, linestyle="--", label=title)
        axes.margins(y=0.12)
    legend(figure)
    return figure
