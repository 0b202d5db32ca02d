"""The paper's Figure 2: a handwritten word, and under each letter its nearest neighbours in the graph."""

import pandas as pd
from matplotlib.figure import Figure

from prgraph.study.report.figures.letters import HEIGHT, WIDTH, canvas, draw_letter, write_below
from prgraph.study.report.figures.style import INK, footnote, notice, paper_style

_COLUMN, _ROW, _GAP = WIDTH + 6, HEIGHT + 7, 4


@paper_style()
def draw_figure_2(neighbours: pd.DataFrame) -> Figure:
    if neighbours.empty:
        return notice("No word was chosen.")
    word = neighbours[neighbours["rank"] == 0].set_index("position")["letter"].sort_index()
    tops = [rank * _ROW + _GAP * (rank > 0) for rank in range(neighbours["rank"].max() + 1)]
    right = _COLUMN * len(word)
    figure, axes = canvas(-26, max(right, 110), tops[-1] + _ROW, 0.03)
    for row in neighbours.itertuples():
        x, y = _COLUMN * word.index.get_loc(row.position), tops[row.rank]
        wrong = row.letter != word[row.position]
        draw_letter(axes, row.pixels, x, y, wrong)
        text = f"{row.letter} {row.weight:.2f}" if row.rank else row.letter
        write_below(axes, text, x, y + HEIGHT + 4.3, wrong, size=6 if row.rank else 9)
    for rank, y in enumerate(tops):
        axes.text(-4, y + HEIGHT / 2, f"Nearest {rank}" if rank else "Word", ha="right", va="center")
    axes.plot([-25, right - 4], [_ROW + 1] * 2, color=INK, linewidth=0.6)
    footnote(figure, "Below each neighbour: its true letter and the edge's weight. Red: another letter.")
    return figure
