"""Regularisers named in the settings."""

import importlib
import inspect
import os
import pkgutil
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from prgraph.base.errors import InputError
from prgraph.data.corpus import Corpus
from prgraph.learning.regularizers import Regularizer
from prgraph.learning.watched import Watched

_KEYS = ("path", "weight", "options")
_EXPECTED = "each regulariser must be a class or function that takes the corpus and gives a Regularizer"


def find(path: str) -> Callable[..., Regularizer]:
    """Import `module:name`, from the installed packages or the working directory."""
    here = str(Path.cwd())
    added = here not in sys.path
    if added:
        sys.path.append(here)
    importlib.invalidate_caches()  # The file may be newer than this process.
    try:
        found = pkgutil.resolve_name(path)
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(
            f"cannot import the regulariser {path!r} ({error}); "
            "check its module:name, and that the module is installed or in the working directory"
        ) from error
    finally:
        if added:
            sys.path.remove(here)
    if not callable(found):
        raise InputError(f"the regulariser {path!r} is not a class or function; write it as module:name")
    return found


def files_read(entry: Mapping[str, Any]) -> list[str]:
    """An entry's module, and each file that its options name."""

    def paths(value: Any) -> list[str]:
        if isinstance(value, Mapping | list | tuple):
            return [
                path
                for item in (value.values() if isinstance(value, Mapping) else value)
                for path in paths(item)
            ]
        return [value] if isinstance(value, str) and os.path.isfile(value) else []  # noqa: PTH113

    return [inspect.getfile(find(entry["path"])), *paths(entry.get("options"))]


def build(entry: Any, corpus: Corpus) -> Regularizer:
    """From a function of the corpus, or `{path, weight, options}`: `weight * path(corpus, **options)`."""
    if not isinstance(entry, Mapping):
        return _call(entry, corpus, {})
    if unknown := [key for key in entry if key not in _KEYS]:
        raise InputError(f"a regulariser has the unknown key {unknown[0]!r}; choose from {', '.join(_KEYS)}")
    if not isinstance(entry.get("path"), str):
        raise InputError("a regulariser needs a `path`, written as module:name")
    return _call(find(entry["path"]), corpus, entry.get("options", {})) * entry.get("weight", 1.0)


def _call(factory: Any, corpus: Corpus, options: Mapping[str, Any]) -> Regularizer:
    if not callable(factory):
        raise InputError(_EXPECTED)
    name = getattr(factory, "__name__", str(factory))
    # Binding first tells a wrong option from a TypeError inside the user's code, which keeps its traceback.
    try:
        inspect.signature(factory).bind(corpus, **options)
    except TypeError as error:
        raise InputError(f"cannot make the regulariser {name} ({error}); check its options") from error
    regularizer = factory(corpus, **options)
    if not isinstance(regularizer, Regularizer):
        raise InputError(_EXPECTED)
    return Watched(regularizer, type(regularizer).__name__ if name == "<lambda>" else name)
