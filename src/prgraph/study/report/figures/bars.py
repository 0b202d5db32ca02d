"""Charts with a group of bars per language and a panel per setting."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from prgraph.study.report.figures.style import INK, PAGE_WIDTH, Look, footnote, legend, look, notice
from prgraph.study.report.gains import paired_errors, relative_gain
from prgraph.study.report.paper import ERRORS, PAPER_METHODS
from prgraph.study.report.summaries import (
    comparable_gain,
    language_titles,
    paper_runs,
    per_language,
    tuning_note,
)

_GAINS = [
    ("joint_one_round", "crf"),
    ("joint", "crf"),
    ("joint", "crf_tuned"),
    *((method, "crf") for method in ("joint_cv", "joint_q", "joint_plus", "joint_encoder")),
]


def _language_panels(
    errors: pd.DataFrame, corpora: pd.DataFrame, bars: int, quantity: str
) -> tuple[Figure, Sequence[tuple[Axes, pd.DataFrame]]]:
    """An empty panel for each setting, with that setting's runs."""
    settings, titles = errors.groupby("setting", sort=False), language_titles(corpora)
    languages = errors["language"].nunique()
    width = max(PAGE_WIDTH * (0.8 if languages == 1 else 1), 0.08 * (bars + 1) * (languages + 1))
    figure = Figure(figsize=(width, 0.7 + 2.1 * settings.ngroups))
    panels = []
    for row, (setting, runs) in enumerate(settings, start=1):
        names = [titles[language] for language in runs["language"].unique()]
        names += ["Average"] * (len(names) > 1)
        axes = figure.add_subplot(settings.ngroups, 1, row, ylabel=quantity)
        letters = max((len(left + right) / 2 for left, right in pairwise(names)), default=0)
        crowded = 0.063 * letters > (width - 0.6) / len(names)
        slant: dict[str, Any] = {"rotation": 30, "ha": "right", "rotation_mode": "anchor"} if crowded else {}
        axes.set_xticks(range(len(names)), names, **slant)
        axes.tick_params(axis="x", length=0)
        margin = 0.6 + max(0, min(5, 7 / bars) - len(names)) / 2  # A few bars should not get very wide.
        axes.set_xlim(-margin, len(names) - 1 + margin)
        if settings.ngroups > 1 or setting != "transductive":
            axes.set_title(setting.capitalize())
        panels.append((axes, runs))
    footnote(figure, tuning_note(corpora, errors["language"]))
    return figure, panels


def _with_average(values: pd.Series) -> list[float]:
    return [*values, values.mean()] if len(values) > 1 else list(values)


def _bars(axes: Axes, values: pd.Series, style: Look, slot: int, slots: int) -> np.ndarray:
    """Draw one bar in each language's group and in the average's, and return where they stand."""
    heights = _with_average(values)
    width = 0.8 / slots
    places = np.arange(len(heights)) + (slot - (slots - 1) / 2) * width
    axes.bar(
        places,
        heights,
        width,
        label=style.title,
        color=style.colour,
        hatch=style.hatch,
        edgecolor="white",
        linewidth=0.3,
    )
    return places


def draw_errors(errors: pd.DataFrame, corpora: pd.DataFrame) -> Figure:
    """Tagging error per language from {labelled} labelled sentences; lower is better. Bars are means over the
    labelled samples, and whiskers one standard deviation. GP is graph propagation, GP → CRF a CRF trained on
    its tags, and J the joint objective."""
    figure, panels = _language_panels(errors, corpora, errors["method"].nunique(), "Error (%)")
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


def draw_figure_1a(errors: pd.DataFrame, corpora: pd.DataFrame) -> Figure:
    """Our mean error for each of the paper's methods, with the paper's own marked by a diamond. PR1 is J
    after one round. For tagging, the paper used other corpora of these languages."""
    runs = paper_runs(errors, corpora)
    means = per_language(runs)
    methods = [method for method in PAPER_METHODS if method in means]
    figure, ((axes, _),) = _language_panels(runs, corpora, len(methods), "Error (%)")
    places, published = [], []
    for slot, method in enumerate(methods):
        places += list(_bars(axes, means[method], look(method), slot, len(methods)))
        published += _with_average(pd.Series([ERRORS[language, method] for language in means.index]))
    marks = axes.scatter(places, published, 13, "white", marker="D", edgecolor=INK, linewidth=0.7, zorder=3)
    if len(means) == 1:
        axes.set_xlim(-0.5, 0.5)
        marks.set_sizes([24])
        for place, ours, theirs in zip(places, means[methods].iloc[0], published, strict=True):
            text = f"{ours:.2f}\npaper {theirs:.2f}"
            axes.annotate(
                text, (place, max(ours, theirs)), (0, 5), textcoords="offset points", ha="center", fontsize=7
            )
        axes.margins(y=0.2)
    legend(figure, {"Paper": marks})
    return figure


def draw_relative_gain(errors: pd.DataFrame, corpora: pd.DataFrame) -> Figure:
    """The share of the CRF's error that J removes; higher is better. Bars compare mean errors and dots single
    samples. A dashed line is the paper's average, if the run follows its protocol."""
    shown = [pair for pair in _GAINS if set(pair) <= set(errors["method"])]
    if not shown:
        return notice("A relative gain needs the methods crf and joint.")
    figure, panels = _language_panels(errors, corpora, len(shown), "Relative gain (%)")
    for axes, runs in panels:
        means = per_language(runs)
        for slot, (method, baseline) in enumerate(shown):
            gains = relative_gain(means[baseline], means[method])
            style = look(method)._replace(
                title=f"{look(method).title} over {look(baseline).title}",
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
        if pd.notna(published := comparable_gain(runs, corpora)):
            title = f"Published J over CRF, {published:.1f}%"
            axes.axhline(published, color=INK, linewidth=0.8, linestyle="--", label=title)
        axes.margins(y=0.12)
    legend(figure)
    return figure
