"""Handwritten letters on a canvas whose unit is their pixel, with y running down."""

import math

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from prgraph.study.report.figures.style import GREY, INK, PAGE_WIDTH, footnote, look, notice

HEIGHT, WIDTH = 16, 8
WRONG = "#CC3311"
_SHOWN, _METHODS = 10, ("crf", "joint")
_COLUMN, _LINE, _MARGIN = WIDTH + 2, 7, 18
_ROW = HEIGHT + 2 * _LINE + 8


def _canvas(left: float, right: float, height: float, inches_per_pixel: float) -> tuple[Figure, Axes]:
    """With room below for a footnote."""
    figure = Figure(figsize=(inches_per_pixel * (right - left) + 0.1, inches_per_pixel * height + 0.3))
    axes = figure.add_subplot(xlim=(left, right), ylim=(height, -1), aspect="equal")
    axes.set_axis_off()
    return figure, axes


def _letter(axes: Axes, pixels: str, x: float, y: float, wrong: bool = False) -> None:
    """`pixels` has a `#` for ink, row by row, and (x, y) is the top left corner."""
    ink = np.array([pixel == "#" for pixel in pixels]).reshape(HEIGHT, WIDTH, 1)
    image = np.where(ink, to_rgb(WRONG if wrong else INK), 1.0)
    axes.imshow(image, extent=(x, x + WIDTH, y + HEIGHT, y), interpolation="none")
    colour, width = (WRONG, 1.4) if wrong else (GREY, 0.4)
    box = (x - 0.4, y - 0.4), WIDTH + 0.8, HEIGHT + 0.8
    axes.add_patch(Rectangle(*box, fill=False, edgecolor=colour, linewidth=width))


def _write_below(axes: Axes, text: str, x: float, y: float, wrong: bool = False, size: float = 8) -> None:
    """Centre `text` in the column of the letter at `x`."""
    colour, weight = (WRONG, "bold") if wrong else (INK, "normal")
    axes.text(x + WIDTH / 2, y, text, ha="center", color=colour, fontweight=weight, fontsize=size)


def draw_figure_2(letter_neighbours: pd.DataFrame) -> Figure:
    """A handwritten word, and under each letter its nearest neighbours in the graph. Those in red are another
    letter."""
    if letter_neighbours.empty:
        return notice("No word was chosen.")
    column, line, gap = WIDTH + 6, HEIGHT + 7, 4
    word = letter_neighbours[letter_neighbours["rank"] == 0].set_index("position")["letter"].sort_index()
    tops = [rank * line + gap * (rank > 0) for rank in range(letter_neighbours["rank"].max() + 1)]
    right = column * len(word)
    figure, axes = _canvas(-26, max(right, 110), tops[-1] + line, 0.03)
    for row in letter_neighbours.itertuples():
        x, y = column * word.index.get_loc(row.position), tops[row.rank]
        wrong = row.letter != word[row.position]
        _letter(axes, row.pixels, x, y, wrong)
        text = f"{row.letter} {row.weight:.2f}" if row.rank else row.letter
        _write_below(axes, text, x, y + HEIGHT + 4.3, wrong, size=6 if row.rank else 9)
    for rank, y in enumerate(tops):
        axes.text(-4, y + HEIGHT / 2, f"Nearest {rank}" if rank else "Word", ha="right", va="center")
    axes.plot([-25, right - 4], [line + 1] * 2, color=INK, linewidth=0.6)
    footnote(figure, "Below each neighbour: its true letter and the edge's weight. Red: another letter.")
    return figure


def draw_misread_words(misread_words: pd.DataFrame) -> Figure:
    """Handwritten words that the CRF misreads and J reads, with both readings."""
    words = [word.sort_values("position") for _, word in misread_words.groupby("word", sort=False)][:_SHOWN]
    if not words:
        return notice("The CRF misreads no word that J reads.")
    rows, half = math.ceil(len(words) / 2), _MARGIN + _COLUMN * max(9, *map(len, words))
    figure, axes = _canvas(0, 2 * half, rows * _ROW - 5, min(0.026, (PAGE_WIDTH - 0.1) / (2 * half)))
    for index, word in enumerate(words):
        left, top = _MARGIN + half * (index // rows), _ROW * (index % rows)
        baselines = {method: top + HEIGHT + _LINE * line for line, method in enumerate(_METHODS, start=1)}
        for method, y in baselines.items():
            axes.text(left - 2, y, look(method).title, ha="right", fontsize=7)
        for column, row in enumerate(word.to_dict("records")):
            x = left + _COLUMN * column
            _letter(axes, row["pixels"], x, top, wrong=row["crf"] != row["letter"])
            for method, y in baselines.items():
                _write_below(axes, row[method], x, y, wrong=row[method] != row["letter"])
    footnote(figure, "Red: a letter that the CRF misreads. The data leaves out each word's first letter.")
    return figure
