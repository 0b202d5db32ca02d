"""A model compiled for tagging: tables of words' scores and of transitions, and one pass over them."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import accumulate, chain, pairwise

import numpy as np

from prgraph.base.errors import InputError, NumericalError
from prgraph.base.limits import MAX_SENTENCE_TOKENS
from prgraph.data.arrays import GIVEN
from prgraph.data.corpus import Corpus, Sequences
from prgraph.data.spans import is_bio
from prgraph.features.group import TokenGroup
from prgraph.numeric.parallel import parallel_map
from prgraph.structure.chain.chain import Steps, marginals_of
from prgraph.structure.chain.layout import Batches
from prgraph.structure.chain.paths import best_path
from prgraph.structure.protocol import Scores
from prgraph.tagging.model.decoding import Decoder, Tagging
from prgraph.tagging.model.table import WordTable, add_windows, blank_table, tabulate
from prgraph.tagging.model.weights import Model

_SENTENCES_PER_BLOCK = 1024


class Predictor:
    """Threads may share one."""

    def __init__(self, model: Model) -> None:
        self.model, self._tags = model, len(model.rules.tagset)
        self._transitions = sum(model.transition, model.rules.barrier(model.order))
        self._steps = Steps.of(self._transitions, np.dtype(np.float32))
        self._names, self._is_bio = np.array(model.rules.tagset, object), is_bio(model.rules.tagset)
        self._token_groups = [group for group in model.features.values() if isinstance(group, TokenGroup)]
        self._word_groups = [group for group in model.features.values() if group not in self._token_groups]
        self.words = WordTable(model, self._word_groups)

    def __reduce__(self) -> tuple[type, tuple[Model]]:
        return type(self), (self.model,)

    @property
    def is_tabulated(self) -> bool:
        """Whether a token's scores follow from the words around it alone."""
        return not self._token_groups

    def tag(self, corpus: Corpus) -> Tagging:
        """Tag a corpus whose own tags, if it has any, are to be kept."""
        return Decoder(corpus, self.model.rules)(self.scores(corpus))

    def scores(self, corpus: Corpus) -> Scores:
        if GIVEN in corpus.token_data and "given" not in self.model.features:
            raise InputError(
                "the model was trained on words alone, and these sentences have arrays of features"
            )
        if self._word_groups and not corpus.has_words:
            raise InputError(
                "the model was trained on words with features; give each sentence as such a pair"
            )
        emissions = np.zeros((len(corpus.tokens), self._tags), np.float32)
        rows, table = self.words.holding(corpus.words)
        of_word = np.fromiter(map(rows.__getitem__, corpus.words), np.int64, len(corpus.words))
        add_windows(table, of_word[corpus.tokens], corpus.offsets, False, emissions)
        if self._token_groups:
            table = blank_table(self.model, len(emissions))
            tabulate(self.model, self._token_groups, corpus, table)
            add_windows(table, np.arange(len(emissions)), corpus.offsets, False, emissions)
        return Scores(emissions, self._transitions)

    def predict(self, sentences: Sequences) -> list[list[str]]:
        """The tags that `tag` gives. Lists of words take a short way, with no corpus between."""
        sentences = list(sentences)
        if self.is_tabulated and set(map(type, sentences)) <= {list, tuple}:
            # The long way copes with whatever this cannot, or says what is wrong.
            with suppress(TypeError, InputError, NumericalError):
                return self._predict_words(sentences)  # type: ignore[arg-type]
        corpus = Corpus.from_sentences(sentences, None, self.model.rules.tagset)
        return corpus.tag_names(self.tag(corpus).tags)

    def _predict_words(self, sentences: Sequence[Sequence[str]]) -> list[list[str]]:
        if max(map(len, sentences), default=0) > MAX_SENTENCE_TOKENS:
            raise InputError("a sentence is too long")
        with suppress(KeyError):
            if len(sentences) <= _SENTENCES_PER_BLOCK:
                return self._best(sentences, *self.words.contents)
        contents = self.words.holding(dict.fromkeys(chain.from_iterable(sentences)))
        blocks = (
            sentences[at : at + _SENTENCES_PER_BLOCK] for at in range(0, len(sentences), _SENTENCES_PER_BLOCK)
        )
        return list(chain.from_iterable(parallel_map(lambda block: self._best(block, *contents), blocks)))

    def _best(
        self, sentences: Sequence[Sequence[str]], rows: dict[str, int], table: np.ndarray
    ) -> list[list[str]]:
        """KeyError if a word has no row."""
        offsets = list(accumulate(map(len, sentences), initial=0))
        of_token = np.fromiter(map(rows.__getitem__, chain.from_iterable(sentences)), np.int64, offsets[-1])
        batches, emissions = Batches(np.array(offsets)), np.zeros((len(of_token), self._tags), np.float32)
        add_windows(table, of_token, batches.offsets, True, emissions)
        if self._is_bio:
            tags = best_path(Scores(emissions, self._transitions), batches.offsets)
        else:
            tags = marginals_of(emissions, self._steps, batches).argmax(axis=1)
        names = self._names.take(tags).tolist()
        return [names[start:stop] for start, stop in pairwise(offsets)]
