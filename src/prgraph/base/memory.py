"""Remembering what was worked out for words, which recur."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")

_MOST = 50_000


class Memory(Generic[Key, Value]):
    """A cache that is filled many keys at a time, and starts afresh when it is full. Threads may share it.

    >>> memory = Memory()
    >>> memory("aba", lambda new: map(str.upper, new)), memory("bc", lambda new: [new])
    (['A', 'B', 'A'], ['B', ['c']])
    """

    def __init__(self) -> None:
        self._known: dict[Key, Value] = {}

    def __reduce__(self) -> tuple[type, tuple[()]]:
        """A pickled model must not tell what text it has read."""
        return type(self), ()

    def __call__(self, keys: Sequence[Key], work: Callable[[list[Key]], Iterable[Value]]) -> list[Value]:
        if len(known := self._known) > _MOST:
            known = self._known = {}
        if new := [key for key in keys if key not in known]:
            new = list(dict.fromkeys(new))
            known.update(zip(new, work(new), strict=True))
        return list(map(known.__getitem__, keys))
