"""Time prgraph beside python-crfsuite, and print a Markdown table of the ratios.

    python benchmarks/speed.py [MEASURE]...

Times are CPU seconds on one thread, without compilation, unless a row says otherwise. Run it on a quiet
machine with at least two cores.
"""

import os
import platform
import time
from collections.abc import Callable, Iterator
from importlib.metadata import version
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


def _echo_row(*cells: str) -> None:
    click.echo(f"| {' | '.join(cells)} |")


@click.command(help=__doc__, epilog=_LISTING)
@click.argument("names", nargs=-1, type=click.Choice(list(MEASURES)), metavar="[MEASURE]...")
@click.option(
    "--mirror",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder to take the corpora from, as the workflow's `mirror`.",
)
@click.option("--smoke", is_flag=True, help="Tiny sizes, to check that the measures run.")
def main(names: tuple[str, ...], mirror: Path | None, smoke: bool) -> None:
    start = time.perf_counter()
    _echo_row(*_COLUMNS)
    _echo_row(*["---"] * len(_COLUMNS))
    try:
        with TemporaryDirectory() as folder, use_threads(1):
            work = Workloads(Path(folder), mirror, smoke)
            for name in names or MEASURES:
                for row in MEASURES[name](work):
                    _echo_row(*row)
    except PrgraphError as error:
        raise click.ClickException(str(error)) from error
    click.echo(f"\n{_hardware()} The run took {time.perf_counter() - start:.0f} s.")


if __name__ == "__main__":
    main()
