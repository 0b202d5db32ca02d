"""Dense features of words, induced from raw text and extended to new words through their spelling."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import numpy as np
from scipy import sparse

from prgraph.corpus import Corpus
from prgraph.features.group import Block, FeatureGroup, Sources, Stored, numbered
from prgraph.features.usage import case_shares, context_vectors, frequency_features
from prgraph.features.vocabulary import Vocabulary
from prgraph.numeric.linalg import SparseMatrix
from prgraph.settings import Settings

_LIKENESSES = ("ngrams", "suffixes", "prefixes")


class Columns(NamedTuple):
    """A run of dense features. Under one prior, a larger scale lets them count for more."""

    table: str
    scale: float
    averaged_by: str | None = None
    """The words' own rows, or the mean over the words that are spelt most alike in this respect."""


_CENTRE = (
    Columns("context", 2),
    Columns("case", 1.5),
    Columns("frequency", 1),
    Columns("context", 5, "ngrams"),
    Columns("context", 2, "suffixes"),
    Columns("context", 2, "prefixes"),
)
_SIDES = (Columns("context", 1),)


class Lookup(NamedTuple):
    """Where some words stand in tables that have a row per word of the vocabulary."""

    rows: np.ndarray
    is_new: np.ndarray
    averaging: Mapping[str, SparseMatrix]

    def values(self, table: np.ndarray, averaged_by: str | None, of_new_words: Any = 0) -> np.ndarray:
        if averaged_by:
            return self.averaging[averaged_by].times(table)
        result = table.take(self.rows, axis=0, mode="clip")
        result[self.is_new] = of_new_words
        return result

    def present(self, layout: Sequence[Columns]) -> list[Columns]:
        return [columns for columns in layout if columns.averaged_by in (None, *self.averaging)]


def vector_blocks(centre: np.ndarray, sides: np.ndarray) -> dict[str, Block]:
    return {"vectors": Block(centre, (0,))} | (
        {"side_vectors": Block(sides, (-1, 1))} if sides.shape[1] else {}
    )


@dataclass(frozen=True, eq=False)
class WordVectors(FeatureGroup):
    vocabulary: Vocabulary
    arrays: Mapping[str, np.ndarray]
    """Tables with a row per word, and each word's `neighbours/<likeness>` and `similarities/<likeness>`."""
    _last: dict[str, tuple[Sequence[str], Lookup]] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def of(cls, sources: Sources, settings: Settings) -> Self:
        corpus, vocabulary = sources.corpus, Vocabulary(sources.corpus.words)
        types = vocabulary.locate(corpus.words)[0][corpus.tokens]
        arrays = {
            "context": context_vectors(corpus, types, vocabulary.words, settings.vector_size, settings.seed),
            "case": case_shares(corpus, types),
            "frequency": frequency_features(np.bincount(types)),
        }
        for likeness in _LIKENESSES if settings.spelling_neighbors else ():
            found = vocabulary.terms(likeness).nearest(settings.spelling_neighbors)
            arrays[f"neighbours/{likeness}"], arrays[f"similarities/{likeness}"] = found
        return cls(vocabulary, arrays)

    def blocks(self, corpus: Corpus) -> dict[str, Block]:
        return vector_blocks(self.features(corpus.words, _CENTRE), self.features(corpus.words, _SIDES))

    def features(self, words: Sequence[str], layout: Sequence[Columns]) -> np.ndarray:
        """A row per word. A new word counts as seen once."""
        lookup, unseen = self.lookup(words), {"frequency": frequency_features(np.ones(1))}
        return np.hstack(
            [
                np.float32(scale) * lookup.values(self.arrays[table], averaged_by, unseen.get(table, 0))
                for table, scale, averaged_by in lookup.present(layout)
            ]
        )

    def lookup(self, words: Sequence[str]) -> Lookup:
        """The last one is kept, since the search for new words is slow and several blocks need it."""
        last = self._last.get("lookup")
        if last is None or last[0] is not words:
            rows, new = self.vocabulary.locate(words)
            known = (likeness for likeness in _LIKENESSES if f"neighbours/{likeness}" in self.arrays)
            averaging = {likeness: self._averaging(likeness, rows, new) for likeness in known}
            last = self._last["lookup"] = words, Lookup(rows, rows >= len(self.vocabulary), averaging)
        return last[1]

    def _averaging(self, likeness: str, rows: np.ndarray, new: Sequence[str]) -> SparseMatrix:
        """(rows, vocabulary): the mean over each row's neighbours, weighted by similarity."""
        neighbours, similarities = (
            self.arrays[f"{part}/{likeness}"] for part in ("neighbours", "similarities")
        )
        if new:
            found = self.vocabulary.terms(likeness).nearest(neighbours.shape[1], new)
            neighbours, similarities = np.vstack([neighbours, found[0]]), np.vstack([similarities, found[1]])
        neighbours, similarities = neighbours[rows], similarities[rows]
        shares = similarities / np.maximum(similarities.sum(axis=1, keepdims=True), 1e-20)
        entries = shares.ravel(), neighbours.clip(0).ravel(), np.arange(len(rows) + 1) * shares.shape[1]
        return SparseMatrix(sparse.csr_array(entries, shape=(len(rows), len(self.vocabulary))))

    def stored(self) -> Stored:
        arrays = {f"vectors/{name}": array for name, array in self.arrays.items()}
        return Stored({"vectors": self.vocabulary.words}, arrays)

    @classmethod
    def restored(cls, stored: Stored, other: Callable[[str], Any]) -> Self | None:
        if stored.header.get("vectors") is None:
            return None
        vocabulary = Vocabulary(list(numbered(stored.header["vectors"])))
        size, widths = len(vocabulary), {"context": None, "case": 2, "frequency": 3}
        arrays = {name: stored.array(f"vectors/{name}", size, width) for name, width in widths.items()}
        for likeness in _LIKENESSES if "vectors/neighbours/ngrams" in stored.arrays else ():
            neighbours = stored.array(f"vectors/neighbours/{likeness}", size, None, dtype=np.int32)
            similarities = stored.array(f"vectors/similarities/{likeness}", *neighbours.shape)
            # Kernels follow these indices without checking them.
            if neighbours.min() < -1 or neighbours.max() >= size or similarities.min() < 0:
                raise ValueError("a neighbour is out of range")
            arrays[f"neighbours/{likeness}"], arrays[f"similarities/{likeness}"] = neighbours, similarities
        return cls(vocabulary, arrays)
