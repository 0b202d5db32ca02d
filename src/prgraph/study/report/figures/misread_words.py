"""Handwritten words that the CRF misreads and J reads, with both readings."""

import math

import pandas as pd
from matplotlib.figure import Figure

from prgraph.study.report.figures.letters import HEIGHT, WIDTH, canvas, draw_letter, write_below
from prgraph.study.report.figures.style import PAGE_WIDTH, footnote, look, notice, paper_style

_SHOWN, _METHODS = 10, ("crf", "joint")
_COLUMN, _LINE, _MARGIN = WIDTH + 2, 7, 18
_ROW = HEIGHT + 2 * _LINE + 8


@paper_style()
def draw_misread_words(letters: pd.DataFrame) -> Figure:
    words = [word.sort_values("position") for _, word in letters.groupby("word", sort=False)][:_SHOWN]
    if not words:
        return notice("The CRF misreads no word that J reads.")
    rows, half = math.ceil(len(words) / 2), _MARGIN + _COLUMN * max(9, *map(len, words))
    figure, axes = canvas(0, 2 * half, rows * _ROW - 5, min(0.026, (PAGE_WIDTH - 0.1) / (2 * half)))
    for index, word in enumerate(words):
        left, top = _MARGIN + half * (index // rows), _ROW * (index % rows)
        baselines = {method: top + HEIGHT + _LINE * line for line, method in enumerate(_METHODS, start=1)}
        for method, y in baselines.items():
            axes.text(left - 2, y, look(method).title, ha="right", fontsize=7)
        for column, row in enumerate(word.to_dict("records")):
            x = left + _COLUMN * column
            draw_letter(axes, row["pixels"], x, top, wrong=row["crf"] != row["letter"])
            for method, y in baselines.items():
                write_below(axes, row[method], x, y, wrong=row[method] != row["letter"])
    footnote(figure, "Red: a letter that the CRF misreads. The data leaves out each word's first letter.")
    return figure
