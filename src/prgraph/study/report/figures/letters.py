"""Handwritten letters on a canvas whose unit is their pixel, with y running down."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from prgraph.study.report.figures.style import GREY, INK

HEIGHT, WIDTH = 16, 8
WRONG = "#CC3311"


def canvas(left: float, right: float, height: float, inches_per_pixel: float) -> tuple[Figure, Axes]:
    """With room below for a footnote."""
    figure = Figure(figsize=(inches_per_pixel * (right - left) + 0.1, inches_per_pixel * height + 0.3))
    axes = figure.add_subplot(xlim=(left, right), ylim=(height, -1), aspect="equal")
    axes.set_axis_off()
    return figure, axes


def draw_letter(axes: Axes, pixels: str, x: float, y: float, wrong: bool = False) -> None:
    """`pixels` has a `#` for ink, row by row, and (x, y) is the top left corner."""
    ink = np.array([pixel == "#" for pixel in pixels]).reshape(HEIGHT, WIDTH, 1)
    image = np.where(ink, to_rgb(WRONG if wrong else INK), 1.0)
    axes.imshow(image, extent=(x, x + WIDTH, y + HEIGHT, y), interpolation="none")
    colour, width = (WRONG, 1.4) if wrong else (GREY, 0.4)
    axes.add_patch(
        Rectangle(
            (x - 0.4, y - 0.4), WIDTH + 0.8, HEIGHT + 0.8, fill=False, edgecolor=colour, linewidth=width
        )
    )


def write_below(axes: Axes, text: str, x: float, y: float, wrong: bool = False, size: float = 8) -> None:
    """Centre `text` in the column of the letter at `x`."""
    colour, weight = (WRONG, "bold") if wrong else (INK, "normal")
    axes.text(x + WIDTH / 2, y, text, ha="center", color=colour, fontweight=weight, fontsize=size)
