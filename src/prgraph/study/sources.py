"""The library files that a job runs, so that editing one reruns only the rules that depend on it."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

_LIBRARY = Path(__file__).parents[1]
# Parsing every module instead would take a quarter of the start of Snakemake, and of each cluster job.
_IMPORT = re.compile(r"^ *(?:from ([\w.]+) )?import (\([^)]*\)|.*)", re.MULTILINE)
_NAMED = re.compile(r'"(prgraph\.[\w.]+):\w+"')
# Settings reach jobs as parameters, the registries shape their inputs, and the rest cannot change a result.
_IGNORED = {
    _LIBRARY / name
    for name in (
        "base/settings.py",
        "tagging/methods/registry.py",
        "features/registry.py",
        "__init__.py",
        "study/jobs.py",
    )
}


def _files(modules: Iterable[str]) -> frozenset[Path]:
    stems = [_LIBRARY.parent.joinpath(*name.split(".")) for name in modules if name.startswith("prgraph.")]
    files = (file for stem in stems for file in (stem.with_suffix(".py"), stem / "__init__.py"))
    return frozenset(filter(Path.is_file, files)) - _IGNORED


@cache
def _imports(path: Path) -> frozenset[Path]:
    names = _NAMED.findall(source := path.read_text("utf-8"))
    for package, listed in _IMPORT.findall(source):
        names += [package, *(f"{package}.{name}".lstrip(".") for name in re.findall(r"[\w.]+", listed))]
    return _files(names)


def imported_modules(script: Path, *modules: str) -> list[str]:
    """What the script imports, and the modules that it loads by name with what they import."""
    found, waiting = set(), set(_imports(script) | _files(modules))
    while waiting:
        found.add(path := waiting.pop())
        waiting |= _imports(path) - found
    return sorted(map(str, found))
