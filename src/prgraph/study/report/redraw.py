"""Derive every table and figure of a published run again, from its measured tables alone."""

import shutil
import tempfile
from pathlib import Path

from prgraph.base.errors import InputError
from prgraph.base.storage import StrPath, atomic_path
from prgraph.study.report.outline import Outline
from prgraph.study.report.reading import read_table
from prgraph.study.report.registry import reports_of
from prgraph.study.report.rendering import render
from prgraph.study.report.schema import MEASURED
from prgraph.study.report.summaries import paper_runs


def redraw_published(published: StrPath) -> list[str]:
    """Redraw each run under `published` and return their names. Nothing is replaced until all is drawn."""
    runs = sorted(tables.parent for tables in Path(published).glob("*/tables"))
    if not runs:
        raise InputError(f"{published} holds no run; publish one with `snakemake publish`")
    with tempfile.TemporaryDirectory() as scratch:
        for run in runs:
            derive_all(run / "tables", Path(scratch, run.name))
        for drawn in Path(scratch).glob("*/*/*"):
            target = Path(published) / drawn.relative_to(scratch)
            target.parent.mkdir(exist_ok=True)
            with atomic_path(target) as temporary:
                shutil.copyfile(drawn, temporary)
    return [run.name for run in runs]


def measured_outline(measured: Path) -> Outline:
    tables = {name: read_table(path) for name in MEASURED if (path := measured / f"{name}.csv").exists()}
    experiments = list(tables["experiments"]["experiment"].unique()) if "experiments" in tables else []
    if "errors" not in tables:
        return Outline(list(tables), experiments)
    grids = tables["errors"], paper_runs(tables["errors"], read_table(measured / "corpora.csv"))
    return Outline(list(tables), experiments, *(list(runs["language"].unique()) for runs in grids))


def derive_all(measured: Path, folder: Path) -> None:
    """Write into `folder` the tables and figures that the workflow derives from the tables in `measured`."""
    for report in reports_of(measured_outline(measured)):
        tables = [measured / f"{name}.csv" for name in report.needs]
        files = [folder / file for file in report.files]
        files[0].parent.mkdir(parents=True, exist_ok=True)
        render(report.dotted_path, report.kind.save, tables, report.arguments, files)
