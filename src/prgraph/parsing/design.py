"""The linear map from the parser's weights to each arc's scores, and its transpose."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from prgraph.base.stored import Stored, numbered
from prgraph.numeric.compiling import kernel
from prgraph.numeric.linalg import DenseMatrix, SparseMatrix
from prgraph.parsing.context import Context
from prgraph.parsing.keys import Index, Keys
from prgraph.structure.tree.arcs import ABSENT

# A feature's value scales its prior. These are for named features and for vectors.
_PRESENCE_VALUES, _RELATION_VALUES = (0.7, 1.0), (1.0, 3.0)
_FEWEST_BORROWED = 2
_LEAST_CHANCE = np.float32(0.03)


class FeatureSet(NamedTuple):
    templates: Sequence[str]
    numbers: Index

    @classmethod
    def seen(cls, templates: Sequence[str], parsed: Sequence[tuple[Context, np.ndarray]]) -> Self:
        """Those of each text's arcs to its heads. Each text after the first must have a feature twice."""
        keys = []
        for number, (context, heads) in enumerate(parsed):
            own, uses = np.unique(
                Keys(context, templates)[context.arcs.labels(heads) > 0], return_counts=True
            )
            keys.append(own[uses >= (_FEWEST_BORROWED if number else 1)])
        return cls(templates, Index(np.unique(np.concatenate(keys))))

    def stored(self) -> Stored:
        return Stored({"templates": list(self.templates)}, {"keys": self.numbers.keys})

    @classmethod
    def restored(cls, stored: Stored) -> Self:
        return cls(
            list(numbered(stored.header["templates"])), Index(stored.array("keys", None, dtype=np.int64))
        )


@kernel
def _renumber(columns: np.ndarray, named: int, count: int) -> np.ndarray:
    """Give the features that occur numbers of their own, in place, and return those that they had."""
    numbers, old, used = np.full(count + 1, -2, np.int32), np.empty(count, np.int32), 0
    numbers[-1] = -1
    for arc in range(len(columns)):
        for place in range(named):
            feature = columns[arc, place]
            if numbers[feature] == -2:
                numbers[feature], old[used], used = used, feature, used + 1
            columns[arc, place] = numbers[feature]
    return old[:used]


