"""Time prgraph beside python-crfsuite, and print a Markdown table of the ratios.

    python benchmarks/speed.py [MEASURE]... [--output FILE]

Times are CPU seconds on one thread, without compilation, unless a row says otherwise. Run it on a quiet
machine with at least two cores.
"""

import os
import platform
import time
from collections.abc import Callable, Iterable, Iterator
from importlib.metadata import version
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import speed_kernels
import speed_models
import speed_peer
import speed_scale
import speed_tagging
from llvmlite.binding import get_host_cpu_name
from speed_timing import Row
from speed_workloads import Workloads

from prgraph.base.errors import PrgraphError
from prgraph.numeric.parallel import use_threads

MEASURES: dict[str, Callable[[Workloads], Iterator[Row]]] = {
    measure.__name__: measure
    for measure in (
        speed_tagging.one_sentence,
        speed_tagging.tagging,
        speed_tagging.shell,
        speed_peer.joint,
        speed_peer.first_order,
        speed_peer.many_tags,
        speed_kernels.forward_backward,
        speed_scale.threads,
        speed_scale.growth,
        speed_kernels.precision,
        speed_scale.pruning,
        speed_models.tag_sets,
        speed_models.joint_plus,
        speed_kernels.compilation,
    )
}
_COLUMNS = ("Measure", "prgraph", "Compared with", "Ratio")
_LISTING = "\b\nMeasures:\n" + "\n".join(f"  {name:17}{run.__doc__}" for name, run in MEASURES.items())


def _hardware() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 1e9
    packages = ", ".join(f"{name} {version(name)}" for name in ("numba", "numpy", "scipy", "python-crfsuite"))
    return (
        f"{next(names, platform.machine())} ({get_host_cpu_name()}), {os.cpu_count()} logical cores, "
        f"{memory:.0f} GB; {platform.system()}, Python {platform.python_version()}, {packages}."
    )


def _table(work: Workloads, names: Iterable[str]) -> Iterator[str]:
    start, rows = time.perf_counter(), (row for name in names for row in MEASURES[name](work))
    for cells in chain([_COLUMNS, ["---"] * len(_COLUMNS)], rows):
        yield f"| {' | '.join(cells)} |"
    yield f"\n{_hardware()} The run took {time.perf_counter() - start:.0f} s."


@click.command(help=__doc__, epilog=_LISTING)
@click.argument("names", nargs=-1, type=click.Choice(list(MEASURES)), metavar="[MEASURE]...")
@click.option(
    "--mirror",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder to take the corpora from, as the workflow's `mirror`.",
)
@click.option("--smoke", is_flag=True, help="Tiny sizes, to check that the measures run.")
@click.option("--output", type=click.Path(dir_okay=False, path_type=Path), help="Also write the table here.")
def main(names: tuple[str, ...], mirror: Path | None, smoke: bool, output: Path | None) -> None:
    lines = []
    try:
        with TemporaryDirectory() as folder, use_threads(1):
            for line in _table(Workloads(Path(folder), mirror, smoke), names or MEASURES):
                click.echo(line)
                lines.append(line + "\n")
    except PrgraphError as error:
        raise click.ClickException(str(error)) from error
    if output:
        output.parent.mkdir(parents=True, exist_ok=True)
        output.write_text("".join(lines), "utf-8")


if __name__ == "__main__":
    main()
