"""The labelled sentences that CRFsuite needs to match our error, as a bar per language."""

import pandas as pd
from matplotlib.figure import Figure

from prgraph.study.report.figures.style import PAGE_WIDTH, footnote, legend, look, notice
from prgraph.study.report.summaries import language_titles, tuning_note
from prgraph.study.report.tables.sentences_to_match import sentences_to_match


def draw_label_efficiency(errors: pd.DataFrame, experiments: pd.DataFrame, corpora: pd.DataFrame) -> Figure:
    """How many labelled sentences CRFsuite needs to match our error from {labelled}, interpolated in the
    logarithm of the number. "More than" marks a language where it falls short at the largest size."""
    matches, titles = sentences_to_match(errors, experiments), language_titles(corpora)
    if matches.empty:
        return notice("The experiment has no crfsuite run in a language and setting of the main grid.")
    names = matches["language"].map(titles)
    if matches["setting"].nunique() > 1:
        names += ", " + matches["setting"]
    ours, rival, labelled = look(matches["method"].iloc[0]), look("crfsuite"), matches["labelled"].iloc[0]

    figure = Figure(figsize=(0.75 * PAGE_WIDTH, 1.1 + 0.24 * len(matches)))
    axes = figure.add_subplot(xlabel="Labelled sentences")
    title = f"{rival.title}, for the same error"
    bars = axes.barh(matches.index, matches["sentences"], 0.7, color=rival.colour, label=title)
    axes.bar_label(bars, [f"{row.bound} {row.sentences:,}" for row in matches.itertuples()], padding=3)
    title = f"{ours.title}, with {labelled:,}"
    axes.barh(matches.index, labelled, 0.3, color=ours.colour, label=title)
    axes.set_yticks(matches.index, names)
    axes.set_ylim(len(matches) - 0.4, -0.6)
    axes.set_xlim(0, 1.3 * max(matches["sentences"].max(), labelled))
    axes.tick_params(axis="y", length=0)
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.grid(False)
    legend(figure)
    footnote(figure, tuning_note(corpora, matches["language"]))
    return figure