@kernel
def _packed(
    columns: np.ndarray, values: np.ndarray, of_named: float, of_vectors: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """As CSR, in place and without the named features that are unknown."""
    indices, data = columns.reshape(-1), np.empty(columns.size, np.float32)
    bounds, used, named = np.zeros(len(columns) + 1, np.int64), 0, columns.shape[1] - values.shape[1] - 2
    for arc in range(len(columns)):
        for place in range(named):
            indices[used], data[used] = columns[arc, place], of_named
            used += indices[used] >= 0
        for place in range(values.shape[1] + 2):
            indices[used] = columns[arc, named + place]
            data[used], used = values[arc, place] if place < values.shape[1] else of_vectors, used + 1
        bounds[arc + 1] = used
    return data[:used], indices[:used], bounds


class _Block:
    """`width` scores for each arc, from its features, its `values`, and the vectors of its two words.

    A word's vector is scored once for each group of arcs, and each arc then takes those of its two `groups`.
    """

    def __init__(
        self, context: Context, features: FeatureSet, groups: np.ndarray, group_count: int, width: int
    ) -> None:
        arcs, vectors, values = (
            context.arcs,
            context.words.vectors,
            context.values[:, : None if width == 1 else 0].copy(),
        )
        named, self._stored_named = len(features.templates), len(features.numbers.keys) * width
        columns = np.empty((len(arcs), named + values.shape[1] + 2), np.int32)
        features.numbers.find(Keys(context, features.templates), columns)
        self._used = _renumber(columns, named, len(features.numbers.keys))
        self._listed = len(self._used) + values.shape[1]
        columns[:, named:-2] = np.arange(len(self._used), self._listed)
        for role, words in enumerate([arcs.heads, arcs.dependents]):
            columns[:, role - 2] = self._listed + (2 * words + role) * group_count + groups[role]
        self._table = np.empty((self._listed + 2 * group_count * len(vectors), width), np.float32)
        data, indices, bounds = _packed(
            columns, values, *(_PRESENCE_VALUES if width == 1 else _RELATION_VALUES)
        )
        entries = data, indices, bounds.astype(np.int32) if len(data) < 2**31 else bounds
        self._gather = SparseMatrix(sparse.csr_array(entries, shape=(len(arcs), len(self._table))))
        self._vectors, self._per_word = DenseMatrix(vectors), 2 * group_count * width
        self.size = self._listed * width + vectors.shape[1] * self._per_word
        self.stored_size = self.size - len(self._used) * width + self._stored_named

    def taken(self, stored: np.ndarray) -> list[np.ndarray]:
        named, rest = np.split(stored, [self._stored_named])
        return [named.reshape(-1, self._table.shape[1])[self._used].ravel(), rest]

    def put(self, own: np.ndarray, stored: np.ndarray) -> None:
        width, (named, rest) = self._table.shape[1], np.split(stored, [self._stored_named])
        used, rest[...] = np.split(own, [len(self._used) * width])
        named.reshape(-1, width)[self._used] = used.reshape(-1, width)

    def _parts(self, flat: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        listed, dense = np.split(flat.ravel(), [self._listed * self._table.shape[1]])
        return listed, dense.reshape(-1, self._per_word)

    def times(self, weights: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
        (listed, dense), (table, of_words) = self._parts(weights), self._parts(self._table)
        table[...] = listed
        self._vectors.times(dense, of_words)
        return self._gather.times(self._table, out)

    def transpose_times(self, per_arc: np.ndarray, out: np.ndarray) -> None:
        listed, dense = self._parts(out)
        listed[...], of_words = self._parts(self._gather.transpose_times(per_arc, self._table))
        self._vectors.transpose_times(of_words, dense)

    def frequencies(self, chances: np.ndarray, out: np.ndarray) -> None:
        listed, dense = self._parts(out)
        gather = self._gather.matrix
        squares = sparse.csr_array((gather.data**2, gather.indices, gather.indptr), shape=gather.shape)
        uses = np.repeat(chances @ squares, self._table.shape[1])
        listed[...], of_words = self._parts(uses)
        dense[...] = self._vectors.matrix.T**2 @ of_words


class ArcDesign:
    """The features of an arc's presence count against ABSENT, and so for every relation alike.

    Its weights are those of the features that its arcs have. The stored ones are those of all.
    """

    def __init__(
        self,
        context: Context,
        presence: FeatureSet,
        relations: FeatureSet | None,
        barrier: np.ndarray,
        labels: np.ndarray | None,
        margin: float,
    ) -> None:
        """`barrier` has 0 or -inf for each class: in its first row for most arcs, and then for the root's.

        Arcs in `labels` must win by the `margin`, and their relations by half (Gimpel and Smith 2010).
        """
        labels = np.zeros(0, int) if labels is None else labels
        self._right, self._margin = (np.flatnonzero(labels > 0), labels[labels > 0]), margin
        arcs, kinds, side = context.arcs, context.words.kinds, context.of_arcs["side"]
        self.tags, self._chances = barrier.shape[1], context.chances + _LEAST_CHANCE
        self._barrier, self._is_root = barrier, (side == 2).astype(int)
        count = 2 * context.words.kind_count
        others = np.where(side == 2, count, 2 * kinds[np.array([arcs.dependents, arcs.heads])] + side)
        self._blocks = [_Block(context, presence, others, count + 1, 1)]
        if relations:
            self._blocks.append(_Block(context, relations, np.array([side, side]) % 2, 2, self.tags))
        self._bounds = np.cumsum([block.size for block in self._blocks])
        self.rows = -(-int(self._bounds[-1]) // self.tags)
        self._stored_bounds = np.cumsum([block.stored_size for block in self._blocks])
        self.stored_size = -(-int(self._stored_bounds[-1]) // self.tags) * self.tags

    def _parts(self, weights: np.ndarray) -> list[np.ndarray]:
        """Each block's, and what fills the last row."""
        return np.split(weights.ravel(), self._bounds)

    def emissions(self, weights: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
        presence, *relations = self._blocks
        parts = self._parts(weights)
        out = np.empty((len(self._chances), self.tags), np.float32) if out is None else out
        if relations:
            relations[0].times(parts[1], out)
            out += self._barrier[self._is_root]
        else:
            out[...] = 0
        out[:, ABSENT] -= presence.times(parts[0])[:, 0]
        out[self._right] -= self._margin / 2
        out[self._right[0], ABSENT] += self._margin / 2
        return out

    def feature_counts(self, per_token: np.ndarray, out: np.ndarray) -> None:
        *parts, spare = self._parts(out)
        for block, per_arc, part in zip(self._blocks, [-per_token[:, :1], per_token], parts, strict=False):
            block.transpose_times(per_arc, part)
        spare[...] = 0

    def frequencies(self, token_weights: np.ndarray) -> np.ndarray:
        out = np.zeros(self.rows * self.tags, np.float32)
        for block, part, share in zip(self._blocks, self._parts(out), (1, 0.3), strict=False):
            block.frequencies(share * token_weights * self._chances, part)
        return out

    def pack(self, named: Mapping[str, np.ndarray]) -> np.ndarray:
        if len(named["arcs"]) != self.stored_size:
            raise ValueError("the weights do not fit these features")
        parts = zip(self._blocks, np.split(named["arcs"], self._stored_bounds), strict=False)
        spare = np.zeros(self.rows * self.tags - self._bounds[-1], np.float32)
        return np.concatenate([*(each for block, part in parts for each in block.taken(part)), spare])

    def unpack(self, weights: np.ndarray) -> dict[str, np.ndarray]:
        stored = np.zeros(self.stored_size, np.float32)
        parts = zip(self._blocks, self._parts(weights), np.split(stored, self._stored_bounds), strict=False)
        for block, own, part in parts:
            block.put(own, part)
        return {"arcs": stored}
