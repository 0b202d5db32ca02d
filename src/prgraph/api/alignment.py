"""Matching the words of two cuts of one text, as the CoNLL 2018 shared task does (Zeman et al. 2018)."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from prgraph.base.characters import normalise
from prgraph.formats.sentence import Sentence


def aligned_words(gold: Sequence[Sentence], found: Sequence[Sentence]) -> list[tuple[int, int]]:
    return list(_aligned(_words(gold), _words(found)))


class _Word(NamedTuple):
    start: int
    stop: int
    """The extent of its written token in the text without spaces."""
    form: str
    in_multiword: bool


def _words(sentences: Sequence[Sentence]) -> list[_Word]:
    words, end = [], 0
    for sentence in sentences:
        for first, stop, form in sentence.written():
            start, end = end, end + len(_visible(form))
            forms = sentence.tokens[first:stop]
            words += [_Word(start, end, _visible(each).lower(), len(forms) > 1) for each in forms]
    return words


def _visible(form: str) -> str:
    return normalise("".join(form.replace("\u200b", "").replace("\ufeff", "").split()))


def _aligned(gold: list[_Word], found: list[_Word]) -> Iterator[tuple[int, int]]:
    """Plain words match by their extents, and those in a stretch of multiword tokens by their forms."""
    i = j = 0
    while i < len(gold) and j < len(found):
        a, b = gold[i], found[j]
        if a.in_multiword or b.in_multiword:
            i += not a.in_multiword and a.start < b.start
            j += not b.in_multiword and b.start < a.start
            stops = _stretch((gold, found), [i, j], a.stop if a.in_multiword else b.stop)
            forms = [word.form for word in gold[i : stops[0]]], [word.form for word in found[j : stops[1]]]
            yield from ((i + left, j + right) for left, right in _common_subsequence(*forms))
            i, j = stops
        elif a[:2] == b[:2]:
            yield i, j
            i, j = i + 1, j + 1
        else:
            i, j = (i + 1, j) if a.start <= b.start else (i, j + 1)


def _stretch(sides: Sequence[list[_Word]], places: list[int], end: int) -> list[int]:
    """Advance on both sides past `end`, and past every multiword token that reaches across it."""
    while True:
        upcoming = {
            side: words[places[side]] for side, words in enumerate(sides) if places[side] < len(words)
        }
        if not any(word.start < end if word.in_multiword else word.stop <= end for word in upcoming.values()):
            return places
        side = min(upcoming, key=lambda each: upcoming[each].start)
        end = max(end, upcoming[side].stop * upcoming[side].in_multiword)
        places[side] += 1


def _common_subsequence(first: list[str], second: list[str]) -> Iterator[tuple[int, int]]:
    longest = [[0] * (len(second) + 1) for _ in range(len(first) + 1)]
    for i, a in reversed(list(enumerate(first))):
        for j, b in reversed(list(enumerate(second))):
            longest[i][j] = longest[i + 1][j + 1] + 1 if a == b else max(longest[i + 1][j], longest[i][j + 1])
    i = j = 0
    while i < len(first) and j < len(second):
        if first[i] == second[j]:
            yield i, j
            i, j = i + 1, j + 1
        else:
            i, j = (i + 1, j) if longest[i][j] == longest[i + 1][j] else (i, j + 1)
