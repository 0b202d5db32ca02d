"""Clocks, timed fits and the table's rows, for speed.py."""

import hashlib
import multiprocessing
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np

from prgraph.base.progress import listening
from prgraph.base.settings import Settings, override
from prgraph.data.corpus import Corpus
from prgraph.numeric.parallel import use_threads
from prgraph.tagging.methods.task import Fit
from prgraph.tagging.training import train

Result = TypeVar("Result")


class Row(NamedTuple):
    measure: str
    ours: str
    reference: str = ""
    ratio: str = ""


class Timing(NamedTuple):
    """One fit. Times are CPU seconds, except `wall`."""

    cpu: float
    wall: float
    graph: float
    rounds: list[float]
    tags: np.ndarray
    digest: str
    """Of the marginals and the objective's history."""
    peak_gb: float
    """Of the whole process, so it describes the fit only in a fresh one."""


def fastest(work: Callable[[], object], repeats: int = 5) -> float:
    """CPU seconds of the best run, which is the one least disturbed, and never the one that compiles."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def warm_up(corpus: Corpus, settings: Settings) -> None:
    """Compile or load the kernels that a fit uses."""
    few = corpus.select(corpus.tagged_sentences[:8]).keep_tags(np.arange(4))
    train(few, override(settings, {"order": 1, "max_iter": 1}))


def timed_fit(corpus: Corpus, settings: Settings, threads: int = 1) -> tuple[Fit, Timing]:
    warm_up(corpus, settings)
    marks: dict[str, dict[int, float]] = {"graph": {}, "rounds": {}}

    def mark(stage: str, done: int, _: int) -> None:
        marks.setdefault(stage, {})[done] = time.process_time()

    with use_threads(threads), listening(mark):
        cpu, wall = time.process_time(), time.perf_counter()
        fit = train(corpus, settings)
        cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
    graph, rounds = (np.diff(list(marks[stage].values())) for stage in ("graph", "rounds"))
    digest = hashlib.sha256(np.ascontiguousarray(fit.marginals).data)
    digest.update(repr(fit.history).encode())
    return fit, Timing(cpu, wall, graph.sum(), rounds.tolist(), fit.tags, digest.hexdigest(), _peak_gb())


def _peak_gb() -> float:
    if sys.platform == "linux":
        # Here getrusage would start from the parent's peak.
        return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) * 1024 / 1e9
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e9


def run_python(*arguments: object) -> tuple[float, float, float]:
    """A new interpreter's wall seconds, CPU seconds and peak GB. The peak is at least this process's size."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {process.args}")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak


def in_fresh_process(function: Callable[..., Result], *arguments: Any) -> Result:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def _timing_alone(corpus: Corpus, settings: Settings, threads: int) -> Timing:
    return timed_fit(corpus, settings, threads)[1]


def isolated_fit(corpus: Corpus, settings: Settings, threads: int = 1) -> Timing:
    return in_fresh_process(_timing_alone, corpus, settings, threads)
