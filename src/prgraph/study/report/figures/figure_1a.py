"""The paper's Figure 1a from our runs, with its own value marked on each bar."""

import pandas as pd
from matplotlib.figure import Figure

from prgraph.study.report.figures.bars import draw_bars, language_panels, with_average
from prgraph.study.report.figures.style import INK, legend, look, paper_style
from prgraph.study.report.paper import ERRORS, PAPER_METHODS
from prgraph.study.report.summaries import paper_runs, per_language


@paper_style()
def draw_figure_1a(errors: pd.DataFrame, corpora: pd.DataFrame) -> Figure:
    runs = paper_runs(errors, corpora)
    means = per_language(runs)
    methods = [method for method in PAPER_METHODS if method in means]
    figure, ((axes, _),) = language_panels(runs, corpora, len(methods), "Error (%)")
    places, published = [], []
    for slot, method in enumerate(methods):
        places += list(draw_bars(axes, means[method], look(method), slot, len(methods)))
        published += with_average(pd.Series([ERRORS[language, method] for language in means.index]))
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
