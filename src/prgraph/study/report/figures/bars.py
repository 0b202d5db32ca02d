"""Charts with a group of bars per language and a panel per setting."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from prgraph.study.report.figures.style import (
    INK,
    PAGE_WIDTH,
    Look,
    footnote,
    legend,
    look,
    notice,
    paper_style,
)
from prgraph.study.report.gains import PUBLISHED_GAIN, paired_errors, relative_gain
from prgraph.study.report.measurements import language_titles, per_language, tuning_note

_GAINS = [("joint", "crf"), ("joint", "crf_tuned"), ("joint_plus", "crf"), ("joint_encoder", "crf")]


@paper_style()
def draw_errors(errors: pd.DataFrame, corpora: pd.DataFrame) -> Figure:
    """Each method's mean error, with one standard deviation over the samples."""
    figure, panels = _panels(errors, corpora, errors["method"].nunique(), "Error (%)")
    for axes, runs in panels:
        means, deviations = per_language(runs), per_language(runs, statistic="std")
        for slot, method in enumerate(means):
            places = _bars(axes, means[method], look(method), slot, means.shape[1])[: len(means)]
            axes.errorbar(
                places, means[method], deviations[method], fmt="none", ecolor=INK, elinewidth=0.6, capsize=1
            )
        axes.set_ylim(bottom=0)
    legend(figure)
    return figure


@paper_style()
def draw_relative_gain(errors: pd.DataFrame, corpora: pd.DataFrame) -> Figure:
    """Gains over the CRF, with a dot per sample, beside the published average."""
    shown = [pair for pair in _GAINS if set(pair) <= set(errors["method"])]
    if not shown:
        return notice("A relative gain needs the methods crf and joint.")
    figure, panels = _panels(errors, corpora, len(shown), "Relative gain (%)")
    for axes, runs in panels:
        means = per_language(runs)
        for slot, (method, baseline) in enumerate(shown):
            gains = relative_gain(means[baseline], means[method])
            style = look(method)._replace(
                label=f"{look(method).label} over {look(baseline).label}",
                hatch="" if baseline == "crf" else "////",
            )
            places = _bars(axes, gains, style, slot, len(shown))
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
        if ("joint", "crf") in shown:
            label = f"Published J over CRF, {PUBLISHED_GAIN:g}%"
            axes.axhline(PUBLISHED_GAIN, color=INK, linewidth=0.8, linestyle="--", label=label)
        axes.margins(y=0.12)
    legend(figure)
    return figure


def _panels(
    errors: pd.DataFrame, corpora: pd.DataFrame, bars: int, ylabel: str
) -> tuple[Figure, Sequence[tuple[Axes, pd.DataFrame]]]:
    """An empty panel for each setting, with that setting's runs."""
    settings, titles = errors.groupby("setting", sort=False), language_titles(corpora)
    width = max(PAGE_WIDTH, 0.08 * (bars + 1) * (errors["language"].nunique() + 1))
    figure = Figure(figsize=(width, 0.7 + 2.1 * settings.ngroups))
    panels = []
    for row, (setting, runs) in enumerate(settings, start=1):
        names = [titles[language] for language in runs["language"].unique()]
        names += ["Average"] * (len(names) > 1)
        axes = figure.add_subplot(settings.ngroups, 1, row, ylabel=ylabel)
        letters = max((len(left + right) / 2 for left, right in pairwise(names)), default=0)
        crowded = 0.063 * letters > (width - 0.6) / len(names)
        slant = {"rotation": 30, "ha": "right", "rotation_mode": "anchor"} if crowded else {}
        axes.set_xticks(range(len(names)), names)
        for label in axes.get_xticklabels():
            label.update(slant)
        axes.tick_params(axis="x", length=0)
        margin = 0.6 + max(0, 5 - len(names)) / 2  # A few languages should not get very wide bars.
        axes.set_xlim(-margin, len(names) - 1 + margin)
        if settings.ngroups > 1 or setting != "transductive":
            axes.set_title(setting.capitalize())
        panels.append((axes, runs))
    footnote(figure, tuning_note(corpora, errors["language"]))
    return figure, panels


def _bars(axes: Axes, values: pd.Series, style: Look, slot: int, slots: int) -> np.ndarray:
    """Draw one bar in each language's group and in the average's, and return where they stand."""
    heights = [*values, values.mean()] if len(values) > 1 else list(values)
    width = 0.8 / slots
    places = np.arange(len(heights)) + (slot - (slots - 1) / 2) * width
    axes.bar(
        places,
        heights,
        width,
        label=style.label,
        color=style.colour,
        hatch=style.hatch,
        edgecolor="white",
        linewidth=0.3,
    )
    return places
