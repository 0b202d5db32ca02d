"""How several annotators share out a text. It follows from names and ids alone, so copies agree offline."""

import hashlib
from collections.abc import Iterable, Iterator
from itertools import count
from typing import NamedTuple, TypeVar

from prgraph.base.characters import normalise, printable
from prgraph.base.errors import InputError
from prgraph.labelling.project.words import number_of, origin_of

USUAL_OVERLAP = 10
_LONGEST_NAME = 40
_GOLDEN = (5**0.5 - 1) / 2
Item = TypeVar("Item")


def chance(*names: str) -> float:
    """From 0 to 1, and the same on every machine."""
    return int.from_bytes(hashlib.blake2b("\0".join(names).encode(), digest_size=6).digest()) / 256**6


def annotator_name(typed: str) -> str:
    name = normalise(" ".join(typed.split()))
    is_plain = name == printable(name) == name.encode(errors="replace").decode() and "," not in name
    if not (is_plain and 0 < len(name) <= _LONGEST_NAME):
        raise InputError(
            f"an annotator's name has 1 to {_LONGEST_NAME} characters and no comma, not {typed[:50]!r}"
        )
    return name


class Team(NamedTuple):
    names: tuple[str, ...] = ()
    overlap: int = USUAL_OVERLAP
    """The percentage of the sentences, and of each one's questions, that all of them answer blind."""

    def has(self, author: str | None) -> bool:
        """Whether the text is shared out, and this author has a part."""
        return len(self.names) > 1 and author in self.names

    def is_shared(self, identifier: str) -> bool:
        """By the id of a word or a sentence. Any run of sentences has its share, as with the golden angle."""
        return (number_of(identifier) - 2) * _GOLDEN % 1 * 100 < self.overlap

    def owner(self, identifier: str) -> str | None:
        """None for a shared sentence. Someone who joins takes sentences from all, and no others move."""
        if self.is_shared(identifier):
            return None
        return max(self.names, key=lambda name: chance(origin_of(identifier), name))

    def mixed(
        self, own: Iterable[Item], shared: Iterable[Item], done: int, shared_done: int
    ) -> Iterator[Item]:
        """With as many shared items as keep their share of all those that are `done`."""
        queues = iter(own), iter(shared)
        for total in count(done + 1):
            is_due = 100 * (shared_done + 0.5) < self.overlap * total
            for is_shared in is_due, not is_due:
                if (item := next(queues[is_shared], None)) is not None:
                    shared_done += is_shared
                    yield item
                    break
            else:
                return
