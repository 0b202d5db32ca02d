"""Making Ctrl-C and `kill` count, wherever they land, and letting temporary files be removed."""

import signal
import sys
import threading
from _thread import interrupt_main
from collections.abc import Iterator
from contextlib import contextmanager

_RETRY_SECONDS = 0.01
_ENDING_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


def signal_of(interrupt: BaseException | None) -> int:
    return interrupt.args[0] if interrupt and interrupt.args else signal.SIGINT


def _interrupt(number: int, _: object) -> None:
    raise KeyboardInterrupt(number)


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
        retries.append(threading.Timer(_RETRY_SECONDS, interrupt_main, [signal_of(dropped.exc_value)]))
        retries[-1].start()

    # A signal that is ignored, as under nohup, stays so. Only the main thread may set handlers.
    is_main = threading.current_thread() is threading.main_thread()
    caught = [number for number in _ENDING_SIGNALS if is_main and signal.getsignal(number) == signal.SIG_DFL]
    for number in caught:
        signal.signal(number, _interrupt)
    sys.unraisablehook = hook
    try:
        yield
    finally:
        sys.unraisablehook = usual_hook
        for retry in retries:
            retry.cancel()
        for number in caught:
            signal.signal(number, signal.SIG_DFL)
        if retries:
            # This also replaces any error that came of the unfinished callback.
            raise KeyboardInterrupt(*retries[0].args)
