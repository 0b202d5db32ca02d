"""What every kind of feature has in common: it is made from text, gives blocks, and stores itself."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from prgraph.base.settings import Settings
from prgraph.base.stored import Stored
from prgraph.data.corpus import Corpus
from prgraph.data.raw import RawText

WINDOW = (-1, 0, 1)


class Block(NamedTuple):
    """Features with a row per word type or per token: an array or `SparseRows`, or for training SciPy's CSR.

    A token sees the rows at each of `offsets`, which lie in WINDOW, so weights are (features, offsets, tags).
    """

    matrix: Any
    offsets: tuple[int, ...]
    per_token: bool = False


class Sources(NamedTuple):
    """What a step of preparation may read. The corpus has no tags."""

    corpus: Corpus
    user_vectors: Mapping[str, np.ndarray] | None = None
    inputs: Mapping[str, Any] = {}
    """The products of the steps that its recipe names."""
    raw: RawText | None = None
    """More text, too much to train on, over which a step may count."""


class FeatureGroup(ABC):
    """Features that depend on the word alone, so that a predictor can tabulate their scores."""

    @classmethod
    def of(cls, sources: Sources, settings: Settings) -> Self | None:
        """The group for this text, or None if it has nothing to add."""
        return None

    @abstractmethod
    def blocks(self, corpus: Corpus) -> dict[str, Block]:
        """The features' values. Dense blocks of one name, from several groups, are joined side by side."""

    def fitted(self, corpus: Corpus) -> tuple[Self, dict[str, Block]]:
        """What a model trained on this corpus keeps of the group, and its blocks there."""
        return self, self.blocks(corpus)

    def columns(self) -> Mapping[str, Mapping[str, int]]:
        """For each block whose columns depend on the corpus that it was fitted on, those columns by name."""
        return {}

    def restricted(self, words: Sequence[str], other: Callable[[str], Any]) -> Self:
        """Spelling out nothing that these words do not. `other` gives the restricted groups by name."""
        return self

    def attached(self, corpus: Corpus) -> Corpus:
        """The text that the group was made from, with whatever the group has computed for its tokens."""
        return corpus

    @abstractmethod
    def stored(self) -> Stored: ...

    @classmethod
    @abstractmethod
    def restored(cls, stored: Stored, other: Callable[[str], Any]) -> Self | None:
        """The inverse of `stored`, with every part checked; None if absent. `other` gives groups by name."""


class TokenGroup(FeatureGroup):
    """Features with a row per token, made from the `width` columns of `corpus.token_data[key]`."""

    key: ClassVar[str]

    @property
    @abstractmethod
    def width(self) -> int: ...


Features = Mapping[str, FeatureGroup]


def joined(parts: Iterable[Mapping[str, Block]]) -> dict[str, Block]:
    """The blocks of several groups."""
    blocks: dict[str, Block] = {}
    for part in parts:
        for name, block in part.items():
            if name in blocks:
                block = block._replace(matrix=np.hstack([blocks[name].matrix, block.matrix]))
            blocks[name] = block
    return blocks
