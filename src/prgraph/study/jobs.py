"""What every workflow script shares: its log, its threads, and one-line failures."""

import sys
import traceback
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any, TextIO

from prgraph.base.errors import PrgraphError
from prgraph.numeric.parallel import use_threads


def _show_warning(streams: Iterable[TextIO], message: Warning | str, *_: object, **__: object) -> None:
    for stream in streams:
        print(f"warning: {message}", file=stream)


@contextmanager
def job(rule: Any) -> Iterator[None]:
    """Run a script on `rule.threads` threads, with its output in `rule.log[0]`. Warnings are shown too."""
    terminal = sys.stderr
    with Path(rule.log[0]).open("w", encoding="utf-8", buffering=1) as log:
        try:
            with redirect_stdout(log), redirect_stderr(log), use_threads(rule.threads):
                warnings.showwarning = partial(_show_warning, (log, terminal))
                yield
        except PrgraphError as error:
            print(f"error: {error}", file=log)
            sys.exit(f"error: {error}")
        except Exception:
            traceback.print_exc(file=log)
            raise
