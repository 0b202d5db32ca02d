"""The folder of results that is kept under version control: filling it from a run, and redrawing it."""

import json
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from prgraph.base.errors import InputError
from prgraph.base.storage import StrPath, atomic_path
from prgraph.study.report.registry import Outline, reports_of
from prgraph.study.report.rendering import read_table, render
from prgraph.study.report.schema import MEASURED
from prgraph.study.report.summaries import paper_runs

_PARTS = ("tables", "figures")


def _write(contents: Mapping[Path, bytes]) -> None:
    for path, content in contents.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_path(path) as temporary:
            temporary.write_bytes(content)


def publish(files: Iterable[StrPath], provenance: Mapping[str, Any], destination: StrPath) -> None:
    """Make `destination` hold the publishable tables and figures among `files`, and `provenance.json`."""
    record = json.dumps(provenance, indent=2, ensure_ascii=False) + "\n"
    withheld = {f"{name}.csv" for name, table in MEASURED.items() if not table.published}
    sources = [file for file in map(Path, files) if file.parent.name in _PARTS and file.name not in withheld]
    copies = {Path(destination, file.parent.name, file.name): file.read_bytes() for file in sources}
    _write(copies | {Path(destination, "provenance.json"): record.encode()})
    # What an earlier config left behind would pass for a result of this one.
    for file in Path(destination).glob("*/*"):
        if file.parent.name in _PARTS and file.is_file() and file not in copies:
            file.unlink()


def redraw_published(published: StrPath) -> list[str]:
    """Derive each run's reports again and return the runs' names. Nothing is replaced until all is drawn."""
    drawn: dict[Path, bytes] = {}
    if not (runs := sorted(tables.parent for tables in Path(published).glob("*/tables"))):
        raise InputError(f"{published} holds no run; publish one with `snakemake publish`")
    with tempfile.TemporaryDirectory() as scratch:
        for run in runs:
            for report in reports_of(measured_outline(run / "tables")):
                tables = [run / "tables" / f"{name}.csv" for name in report.needs]
                files = {run / file: Path(scratch, Path(file).name) for file in report.files}
                render(report.function, report.kind.save, tables, report.arguments, files.values())
                drawn |= {target: file.read_bytes() for target, file in files.items()}
    _write(drawn)
    return [run.name for run in runs]


def measured_outline(measured: Path) -> Outline:
    tables = {name: read_table(path) for name in MEASURED if (path := measured / f"{name}.csv").exists()}
    experiments = list(tables["experiments"]["experiment"].unique()) if "experiments" in tables else []
    if "errors" not in tables:
        return Outline(list(tables), experiments)
    grids = tables["errors"], paper_runs(tables["errors"], read_table(measured / "corpora.csv"))
    return Outline(list(tables), experiments, *(list(runs["language"].unique()) for runs in grids))
