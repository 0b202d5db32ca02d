"""The library files that a script runs, so that editing one reruns only the rules that depend on it."""

import ast
from functools import cache
from pathlib import Path

_LIBRARY = Path(__file__).parents[1]
# Settings reach jobs as parameters, and the other two cannot change a result.
_IGNORED = {_LIBRARY / "settings.py", _LIBRARY / "__init__.py", _LIBRARY / "study" / "jobs.py"}


@cache
def _imports(path: Path) -> frozenset[Path]:
    names = []
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            names += [f"{node.module}", *(f"{node.module}.{alias.name}" for alias in node.names)]
    stems = [_LIBRARY.parent.joinpath(*name.split(".")) for name in names if name.startswith("prgraph.")]
    files = (file for stem in stems for file in (stem.with_suffix(".py"), stem / "__init__.py"))
    return frozenset(filter(Path.is_file, files)) - _IGNORED


def imported_modules(script: Path) -> list[str]:
    found, waiting = set(), set(_imports(script))
    while waiting:
        found.add(path := waiting.pop())
        waiting |= _imports(path) - found
    return sorted(map(str, found))
