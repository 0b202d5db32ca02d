"""The features by which a tagged token votes: its spelling, its use in the raw text, and its neighbours."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from prgraph.base.settings import Settings
from prgraph.base.stored import Stored, nested, part
from prgraph.data.corpus import Corpus
from prgraph.features.group import Sources
from prgraph.features.letters import vowels_of
from prgraph.features.named import NamedFeatures
from prgraph.features.vectors import WordVectors
from prgraph.learning.descriptions import Index
from prgraph.learning.lesson import Lesson
from prgraph.morphology.templates import templates
from prgraph.morphology.text import Entry, Text
from prgraph.morphology.voting import VoterBlocks
from prgraph.morphology.word_list import WordList
from prgraph.numeric.linalg import SparseRows

_VECTOR_SIZE = 50
# Beside the tagger's own scales: endings matter more here, and the stem less.
_SCALES = {"ngrams": 0.5, "endings": 2.0, "beginnings": 2.0, "centre": 0.8}


def _sparse(dense: np.ndarray) -> SparseRows:
    rows, width = dense.shape
    return SparseRows(
        np.arange(rows + 1) * width, np.tile(np.arange(width, dtype=np.int32), rows), dense.ravel(), width
    )


@dataclass(frozen=True, eq=False)
class Evidence:
    vectors: WordVectors
    named: NamedFeatures
    vowels: str
    indexes: Sequence[Index]
    """The features of each template."""

    @classmethod
    def of(cls, lesson: Lesson, taught: Text, words: WordList) -> Self:
        """For `words` alone: vectors from the whole text, and the other features that occur in `taught`."""
        settings = Settings(features="paradigms", vector_size=_VECTOR_SIZE, seed=lesson.seed)
        vectors = lesson.vectors
        if not (vectors and vectors.uses_spelling and vectors.arrays["context"].shape[1] >= _VECTOR_SIZE):
            vectors = WordVectors.of(Sources(lesson.text.text()), settings).restricted(list(words.spelt))
        named = NamedFeatures.of(Sources(taught.corpus, inputs={"vectors": vectors}), settings)
        assert named
        vowels = vowels_of(vectors.vocabulary.words)
        entries = [each if each.word in words.uses else Entry("", each.tag, "") for each in taught.entries]
        described = templates(taught._replace(entries=entries), vowels)
        spelt = Corpus.of_words([word for word in taught.corpus.words if word in words.spelt])
        return cls(vectors, named.fitted(spelt)[0], vowels, [Index.of(each) for each, _ in described])

    def design(self, text: Text) -> VoterBlocks:
        corpus, blocks = text.corpus, []
        for name, block in (self.named.blocks(corpus) | self.vectors.blocks(corpus)).items():
            matrix = block.matrix if isinstance(block.matrix, SparseRows) else _sparse(block.matrix)
            matrix = matrix._replace(data=matrix.data * np.float32(_SCALES.get(name, 1)))
            blocks += [(matrix, corpus.shifted(corpus.tokens, offset, -1)) for offset in block.offsets]
        for (described, rows), index in zip(templates(text, self.vowels), self.indexes, strict=True):
            blocks.append((index.matrix(described), rows))
        return VoterBlocks(blocks)

    def stored(self) -> Stored:
        header = {"vowels": self.vowels, "indexes": [index.names for index in self.indexes]}
        return nested(header, vectors=self.vectors.stored(), named=self.named.stored())

    @classmethod
    def restored(cls, stored: Stored) -> Self:
        vectors = WordVectors.restored(part(stored, "vectors"), lambda _: None)
        named = NamedFeatures.restored(part(stored, "named"), lambda _: vectors)
        if not (vectors and named):
            raise ValueError("features are missing")
        indexes = list(map(Index.restored, stored.header["indexes"]))
        return cls(vectors, named, "".join(stored.header["vowels"]), indexes)
