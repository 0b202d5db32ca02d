"""An encoder's token states, standardised and reduced to a size that a small sample can fit."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from prgraph.corpus import Corpus
from prgraph.features.encoder import encode
from prgraph.numeric.linalg import DenseMatrix
from prgraph.numeric.parallel import thread_count
from prgraph.progress import report
from prgraph.storage import StrPath, load_arrays, save_arrays

DIMENSIONS = 256


def _encode(corpus: Corpus, encoder: str) -> np.ndarray:
    return encode(
        corpus.sentences(), encoder, thread_count(), lambda done, total: report("encoding", done, total)
    )


@dataclass(frozen=True, eq=False)
class Reduction:
    encoder: str
    mean: np.ndarray
    projection: np.ndarray

    def apply(self, raw: np.ndarray) -> np.ndarray:
        return DenseMatrix(raw).times(self.projection) - self.mean @ self.projection

    def states(self, corpus: Corpus) -> np.ndarray:
        return self.apply(_encode(corpus, self.encoder))


@dataclass(frozen=True, eq=False)
class States:
    reduction: Reduction
    matrix: np.ndarray
    """(tokens, dimensions); rows have a mean squared length of 1."""

    @classmethod
    def of(cls, corpus: Corpus, encoder: str) -> Self:
        return cls.reduced(_encode(corpus, encoder), encoder)

    @classmethod
    def reduced(cls, raw: np.ndarray, encoder: str) -> Self:
        """Keep the leading principal components of the standardised states."""
        mean = raw.mean(axis=0, dtype=float).astype(np.float32)
        centred = raw - mean
        covariance = DenseMatrix(centred).transpose_times(centred).astype(float) / len(raw)
        spread = np.sqrt(np.diag(covariance)) + 1e-6
        variances, axes = np.linalg.eigh(covariance / np.outer(spread, spread))
        length = np.sqrt(variances[-DIMENSIONS:].sum() + 1e-12)
        projection = axes[:, -DIMENSIONS:] / spread[:, None] / length
        reduction = Reduction(encoder, mean, np.ascontiguousarray(projection, np.float32))
        return cls(reduction, reduction.apply(raw))

    def save(self, path: StrPath) -> None:
        arrays = {"mean": self.reduction.mean, "projection": self.reduction.projection, "matrix": self.matrix}
        save_arrays(path, {"encoder": self.reduction.encoder}, arrays)

    @classmethod
    def load(cls, path: StrPath) -> Self:
        header, arrays = load_arrays(path)
        return cls(Reduction(header["encoder"], arrays["mean"], arrays["projection"]), arrays["matrix"])
