"""Sparse features with names: a word's spelling, and the terms of its n-grams and paradigms."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from prgraph.base.settings import Settings
from prgraph.base.stored import Stored, numbered
from prgraph.data.corpus import Corpus
from prgraph.features.forms import spelt_out
from prgraph.features.group import Block, FeatureGroup, Sources
from prgraph.features.hashing import Letters
from prgraph.features.templates import TEMPLATES, Speller, spelling_rows
from prgraph.features.terms import Terms, term_rows
from prgraph.features.vocabulary import Vocabulary
from prgraph.numeric.linalg import SparseRows

# Blocks of the vocabulary's TF-IDF terms, and the length of their rows.
TERM_SCALES = {"ngrams": 2.5, "endings": 1.0, "beginnings": 1.0}
FEATURE_SETS = {
    "paper": ("paper",),
    "affixes": ("affixes",),
    "scaled": ("centre", "sides"),
    "ngrams": ("centre", "sides", "ngrams"),
    "paradigms": ("centre", "sides", "ngrams", "endings", "beginnings"),
}


@dataclass(frozen=True, eq=False)
class NamedFeatures(FeatureGroup):
    indexes: Mapping[str, Mapping[str, int]]
    """For each block, its features' columns by name. They are empty until the group is fitted."""
    vocabulary: Vocabulary | None = None
    _compiled: dict[str, Any] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def of(cls, sources: Sources, settings: Settings) -> Self | None:
        vectors = sources.inputs.get("vectors")
        indexes: dict[str, dict[str, int]] = {name: {} for name in FEATURE_SETS.get(settings.features, ())}
        return cls(indexes, vectors and vectors.vocabulary) if indexes else None

    def fitted(self, corpus: Corpus) -> tuple[Self, dict[str, Block]]:
        """Every feature that occurs in the corpus."""
        (forms, folded), indexes = spelt_out(corpus.words), {}
        for name in self.indexes:
            if name in TEMPLATES:
                indexes[name] = numbered(TEMPLATES[name].names(forms))
            else:
                used = np.flatnonzero(np.bincount(term_rows(folded, self.terms(name).index)[1]))
                indexes[name] = numbered(self.terms(name).names(used))
        group = replace(self, indexes=indexes)
        blocks = group._blocks(forms, folded)
        return group, {name: block._replace(matrix=block.matrix.tocsr()) for name, block in blocks.items()}

    def blocks(self, corpus: Corpus) -> dict[str, Block]:
        return self._blocks(*spelt_out(corpus.words))

    def _blocks(self, forms: Letters, folded: Letters) -> dict[str, Block]:
        """Terms come with the vocabulary's columns, so that a row's length does not depend on the index."""
        blocks = {}
        for name, index in self.indexes.items():
            if name in TEMPLATES:
                indptr, columns, values = spelling_rows(forms, self.speller(name))
                blocks[name] = Block(SparseRows(indptr, columns, values, len(index)), TEMPLATES[name].offsets)
            else:
                indptr, terms, values = term_rows(folded, self.terms(name).index)
                columns, values = self.columns_of_terms(name).take(terms), values * TERM_SCALES[name]
                blocks[name] = Block(SparseRows(indptr, columns, values, len(index)), (0,))
        return blocks

    def columns(self) -> Mapping[str, Mapping[str, int]]:
        return self.indexes

    def restricted(self, words: Sequence[str], other: Callable[[str], Any]) -> Self:
        group = replace(self, vocabulary=self.vocabulary and other("vectors").vocabulary)
        theirs = group.fitted(Corpus.of_words(words))[0].indexes
        kept = {name: [each for each in own if each in theirs[name]] for name, own in self.indexes.items()}
        return replace(group, indexes={name: numbered(names) for name, names in kept.items()})

    def stored(self) -> Stored:
        return Stored({"features": {name: list(index) for name, index in self.indexes.items()}}, {})

    @classmethod
    def restored(cls, stored: Stored, other: Callable[[str], Any]) -> Self | None:
        if "features" not in stored.header:
            return None
        indexes = {name: numbered(names) for name, names in stored.header["features"].items()}
        if set(indexes) not in map(set, FEATURE_SETS.values()):
            raise ValueError("unknown set of features")
        return cls(indexes, other("vectors") and other("vectors").vocabulary)

    def speller(self, name: str) -> Speller:
        if name not in self._compiled:
            self._compiled[name] = TEMPLATES[name].speller(list(self.indexes[name]))
        return self._compiled[name]

    def terms(self, name: str) -> Terms:
        if self.vocabulary is None:
            raise ValueError("terms need a vocabulary")
        return self.vocabulary.terms(name)

    def columns_of_terms(self, name: str) -> np.ndarray:
        """-1 for a term that has none."""
        if name not in self._compiled:
            terms, names = self.terms(name), list(self.indexes[name])
            columns = np.full(len(terms), -1, np.int32)
            columns[terms.numbers(names)] = np.arange(len(names))
            self._compiled[name] = columns
        return self._compiled[name]
