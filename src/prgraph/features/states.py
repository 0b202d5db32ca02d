"""An encoder's token states, standardised and reduced to a size that a small sample can fit."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from prgraph.base.errors import InputError
from prgraph.base.settings import Settings
from prgraph.base.stored import Stored
from prgraph.data.corpus import Corpus
from prgraph.features.encoder import Revision, revision_of
from prgraph.features.group import Block, Sources, TokenGroup
from prgraph.features.kept_states import states_of
from prgraph.numeric.linalg import DenseMatrix

DIMENSIONS = 256
_SCALE = 5.0


@dataclass(frozen=True, eq=False)
class States(TokenGroup):
    key = "states"
    encoder: str
    mean: np.ndarray
    projection: np.ndarray
    revision: Revision | None
    """None in a model file of version 1."""
    matrix: np.ndarray | None = None
    """One text's states, as (tokens, dimensions). In the first text, rows have a mean squared length of 1."""

    @classmethod
    def of(cls, sources: Sources, settings: Settings) -> Self:
        """Keep the leading principal components of the standardised states."""
        assert settings.encoder
        raw = states_of(sources.corpus.sentences(), settings.encoder)
        mean = raw.mean(axis=0, dtype=float).astype(np.float32)
        centred = raw - mean
        covariance = DenseMatrix(centred).transpose_times(centred).astype(float) / len(raw)
        spread = np.sqrt(np.diag(covariance)) + 1e-6
        variances, axes = np.linalg.eigh(covariance / np.outer(spread, spread))
        length = np.sqrt(variances[-DIMENSIONS:].sum() + 1e-12)
        projection = axes[:, -DIMENSIONS:] / spread[:, None] / length
        projection = np.ascontiguousarray(projection, np.float32)
        return cls(settings.encoder, mean, projection, revision_of(settings.encoder))._reducing(raw)

    @property
    def width(self) -> int:
        return self.projection.shape[1]

    def on(self, corpus: Corpus) -> Self:
        """With another text's states, reduced in the same way."""
        if self.revision and revision_of(self.encoder).sha256 != self.revision.sha256:
            commit = f", which was commit {self.revision.commit}" if self.revision.commit else ""
            raise InputError(
                f"the encoder {self.encoder!r} is not the revision that the model was trained with{commit}; "
                "put that one back, or train again"
            )
        return self._reducing(states_of(corpus.sentences(), self.encoder))

    def _reducing(self, raw: np.ndarray) -> Self:
        return replace(self, matrix=DenseMatrix(raw).times(self.projection) - self.mean @ self.projection)

    def attached(self, corpus: Corpus) -> Corpus:
        assert self.matrix is not None
        return replace(corpus, token_data={**corpus.token_data, self.key: self.matrix})

    def fitted(self, corpus: Corpus) -> tuple[Self, dict[str, Block]]:
        return replace(self, matrix=None), self.blocks(corpus)

    def blocks(self, corpus: Corpus) -> dict[str, Block]:
        corpus = corpus if self.key in corpus.token_data else self.on(corpus).attached(corpus)
        return {"states": Block(np.float32(_SCALE) * corpus.token_data[self.key], (0,), per_token=True)}

    def stored(self) -> Stored:
        arrays = {"encoder/mean": self.mean, "encoder/projection": self.projection, "states": self.matrix}
        header = {"encoder": self.encoder, "encoder_revision": self.revision and self.revision._asdict()}
        return Stored(header, {k: v for k, v in arrays.items() if v is not None})

    @classmethod
    def restored(cls, stored: Stored, other: Callable[[str], Any]) -> Self | None:
        if (encoder := stored.header.get("encoder")) is None:
            return None
        if not (isinstance(encoder, str) and encoder):
            raise ValueError("the encoder has no name")
        mean = stored.array("encoder/mean", None)
        projection = stored.array("encoder/projection", len(mean), None)
        entry = stored.header.get("encoder_revision")
        revision = None if entry is None else Revision(**entry)
        return cls(encoder, mean, projection, revision, stored.arrays.get("states"))
