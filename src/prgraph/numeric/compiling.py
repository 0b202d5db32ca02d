"""Compiling kernels, and keeping them on disk. Every private name of numba's comes through this module."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba import njit

from prgraph.base.errors import PrgraphError

# Numba has no public way to mend its cache, or to emit the calls of simd.py. To move to another release,
# change this with pyproject.toml and environment.yml, and run tests/numeric.
NUMBA_RELEASE = "0.68"
if numba.__version__.startswith(f"{NUMBA_RELEASE}."):
    from numba.core import cgutils as cgutils
    from numba.core.caching import FunctionCache
    from numba.core.codegen import get_host_cpu_features as get_host_cpu_features
    from numba.core.dispatcher import Dispatcher
    from numba.core.runtime import rtsys
    from numba.experimental import structref as structref
else:
    raise PrgraphError(
        f"prgraph needs numba {NUMBA_RELEASE}, not {numba.__version__}; "
        f"run: pip install 'numba=={NUMBA_RELEASE}.*'"
    )


@cache
def _digest(path: str) -> str:
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()


def _sources(function: Any) -> set[str]:
    """The files of the kernels that its module imports, of those that theirs do, and so on."""
    imported = (each.py_func for each in function.__globals__.values() if isinstance(each, Dispatcher))
    others = {each.__code__.co_filename: each for each in imported}
    others.pop(function.__code__.co_filename, None)
    return set(others).union(*map(_sources, others.values()))


class _KernelCache(FunctionCache):
    """A cache that is stale, damaged or cannot be written costs a compilation and nothing more."""

    def _index_key(self, *arguments: Any) -> tuple[Any, ...]:
        # Numba notices only edits to a kernel's own file, and not to the code that it takes in.
        files = {str(Path(__file__).with_name("simd.py")), *_sources(self._py_func)}
        return *super()._index_key(*arguments), *sorted(map(_digest, files))

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Numba would first import all that it needs to compile, which takes as long as importing numba.
        rtsys.initialize(context)
        try:
            return self._load_overload(signature, context)
        except Exception:  # Unpickling a damaged file can raise nearly anything.
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, *arguments: Any) -> None:
        with suppress(OSError):
            super().save_overload(*arguments)


def kernel(function: Callable[..., Any]) -> Any:
    """Compile lazily, without the GIL, and cache on disk wherever numba finds a writable folder."""
    compiled = njit(function, nogil=True, error_model="numpy")
    with suppress(RuntimeError):  # Both the install and the user's cache folder are read-only.
        compiled._cache = _KernelCache(function)
    return compiled


def inline(function: Callable[..., Any]) -> Any:
    """For a kernel's helpers. Import them by name, so that the cache notices their edits."""
    return njit(function, error_model="numpy", forceinline=True, no_cpython_wrapper=True)
