"""Dense features of words, induced from raw text and extended to new words through their spelling."""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

import numpy as np

from prgraph.base.settings import Settings
from prgraph.base.stored import Stored, numbered
from prgraph.data.corpus import Corpus
from prgraph.features.forms import spelt_out
from prgraph.features.group import Block, FeatureGroup, Sources
from prgraph.features.lookup import (
    LIKENESSES,
    DenseRun,
    Layout,
    Likenesses,
    Lookup,
    Tables,
    features_of,
    looked_up,
)
from prgraph.features.usage import Usage, case_shares, context_vectors, frequency_features, vocabulary_of
from prgraph.features.vocabulary import Vocabulary

_MOST_THREADS = 64
_WIDTHS = {"context": None, "case": 2, "frequency": 3}
_CENTRE = (
    DenseRun("context", 2),
    DenseRun("case", 1.5),
    DenseRun("frequency", 1),
    DenseRun("context", 5, "ngrams"),
    DenseRun("context", 2, "suffixes"),
    DenseRun("context", 2, "prefixes"),
)
_SIDES = (DenseRun("context", 1),)
OFFSETS = {"vectors": (0,), "side_vectors": (-1, 1)}


def vector_layouts(centre: Layout, sides: Layout) -> dict[str, Layout]:
    return {name: layout for name, layout in zip(OFFSETS, (centre, sides), strict=True) if layout.width}


def vector_blocks(layouts: Mapping[str, Layout], lookup: Lookup) -> dict[str, Block]:
    return {name: Block(features_of(layout, lookup), OFFSETS[name]) for name, layout in layouts.items()}


@dataclass(frozen=True, eq=False)
class WordVectors(FeatureGroup):
    vocabulary: Vocabulary
    arrays: Mapping[str, np.ndarray]
    """Tables with a row per word, and each word's `neighbours/<likeness>` and `similarities/<likeness>`."""
    _last: dict[int, tuple[Sequence[str], Lookup]] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def of(cls, sources: Sources, settings: Settings) -> Self:
        vocabulary = vocabulary_of(sources.corpus, sources.raw)
        usage = Usage(vocabulary, sources.corpus, sources.raw)
        arrays = {
            "context": context_vectors(usage, settings.vector_size, settings.seed),
            "case": case_shares(usage),
            "frequency": frequency_features(usage.counts[: len(vocabulary)]),
        }
        return cls._linked(vocabulary, arrays, settings.spelling_neighbors)

    @classmethod
    def blank(cls) -> Self:
        """Of no words."""
        return cls(
            Vocabulary(()), {name: np.zeros((0, width or 0), np.float32) for name, width in _WIDTHS.items()}
        )

    @classmethod
    def _linked(cls, vocabulary: Vocabulary, arrays: dict[str, np.ndarray], neighbours: int) -> Self:
        if neighbours:
            _, found, similarities = vocabulary.linked(neighbours)
            for kind, likeness in enumerate(LIKENESSES):
                arrays[f"neighbours/{likeness}"] = found[:, kind].copy()
                arrays[f"similarities/{likeness}"] = similarities[:, kind].copy()
        return cls(vocabulary, arrays)

    def restricted(self, words: Sequence[str], other: object = None) -> Self:
        rows = np.unique(self.vocabulary.locate(words)[0])
        rows = rows[rows < len(self.vocabulary)]
        if len(rows) == len(self.vocabulary):
            return self
        vocabulary = Vocabulary(self.vocabulary.words[row] for row in rows)
        arrays = {name: self.arrays[name][rows] for name in _WIDTHS}
        return self._linked(vocabulary, arrays, self._neighbours[0].shape[2])

    def __reduce__(self) -> tuple[type, tuple[Vocabulary, Mapping[str, np.ndarray]]]:
        """Without the words that were last looked up."""
        return type(self), (self.vocabulary, self.arrays)

    @property
    def uses_spelling(self) -> bool:
        return "neighbours/ngrams" in self.arrays

    @cached_property
    def _tables(self) -> Tables:
        """A new word counts as seen once."""
        return Tables(
            {name: self.arrays[name] for name in _WIDTHS}, {"frequency": frequency_features(np.ones(1))}
        )

    @cached_property
    def _neighbours(self) -> list[np.ndarray]:
        """As a lookup has them."""
        if not self.uses_spelling:
            return [np.zeros((len(self.vocabulary), 0, 0), dtype) for dtype in (np.int32, np.float32)]
        return [
            np.stack([self.arrays[f"{part}/{likeness}"] for likeness in LIKENESSES], axis=1)
            for part in ("neighbours", "similarities")
        ]

    @cached_property
    def likenesses(self) -> Likenesses:
        return self.vocabulary.likenesses(*self._neighbours)

    def layouts(self) -> dict[str, Layout]:
        """Of its blocks."""
        return vector_layouts(*(self._tables.layout(runs, self.uses_spelling) for runs in (_CENTRE, _SIDES)))

    def blocks(self, corpus: Corpus) -> dict[str, Block]:
        return vector_blocks(self.layouts(), self.lookup(corpus.words))

    def features(self, words: Sequence[str], layout: Sequence[DenseRun]) -> np.ndarray:
        """A row per word. Means are left out unless it uses spelling."""
        return features_of(self._tables.layout(layout, self.uses_spelling), self.lookup(words))

    def lookup(self, words: Sequence[str]) -> Lookup:
        """Each thread's last one is kept, as the search for new words is slow and several blocks need it."""
        last = self._last.get(threading.get_ident())
        if last is None or last[0] is not words:
            if len(self._last) > _MOST_THREADS:
                self._last.clear()
            last = self._last[threading.get_ident()] = words, looked_up(spelt_out(words)[1], self.likenesses)
        return last[1]

    def stored(self) -> Stored:
        arrays = {f"vectors/{name}": array for name, array in self.arrays.items()}
        return Stored({"vectors": self.vocabulary.words}, arrays)

    @classmethod
    def restored(cls, stored: Stored, other: Callable[[str], Any]) -> Self | None:
        if stored.header.get("vectors") is None:
            return None
        vocabulary = Vocabulary(numbered(stored.header["vectors"]))
        size = len(vocabulary)
        arrays = {name: stored.array(f"vectors/{name}", size, width) for name, width in _WIDTHS.items()}
        for likeness in LIKENESSES if "vectors/neighbours/ngrams" in stored.arrays else ():
            count = stored.arrays["vectors/neighbours/ngrams"].shape[-1]
            neighbours = stored.array(f"vectors/neighbours/{likeness}", size, count, dtype=np.int32)
            similarities = stored.array(f"vectors/similarities/{likeness}", *neighbours.shape)
            # Kernels follow these indices without checking them.
            if neighbours.min() < -1 or neighbours.max() >= size or similarities.min() < 0:
                raise ValueError("a neighbour is out of range")
            arrays[f"neighbours/{likeness}"], arrays[f"similarities/{likeness}"] = neighbours, similarities
        return cls(vocabulary, arrays)
