"""The pieces of a word's spelling that it shares with others: n-grams, affixes and swaps of its ending.

A term is one stretch of a word's letters, or for a swap that and a stretch of a known word. Kernels know
it by a 64-bit hash of its name, so no string is made until a model is stored.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from prgraph.numeric.compiling import inline, kernel
from prgraph.numeric.linalg import SparseRows
from prgraph.numeric.neighbours import Neighbours, SparseIndex

_NGRAMS, _SUFFIXES, _PREFIXES, _STEMS, _SWAPS, _WHOLE = range(6)
_LONGEST_AFFIX = 6
_SHORTEST_STEM = 3
_LONGEST_ENDING = 4
# A stem with more endings than this is a syllable that unrelated words share.
_MOST_ENDINGS = 40
_LIST_LIMIT = 200
_ARROW = ord(">")


class _Kind(NamedTuple):
    pieces: int
    edges: str = "{}"
    step: int = 1
    fewest_words: int = 1


_KINDS = {
    "ngrams": _Kind(_NGRAMS, edges="<{}>"),
    "suffixes": _Kind(_SUFFIXES),
    "prefixes": _Kind(_PREFIXES),
    "endings": _Kind(_SWAPS, fewest_words=5),
    "beginnings": _Kind(_SWAPS, step=-1, fewest_words=5),
}
Letters = tuple[np.ndarray, np.ndarray]
"""Code points, and where each word starts among them."""
Paradigms = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]
"""A table of stems, where each one's endings start in a list of spans, that list, and the code points."""
_NO_PARADIGMS = np.zeros((1, 2), np.int64), np.zeros(1, np.int64), np.zeros((0, 4), np.int32)


def _letters(words: Sequence[str]) -> Letters:
    codes = np.frombuffer("".join(words).encode("utf-32-le", "surrogatepass"), np.int32)
    return codes, np.fromiter(accumulate(map(len, words), initial=0), np.int64, len(words) + 1)


@inline
def _mixed(key: np.int64, code: int) -> np.int64:
    key = (key ^ code) * -7046029254386353131
    return key ^ ((key >> 32) & 0xFFFFFFFF)


@inline
def _hashed(key: np.int64, codes: np.ndarray, start: int, stop: int) -> np.int64:
    for at in range(start, stop):
        key = _mixed(key, codes[at] + 1)
    return key


@inline
def _slot(table: np.ndarray, key: np.int64) -> np.int64:
    """Where the key stands or would stand. A row is a key and its number plus one, or zeros."""
    slot = key & (len(table) - 1)
    while table[slot, 1] and table[slot, 0] != key:
        slot = (slot + 1) & (len(table) - 1)
    return slot


@kernel
def _number(keys: np.ndarray, table: np.ndarray, numbers: np.ndarray, firsts: np.ndarray) -> int:
    """Number the keys in order of first use, adding those that the table lacks if `firsts` has room."""
    count = 0
    for at in range(len(keys)):
        slot = _slot(table, keys[at])
        if not table[slot, 1] and count < len(firsts):
            table[slot, 0], table[slot, 1], firsts[count] = keys[at], count + 1, at
            count += 1
        numbers[at] = table[slot, 1] - 1
    return count


