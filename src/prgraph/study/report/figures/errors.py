"""Each method's error, as a group of bars per language."""

import pandas as pd
from matplotlib.figure import Figure

from prgraph.study.report.figures.bars import draw_bars, language_panels
from prgraph.study.report.figures.style import (
    INK,
    legend,
    look,
    paper_style,
)
from prgraph.study.report.summaries import per_language


@paper_style()
def draw_errors(errors: pd.DataFrame, corpora: pd.DataFrame) -> Figure:
    """Each method's mean error, with one standard deviation over the samples."""
    figure, panels = language_panels(errors, corpora, errors["method"].nunique(), "Error (%)")
    for axes, runs in panels:
        means, deviations = per_language(runs), per_language(runs, statistic="std")
        for slot, method in enumerate(means):
            places = draw_bars(axes, means[method], look(method), slot, means.shape[1])[: len(means)]
            axes.errorbar(
                places, means[method], deviations[method], fmt="none", ecolor=INK, elinewidth=0.6, capsize=1
            )
        axes.set_ylim(bottom=0)
    legend(figure)
    return figure
