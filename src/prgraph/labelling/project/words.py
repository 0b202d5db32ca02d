"""A project's text: words that keep their ids, and the mends that rearrange them."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

Place = tuple[int, int]
"""A sentence and a token in it, in one state of the text."""
RECUT, SPLIT, JOIN, REMOVE = "recut", "split", "join", "remove"
LETTERS = "bcdfghjkmnpqrstvwxz"
"""For ids, which a spreadsheet must take for neither a number nor a date."""


class Word(NamedTuple):
    id: str
    form: str
    space: bool
    """Whether a space follows it."""
    token: str | None = None
    """The multiword token that it opens, which has `span` words."""
    span: int = 1


class Mend(NamedTuple):
    kind: str
    ids: tuple[str, ...]
    """The words to recut, the one to split or join sentences before, or both ends of a sentence to remove."""
    was: tuple[Word | None, ...] = ()
    words: tuple[Word, ...] = ()


class Line(NamedTuple):
    """A sentence of the text."""

    id: str
    tokens: list[str]
    words: tuple[str, ...] | None = None
    """Their ids, once it has been mended."""

    @property
    def ids(self) -> tuple[str, ...]:
        return self.words or tuple(f"{self.id}-{token + 1}" for token in range(len(self.tokens)))


def origin_of(identifier: str) -> str:
    """The sentence, as it was added, that a word or a part of a sentence comes from."""
    return identifier.partition("-")[0]


def number_of(identifier: str) -> int:
    """Of that sentence, among those that were added with it."""
    return int(origin_of(identifier).lstrip(LETTERS))


def digest(*parts: object, length: int = 8) -> str:
    """Ids follow from what they name, so that two copies that do the same agree on them."""
    hashed = hashlib.sha256(ascii(parts).encode()).digest()
    return "".join(LETTERS[byte % len(LETTERS)] for byte in hashed[:length])


@dataclass(frozen=True, eq=False)
class Text:
    lines: Sequence[Line] = ()
    added: Mapping[str, Line] = field(default_factory=dict)
    """Every sentence as it was added."""
    made: Mapping[str, Word] = field(default_factory=dict)
    """The words that a mend has written."""
    clashes: frozenset[str] = frozenset()
    """The keys of the steps that have a mend set aside."""

    @classmethod
    def of(cls, steps: Iterable[tuple[str, Sequence[Line], Sequence[Mend]]]) -> "Text":
        """Each step is its key, the sentences that it adds and its mends."""
        draft, clashes = _Draft(), set[str]()
        for key, lines, mends in steps:
            for line in lines:
                draft.add(line)
            clashes.update([key for mend in mends if not draft.mend(mend)])
        return cls(draft.in_order(), draft.added, draft.made, frozenset(clashes))

    def with_lines(self, lines: Sequence[Line]) -> "Text":
        return Text([*self.lines, *lines], self.added, self.made, self.clashes) if lines else self

    @cached_property
    def tokens(self) -> list[list[str]]:
        return [line.tokens for line in self.lines]

    @cached_property
    def version(self) -> str:
        """Places mean the same for as long as this stays the same."""
        return digest([(line.id, line.words and (line.words, line.tokens)) for line in self.lines], self.made)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {line.id: number for number, line in enumerate(self.lines) if not line.words}

    @cached_property
    def _moved(self) -> dict[str, Place]:
        mended = ((number, line.words or ()) for number, line in enumerate(self.lines))
        return {word: (number, token) for number, words in mended for token, word in enumerate(words)}

    def id(self, sentence: int, token: int) -> str:
        line = self.lines[sentence]
        return line.words[token] if line.words else f"{line.id}-{token + 1}"

    def place(self, word: str) -> Place | None:
        """None if the word has been replaced or removed."""
        origin, _, position = word.partition("-")
        if (number := self._numbers.get(origin)) is None:
            return self._moved.get(word)
        token = int(position) - 1 if position.isascii() and position.isdigit() and len(position) < 9 else -1
        return (number, token) if 0 <= token < len(self.lines[number].tokens) else None

    def moved(self, place: Place, then: "Text") -> Place | None:
        """Where the word now is that had this place `then`."""
        return place if then is self else self.place(then.id(*place))


class _Draft:
    """The text while mends are applied, with its sentences in a linked list."""

    def __init__(self) -> None:
        self.added: dict[str, Line] = {}
        self.made: dict[str, Word] = {}
        self._lines: dict[str, Line] = {}
        self._holders: dict[str, str] = {}
        self._removed = set[str]()
        self._next, self._previous = {"": ""}, {"": ""}

    def add(self, line: Line) -> None:
        if line.id not in self.added:
            self.added[line.id] = line
            self._insert(line, self._previous[""])

    def in_order(self) -> list[Line]:
        lines, last = [], ""
        while last := self._next[last]:
            lines.append(self._lines[last])
        return lines

    def mend(self, mend: Mend) -> bool:
        """Whether the text is now as it asks. That may be so already, if another copy made it too."""
        if self._removed.issuperset(mend.ids):
            return True
        if mend.kind == RECUT and all(
            self.made.get(new.id) == new and self._find(new.id) for new in mend.words
        ):
            return True
        if not (found := self._find(mend.ids[0])):
            return False
        apply = {RECUT: self._recut, SPLIT: self._split, JOIN: self._join, REMOVE: self._remove}[mend.kind]
        return apply(mend, *found)

    def _recut(self, mend: Mend, line: Line, start: int) -> bool:
        stop, ids = start + len(mend.ids), line.ids
        if ids[start:stop] != mend.ids or tuple(map(self.made.get, mend.ids)) != mend.was:
            return False
        self.made.update((word.id, word) for word in mend.words)
        tokens = [*line.tokens[:start], *(word.form for word in mend.words), *line.tokens[stop:]]
        self._keep(Line(line.id, tokens, (*ids[:start], *(word.id for word in mend.words), *ids[stop:])))
        return True

    def _split(self, _: Mend, line: Line, start: int) -> bool:
        if start:
            ids = line.ids
            # A sentence that was joined to the one before it gets its id back.
            name = ids[start].removesuffix("-1")
            while name in self._lines:
                name += "-1"
            self._keep(Line(line.id, line.tokens[:start], ids[:start]))
            self._insert(Line(name, line.tokens[start:], ids[start:]), line.id)
        return True

    def _join(self, _: Mend, line: Line, start: int) -> bool:
        if start or not (before := self._lines.get(self._previous[line.id])):
            return bool(start)
        self._unlink(line.id)
        self._keep(Line(before.id, before.tokens + line.tokens, before.ids + line.ids))
        return True

    def _remove(self, mend: Mend, line: Line, start: int) -> bool:
        if start or line.ids[-1] != mend.ids[-1]:
            return False
        self._removed.update(line.ids)
        self._unlink(line.id)
        return True

    def _find(self, word: str) -> tuple[Line, int] | None:
        line = self._lines.get(self._holders.get(word) or origin_of(word))
        return (line, line.ids.index(word)) if line and word in line.ids else None

    def _keep(self, line: Line) -> None:
        self._lines[line.id] = line
        self._holders.update(dict.fromkeys(line.words or (), line.id))

    def _insert(self, line: Line, after: str) -> None:
        self._keep(line)
        self._next[line.id], self._previous[line.id] = self._next[after], after
        self._next[after] = self._previous[self._next[line.id]] = line.id

    def _unlink(self, name: str) -> None:
        before, after = self._previous.pop(name), self._next.pop(name)
        self._next[before], self._previous[after] = after, before
        del self._lines[name]
