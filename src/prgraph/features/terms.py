"""The pieces of a word's spelling that it shares with others: n-grams, affixes and swaps of its ending.

A term is one stretch of a word's letters, or for a swap that and a stretch of a known word.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from prgraph.features.alike import WordLists, word_lists
from prgraph.features.hashing import SEED, Letters, extended, keys_of, letters_of, mixed, text_of
from prgraph.numeric.compiling import inline, kernel
from prgraph.numeric.keys import KeyTable, blank_slots, number_of, numbers_of, slots_of
from prgraph.numeric.linalg import Rows, SparseRows
from prgraph.numeric.simd import advance, pointer

_NGRAMS, _SUFFIXES, _PREFIXES, _STEMS, _SWAPS = range(5)
_LONGEST_AFFIX = 6
_SHORTEST_STEM = 3
_LONGEST_ENDING = 4
# A stem with more endings than this is a syllable that unrelated words share.
_MOST_ENDINGS = 40
_OPENING, _CLOSING, _ARROW = map(ord, "<>>")


class _Kind(NamedTuple):
    pieces: int
    is_reversed: bool = False
    fewest_words: int = 1


_KINDS = {
    "ngrams": _Kind(_NGRAMS),
    "suffixes": _Kind(_SUFFIXES),
    "prefixes": _Kind(_PREFIXES),
    "endings": _Kind(_SWAPS, fewest_words=5),
    "beginnings": _Kind(_SWAPS, is_reversed=True, fewest_words=5),
}
Paradigms = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]
"""A table of stems, where each one's endings start in a list of spans, that list, and the code points."""
_NO_PARADIGMS = blank_slots(0), np.zeros(1, np.int64), np.zeros((0, 4), np.int32)


class TermIndex(NamedTuple):
    """`Terms` as kernels take them."""

    pieces: int
    is_reversed: bool
    known: Paradigms
    table: np.ndarray
    rarity: np.ndarray


@kernel
def _spelt(letters: Letters, pieces: int, is_reversed: bool) -> Letters:
    """N-grams see a word's edges, and beginnings are the endings of the reversed word."""
    (codes, offsets), edge = letters, int(pieces == _NGRAMS)
    starts = np.empty(len(offsets), np.int64)
    spelt, count = np.empty(offsets[-1] - offsets[0] + 2 * len(offsets), np.int32), 0
    for word in range(len(offsets) - 1):
        start, stop = offsets[word], offsets[word + 1]
        starts[word], spelt[count] = count, _OPENING
        for at in range(stop - start):
            pointer(spelt)[count + edge + at] = pointer(codes)[stop - 1 - at if is_reversed else start + at]
        spelt[count + edge + stop - start] = _CLOSING
        count += stop - start + 2 * edge
    starts[-1] = count
    return spelt[:count], starts


@inline
def _add(keys: Any, spans: Any, first: int, count: int, key: np.int64, span: tuple) -> int:
    """Append a term, unless it is among those from `first` on."""
    for at in range(first, count):
        if keys[at] == key:
            return count
    own = advance(spans, 4 * count)
    keys[count], own[0], own[1], own[2], own[3] = key, span[0], span[1], span[2], span[3]
    return count + 1


@kernel
def _cut(letters: Letters, pieces: int, known: Paradigms) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Where each word's distinct terms start, their keys and their spans. A stem's span is its ending's."""
    codes, offsets, (stems, bounds, endings, known_codes) = pointer(letters[0]), letters[1], known
    words, count, seed = len(offsets) - 1, 0, np.int64(SEED)
    # Only the part that is written takes memory.
    most = words * (_LONGEST_ENDING + 1) * _MOST_ENDINGS if pieces == _SWAPS else 4 * len(letters[0])
    indptr, all_keys = np.empty(words + 1, np.int64), np.empty(most, np.int64)
    all_spans = np.empty((most, 4), np.int32)
    keys, spans = pointer(all_keys), pointer(all_spans)
    for word in range(words):
        start, stop, first = offsets[word], offsets[word + 1], count
        indptr[word] = first
        if pieces == _NGRAMS:
            for size in range(2, 6):
                met, first = 0, count  # A bit for each key, which spares most of them the search.
                for at in range(start, stop - size + 1):
                    key = extended(seed, codes, at, at + size)
                    bit = 1 << (key & 63)
                    count = _add(
                        keys, spans, first if met & bit else count, count, key, (at, at + size, 0, 0)
                    )
                    met |= bit
        elif pieces in (_SUFFIXES, _PREFIXES):
            for size in range(1, min(_LONGEST_AFFIX + 1, stop - start)):
                at = start if pieces == _PREFIXES else stop - size
                key = extended(seed, codes, at, at + size)
                count = _add(keys, spans, count, count, key, (at, at + size, 0, 0))
        else:
            shortest = max(start + _SHORTEST_STEM, stop - _LONGEST_ENDING)
            of_stem = extended(seed, codes, start, min(shortest - 1, stop))
            for cut in range(shortest, stop + 1):
                of_stem = mixed(of_stem, codes[cut - 1])
                if pieces == _STEMS:
                    count = _add(keys, spans, count, count, of_stem, (cut, stop, 0, 0))
                    continue
                stem = number_of(pointer(stems), len(stems), of_stem)
                if stem < 0 or bounds[stem + 1] - bounds[stem] > _MOST_ENDINGS:
                    continue
                own = mixed(extended(seed, codes, cut, stop), _ARROW)
                for other in range(bounds[stem], bounds[stem + 1]):
                    left, right = np.int64(endings[other, 0]), np.int64(endings[other, 1])
                    # Endings that start alike belong to a longer stem.
                    if (codes[cut] if cut < stop else -1) != (known_codes[left] if left < right else -1):
                        key = extended(own, pointer(known_codes), left, right)
                        count = _add(keys, spans, first, count, key, (cut, stop, left, right))
    indptr[words] = count
    return indptr, all_keys[:count], all_spans[:count]


