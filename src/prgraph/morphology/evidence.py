"""The features by which a tagged token votes: its spelling, its use in the raw text, and its neighbours."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from prgraph.corpus import Corpus
from prgraph.features.group import Sources, Stored, numbered
from prgraph.features.named import NamedFeatures
from prgraph.features.spelling import fold, shape
from prgraph.features.vectors import WordVectors
from prgraph.morphology.choice import description_matrix
from prgraph.morphology.storing import nested, part
from prgraph.numeric.linalg import SparseMatrix
from prgraph.settings import Settings

SC = {
    "centre": 1.0,
    "sides": 1.0,
    "ngrams": 1.0,
    "endings": 1.0,
    "beginnings": 1.0,
    "vectors": 0.7,
    "side_vectors": 0.7,
    "own": 0.7,
    "ctx": 0.5,
    "far": 0.4,
    "lem": 0.7,
}


class Design(NamedTuple):
    """Blocks of features side by side. Each has a few distinct rows, and the row of each token."""

    blocks: list[tuple[sparse.csr_array, np.ndarray]]

    @property
    def width(self) -> int:
        return sum(matrix.shape[1] for matrix, _ in self.blocks)

    def rows(self, tokens: np.ndarray) -> sparse.csr_array:
        return sparse.hstack([matrix[rows[tokens]] for matrix, rows in self.blocks], format="csr")

    def times(self, weights: np.ndarray) -> np.ndarray:
        votes, start = np.zeros((len(self.blocks[0][1]), weights.shape[1]), np.float32), 0
        for matrix, rows in self.blocks:
            votes += SparseMatrix(matrix).times(weights[start : start + matrix.shape[1]])[rows]
            start += matrix.shape[1]
        return votes


def distinct(*columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A token for each distinct row of the columns, whose values are from -1 up, and each token's row."""
    keys = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        keys = keys * (column.max(initial=0) + 2) + column + 1
    return np.unique(keys, return_index=True, return_inverse=True)[1:]


def templates(text: Corpus) -> Iterator[tuple[list[np.ndarray], Callable[..., dict[str, float]]]]:
    words = [*map(fold, text.words), ""]
    tags = text.tags
    word = {offset: text.shifted(text.tokens, offset, -1) for offset in range(-2, 3)}
    tag = {offset: text.shifted(tags, offset, -1) for offset in range(-2, 3)}

    def own(w: int, t: int) -> dict[str, float]:
        form = words[w]
        names = [
            f"{t}",
            f"{t} is {form}",
            f"{t} like {shape(text.words[w])}",
            f"{t} from {form[:2]}",
            f"second {form[1:2]}",
        ]
        names += [f"{t} ends {form[-size:]}" for size in (1, 2, 3, 4)] + [
            f"ends {form[-size:]}" for size in (5, 6)
        ]
        return dict.fromkeys(names, SC["own"])

    yield [word[0], tags], own
    for offset in (-1, 1):
        yield (
            [word[offset], tags],
            lambda w, t: dict.fromkeys([f"{t} by {words[w]}", f"{t} by end {words[w][-2:]}"], SC["ctx"]),
        )
        yield (
            [tag[offset], tag[2 * offset], tags],
            lambda a, b, t: dict.fromkeys([f"{a}", f"{t} {a}", f"{a},{b}", f"{t} {a},{b}"], SC["ctx"]),
        )
        yield (
            [word[2 * offset], tag[offset]],
            lambda w, t: dict.fromkeys(
                [words[w], f"{t} then {words[w]}", f"ends {words[w][-2:]}"], SC["far"]
            ),
        )


@dataclass(frozen=True, eq=False)
class Evidence:
    vectors: WordVectors
    named: NamedFeatures
    indexes: Sequence[Mapping[str, int]]

    @classmethod
    def of(cls, text: Corpus, labelled: Corpus, seed: int) -> Self:
        vectors = WordVectors.of(Sources(text.text()), Settings(vector_size=50, seed=seed))
        named = NamedFeatures.of(
            Sources(labelled, inputs={"vectors": vectors}), Settings(features="paradigms")
        )
        assert named
        indexes = [
            description_matrix(map(template, *(c.tolist() for c in columns)))[1]
            for columns, template in templates(labelled)
        ]
        return cls(vectors, named.fitted(labelled)[0], indexes)

    def design(self, text: Corpus) -> Design:
        blocks = []
        for name, block in (self.named.blocks(text) | self.vectors.blocks(text)).items():
            matrix = sparse.csr_array(block.matrix, dtype=np.float32) * np.float32(SC[name])
            matrix.resize(len(text.words) + 1, matrix.shape[1])
            blocks += [
                (matrix, text.shifted(text.tokens, offset, len(text.words))) for offset in block.offsets
            ]
        for (columns, template), index in zip(templates(text), self.indexes, strict=True):
            tokens, rows = distinct(*columns)
            described = map(template, *(column[tokens].tolist() for column in columns))
            blocks.append((description_matrix(described, index)[0], rows))
        return Design(blocks)

    def stored(self) -> Stored:
        indexes = {"indexes": [list(index) for index in self.indexes]}
        return nested(indexes, vectors=self.vectors.stored(), named=self.named.stored())

    @classmethod
    def restored(cls, stored: Stored) -> Self:
        vectors = WordVectors.restored(part(stored, "vectors"), lambda _: None)
        named = NamedFeatures.restored(part(stored, "named"), lambda _: vectors)
        if not (vectors and named):
            raise ValueError("features are missing")
        return cls(vectors, named, list(map(numbered, stored.header["indexes"])))
