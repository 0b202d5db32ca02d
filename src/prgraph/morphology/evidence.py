"""The features by which a tagged token votes: its spelling, its use in the raw text, and its neighbours."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from prgraph.base.settings import Settings
from prgraph.base.stored import Stored, nested, numbered, part
from prgraph.data.corpus import Corpus
from prgraph.features.group import Sources
from prgraph.features.letters import vowels_of
from prgraph.features.named import NamedFeatures
from prgraph.features.vectors import WordVectors
from prgraph.learning.ranker import description_matrix
from prgraph.morphology.templates import templates
from prgraph.morphology.text import Entry, Text
from prgraph.morphology.voting import VoterBlocks
from prgraph.morphology.word_list import WordList
from prgraph.numeric.linalg import SparseRows

_VECTOR_SIZE = 50
# Beside the tagger's own scales: endings matter more here, and the stem less.
_SCALES = {"ngrams": 0.5, "endings": 2.0, "beginnings": 2.0, "centre": 0.8}


@dataclass(frozen=True, eq=False)
class Evidence:
    vectors: WordVectors
    named: NamedFeatures
    vowels: str
    indexes: Sequence[Mapping[str, int]]
    """The features of each template."""

    @classmethod
    def of(cls, whole: Corpus, taught: Text, words: WordList, seed: int) -> Self:
        """For `words` alone: vectors from the whole text, and the other features that occur in `taught`."""
        settings = Settings(features="paradigms", vector_size=_VECTOR_SIZE, seed=seed)
        vectors = WordVectors.of(Sources(whole.text()), settings).restricted(list(words.spelt))
        named = NamedFeatures.of(Sources(taught.corpus, inputs={"vectors": vectors}), settings)
        assert named
        vowels = vowels_of(vectors.vocabulary.words)
        entries = [each if each.word in words.uses else Entry("", each.tag, "") for each in taught.entries]
        described = templates(taught._replace(entries=entries), vowels)
        spelt = Corpus.of_words([word for word in taught.corpus.words if word in words.spelt])
        return cls(
            vectors, named.fitted(spelt)[0], vowels, [description_matrix(each)[1] for each, _ in described]
        )

    def design(self, text: Text) -> VoterBlocks:
        corpus, edge, blocks = text.corpus, len(text.corpus.words), []
        for name, block in (self.named.blocks(corpus) | self.vectors.blocks(corpus)).items():
            rows = block.matrix.tocsr() if isinstance(block.matrix, SparseRows) else block.matrix
            matrix = sparse.csr_array(rows, dtype=np.float32) * np.float32(_SCALES.get(name, 1))
            matrix.resize(edge + 1, matrix.shape[1])
            blocks += [(matrix, corpus.shifted(corpus.tokens, offset, edge)) for offset in block.offsets]
        for (described, rows), index in zip(templates(text, self.vowels), self.indexes, strict=True):
            blocks.append((description_matrix(described, index)[0], rows))
        return VoterBlocks(blocks)

    def stored(self) -> Stored:
        header = {"vowels": self.vowels, "indexes": [list(index) for index in self.indexes]}
        return nested(header, vectors=self.vectors.stored(), named=self.named.stored())

    @classmethod
    def restored(cls, stored: Stored) -> Self:
        vectors = WordVectors.restored(part(stored, "vectors"), lambda _: None)
        named = NamedFeatures.restored(part(stored, "named"), lambda _: vectors)
        if not (vectors and named):
            raise ValueError("features are missing")
        return cls(
            vectors, named, "".join(stored.header["vowels"]), list(map(numbered, stored.header["indexes"]))
        )
