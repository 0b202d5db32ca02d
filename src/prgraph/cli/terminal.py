"""Progress bars and warnings, on standard error."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from tqdm import tqdm

from prgraph.base.characters import printable
from prgraph.base.progress import Progress

Read = TypeVar("Read")


def one_line(message: str) -> str:
    """Messages quote users' files, whose escape codes must not reach the terminal."""
    return printable(" ".join(line.strip() for line in message.split("\n")))


def show_warning(message: Warning | str, *_: object, **__: object) -> None:
    tqdm.write("prgraph: warning: " + one_line(str(message)), file=sys.stderr)


def counted(sentences: Iterable[Read], activity: str) -> Iterable[Read]:
    """Show a running count once the work has taken a second. `disable=None` means: only on a terminal."""
    return tqdm(sentences, desc=activity, unit=" sentences", leave=False, delay=1, disable=None)


@contextmanager
def stage_bar(prefix: str = "") -> Iterator[Progress]:
    """One bar that starts again at each stage of a fit."""
    with tqdm(desc=prefix + "starting", leave=False, disable=None) as bar:
        current = ""

        def progress(stage: str, done: int, total: int) -> None:
            nonlocal current
            if stage != current or done < bar.n:
                current = stage
                bar.set_description_str(prefix + stage, refresh=False)
                bar.reset(total)
            bar.update(done - bar.n)

        yield progress
