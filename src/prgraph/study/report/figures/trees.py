"""The parser's learning curve."""

import pandas as pd
from matplotlib.figure import Figure

from prgraph.study.datasets.catalogue import PARSING_TUNING_LANGUAGES
from prgraph.study.report.figures.style import PAGE_WIDTH, footnote, legend, look, notice
from prgraph.study.report.tables.columns import treebank_title


def draw_tree_curve(parsing: pd.DataFrame) -> Figure:
    """Labelled attachment score on new text, against the number of labelled trees."""
    runs = parsing[(parsing["measure"] == "las") & (parsing["sample"] == 0)]
    runs = runs[runs.groupby(["language", "system"])["labelled"].transform("size") > 1]
    if runs.empty:
        return notice("The run has only one number of trees.")
    count = runs["language"].nunique()
    figure = Figure(figsize=(PAGE_WIDTH / 3 * max(count, 2), 2.8))
    panels = figure.subplots(1, count, sharey=True, squeeze=False)[0]
    for axes, (language, own) in zip(panels, runs.groupby("language", sort=False), strict=True):
        for system, curve in own.sort_values("labelled").groupby("system"):
            title, colour, marker, _ = look(str(system))
            axes.plot(curve["labelled"], 100 - curve["error"], color=colour, marker=marker, label=title)
        axes.set(
            xscale="log",
            xlabel="Labelled trees",
            title=treebank_title(str(language), PARSING_TUNING_LANGUAGES),
        )
        axes.minorticks_off()
        axes.set_xticks(sizes := sorted(own["labelled"].unique()), map(str, sizes))
    panels[0].set_ylabel("LAS (%)")
    legend(figure)
    footnote(figure, "One labelled sample.")
    return figure
