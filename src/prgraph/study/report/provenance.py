"""Where a run's numbers came from: code, settings, corpora, software, hardware and time."""

import os
import platform
import re
import subprocess
from collections.abc import Mapping
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import Any

from prgraph.base.storage import StrPath
from prgraph.study.report.rendering import read_table


def describe_run(results: StrPath, config: Mapping[str, Any], source: StrPath) -> dict[str, Any]:
    """The provenance of the run in `results`, made by the code in the folder `source`."""
    path = Path(results, "tables", "corpora.csv")
    return {
        **_revision(source),
        "config": _portable(config),
        "corpus_sha256": dict(read_table(path)[["language", "sha256"]].to_numpy()) if path.exists() else {},
        "packages": _versions(),
        "hardware": _hardware(),
        "wall_time": _wall_time(Path(results)),
    }


def _revision(source: StrPath) -> dict[str, Any]:
    def git(*arguments: str) -> str:
        run = subprocess.run(["git", *arguments], cwd=source, check=True, capture_output=True, text=True)
        return run.stdout.strip()

    with suppress(OSError, subprocess.CalledProcessError):
        # An unpacked archive can lie inside some other repository, whose commit says nothing of this code.
        if git("ls-files", "--", "."):
            changes = git("status", "--porcelain", "--", ".", ":(exclude)results")
            return {"commit": git("rev-parse", "HEAD"), "dirty": bool(changes)}
    return {"commit": None, "dirty": None}


def _portable(value: Any) -> Any:
    """A config without what holds only on one machine: mirrors and absolute paths."""

    def is_local(item: Any) -> bool:
        return isinstance(item, str) and re.match(r"~[\w.-]*/|/.|file:|[A-Za-z]:[\\/]", item) is not None

    if isinstance(value, Mapping):
        return {key: _portable(item) for key, item in value.items() if key != "mirror" and not is_local(item)}
    if isinstance(value, list | tuple):
        return [_portable(item) for item in value if not is_local(item)]
    return value


def _versions() -> dict[str, str]:
    """Of Python, prgraph, numba's compiler, and each declared requirement that is installed."""
    declared = [line for each in metadata.distributions(name="prgraph") for line in each.requires or ()]
    names = ["prgraph", "llvmlite", *(re.split(r"[^\w.-]", line)[0] for line in declared)]
    installed = {name: each.version for name in names for each in [*metadata.distributions(name=name)][:1]}
    return {"python": platform.python_version()} | installed


def _hardware() -> dict[str, Any]:
    processor = platform.processor()
    with suppress(OSError):
        if found := re.search(r"^model name\s*:\s*(.+)", Path("/proc/cpuinfo").read_text(), re.MULTILINE):
            processor = found[1]
    return {
        "processor": processor,
        "cores": len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count(),
        "memory_gib": round(os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30, 1),
        "system": f"{platform.system()} {platform.machine()}",
        "meaning": "The machine that published the run. On a cluster the jobs ran elsewhere.",
    }


def _wall_time(results: Path) -> dict[str, Any] | None:
    if not (timings_path := results / "tables" / "timings.csv").exists():
        return None
    timings = read_table(timings_path)
    start = min(path.stat().st_mtime for path in results.rglob("*") if path.is_file())
    return {
        "job_seconds": round(timings["seconds"].sum()),
        "elapsed_seconds": round(timings_path.stat().st_mtime - start),
        "meaning": (
            "job_seconds adds up the wall-clock time of the jobs in timings.csv. "
            "elapsed_seconds runs from the oldest file of the run to timings.csv, so it counts "
            "parallel jobs once, and includes queueing and any pause before a resumed run."
        ),
    }
