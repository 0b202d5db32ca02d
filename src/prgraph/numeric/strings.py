"""Many strings at once, as stretches of one array of letters.

A string's key is a polynomial in its letters. So the key of any slice, or of several strings joined, takes a
few operations whatever their length, and needs no string to be made.
"""

from collections.abc import Callable, Iterable
from functools import cache, cached_property
from typing import Self

import numpy as np

from prgraph.numeric.compiling import kernel
from prgraph.numeric.keys import KeyTable

_BASE = 0x5851F42D4C957F2D


@cache
def _powers_below(bits: int) -> np.ndarray:
    return np.append(1, np.full(1 << bits, _BASE).cumprod())


@cache
def key_and_power(text: str) -> tuple[int, int]:
    """Of a constant. The key of `a + b` is a's key times b's power, plus b's key."""
    return Strings.of([text]).letters.sums.item(-1), _powers_below(len(text).bit_length()).item(len(text))


@kernel
def _prefix_keys(codes: np.ndarray, sums: np.ndarray) -> None:
    key = 0
    for at in range(len(codes)):
        sums[at] = key
        key = key * _BASE + codes[at] + 1


@kernel
def _extend(
    sums: np.ndarray,
    powers: np.ndarray,
    starts: np.ndarray,
    stops: np.ndarray,
    key: int,
    power: int,
    out: np.ndarray,
) -> None:
    for row in range(len(out)):
        start, stop = np.uint64(starts[row]), np.uint64(stops[row])
        out[row] = (sums[stop] + (out[row] - sums[start]) * powers[stop - start]) * power + key


@kernel
def _copy(
    codes: np.ndarray, starts: np.ndarray, stops: np.ndarray, out: np.ndarray, ends: np.ndarray
) -> None:
    for row in range(len(starts)):
        end = ends[row]
        for at in range(starts[row], stops[row]):
            out[np.uint64(end)] = codes[np.uint64(at)]
            end += 1
        ends[row] = end


class Letters:
    """Code points, with a spare one at the end. No string among them is longer than `longest`."""

    def __init__(self, codes: np.ndarray, longest: int) -> None:
        self.codes, self.longest = codes, longest
        self.powers = _powers_below(longest.bit_length())

    @cached_property
    def sums(self) -> np.ndarray:
        """The key of all that precedes each."""
        sums = np.empty(len(self.codes), np.int64)
        _prefix_keys(self.codes, sums)
        return sums

    @cached_property
    def text(self) -> str:
        return self.codes.tobytes().decode("utf-32-le", "surrogatepass")

    def alphabet(self) -> np.ndarray:
        is_used = np.zeros(self.codes.max() + 1, bool)
        is_used[self.codes] = True
        return np.flatnonzero(is_used)


class Strings:
    """Slicing cuts each string as Python would, at one place or at a place for each.

    >>> words = Strings.of(["walked", "is"])
    >>> Strings.joined(words[:-2], words[np.array([5, 0]) :].take(np.array([1, 0]))).tolist()
    ['walkis', 'd']
    """

    def __init__(self, letters: Letters, starts: np.ndarray, stops: np.ndarray) -> None:
        self.letters, self.starts, self.stops = letters, starts, stops

    @classmethod
    def of(cls, strings: Iterable[str]) -> Self:
        listed = [*strings, "\0"]
        codes = np.frombuffer(bytearray("".join(listed), "utf-32-le", "surrogatepass"), np.int32)
        sizes = np.fromiter(map(len, listed), np.int64, len(listed) - 1)
        stops = sizes.cumsum()
        return cls(Letters(codes, int(sizes.max(initial=0))), stops - sizes, stops)

    @classmethod
    def joined(cls, *parts: "Strings") -> Self:
        """Row by row, in letters of their own."""
        sizes = np.sum([part.sizes for part in parts], axis=0)
        starts = sizes.cumsum() - sizes
        codes, stops = np.zeros(sizes.sum() + 1, np.int32), starts.copy()
        for part in parts:
            _copy(part.letters.codes, part.starts, part.stops, codes, stops)
        return cls(Letters(codes, int(sizes.max(initial=0))), starts, stops)

    @classmethod
    def stacked(cls, *parts: "Strings") -> Self:
        """The rows of one after another."""
        parts = tuple(
            cls.joined(each) if len(each.letters.codes) > 20 * len(each) else each for each in parts
        )
        shifts = np.cumsum([0, *(len(part.letters.codes) for part in parts)])
        shifts = shifts[:-1].repeat(list(map(len, parts)))
        return cls(
            Letters(
                np.concatenate([part.letters.codes for part in parts]),
                max(part.letters.longest for part in parts),
            ),
            np.concatenate([part.starts for part in parts]) + shifts,
            np.concatenate([part.stops for part in parts]) + shifts,
        )

    def __len__(self) -> int:
        return len(self.starts)

    def take(self, rows: np.ndarray) -> Self:
        return type(self)(self.letters, self.starts[rows], self.stops[rows])

    def __getitem__(self, cut: slice) -> Self:
        starts = self.starts if cut.start is None else self._place(cut.start)
        stops = self.stops if cut.stop is None else np.maximum(self._place(cut.stop), starts)
        return type(self)(self.letters, starts, stops)

    def _place(self, index: int | np.ndarray) -> np.ndarray:
        if isinstance(index, int):
            return (
                np.maximum(self.stops + index, self.starts)
                if index < 0
                else np.minimum(self.starts + index, self.stops)
            )
        places = np.where(index < 0, self.stops, self.starts) + index
        return np.minimum(np.maximum(places, self.starts, out=places), self.stops, out=places)

    @cached_property
    def sizes(self) -> np.ndarray:
        return self.stops - self.starts

    @cached_property
    def keys(self) -> np.ndarray:
        return self.after(np.zeros(len(self), np.int64))

    def after(self, keys: np.ndarray, text: str = "") -> np.ndarray:
        """Turn the keys of other strings, in place, into those of each with one of these and `text` added."""
        _extend(self.letters.sums, self.letters.powers, self.starts, self.stops, *key_and_power(text), keys)
        return keys

    def tolist(self) -> list[str]:
        text = self.letters.text
        return [text[a:b] for a, b in zip(self.starts.tolist(), self.stops.tolist(), strict=True)]

    def mapped(self, function: Callable[[str], str]) -> Self:
        """The function is called once for each distinct string."""
        distinct = KeyTable(self.keys)
        return self.of(map(function, self.take(distinct.firsts).tolist())).take(distinct.numbers)

    def translated(self, function: Callable[[str], str]) -> Self:
        """With each letter replaced by one other."""
        alphabet = self.letters.alphabet()
        table = np.empty(alphabet[-1] + 1, np.int32)
        table[alphabet] = [ord(function(chr(code))) for code in alphabet.tolist()]
        return self.recoded(table.take(self.letters.codes))

    def recoded(self, codes: np.ndarray) -> Self:
        """With other code points in the places of its own."""
        return type(self)(Letters(codes, self.letters.longest), self.starts, self.stops)
