"""The trigrams around one word as a graph, with each vertex's tags under the CRF and under J."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Patch, Rectangle

from prgraph.study.report.figures.style import GREY, INK, PAGE_WIDTH, PALETTE, footnote, look, notice
from prgraph.study.report.summaries import in_method_order

# In inches at ten vertices or fewer; the axes' units are inches too.
_CARD_WIDTH, _CARD_HEIGHT, _BAR_HEIGHT = 1.5, 0.62, 0.15
_RADII = np.array([2.7, 2.0])


def draw_neighbourhood(neighbourhood_vertices: pd.DataFrame, neighbourhood_edges: pd.DataFrame) -> Figure:
    """A trigram centred on the chosen word (bold frame) and its nearest neighbours in the graph. Edge weights
    are cosine similarities. Each vertex shows the mean tag distribution of its centre tokens under the CRF
    and under J."""
    if (vertices := neighbourhood_vertices).empty:
        return notice("The word is the centre of no trigram.")
    ids = sorted(vertices["vertex"].unique())
    angles = np.linspace(0, 2 * np.pi, len(ids) - 1, endpoint=False)
    radii = _RADII * max(1, len(angles) / 10)
    ring = radii * np.column_stack([np.cos(angles), np.sin(angles)])
    centres = dict(zip(ids, [np.zeros(2), *ring], strict=True))
    reach = radii + [(PAGE_WIDTH - 2 * _RADII[0]) / 2, 0.4]

    figure = Figure(figsize=(2 * reach[0], 2 * reach[1] + 0.5))
    axes = figure.add_subplot(xlim=(-reach[0], reach[0]), ylim=(-reach[1], reach[1]))
    axes.set_axis_off()
    _edges(axes, neighbourhood_edges, centres, seed=ids[0])
    # Only tags with a visible share get a colour, so that the legend stays short.
    peaks = vertices.groupby("tag")["probability"].max()
    masses = vertices.groupby("tag")["probability"].sum()[peaks >= 0.05]
    colours = dict(zip(masses.sort_values(ascending=False, kind="stable").index, PALETTE, strict=False))
    for vertex, rows in vertices.groupby("vertex"):
        _card(axes, rows, centres[vertex], colours, is_seed=vertex == ids[0])
    handles = [Patch(color=colour) for colour in [*colours.values(), GREY]]
    names = [*(f" {tag}" for tag in colours), " other"]  # The space keeps a leading underscore visible.
    spacing = {"handlelength": 1, "columnspacing": 1.2, "handletextpad": 0.2}
    figure.legend(handles, names, loc="outside upper center", ncols=len(names), **spacing)
    footnote(figure, "An edge's width follows its weight, which is written on the central trigram's edges.")
    return figure


def _edges(axes: Axes, edges: pd.DataFrame, centres: dict[int, np.ndarray], seed: int) -> None:
    weights = {
        (min(a, b), max(a, b)): w for a, b, w in edges[["source", "target", "weight"]].itertuples(False)
    }
    for (source, target), weight in weights.items():
        ends = np.array([centres[source], centres[target]])
        width = 0.3 + 2.7 * weight / max(weights.values())
        if source == seed:
            axes.plot(*ends.T, color="#666666", linewidth=width, zorder=1.5)
            box = {"facecolor": "white", "edgecolor": "none", "pad": 1}
            x, y = ends.mean(axis=0)
            axes.text(x, y, f"{weight:.2f}", ha="center", va="center", fontsize=7, bbox=box)
        else:
            axes.plot(*ends.T, color="#DDDDDD", linewidth=width, zorder=1)


def _card(axes: Axes, rows: pd.DataFrame, centre: np.ndarray, colours: dict[str, str], is_seed: bool) -> None:
    """One vertex: its trigram above a stacked bar of tag probabilities per method."""
    left, bottom = centre - [_CARD_WIDTH / 2, _CARD_HEIGHT / 2]
    frame = Rectangle((left, bottom), _CARD_WIDTH, _CARD_HEIGHT, facecolor="white", edgecolor=INK, zorder=2)
    frame.set_linewidth(1.6 if is_seed else 0.6)
    axes.add_patch(frame)
    trigram = rows["trigram"].iloc[0]
    size = min(8, 165 / max(len(trigram), 1))
    axes.text(centre[0], bottom + 0.51, trigram, ha="center", va="center", fontsize=size, fontweight="bold")
    start, length = left + 0.33, _CARD_WIDTH - 0.39
    for row, method in enumerate(in_method_order(rows["method"])):
        y = bottom + 0.32 - row * (_BAR_HEIGHT + 0.03)
        axes.text(start - 0.04, y, look(method).title, ha="right", va="center", fontsize=7)
        shares = rows[rows["method"] == method].set_index("tag")["probability"]
        axes.barh(y, length, _BAR_HEIGHT, left=start, color=GREY, zorder=2.2)
        x = start
        for tag, colour in colours.items():
            width = length * shares.get(tag, 0)
            axes.barh(y, width, _BAR_HEIGHT, left=x, color=colour, zorder=2.4)
            if width > 0.06 * len(tag) + 0.02:
                ink = INK if np.dot(to_rgb(colour), [0.3, 0.59, 0.11]) > 0.5 else "white"
                axes.text(x + width / 2, y, tag, ha="center", va="center_baseline", fontsize=6, color=ink)
            x += width
