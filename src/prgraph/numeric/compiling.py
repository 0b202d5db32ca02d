"""Compiling kernels, and keeping them on disk."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from numba import njit
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

# Numba notices only edits to a kernel's own file, but kernels inline the operations of this one.
_OPERATIONS = hashlib.sha256(Path(__file__).with_name("simd.py").read_bytes()).hexdigest()


class _KernelCache(FunctionCache):
    """A cache that is stale, damaged or cannot be written costs a compilation and nothing more."""

    def _index_key(self, *arguments: Any) -> tuple[Any, ...]:
        return *super()._index_key(*arguments), _OPERATIONS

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
    """For a kernel's helpers, which must stand in its file for the cache to notice their edits."""
    return njit(function, error_model="numpy", forceinline=True, no_cpython_wrapper=True)
