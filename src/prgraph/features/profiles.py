"""Tag profiles: what a first tagger predicts for each word, and around it, over a whole text."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from prgraph.base.stored import Stored
from prgraph.data.corpus import Corpus
from prgraph.features.group import Block, FeatureGroup
from prgraph.features.lookup import DenseRun, Layout, Tables
from prgraph.features.usage import members
from prgraph.features.vectors import WordVectors, vector_blocks, vector_layouts

_TABLES = ("own_tags", "tags_before", "tags_after")
_CENTRE = (
    DenseRun("own_tags", 2),
    DenseRun("tags_before", 5),
    DenseRun("tags_after", 5),
    DenseRun("own_tags", 3, "ngrams"),
    DenseRun("own_tags", 3, "suffixes"),
)
_SIDES = (DenseRun("tags_before", 1.5), DenseRun("tags_after", 1.5))


def tag_profiles(corpus: Corpus, types: np.ndarray, marginals: np.ndarray) -> np.ndarray:
    """(3, words, tags): the mean predicted tags of each word, and of the words before and after it."""
    uses = np.bincount(types)[:, None]
    sums = members(types, len(uses))
    padded, tokens = np.vstack([marginals, np.zeros_like(marginals[:1])]), np.arange(len(types))
    sides = [sums @ padded[corpus.shifted(tokens, offset, -1)] / (uses + 1) for offset in (-1, 1)]
    return np.array([sums @ marginals / uses, *sides], np.float32)


@dataclass(frozen=True, eq=False)
class TagProfiles(FeatureGroup):
    vectors: WordVectors
    """They supply the vocabulary, and the words that are spelt alike."""
    tables: Mapping[str, np.ndarray]

    @classmethod
    def predicted(cls, vectors: WordVectors, corpus: Corpus, marginals: np.ndarray) -> Self:
        """From a tagger's marginals on the text that the vectors came from."""
        types = vectors.vocabulary.locate(corpus.words)[0][corpus.tokens]
        return cls(vectors, dict(zip(_TABLES, tag_profiles(corpus, types, marginals), strict=True)))

    @cached_property
    def _joined(self) -> Tables:
        # A word seen once stands in for new words, so the weights learn to do without its profile.
        is_common = np.append(self.vectors.arrays["frequency"][:, 0] != 1, False)
        return Tables(self.tables, has_row=is_common if self.vectors.uses_spelling else None, root=True)

    def layouts(self) -> dict[str, Layout]:
        with_means = self.vectors.uses_spelling
        return vector_layouts(*(self._joined.layout(runs, with_means) for runs in (_CENTRE, _SIDES)))

    def blocks(self, corpus: Corpus) -> dict[str, Block]:
        return vector_blocks(self.layouts(), self.vectors.lookup(corpus.words))

    def restricted(self, words: Sequence[str], other: Callable[[str], Any]) -> Self:
        rows = self.vectors.vocabulary.locate(other("vectors").vocabulary.words)[0]
        return type(self)(other("vectors"), {name: table[rows] for name, table in self.tables.items()})

    def stored(self) -> Stored:
        return Stored({}, {f"vectors/{name}": table for name, table in self.tables.items()})

    @classmethod
    def restored(cls, stored: Stored, other: Callable[[str], Any]) -> Self | None:
        if "vectors/own_tags" not in stored.arrays:
            return None
        shape = len(other("vectors").vocabulary), len(stored.header["tagset"])
        tables = {name: stored.array(f"vectors/{name}", *shape) for name in _TABLES}
        if min(table.min() for table in tables.values()) < 0:
            raise ValueError("a profile is negative")
        return cls(other("vectors"), tables)