def _numbered(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A table of the keys, each key's number, and each number's first place."""
    table = np.zeros((2 << (3 * len(keys) // 4).bit_length(), 2), np.int64)
    numbers, firsts = np.empty((2, len(keys)), np.int32)
    return table, numbers, firsts[: _number(keys, table, numbers, firsts)]


@inline
def _add(keys: np.ndarray, spans: np.ndarray, first: int, count: int, key: np.int64, span: tuple) -> int:
    """Append a term, unless the word whose terms begin at `first` has it already."""
    for at in range(first, count):
        if keys[at] == key:
            return count
    keys[count] = key
    for part in range(4):
        spans[count, part] = span[part]
    return count + 1


@kernel
def _cut(
    letters: Letters, pieces: int, known: Paradigms, indptr: np.ndarray, keys: np.ndarray, spans: np.ndarray
) -> None:
    """Each word's distinct terms. A stem's span is that of the ending which follows it."""
    (codes, offsets), (stems, bounds, endings, known_codes) = letters, known
    count, seed = 0, np.int64(1)
    for word in range(len(offsets) - 1):
        start, stop, first = offsets[word], offsets[word + 1], count
        indptr[word] = first
        if pieces == _WHOLE:
            count = _add(keys, spans, first, count, _hashed(seed, codes, start, stop), (start, stop, 0, 0))
        elif pieces == _NGRAMS:
            for size in range(2, 6):
                for at in range(start, stop - size + 1):
                    key = _hashed(seed, codes, at, at + size)
                    count = _add(keys, spans, first, count, key, (at, at + size, 0, 0))
        elif pieces in (_SUFFIXES, _PREFIXES):
            for size in range(1, min(_LONGEST_AFFIX + 1, stop - start)):
                at = start if pieces == _PREFIXES else stop - size
                count = _add(
                    keys, spans, first, count, _hashed(seed, codes, at, at + size), (at, at + size, 0, 0)
                )
        else:
            for cut in range(max(start + _SHORTEST_STEM, stop - _LONGEST_ENDING), stop + 1):
                key = _hashed(seed, codes, start, cut)
                if pieces == _STEMS:
                    count = _add(keys, spans, first, count, key, (cut, stop, 0, 0))
                    continue
                stem = stems[_slot(stems, key), 1] - 1
                if stem < 0 or bounds[stem + 1] - bounds[stem] > _MOST_ENDINGS:
                    continue
                own = _mixed(_hashed(seed, codes, cut, stop), _ARROW + 1)
                for other in range(bounds[stem], bounds[stem + 1]):
                    left, right = np.int64(endings[other, 0]), np.int64(endings[other, 1])
                    # Endings that start alike belong to a longer stem.
                    if (codes[cut] if cut < stop else -1) != (known_codes[left] if left < right else -1):
                        key = _hashed(own, known_codes, left, right)
                        count = _add(keys, spans, first, count, key, (cut, stop, left, right))
    indptr[-1] = count


@kernel
def _weigh(
    keys: np.ndarray,
    table: np.ndarray,
    rarity: np.ndarray,
    indptr: np.ndarray,
    terms: np.ndarray,
    values: np.ndarray,
) -> int:
    """Rows of unit length over the terms in the table, in rising order. `indptr` is changed to suit."""
    count = start = 0
    for word in range(len(indptr) - 1):
        first, square = count, 0.0
        for key in keys[start : indptr[word + 1]]:
            term, at = table[_slot(table, key), 1] - 1, count
            if term >= 0:
                while at > first and terms[at - 1] > term:
                    terms[at], at = terms[at - 1], at - 1
                terms[at], count = term, count + 1
                square += np.float64(rarity[term]) ** 2
        for at in range(first, count):
            values[at] = rarity[terms[at]] / np.sqrt(square)
        start, indptr[word + 1] = indptr[word + 1], count
    return count


class Terms:
    """TF-IDF rows of unit length, over the terms of one kind that enough of the known words have.

    >>> Terms(["walk", "walked", "walking"], "endings", fewest_words=1).names()
    ['>ed', '>ing', 'ed>', 'ed>ing', 'ing>', 'ing>ed']
    """

    def __init__(self, words: Sequence[str], kind: str, fewest_words: int | None = None) -> None:
        self._kind, self._words = _KINDS[kind], words
        letters = _letters(self._spelt(words))
        self._known = *_NO_PARADIGMS, letters[0]
        if self._kind.pieces == _SWAPS:
            _, keys, spans = self._pieces(letters, _STEMS)
            table, stems, _ = _numbered(keys)
            bounds = np.concatenate([[0], np.cumsum(np.bincount(stems))])
            self._known = table, bounds, spans[np.argsort(stems, kind="stable")], letters[0]
        _, keys, spans = self._pieces(letters, self._kind.pieces)
        _, terms, firsts = _numbered(keys)
        counts = np.bincount(terms)
        kept = counts >= (fewest_words or self._kind.fewest_words)
        self._table, self._spans = _numbered(keys[firsts[kept]])[0], spans[firsts[kept]]
        self._rarity = (1 + np.log((1 + len(words)) / (1 + counts[kept]))).astype(np.float32)

    def __len__(self) -> int:
        return len(self._rarity)

    def _spelt(self, words: Sequence[str]) -> Sequence[str]:
        if self._kind.step < 0:
            return [word[::-1] for word in words]
        return words if self._kind.edges == "{}" else list(map(self._kind.edges.format, words))

    def _pieces(self, letters: Letters, pieces: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        words, cuts = len(letters[1]) - 1, _LONGEST_ENDING + 1
        # Only the part that is written takes memory.
        most = words * cuts * _MOST_ENDINGS if pieces == _SWAPS else 4 * len(letters[0]) + words
        indptr, keys, spans = (
            np.empty(words + 1, np.int64),
            np.empty(most, np.int64),
            np.empty((most, 4), np.int32),
        )
        _cut(letters, pieces, self._known, indptr, keys, spans)
        return indptr, keys[: indptr[-1]], spans[: indptr[-1]]

    def of(self, words: Sequence[str]) -> SparseRows:
        indptr, keys, _ = self._pieces(_letters(self._spelt(words)), self._kind.pieces)
        terms, values = np.empty(len(keys), np.int32), np.empty(len(keys), np.float32)
        count = _weigh(keys, self._table, self._rarity, indptr, terms, values)
        return SparseRows(indptr, terms[:count], values[:count], len(self))

    def names(self, terms: np.ndarray | slice = slice(None)) -> list[str]:
        text, spans = self._text, self._spans[terms].tolist()
        if self._kind.pieces == _SWAPS:
            return [f"{text[a:b]}>{text[c:d]}" for a, b, c, d in spans]
        return [text[a:b] for a, b, _, _ in spans]

    def numbers(self, names: Sequence[str]) -> np.ndarray:
        """The inverse of `names`. ValueError if one is unknown."""
        numbers = np.empty(len(names), np.int32)
        _number(self._pieces(_letters(names), _WHOLE)[1], self._table, numbers, numbers[:0])
        if (numbers < 0).any():
            raise ValueError("unknown term")
        return numbers

    @cached_property
    def _text(self) -> str:
        return "".join(self._spelt(self._words))

    @cached_property
    def _search_index(self) -> SparseIndex:
        return SparseIndex(self.of(self._words), _LIST_LIMIT)

    def nearest(self, count: int, new_words: Sequence[str] | None = None) -> Neighbours:
        """The neighbours of new words, or by default of the known ones."""
        return self._search_index.search(count, None if new_words is None else self.of(new_words))
