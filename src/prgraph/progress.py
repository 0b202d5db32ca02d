"""Long computations say how far they are, to whoever listens."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from operator import length_hint
from typing import TypeVar

Item = TypeVar("Item")
Progress = Callable[[str, int, int], None]
"""Takes a stage's name, the steps done and the most that it may take."""

_listener: ContextVar[Progress | None] = ContextVar("listener", default=None)


@contextmanager
def listening(listener: Progress | None) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def report(stage: str, done: int, total: int) -> None:
    if listener := _listener.get():
        listener(stage, done, total)


def reported(stage: str, items: Iterable[Item]) -> Iterator[Item]:
    """Report each item, of a collection that knows how many it has."""
    total = length_hint(items)
    for done, item in enumerate(items):
        report(stage, done, total)
        yield item
    if total:
        report(stage, total, total)
