"""Charts with a group of bars per language and a panel per setting."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from prgraph.study.report.figures.style import (
    PAGE_WIDTH,
    Look,
    footnote,
)
from prgraph.study.report.summaries import language_titles, tuning_note


def language_panels(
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
        slant = {"rotation": 30, "ha": "right", "rotation_mode": "anchor"} if crowded else {}
        axes.set_xticks(range(len(names)), names)
        for tick in axes.get_xticklabels():
            tick.update(slant)
        axes.tick_params(axis="x", length=0)
        margin = 0.6 + max(0, min(5, 7 / bars) - len(names)) / 2  # A few bars should not get very wide.
        axes.set_xlim(-margin, len(names) - 1 + margin)
        if settings.ngroups > 1 or setting != "transductive":
            axes.set_title(setting.capitalize())
        panels.append((axes, runs))
    footnote(figure, tuning_note(corpora, errors["language"]))
    return figure, panels


def with_average(values: pd.Series) -> list[float]:
    return [*values, values.mean()] if len(values) > 1 else list(values)


def draw_bars(axes: Axes, values: pd.Series, style: Look, slot: int, slots: int) -> np.ndarray:
    """Draw one bar in each language's group and in the average's, and return where they stand."""
    heights = with_average(values)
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
