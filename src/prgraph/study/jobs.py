"""What every workflow script shares: its log, its threads, and one-line failures."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any

from prgraph.errors import PrgraphError
from prgraph.numeric.parallel import use_threads


@contextmanager
def job(rule: Any) -> Iterator[None]:
    """Run a script's body on `rule.threads` threads, with its output in `rule.log[0]`."""
    with Path(rule.log[0]).open("w", encoding="utf-8", buffering=1) as log:
        try:
            with redirect_stdout(log), redirect_stderr(log), use_threads(rule.threads):
                yield
        except PrgraphError as error:
            print(f"error: {error}", file=log)
            sys.exit(f"error: {error}")
        except Exception:
            traceback.print_exc(file=log)
            raise
