"""Edits that turn words into their lemmas: a change near each end, and perhaps a moved accent."""

import unicodedata
from collections.abc import Collection
from typing import NamedTuple, Self

import numpy as np

from prgraph.features.letters import bare
from prgraph.numeric.compiling import inline, kernel
from prgraph.numeric.keys import KeyTable, paired, runs
from prgraph.numeric.strings import Strings

ANYWHERE = -1
LONGEST_EDITED = 60
DEEPEST = 2
# In alphabetical order, as they break ties.
ACCENTS = ("", "changed", "earlier", "gained", "later", "lost")
_CHANGED, _EARLIER, _GAINED, _LATER, _LOST = range(1, len(ACCENTS))


class Changes(NamedTuple):
    depth: np.ndarray
    """How many letters stay between the change and its end of the word, or ANYWHERE."""
    removed: Strings
    added: Strings

    def take(self, rows: np.ndarray) -> Self:
        return type(self)(self.depth[rows], self.removed.take(rows), self.added.take(rows))

    @classmethod
    def stacked(cls, *parts: "Changes") -> Self:
        depth, removed, added = zip(*parts, strict=True)
        return cls(np.concatenate(depth), Strings.stacked(*removed), Strings.stacked(*added))

    @property
    def keys(self) -> np.ndarray:
        return paired(self.depth, self.removed.keys, self.added.keys)

    @property
    def is_made(self) -> np.ndarray:
        return self.removed.sizes + self.added.sizes > 0


class Edits(NamedTuple):
    start: Changes
    end: Changes
    accent: np.ndarray
    """What else happens to the accents, as a place in ACCENTS."""

    def take(self, rows: np.ndarray) -> Self:
        return type(self)(self.start.take(rows), self.end.take(rows), self.accent[rows])

    @classmethod
    def stacked(cls, *parts: "Edits") -> Self:
        start, end, accent = zip(*parts, strict=True)
        return cls(Changes.stacked(*start), Changes.stacked(*end), np.concatenate(accent))


