"""Making Ctrl-C count, wherever it lands."""

import sys
import threading
from _thread import interrupt_main
from collections.abc import Iterator
from contextlib import contextmanager

_RETRY_SECONDS = 0.01


@contextmanager
def reliable_interrupts() -> Iterator[None]:
    """Python drops an interrupt that lands in a finaliser or a C callback, as it may while numba compiles."""
    usual_hook = sys.unraisablehook
    retries: list[threading.Timer] = []

    def hook(dropped: "sys.UnraisableHookArgs") -> None:
        if not issubclass(dropped.exc_type, KeyboardInterrupt):
            usual_hook(dropped)
            return
        # Raised from here, it would be dropped again.
        retries.append(threading.Timer(_RETRY_SECONDS, interrupt_main))
        retries[-1].start()

    sys.unraisablehook = hook
    try:
        yield
    finally:
        sys.unraisablehook = usual_hook
        for retry in retries:
            retry.cancel()
        if retries:
            # This also replaces any error that came of the unfinished callback.
            raise KeyboardInterrupt
