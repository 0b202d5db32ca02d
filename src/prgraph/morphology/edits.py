"""Edits that turn a word into its lemma: a change near each end, and perhaps a moved accent."""

import unicodedata
from collections.abc import Collection, Iterator
from typing import NamedTuple

from prgraph.features.letters import bare, common_start

ANYWHERE = -1
LONGEST_EDITED = 60
_DEEPEST = 2


class Change(NamedTuple):
    """Model files name features by its `repr`, so its name and fields are part of their format."""

    depth: int = 0
    """How many letters stay between the change and its end of the word, or ANYWHERE."""
    removed: str = ""
    added: str = ""

    def at_start(self, word: str) -> str | None:
        place = word.find(self.removed, _DEEPEST + 1) if self.depth == ANYWHERE else self.depth
        end = place + len(self.removed)
        fits = place >= 0 and end < len(word) and word[place:end] == self.removed
        return word[:place] + self.added + word[end:] if fits else None


UNCHANGED = Change()


class Edit(NamedTuple):
    start: Change = UNCHANGED
    end: Change = UNCHANGED
    accent: str = ""
    """What else happens to the accents, as `accent_move` names it."""


def edit_between(word: str, lemma: str) -> Edit | None:
    """The shortest edit, or None if the two have too little in common.

    >>> edit_between("phobail", "pobal")[:2]
    (Change(depth=1, removed='h', added=''), Change(depth=1, removed='i', added=''))
    """
    if word.startswith(lemma):
        return Edit(end=Change(0, word[len(lemma) :]))
    if max(len(word), len(lemma)) > LONGEST_EDITED:
        return None
    found = []
    for i, j, size in {*_shared_runs(word, lemma), *_shared_runs(bare(word), bare(lemma))}:
        start, end = _change(word[:i], lemma[:j], 1), _change(word[i + size :], lemma[j + size :], -1)
        accent = accent_move(word[i : i + size], lemma[j : j + size])
        if 2 * (size + start.depth + end.depth) < len(lemma) or end.depth > _DEEPEST:
            continue
        if start.depth > _DEEPEST:
            start = start._replace(depth=ANYWHERE)
        if start.depth != ANYWHERE or start.removed:
            found.append((1.5 * _cost(start) + _cost(end) + 3 * bool(accent), Edit(start, end, accent)))
    return min(found)[1] if found else None


def _shared_runs(first: str, second: str) -> Iterator[tuple[int, int, int]]:
    for i, a in enumerate(first):
        for j, b in enumerate(second):
            if a == b and not (i and j and first[i - 1] == second[j - 1]):
                yield i, j, common_start(first[i:], second[j:])


def _change(old: str, new: str, step: int) -> Change:
    depth = common_start(old[::step], new[::step])
    return (
        UNCHANGED if old == new else Change(depth, old[::step][depth:][::step], new[::step][depth:][::step])
    )


def _cost(change: Change) -> float:
    return len(change.removed) + len(change.added) + 1.1 * (change.depth != 0)


def accent_move(old: str, new: str) -> str:
    """How two spellings of the same letters differ."""
    if old == new:
        return ""
    before, after = (
        [i for i, pair in enumerate(zip(w, bare(w), strict=True)) if pair[0] != pair[1]] for w in (old, new)
    )
    if len(before) != len(after):
        return "lost" if len(after) < len(before) else "gained"
    return "earlier" if after < before else "later" if after > before else "changed"


def with_accent_moved(word: str, move: str, letters: Collection[str]) -> str:
    """Take the last accent off, and perhaps put it on the next letter that bears it in `letters`."""
    if move not in ("lost", "earlier", "later"):
        return word
    plain = bare(word)
    place = max((i for i, letter in enumerate(word) if letter != plain[i]), default=None)
    if place is None:
        return word
    mark = unicodedata.normalize("NFD", word[place])[1:]
    without = word[:place] + plain[place] + word[place + 1 :]
    if move == "lost":
        return without
    for other in range(place - 2, -1, -1) if move == "earlier" else range(place + 2, len(word)):
        if (marked := unicodedata.normalize("NFC", word[other] + mark)) in letters:
            return without[:other] + marked + without[other + 1 :]
    return word
