"""What a related language's treebank is worth, as labels are added."""

import pandas as pd
from matplotlib.figure import Figure

from prgraph.study.datasets.catalogue import PARSING_TUNING_LANGUAGES
from prgraph.study.related_plan import AS_IT_IS, NO_GRAPH
from prgraph.study.report.figures.style import PAGE_WIDTH, footnote, legend, look
from prgraph.study.report.tables.columns import treebank_title
from prgraph.study.report.tables.related import MEASURES, mean_errors

_COLUMNS = 3


def draw_related(related: pd.DataFrame) -> Figure:
    """Error on new text against labelled sentences, with and without a relative, beside two baselines."""
    curves = [
        (measure, str(language), own.droplevel("language"))
        for measure in filter(set(related["measure"]).__contains__, ("upos", "las"))
        for language, own in mean_errors(related, measure).groupby("language", sort=False)
    ]
    rows = -(-len(curves) // _COLUMNS)
    figure = Figure(figsize=(PAGE_WIDTH, 0.5 + 2 * rows))
    for number, (measure, language, means) in enumerate(curves, 1):
        axes = figure.add_subplot(rows, min(_COLUMNS, len(curves)), number)
        for system, errors in means.drop(index=NO_GRAPH, errors="ignore").iterrows():
            title, colour, marker, _ = look(str(system))
            if system == AS_IT_IS:
                axes.axhline(errors.max(), color=colour, linestyle="--", label=title)
            else:
                axes.plot(errors.dropna(), color=colour, marker=marker, label=title)
        axes.set(title=treebank_title(language, PARSING_TUNING_LANGUAGES), xticks=list(means), ylim=(0, None))
        axes.set(xlabel="Labelled sentences", ylabel=f"{MEASURES[measure]} error (%)")
    legend(figure)
    footnote(figure, "† Settings were chosen on this treebank.")
    return figure
