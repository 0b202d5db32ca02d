"""A model compiled for tagging: tables of words' scores and of transitions, and one pass over them."""

from collections import deque
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import chain, pairwise
from typing import Any

import numpy as np

from prgraph.base.errors import InputError, NumericalError
from prgraph.base.limits import MAX_SENTENCE_TOKENS
from prgraph.data.arrays import GIVEN
from prgraph.data.corpus import Corpus, Sequences
from prgraph.data.spans import is_bio
from prgraph.features.group import TokenGroup, joined
from prgraph.numeric.compiling import kernel
from prgraph.numeric.held import held
from prgraph.numeric.parallel import even_blocks, parallel_map, thread_count
from prgraph.structure.chain.chain import Steps, likeliest_tags
from prgraph.structure.chain.paths import best_path
from prgraph.structure.protocol import Scores
from prgraph.tagging.model.decoding import Decoder, Tagging
from prgraph.tagging.model.table import add_blocks, blank_table, window_sums
from prgraph.tagging.model.weights import Model
from prgraph.tagging.model.word_table import Claim, WordTable

_SENTENCES_PER_BLOCK, _WORDS_PER_BLOCK = 1024, 1024
_LISTS = frozenset((list, tuple))


@kernel
def _likeliest(table: np.ndarray, rows: np.ndarray, offsets: np.ndarray, steps: Any) -> np.ndarray:
    return likeliest_tags(window_sums(table, rows, offsets, np.bool_(True)), offsets, steps.contents)


class Predictor:
    """Threads may share one."""

    def __init__(self, model: Model) -> None:
        self.model, self._tags = model, len(model.rules.tagset)
        self._transitions = sum(model.transition, model.rules.barrier(model.order))
        self._names, self._is_bio = np.array(model.rules.tagset, object), is_bio(model.rules.tagset)
        self._token_groups = [group for group in model.features.values() if isinstance(group, TokenGroup)]
        self._reads_words, self.words = len(self._token_groups) < len(model.features), WordTable(model)

    def __reduce__(self) -> tuple[type, tuple[Model]]:
        return type(self), (self.model,)

    @cached_property
    def _steps(self) -> Any:
        return held(Steps.of(self._transitions, np.dtype(np.float32)))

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
        if self._reads_words and not corpus.has_words:
            raise InputError(
                "the model was trained on words with features; give each sentence as such a pair"
            )
        blocks = even_blocks(len(corpus.words), _WORDS_PER_BLOCK, most=1 << 14)
        parts = parallel_map(lambda block: self._scores_of(corpus.words[slice(*block)]), blocks)
        emissions = window_sums(np.concatenate(parts), corpus.tokens.astype(np.int32), corpus.offsets, False)
        if self._token_groups:
            table = blank_table(self.model, len(emissions))
            add_blocks(self.model.emission, joined(each.blocks(corpus) for each in self._token_groups), table)
            emissions += window_sums(table, np.arange(len(table), dtype=np.int32), corpus.offsets, False)
        return Scores(emissions, self._transitions)

    def _scores_of(self, words: Sequence[str]) -> np.ndarray:
        rows, table = self.words.holding(self.words.claim(words))
        return table[rows]

    def predict(self, sentences: Sequences, read: Callable[[Any], list[Any]] = list) -> list[list[str]]:
        """The tags that `tag` gives. Lists of words take a short way, with no corpus between.

        Sentences pass through `read` a block at a time, so that no thread waits for it.
        """
        sentences = list(sentences)
        if not self._token_groups and _LISTS.issuperset(map(type, sentences)):
            try:
                if len(sentences) <= _SENTENCES_PER_BLOCK:
                    return self._best(*self._claimed(read(sentences)))
                return self._in_blocks(sentences, read)
            except (TypeError, InputError, NumericalError):
                pass  # The long way copes with whatever this cannot, or says what is wrong.
        corpus = Corpus.from_sentences(read(sentences), None, self.model.rules.tagset)
        return corpus.tag_names(self.tag(corpus).tags)

    def _in_blocks(self, sentences: list[Any], read: Callable[[Any], list[Any]]) -> list[list[str]]:
        """A block is tagged a little after it is claimed, when other threads have scored its other words."""
        starts, lag = range(0, len(sentences), _SENTENCES_PER_BLOCK), thread_count() - 1
        waiting, tagged = deque[tuple[int, Claim, list[int]]](), {}

        def finish(start: int, claim: Claim, bounds: list[int]) -> None:
            tagged[start] = self._best(claim, bounds)

        def begin(start: int) -> None:
            waiting.append((start, *self._claimed(read(sentences[start : start + starts.step]))))
            if len(waiting) > lag:
                finish(*waiting.popleft())

        parallel_map(begin, starts)
        parallel_map(lambda block: finish(*block), waiting)
        return list(chain.from_iterable(map(tagged.__getitem__, starts)))

    def _claimed(self, sentences: Sequence[Sequence[str]]) -> tuple[Claim, list[int]]:
        tokens: list[str] = []
        bounds = [0]
        for sentence in sentences:
            if len(sentence) > MAX_SENTENCE_TOKENS:
                raise InputError("a sentence is too long")
            tokens += sentence
            bounds.append(len(tokens))
        return self.words.claim(tokens), bounds

    def _best(self, claim: Claim, bounds: list[int]) -> list[list[str]]:
        (rows, table), offsets = self.words.holding(claim), np.array(bounds)
        if self._is_bio:
            tags = best_path(Scores(window_sums(table, rows, offsets, True), self._transitions), offsets)
        else:
            tags = _likeliest(table, rows, offsets, self._steps)
        names = self._names[tags].tolist()
        return [names[start:stop] for start, stop in pairwise(bounds)]