def _arrays(pairs: Strings) -> tuple[np.ndarray, ...]:
    """Of two stacked halves: the letters, the same without accents, and the starts and stops by half."""
    spans = np.stack([pairs.starts, pairs.stops]).reshape(2, 2, len(pairs) // 2)
    return pairs.letters.codes, pairs.translated(bare).letters.codes, spans


@inline
def _shared(codes: np.ndarray, a: int, b: int, most: int, step: int) -> int:
    size = 0
    while size < most and codes[a + size * step] == codes[b + size * step]:
        size += 1
    return size


@inline
def _accent_move(codes: np.ndarray, plain: np.ndarray, old: int, new: int, size: int) -> int:
    gain = first = 0
    differs = False
    for at in range(size):
        step = int(codes[new + at] != plain[new + at]) - int(codes[old + at] != plain[old + at])
        gain, first = gain + step, first if first else step
        differs |= codes[old + at] != codes[new + at]
    if gain:
        return _GAINED if gain > 0 else _LOST
    return (_EARLIER if first > 0 else _LATER) if first else _CHANGED * differs


@inline
def _precedes(codes: np.ndarray, edit: np.ndarray, other: np.ndarray) -> bool:
    """As tuples of each change's depth, removed and added letters, and then the accent."""
    for at in range(0, 11, 5):
        if edit[at] != other[at] or at == 10:
            return edit[at] < other[at]
        for span in range(at + 1, at + 5, 2):
            own, theirs = edit[span + 1] - edit[span], other[span + 1] - other[span]
            same = _shared(codes, edit[span], other[span], min(own, theirs), 1)
            if same < min(own, theirs):
                return codes[edit[span] + same] < codes[other[span] + same]
            if own != theirs:
                return own < theirs
    return False


@inline
def _change(codes: np.ndarray, a: int, b: int, old: int, new: int, step: int, out: np.ndarray) -> float:
    """The cost of turning `old` letters at a into `new` ones at b. `step` leads from the edge inwards."""
    back = step < 0
    depth = _shared(codes, a + back * (old - 1), b + back * (new - 1), min(old, new), step)
    out[0] = 0 if depth == old == new else depth
    out[1], out[2] = a + depth * (not back), a + old - depth * back
    out[3], out[4] = b + depth * (not back), b + new - depth * back
    return old + new - 2 * depth + 1.1 * (out[0] != 0)


@kernel
def _shortest_edits(codes: np.ndarray, plain: np.ndarray, spans: np.ndarray, best: np.ndarray) -> None:
    """A row of `best` has each change's depth and two spans, the accent, and whether there is an edit."""
    edit = np.empty(best.shape[1], np.int64)
    start, end = edit[:5], edit[5:]
    for row in range(len(best)):
        word, lemma, least = spans[0, 0, row], spans[0, 1, row], np.inf
        n, m = spans[1, 0, row] - word, spans[1, 1, row] - lemma
        if _shared(codes, word, lemma, min(n, m), 1) == m:
            best[row, 6], best[row, 7], best[row, 11] = word + m, word + n, 1
            continue
        for turn in range(2 * (max(n, m) <= LONGEST_EDITED)):
            letters = plain if turn else codes
            for i in range(n):
                for j in range(m):
                    a, b = word + i, lemma + j
                    if letters[a] != letters[b] or (i and j and letters[a - 1] == letters[b - 1]):
                        continue
                    size = _shared(letters, a, b, min(n - i, m - j), 1)
                    edit[10], edit[11] = _accent_move(codes, plain, a, b, size), 1
                    cost = 1.5 * _change(codes, word, lemma, i, j, 1, start)
                    cost += _change(codes, a + size, b + size, n - i - size, m - j - size, -1, end)
                    cost += 3 * (edit[10] != 0)
                    if 2 * (size + start[0] + end[0]) < m or end[0] > DEEPEST:
                        continue
                    if start[0] > DEEPEST:
                        start[0] = ANYWHERE
                        if start[1] == start[2]:
                            continue
                    if cost < least or (cost == least and _precedes(codes, edit, best[row])):
                        least = cost
                        for at in range(len(edit)):
                            best[row, at] = edit[at]


def edits_between(words: Strings, lemmas: Strings) -> tuple[Edits, np.ndarray]:
    """The shortest edits, and whether each pair has enough in common for one. If not, it changes nothing.

    >>> start, end, _ = edits_between(Strings.of(["phobail"]), Strings.of(["pobal"]))[0]
    >>> [(each.depth.item(), *each.removed.tolist(), *each.added.tolist()) for each in (start, end)]
    [(1, 'h', ''), (1, 'i', '')]
    """
    whole, best = Strings.stacked(words, lemmas), np.zeros((len(words), 12), np.int64)
    _shortest_edits(*_arrays(whole), best)
    columns = np.ascontiguousarray(best.T)
    start, end = (
        Changes(depth, Strings(whole.letters, a, b), Strings(whole.letters, c, d))
        for depth, a, b, c, d in (columns[:5], columns[5:10])
    )
    return Edits(start, end, columns[10]), columns[11] > 0


@kernel
def _accent_moves(codes: np.ndarray, plain: np.ndarray, spans: np.ndarray, moves: np.ndarray) -> None:
    for row in range(len(moves)):
        size = min(spans[1, 0, row] - spans[0, 0, row], spans[1, 1, row] - spans[0, 1, row])
        moves[row] = _accent_move(codes, plain, spans[0, 0, row], spans[0, 1, row], size)


def accent_moves(old: Strings, new: Strings) -> np.ndarray:
    """How two spellings of the same letters differ."""
    moves = np.empty(len(old), np.int64)
    _accent_moves(*_arrays(Strings.stacked(old, new)), moves)
    return moves


def with_accents_moved(words: Strings, moves: np.ndarray, letters: Collection[str]) -> Strings:
    """Take the last accent off, and perhaps put it on the next letter that bears it in `letters`."""
    rows = np.flatnonzero((moves == _LOST) | (moves == _EARLIER) | (moves == _LATER))
    moving = Strings.joined(words.take(rows))
    codes, plain = moving.letters.codes, moving.translated(bare).letters.codes
    accented = np.append(-1, np.flatnonzero(codes != plain))
    last = accented[accented.searchsorted(moving.stops) - 1]
    owners, places = runs(moving.sizes * (last >= moving.starts))
    places += moving.starts[owners]
    distances = (places - last[owners]) * ((moves[rows] == _LATER) * 1 - (moves[rows] == _EARLIER))[owners]
    owners, places, distances = (each[distances > 1] for each in (owners, places, distances))
    pairs = KeyTable(paired(codes[places], codes[last[owners]]))
    hosts, marks = codes[places[pairs.firsts]].tolist(), codes[last[owners[pairs.firsts]]].tolist()
    marked = np.array([_marked(*pair, letters) for pair in zip(hosts, marks, strict=True)], int)[
        pairs.numbers
    ]
    nearest = np.full(len(rows), len(codes))
    np.minimum.at(nearest, owners[marked > 0], distances[marked > 0])
    is_target = distances == nearest[owners]
    loses = last[(nearest < len(codes)) | ((moves[rows] == _LOST) & (last >= moving.starts))]
    codes = codes.copy()
    codes[loses], codes[places[is_target]] = plain[loses], marked[is_target]
    order = np.arange(len(words))
    order[rows] = len(words) + np.arange(len(rows))
    return Strings.stacked(words, moving.recoded(codes)).take(order)


def _marked(host: int, accented: int, letters: Collection[str]) -> int:
    """One letter with the accent of another, or 0."""
    marked = unicodedata.normalize("NFC", chr(host) + unicodedata.normalize("NFD", chr(accented))[1:])
    return ord(marked) if marked in letters else 0
