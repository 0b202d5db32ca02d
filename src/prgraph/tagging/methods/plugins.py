"""Users' regularisers: found by name, and watched, since a wrong gradient stalls the E-step in silence."""

import importlib
import inspect
import os
import pkgutil
import sys
import warnings
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from prgraph.base.errors import InputError, NumericalError
from prgraph.data.corpus import Corpus
from prgraph.learning.regularizers import Regularizer, checked_result
from prgraph.numeric.linalg import dot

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
    return [inspect.getfile(find(entry["path"])), *_files_in(entry.get("options"))]


def _files_in(value: Any) -> list[str]:
    if isinstance(value, Mapping):
        value = list(value.values())
    if isinstance(value, list | tuple):
        return [path for item in value for path in _files_in(item)]
    return [value] if isinstance(value, str) and os.path.isfile(value) else []  # noqa: PTH113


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


class Watched(Regularizer):
    """A convex value changes between calls by no less than the first slope says, nor more than the last."""

    def __init__(self, regularizer: Regularizer, name: str) -> None:
        self._regularizer, self._name = regularizer, name
        self._last: tuple[np.ndarray, float, np.ndarray] | None = None
        self._has_warned = False

    def value_and_gradient(self, marginals: np.ndarray) -> tuple[float, np.ndarray]:
        result = self._regularizer.value_and_gradient(marginals)
        value, gradient = checked_result(result, marginals, self._name)
        # An infinite value only rejects a step, whatever its gradient.
        if np.isnan(value) or (np.isfinite(value) and np.isnan(gradient).any()):
            raise NumericalError(f"the regulariser {self._name} gave a value or gradient that is NaN")
        if self._has_warned:
            return value, gradient
        slope = np.array(gradient, marginals.dtype)  # The regulariser may reuse its array.
        if self._last:
            before, value_before, slope_before = self._last
            step, change = marginals - before, value - value_before
            least, most = dot(step, slope_before), dot(step, slope)
            rounding = 1e-4 * (abs(value) + abs(value_before)) + 1e-7 * float(np.abs(slope).sum()) + 1e-6
            if max(least - change, change - most) > 0.1 * abs(change) + rounding:
                self._has_warned = True
                warnings.warn(
                    f"the regulariser {self._name} has a wrong gradient or is not convex, so training may "
                    "stall; test it with prgraph.check_gradient",
                    stacklevel=2,
                )
        self._last = marginals.copy(), value, slope
        return value, gradient