@kernel
def term_rows(folded: Letters, index: TermIndex) -> Rows:
    """Rows of unit length over the terms in the index. A word's affixes come shortest first."""
    indptr, keys, _ = _cut(_spelt(folded, index.pieces, index.is_reversed), index.pieces, index.known)
    all_terms, all_values = numbers_of(keys, index.table), np.empty(len(keys), np.float32)
    terms, values, rarity = pointer(all_terms), pointer(all_values), pointer(index.rarity)
    count = start = 0
    for word in range(len(indptr) - 1):
        first, square = count, 0.0
        for at in range(start, indptr[word + 1]):
            terms[count] = terms[at]
            count += terms[at] >= 0
        for at in range(first, count):
            square += np.float64(rarity[terms[at]]) ** 2
        scale = 1 / np.sqrt(square)
        for at in range(first, count):
            values[at] = rarity[terms[at]] * scale
        start, indptr[word + 1] = indptr[word + 1], count
    return indptr, all_terms[:count], all_values[:count]


class Terms:
    """TF-IDF rows of unit length, over the terms of one kind that enough of the known words have.

    >>> Terms(["walk", "walked", "walking"], "endings", fewest_words=1).names()
    ['>ed', '>ing', 'ed>', 'ed>ing', 'ing>', 'ing>ed']
    """

    def __init__(self, words: Sequence[str], kind: str, fewest_words: int | None = None) -> None:
        self._words, (pieces, is_reversed, fewest) = words, _KINDS[kind]
        letters = _spelt(letters_of(words), pieces, is_reversed)
        known = *_NO_PARADIGMS, letters[0]
        if pieces == _SWAPS:
            _, keys, spans = _cut(letters, _STEMS, known)
            stems = KeyTable(keys)
            bounds = np.concatenate([[0], np.cumsum(np.bincount(stems.numbers))])
            known = (
                slots_of(keys[stems.firsts]),
                bounds,
                spans[np.argsort(stems.numbers, kind="stable")],
                letters[0],
            )
        _, keys, spans = _cut(letters, pieces, known)
        terms = KeyTable(keys)
        firsts, counts = terms.firsts, terms.counts[:-1]
        kept = counts >= (fewest_words or fewest)
        rarity = (1 + np.log((1 + len(words)) / (1 + counts[kept]))).astype(np.float32)
        self.index = TermIndex(pieces, is_reversed, known, slots_of(keys[firsts[kept]]), rarity)
        self._spans = spans[firsts[kept]]

    def __len__(self) -> int:
        return len(self._spans)

    def of(self, words: Sequence[str]) -> SparseRows:
        indptr, terms, values = term_rows(letters_of(words), self.index)
        return SparseRows(indptr, terms, values, len(self))

    def names(self, terms: np.ndarray | slice = slice(None)) -> list[str]:
        text, spans = text_of(self.index.known[-1]), zip(*self._spans[terms].T.tolist(), strict=True)
        if self.index.pieces == _SWAPS:
            return [f"{text[a:b]}>{text[c:d]}" for a, b, c, d in spans]
        return [text[a:b] for a, b, _, _ in spans]

    def numbers(self, names: Sequence[str]) -> np.ndarray:
        """The inverse of `names`. ValueError if one is unknown."""
        numbers = numbers_of(keys_of(names), self.index.table)
        if (numbers < 0).any():
            raise ValueError("unknown term")
        return numbers

    @cached_property
    def lists(self) -> WordLists:
        return word_lists(self.of(self._words), self.index.rarity)
