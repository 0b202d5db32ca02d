"""Writing the measured tables, from the scores and the jobs' timings."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from prgraph.base.storage import StrPath, atomic_path
from prgraph.study.report.schema import MEASURED
from prgraph.study.scoring import Rows

_JOB = ("stage", "language", "method", "labelled", "sample", "setting", "tokens", "threads")
# Not Snakemake's `cpu_time`, which misses up to the last 30 seconds of a job.
_MEASURES = {"s": "seconds", "max_rss": "max_rss_mb"}


def write_csv(table: pd.DataFrame, path: StrPath, decimals: int = 4) -> None:
    with atomic_path(path) as temporary:
        table.to_csv(temporary, index=False, float_format=f"%.{decimals}f", lineterminator="\n")


def scores_table(name: str, languages: Iterable[Mapping[str, Rows]]) -> pd.DataFrame:
    columns = list(MEASURED[name].columns)
    table = pd.DataFrame([row for tables in languages for row in tables[name]], columns=columns)
    if name == "confusions":
        return table.groupby(columns[:-1], sort=False, as_index=False).sum()
    return table


def timings_table(jobs: Mapping[str, Mapping[str, Any]]) -> pd.DataFrame:
    """A row for each job, given by the path of its Snakemake benchmark file."""
    rows = [
        {**job, **pd.read_csv(path, sep="\t").rename(columns=_MEASURES).iloc[0]}
        for path, job in jobs.items()
        if Path(path).exists()
    ]
    table = pd.DataFrame(rows, columns=[*_JOB, *_MEASURES.values()])
    return table.astype({"labelled": "Int64", "sample": "Int64"})
