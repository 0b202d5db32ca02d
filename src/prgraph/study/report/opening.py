"""The first page of a report: whether the paper reproduced, in its own table and three figures."""

import base64
from collections.abc import Sequence
from pathlib import Path

from prgraph.base.storage import StrPath, atomic_path
from prgraph.study.report.rendering import read_table
from prgraph.study.report.tables.formats import html_body
from prgraph.study.report.tables.paper_table import tabulate_paper_table

# The paper's two tasks are two runs. Each is known by its published name, and has these figures.
TASKS = {"paper": ("figure_1a", "figure_1b"), "handwriting": ("figure_2",)}
_STYLE = "<style>th, td { padding: 0.2em 0.6em } img { max-width: 100% }</style>"


def write_opening(run: StrPath, own_task: str, published: StrPath, path: StrPath) -> None:
    """The task that this run lacks comes from the published results, if they are there, and is marked so."""
    folders = {task: Path(run) if task == own_task else Path(published, task) for task in TASKS}
    tables, figures = [], []
    for task, folder in folders.items():
        if (folder / "tables").exists():
            source = "this run" if task == own_task else f"the published run {task}"
            measured = (read_table(folder / "tables" / f"{name}.csv") for name in ("errors", "corpora"))
            tables += [f"<h2>Beside the paper: {source}</h2>", html_body(tabulate_paper_table(*measured))]
            figures += _figures(folder, TASKS[task], source)
    with atomic_path(path) as temporary:
        temporary.write_text("\n".join([*tables, *figures, _STYLE]), "utf-8")


def _figures(folder: Path, names: Sequence[str], source: str) -> list[str]:
    return [
        f"<h2>The paper's Figure {name.removeprefix('figure_')}: {source}</h2>"
        f'<img alt="{name}" src="data:image/png;base64,{base64.b64encode(file.read_bytes()).decode()}">'
        for name in names
        if (file := folder / "figures" / f"{name}.png").exists()
    ]
