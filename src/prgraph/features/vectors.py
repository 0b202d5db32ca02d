"""Dense features of words, induced from raw text and extended to new words through their spelling."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from prgraph.corpus import Corpus
from prgraph.features.usage import case_shares, context_vectors, frequency_features, tag_profiles
from prgraph.features.vocabulary import Vocabulary
from prgraph.numeric.linalg import SparseMatrix
from prgraph.settings import Settings
from prgraph.storage import StrPath, load_arrays, save_arrays

_LIKENESSES = ("ngrams", "suffixes", "prefixes")


class Columns(NamedTuple):
    """A group of dense features. Under one prior, a larger scale lets a group count for more."""

    table: str
    scale: float
    averaged_by: str | None = None
    """The words' own rows, or the mean over the words that are spelt most alike in this respect."""


CENTRE = (
    Columns("context", 2),
    Columns("case", 1.5),
    Columns("frequency", 1),
    Columns("context", 5, "ngrams"),
    Columns("context", 2, "suffixes"),
    Columns("context", 2, "prefixes"),
    Columns("own_tags", 2),
    Columns("tags_before", 5),
    Columns("tags_after", 5),
    Columns("own_tags", 3, "ngrams"),
    Columns("own_tags", 3, "suffixes"),
)
SIDES = (Columns("context", 1), Columns("tags_before", 1.5), Columns("tags_after", 1.5))
_PROFILES = ("own_tags", "tags_before", "tags_after")


@dataclass(frozen=True, eq=False)
class WordVectors:
    vocabulary: Vocabulary
    arrays: Mapping[str, np.ndarray]
    """Tables with a row per word, and each word's `neighbours/<likeness>` and `similarities/<likeness>`."""

    @classmethod
    def of(cls, corpus: Corpus, settings: Settings) -> Self:
        vocabulary = Vocabulary(corpus.words)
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

    def with_profiles(self, corpus: Corpus, marginals: np.ndarray) -> Self:
        """Add what a tagger predicts for and around each word, in the text that the vectors came from."""
        types = self.vocabulary.locate(corpus.words)[0][corpus.tokens]
        profiles = zip(_PROFILES, tag_profiles(corpus, types, marginals), strict=True)
        return replace(self, arrays={**self.arrays, **dict(profiles)})

    def features(self, words: Sequence[str], *layouts: Sequence[Columns]) -> list[np.ndarray]:
        """For each layout, a row per word. Groups whose arrays are absent are left out."""
        rows, new = self.vocabulary.locate(words)
        averaging = {
            likeness: self._averaging(likeness, rows, new)
            for likeness in _LIKENESSES
            if f"neighbours/{likeness}" in self.arrays
        }

        @cache
        def values(table: str, averaged_by: str | None) -> np.ndarray:
            if averaged_by:
                return averaging[averaged_by].times(self.arrays[table])
            result = self.arrays[table].take(rows, axis=0, mode="clip")
            result[rows >= len(self.vocabulary)] = (
                frequency_features(np.ones(1)) if table == "frequency" else 0
            )
            if table in _PROFILES and averaging:
                # A word seen once stands in for new words, so the weights learn to do without its profile.
                rare = values("frequency", None)[:, 0] == 1
                result[rare] = values(table, "ngrams")[rare]
            return result

        def group(columns: Columns) -> np.ndarray:
            result = values(columns.table, columns.averaged_by)
            return np.float32(columns.scale) * (np.sqrt(result) if columns.table in _PROFILES else result)

        def is_present(columns: Columns) -> bool:
            return columns.table in self.arrays and columns.averaged_by in (None, *averaging)

        return [np.hstack(list(map(group, filter(is_present, layout)))) for layout in layouts]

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

    def save(self, path: StrPath) -> None:
        save_arrays(path, {"words": self.vocabulary.words}, self.arrays)

    @classmethod
    def load(cls, path: StrPath) -> Self:
        header, arrays = load_arrays(path)
        return cls(Vocabulary(header["words"]), arrays)
