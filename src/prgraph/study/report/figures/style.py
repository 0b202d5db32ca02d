"""The look that all figures share, and saving them with the same bytes every time."""

import math
import zlib
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import matplotlib.style
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from prgraph.base.storage import StrPath, atomic_path

PAGE_WIDTH = 7.0
"""Inches across both columns of a paper."""
INK = "#222222"
# Paul Tol's muted scheme, which stays distinct under the common kinds of colour blindness.
PALETTE = INDIGO, SAND, TEAL, ROSE, CYAN, WINE, OLIVE, PURPLE, GREEN = (
    "#332288",
    "#DDCC77",
    "#44AA99",
    "#CC6677",
    "#88CCEE",
    "#882255",
    "#999933",
    "#AA4499",
    "#117733",
)
GREY = "#BBBBBB"

_SETTINGS: dict[str, Any] = {
    "axes.axisbelow": True,
    "axes.grid": True,
    "axes.grid.axis": "y",
    "axes.linewidth": 0.6,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 9,
    "font.size": 8,
    "grid.color": "#E4E4E4",
    "grid.linewidth": 0.6,
    "hatch.linewidth": 0.6,
    "legend.frameon": False,
    "lines.linewidth": 1.4,
    "lines.markersize": 4,
    "pdf.fonttype": 42,  # Many journals refuse the default Type 3 fonts.
    "savefig.dpi": 200,
    "text.parse_math": False,  # Tags and words hold dollar signs.
}
_METADATA: dict[str, dict[str, None]] = {
    ".png": {"Software": None},
    ".pdf": dict.fromkeys(["Creator", "Producer", "CreationDate"]),
}


class Look(NamedTuple):
    title: str
    colour: str
    marker: str
    hatch: str = ""


_LOOKS = {
    "gp": Look("GP", CYAN, "v"),
    "gp_crf": Look("GP → CRF", TEAL, "^"),
    "crf": Look("CRF", SAND, "s"),
    "joint": Look("J", INDIGO, "o"),
    "joint_one_round": Look("PR1", "#9988DD", "d"),
    "joint_cv": Look("J (CV)", "#0077BB", "8"),
    "joint_q": Look("J (from q)", "#EE7733", "H"),
    "crf_tuned": Look("Tuned CRF", OLIVE, "D"),
    "self_training": Look("Self-training", PURPLE, "<"),
    "alternating": Look("Alternating", ROSE, ">"),
    "crfsuite": Look("CRFsuite", GREY, "X"),
    "crf_plus": Look("CRF+", GREEN, "p"),
    "joint_plus": Look("J+", WINE, "P"),
    "joint_encoder": Look("J with encoder", "#555555", "h"),
    "prgraph": Look("prgraph", WINE, "P"),
    "udpipe": Look("UDPipe 1", "#777777", "X"),
    "related": Look("With the relative", WINE, "P"),
    "alone": Look("Without it", INDIGO, "o"),
    "pooled": Look("Treebanks pooled", TEAL, "^"),
    "as_it_is": Look("The relative's model", "#777777", "X"),
}


def look(method: str) -> Look:
    """A method's look in every figure. One that is not listed is hatched, and coloured by its name alone."""
    pattern, colour = divmod(zlib.crc32(method.encode()), len(PALETTE))
    hatches = ["////", "\\\\\\\\", "xxxx", "....", "----"]
    title = f" {method}" if method.startswith("_") else method  # Legends skip a leading underscore.
    return _LOOKS.get(method, Look(title, PALETTE[colour], "*", hatches[pattern % len(hatches)]))


def notice(text: str) -> Figure:
    """Stands in for a figure that this run has no data for."""
    figure = Figure(figsize=(PAGE_WIDTH, 0.6))
    figure.text(0.5, 0.5, text, ha="center", va="center")
    return figure


def legend(figure: Figure, last: Mapping[str, Artist] | None = None) -> None:
    """One legend above all panels, with each entry once, in as many columns as fit."""
    entries: dict[str, Artist] = {}
    for axes in figure.axes:
        for handle, title in zip(*axes.get_legend_handles_labels(), strict=True):
            entries.setdefault(title, handle)
    entries |= last or {}
    widths = [0.55 + 0.065 * len(title) for title in entries]
    rows = math.ceil(sum(widths) / (0.9 * figure.get_figwidth()))
    columns = math.ceil(len(entries) / rows)
    figure.legend(entries.values(), entries, loc="outside upper center", ncols=columns, columnspacing=1.4)


def footnote(figure: Figure, text: str) -> None:
    if text:
        figure.supxlabel(text, x=0.995, ha="right", fontsize=6.5)


@matplotlib.style.context(["default", _SETTINGS])
def save_figure(draw: Callable[[], Figure], paths: Iterable[StrPath]) -> None:
    """Draw with our settings, whatever the user's matplotlibrc says, and write PNG or PDF by each suffix."""
    figure = draw()
    # One layout for all formats: it is faster, and no file depends on which was saved before it.
    if figure.axes:
        ConstrainedLayoutEngine().execute(figure)
    for path in paths:
        with atomic_path(path) as temporary:
            suffix = Path(path).suffix
            figure.savefig(temporary, format=suffix[1:], metadata=_METADATA[suffix])
