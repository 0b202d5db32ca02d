"""A model compiled for tagging: a table of each word's scores, which grows as new words come."""

import threading
from collections.abc import Iterable, Sequence

import numpy as np
from scipy import sparse

from prgraph.arrays import GIVEN
from prgraph.chain.inference import ChainScores
from prgraph.corpus import Corpus
from prgraph.errors import InputError
from prgraph.features.group import WINDOW, FeatureGroup, TokenGroup, joined
from prgraph.model.decoding import Decoder, Tagging
from prgraph.model.weights import Model
from prgraph.numeric.compiling import kernel
from prgraph.numeric.linalg import SparseMatrix

# Past this many scores the table starts again, so that memory does not grow with the text.
_MOST_SCORES = 1 << 24


@kernel
def _add_windows(table: np.ndarray, rows: np.ndarray, offsets: np.ndarray, out: np.ndarray) -> None:
    """out[t] += sum_slot table[rows[t + slot - reach], slot], within each sentence."""
    reach = table.shape[1] // 2
    for sentence in range(len(offsets) - 1):
        start, stop = offsets[sentence], offsets[sentence + 1]
        for t in range(start, stop):
            for other in range(max(start, t - reach), min(stop, t + reach + 1)):
                row, slot = rows[other], other - t + reach
                for tag in range(table.shape[2]):
                    out[t, tag] += table[row, slot, tag]


class Predictor:
    """Threads may share one."""

    def __init__(self, model: Model) -> None:
        self.model, self._tags = model, len(model.rules.tagset)
        self._transitions = sum(model.transition, model.rules.barrier(model.order))
        self._token_groups = [group for group in model.features.values() if isinstance(group, TokenGroup)]
        self._word_groups = [group for group in model.features.values() if group not in self._token_groups]
        self._rows: dict[str, int] = {}
        self._table = self._blank(0)
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[type, tuple[Model]]:
        return type(self), (self.model,)

    def tag(self, corpus: Corpus) -> Tagging:
        """Tag a corpus whose own tags, if it has any, are to be kept."""
        return Decoder(corpus, self.model.rules)(self.scores(corpus))

    def scores(self, corpus: Corpus) -> ChainScores:
        if GIVEN in corpus.token_data and "given" not in self.model.features:
            raise InputError(
                "the model was trained on words alone, and these sentences have arrays of features"
            )
        if self._word_groups and not corpus.has_words:
            raise InputError(
                "the model was trained on words with features; give each sentence as such a pair"
            )
        emissions = np.zeros((len(corpus.tokens), self._tags), np.float32)
        table, rows = self._look_up(corpus.words)
        _add_windows(table, rows[corpus.tokens], corpus.offsets, emissions)
        if self._token_groups:
            tokens = np.arange(len(corpus.tokens))
            table = self._tabulate(self._token_groups, corpus, len(tokens))
            _add_windows(table, tokens, corpus.offsets, emissions)
        return ChainScores(emissions, self._transitions)

    def _look_up(self, words: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """A table, whose filled rows never change, and the words' rows in it."""
        with self._lock:
            if self._table[: len(self._rows)].size > _MOST_SCORES:
                self._rows, self._table = {}, self._blank(0)
            if new := [word for word in words if word not in self._rows]:
                start, stop = len(self._rows), len(self._rows) + len(new)
                if stop > len(self._table):
                    self._table = np.concatenate([self._table[:start], self._blank(max(start, len(new)))])
                self._table[start:stop] = self._tabulate(self._word_groups, Corpus.of_words(new), len(new))
                self._rows.update(zip(new, range(start, stop), strict=True))
            return self._table, np.fromiter(map(self._rows.__getitem__, words), np.int64, len(words))

    def _blank(self, rows: int) -> np.ndarray:
        return np.zeros((rows, len(WINDOW), self._tags), np.float32)

    def _tabulate(self, groups: Iterable[FeatureGroup], corpus: Corpus, rows: int) -> np.ndarray:
        """What each row adds to a token's scores, from each place in the token's window."""
        table = self._blank(rows)
        for name, block in joined(group.blocks(corpus) for group in groups).items():
            weights = self.model.emission[name].reshape(-1, len(block.offsets) * self._tags)
            # Not BLAS, whose rounding of one row depends on the others, and so on what was tagged before.
            if sparse.issparse(block.matrix):
                scores = SparseMatrix(block.matrix).times(weights)
            else:
                scores = np.einsum("rf,sf->rs", block.matrix, np.ascontiguousarray(weights.T))
            slots = [WINDOW.index(offset) for offset in block.offsets]
            table[:, slots] += scores.reshape(rows, len(slots), self._tags)
        return table
