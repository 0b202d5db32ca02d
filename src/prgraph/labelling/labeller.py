"""The labelling loop: ask for the most useful tags, and learn from the answers."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, islice
from numbers import Integral
from typing import NamedTuple

import numpy as np
from scipy.stats import binomtest

from prgraph import pipeline
from prgraph.corpus import NO_TAG, Corpus, Sentences, Tags, normalise
from prgraph.errors import InputError
from prgraph.graph.tokens import window_vectors
from prgraph.labelling import choosing
from prgraph.methods import needs
from prgraph.methods.registry import method_settings
from prgraph.methods.task import Fit
from prgraph.model.predictor import Predictor
from prgraph.numeric.linalg import unit_rows
from prgraph.numeric.parallel import use_threads
from prgraph.rules import TagRules
from prgraph.tagger import TaggedSentence, Tagger

_FIRST_WORDS = 50
_SPOT_CHECK_EVERY = 10
_FEWEST_SPOT_CHECKS = 10
_FOLDS = 4


class Question(NamedTuple):
    sentence: int
    token: int
    tags: list[str]
    """The whole tag set, most probable first."""
    probabilities: list[float]
    spot_check: bool = False
    """Whether the token was drawn at random, to measure accuracy."""


class Estimate(NamedTuple):
    """The share of machine tags that are right, with a 95% interval."""

    accuracy: float
    low: float
    high: float


class Labeller:
    """Chooses the tokens whose tags would teach a tagger most."""

    def __init__(
        self,
        sentences: Sentences,
        tags: Sequence[str],
        labels: Tags | None = None,
        *,
        seed: int = 0,
        threads: int = 1,
    ) -> None:
        self._names = list(dict.fromkeys(map(normalise, tags)))
        if not self._names:
            raise InputError("the tag set is empty")
        self._corpus = Corpus.from_sentences(list(sentences), labels, self._names)
        self._seed, self._threads = seed, threads
        self._prepared = pipeline.Prepared(self._corpus)
        self._settings = needs.checked(method_settings("crf_plus", {"seed": seed}))
        self._is_spot_check = np.zeros(len(self._corpus.tokens), bool)
        self._fit: Fit | None = None
        self._fitted_to = np.full_like(self._corpus.tags, NO_TAG)
        self._cold_answers = 0

    @property
    def labels(self) -> list[list[str | None] | None]:
        """The answers so far, as the `y` of `Tagger.fit`."""
        return [row if any(row) else None for row in self._corpus.tag_names()]

    def answer(self, sentence: int, token: int, tag: str | None, *, spot_check: bool = False) -> None:
        """Record a tag, or with None take it back."""
        position = self._position(sentence, token)
        if tag is not None and not (isinstance(tag, str) and normalise(tag) in self._names):
            raise InputError(f"the tag {tag!r} is not one of {' '.join(self._names)}")
        self._corpus.tags[position] = NO_TAG if tag is None else self._names.index(normalise(tag))
        self._is_spot_check[position] = spot_check and tag is not None

    def suggest(self, n: int, exclude: Iterable[tuple[int, int]] = ()) -> list[Question]:
        """Up to `n` questions, none of them about an answered token or a (sentence, token) in `exclude`."""
        is_answered = self._corpus.tags != NO_TAG
        is_open = ~is_answered
        is_open[[self._position(*place) for place in exclude]] = False
        n, answers = min(n, int(is_open.sum())), int(is_answered.sum())
        if n <= 0:
            return []
        with use_threads(self._threads):
            marginals, words = self._marginals(), self._corpus.tokens
            checks = (answers + n) // _SPOT_CHECK_EVERY - answers // _SPOT_CHECK_EVERY
            order = np.random.RandomState(self._seed).permutation(len(words))
            drawn = order[is_open[order]][:checks].tolist()
            is_open[drawn] = False
            typical = choosing.typical_uses(words, self._windows, is_open, is_answered)
            chosen = list(islice(typical, min(n - checks, max(0, _FIRST_WORDS - answers))))
            is_open[chosen] = False
            chosen += islice(
                choosing.covering(words, self._windows, marginals, is_open), n - checks - len(chosen)
            )
        return [self._question(each, marginals, each in drawn) for each in chain(chosen, drawn)]

    def suggest_sentences(self, n: int) -> list[int]:
        """Up to `n` sentences with gaps, to be tagged whole."""
        is_open = self._corpus.tags == NO_TAG
        sentence = self._corpus.sentence_of_token[is_open]
        with use_threads(self._threads):
            doubts = np.bincount(sentence, choosing.doubt(self._marginals())[is_open])
        gaps = np.bincount(sentence)
        order = np.argsort(-doubts / (gaps + 5), kind="stable")
        return order[gaps[order] > 0][:n].tolist()

    def predictions(self) -> list[TaggedSentence]:
        """The whole text, tagged. Answers are kept."""
        with use_threads(self._threads):
            marginals = self._marginals()
        tags = np.where(self._corpus.tags == NO_TAG, self._fit.tags if self._fit else 0, self._corpus.tags)
        confidences = np.where(self._corpus.tags == NO_TAG, marginals[np.arange(len(tags)), tags], 1)
        rows = zip(self._corpus.tag_names(tags), self._corpus.split(confidences), strict=True)
        return [TaggedSentence(names, row.tolist(), float(row.prod())) for names, row in rows]

    def suspects(self, n: int) -> list[Question]:
        """Up to `n` answers that the others contradict, most doubtful first."""
        answered = np.flatnonzero(self._corpus.tags != NO_TAG)
        marginals = self._held_out()
        given = marginals[answered, self._corpus.tags[answered]]
        order = np.argsort(given, kind="stable")
        order = order[given[order] < marginals[answered].max(axis=1)[order]]
        return [
            self._question(each, marginals, bool(self._is_spot_check[each])) for each in answered[order[:n]]
        ]

    def estimate(self) -> Estimate | None:
        """How accurate the machine tags are, or None until there are enough spot checks."""
        checks = np.flatnonzero(self._is_spot_check)
        if len(checks) < _FEWEST_SPOT_CHECKS:
            return None
        right = int((self._held_out()[checks].argmax(axis=1) == self._corpus.tags[checks]).sum())
        low, high = binomtest(right, len(checks)).proportion_ci(method="wilson")
        return Estimate(right / len(checks), float(low), float(high))

    def tagger(self) -> Tagger:
        """The default method, fitted to the text and the answers."""
        corpus = self._legal()
        return Tagger(seed=self._seed, threads=self._threads).fit(corpus.sentences(), corpus.tag_names())

    def _position(self, sentence: int, token: int) -> int:
        offsets = self._corpus.offsets
        if not (isinstance(sentence, Integral) and 0 <= sentence < len(self._corpus)):
            raise InputError(
                f"there is no sentence {sentence!r}; the text has {len(self._corpus):,}, counted from 0"
            )
        length = offsets[sentence + 1] - offsets[sentence]
        if not (isinstance(token, Integral) and 0 <= token < length):
            raise InputError(f"sentence {sentence} has no token {token!r}; it has {length}, counted from 0")
        return int(offsets[sentence] + token)

    def _question(self, position: int, marginals: np.ndarray, spot_check: bool) -> Question:
        sentence = int(np.searchsorted(self._corpus.offsets, position, "right") - 1)
        order = np.argsort(-marginals[position], kind="stable")
        token, tags = int(position - self._corpus.offsets[sentence]), [self._names[tag] for tag in order]
        return Question(sentence, token, tags, marginals[position, order].tolist(), spot_check)

    @cached_property
    def _windows(self) -> np.ndarray:
        return unit_rows(window_vectors(self._corpus, self._prepared.inputs(self._settings)["vectors"]))

    def _legal(self) -> Corpus:
        """The answers, with an I- tag that opens a span read as B-."""
        corpus, tags = self._corpus, self._corpus.tags.copy()
        before = corpus.shifted(tags, -1, len(self._names))
        is_barred = np.isinf(TagRules(corpus.tagset).barrier(1)[before, tags]) & (before != NO_TAG)
        tags[is_barred] = [self._names.index("B" + self._names[tag][1:]) for tag in tags[is_barred]]
        return replace(corpus, tags=tags)

    def _uniform(self) -> np.ndarray:
        return np.full((len(self._corpus.tokens), len(self._names)), 1 / len(self._names), np.float32)

    def _marginals(self) -> np.ndarray:
        answers = int(np.count_nonzero(self._corpus.tags != NO_TAG))
        if not answers or len(self._names) < 2:
            self._fit = None
            return self._uniform()
        if not self._fit or not np.array_equal(self._fitted_to, self._corpus.tags):
            if answers > 1.5 * self._cold_answers:
                self._fit, self._cold_answers = None, answers
            self._fit = pipeline.fit(self._prepared, self._legal(), self._settings, start=self._fit)
            self._fitted_to = self._corpus.tags.copy()
        return self._fit.marginals

    def _held_out(self) -> np.ndarray:
        corpus, marginals = self._legal(), self._uniform()
        labelled, settings = corpus.tagged_sentences, replace(self._settings, profile_folds=0)
        for fold in range(min(_FOLDS, len(labelled)) if len(labelled) > 1 and len(self._names) > 1 else 0):
            tokens, tags = corpus.token_indices(labelled[fold::_FOLDS]), corpus.tags.copy()
            tags[tokens] = NO_TAG
            with use_threads(self._threads):
                model = pipeline.fit(self._prepared, replace(corpus, tags=tags), settings).model
                marginals[tokens] = (
                    Predictor(model).tag(corpus.select(labelled[fold::_FOLDS]).without_tags()).marginals
                )
        return marginals
