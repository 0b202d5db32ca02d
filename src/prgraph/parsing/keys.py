"""Features as 64-bit keys: each a random linear mix of the attributes that its template names."""

from collections.abc import Sequence
from functools import cache, cached_property
from hashlib import blake2b

import numpy as np

from prgraph.numeric.compiling import kernel
from prgraph.numeric.keys import numbers_of, slots_of
from prgraph.numeric.parallel import even_blocks, parallel_map
from prgraph.parsing.context import Context
from prgraph.parsing.words import ROOT

_MOST_OF_ARC = 2
_ARCS_PER_BLOCK = 512


@cache
def _factor(template: str, atom: str) -> np.int64:
    return np.frombuffer(blake2b(f"{template}/{atom}".encode(), digest_size=8).digest(), "<i8")[0] | 1


@kernel
def _keys(
    ends: np.ndarray, of_ends: np.ndarray, of_arcs: np.ndarray, read: np.ndarray, factors: np.ndarray
) -> np.ndarray:
    keys = np.empty((len(ends), len(read)), np.int64)
    for arc in range(len(ends)):
        head, dependent = of_ends[0, ends[arc, 0]], of_ends[1, ends[arc, 1]]
        for template in range(len(read)):
            key = head[template] + dependent[template]
            for slot in range(_MOST_OF_ARC):
                key += of_arcs[arc, read[template, slot]] * factors[template, slot]
            keys[arc, template] = key
    return keys


class Keys:
    """Of each template, for any of the context's arcs."""

    def __init__(self, context: Context, templates: Sequence[str]) -> None:
        d, h, attributes = context.arcs.dependents, context.arcs.heads, context.words.attributes
        self._ends = np.column_stack([np.where(h == d, len(context.words.kinds), h), d])
        of_ends = np.zeros((2, len(templates), len(context.words.kinds) + 1), np.int64)
        self._read, self._factors = np.zeros((2, len(templates), _MOST_OF_ARC), np.int64)
        names: dict[str, int] = {}
        for number, template in enumerate(templates):
            of_ends[0, number], slot = _factor(template, ""), 0
            for atom in template.split():
                if atom[:2] in ("h.", "d."):
                    values = np.append(attributes[atom[2:]], ROOT)
                    of_ends[int(atom[0] == "d"), number] += values * _factor(template, atom)
                else:
                    self._read[number, slot] = names.setdefault(atom, len(names))
                    self._factors[number, slot], slot = _factor(template, atom), slot + 1
        self._of_ends = np.ascontiguousarray(of_ends.swapaxes(1, 2))
        self._of_arcs = np.array([context.of_arcs[name] for name in names], np.int64).T

    def __len__(self) -> int:
        return len(self._ends)

    def __getitem__(self, arcs: slice | np.ndarray) -> np.ndarray:
        of_arcs = np.ascontiguousarray(self._of_arcs[arcs])
        return _keys(self._ends[arcs], self._of_ends, of_arcs, self._read, self._factors)


class Index:
    """The features that have weights."""

    def __init__(self, keys: np.ndarray) -> None:
        self.keys = keys

    @cached_property
    def _slots(self) -> np.ndarray:
        return slots_of(self.keys)

    def find(self, keys: Keys, out: np.ndarray) -> None:
        """The number of each arc's features, or -1, in the first columns."""
        slots = self._slots

        def look_up(block: tuple[int, int]) -> None:
            own = keys[arcs := slice(*block)]
            out[arcs, : own.shape[1]] = numbers_of(own.ravel(), slots).reshape(own.shape)

        parallel_map(look_up, even_blocks(len(keys), _ARCS_PER_BLOCK, 1 + len(keys)))
