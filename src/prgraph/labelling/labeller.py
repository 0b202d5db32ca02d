"""The labelling loop: ask for the most useful tags, and learn from the answers."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from prgraph.api.tagger import Tagger
from prgraph.api.trainer import Trained, Trainer
from prgraph.base.errors import InputError
from prgraph.base.storage import StrPath
from prgraph.data.corpus import NO_TAG, Corpus, Sentences, Tags, checked_tagset, normalise
from prgraph.formats.sentence import Sentence
from prgraph.graph.tokens import window_vectors
from prgraph.labelling import choosing
from prgraph.labelling.quick import SIGMA, QuickCrf, Weights
from prgraph.labelling.review import Estimate, Review, likely_slips, review, scattered_share
from prgraph.numeric.linalg import unit_rows
from prgraph.numeric.parallel import use_threads
from prgraph.related.head_start import HeadStart
from prgraph.related.treebanks import Related
from prgraph.tagging import training
from prgraph.tagging.borrowing import Teacher
from prgraph.tagging.component import TaggedSentence
from prgraph.tagging.methods import calibrating, needs
from prgraph.tagging.methods.registry import DEFAULT_METHOD, method_settings
from prgraph.tagging.model.calibration import Calibration
from prgraph.tagging.rules import TagRules

_FIRST_WORDS = 50
_SPOT_CHECK_EVERY = 10
_FEWEST_FOR_ESTIMATE, _FEWEST_FOR_TRUST = 50, 20
# Once this share of the answers is new, a fit starts afresh, and confidence is calibrated again.
_STALE = 0.25
# From this many scattered answers on, a stronger prior and no tag profiles do better.
_MANY = 300


class Question(NamedTuple):
    sentence: int
    token: int
    tags: list[str]
    """The whole tag set, most probable first."""
    probabilities: list[float]
    spot_check: bool = False
    """Whether the token was drawn at random, to measure accuracy."""


class _Learnt(NamedTuple):
    answers: np.ndarray
    weights: Weights | None
    tags: np.ndarray
    marginals: np.ndarray
    """At an answer too they are the model's own, with which it would tag the sentence unaided."""
    given_answers: np.ndarray


def changes_for(answers: Corpus) -> dict[str, Any]:
    """What to change in the settings of `crf_plus` and `joint_plus`, to learn from these answers."""
    are_many = np.count_nonzero(answers.tags != NO_TAG) >= _MANY
    return {"sigma": SIGMA, "profile_folds": 0} if are_many and scattered_share(answers) > 0.5 else {}


def _count(value: int, name: str, least: int = 0) -> int:
    if not isinstance(value, Integral) or value < least:
        raise InputError(f"{name} must be a whole number of {least} or more, not {value!r}")
    return int(value)


def _is_stale(earlier: np.ndarray, answers: np.ndarray) -> bool:
    return bool(np.count_nonzero(earlier != answers) > _STALE * np.count_nonzero(answers != NO_TAG))


class Labeller:
    """Chooses the tokens whose tags would teach a tagger most. `docs/labelling.md` explains how.

    >>> labeller = Labeller([["the", "dog"], ["the", "cat"]], ["DET", "NOUN"])
    >>> for question in labeller.suggest(2):
    ...     labeller.answer(question.sentence, question.token, ["DET", "NOUN"][question.token])
    >>> labeller.tagger().predict([["the", "cat"]])
    [['DET', 'NOUN']]
    """

    def __init__(
        self,
        sentences: Sentences,
        tags: Sequence[str],
        labels: Tags | None = None,
        *,
        seed: int = 0,
        threads: int = 1,
        related: Iterable[Sentence] | None = None,
        encoder: StrPath | None = None,
    ) -> None:
        """`labels` and `related` are as `y` and `related` are for `Tagger.fit`."""
        names = (
            [] if isinstance(tags, str) else sorted(tags) if isinstance(tags, set | frozenset) else list(tags)
        )
        if not names or not all(isinstance(tag, str) for tag in names):
            raise InputError("the tag set must be a list of one or more strings")
        self._names = checked_tagset(list(dict.fromkeys(map(normalise, names))))
        self._corpus = Corpus.from_sentences(sentences, None if labels is None else list(labels), self._names)
        if self._corpus.token_data:
            raise InputError("each sentence must be a list of words, with no array of features")
        self._changes = {"seed": seed} | ({} if encoder is None else {"encoder": encoder})
        self._settings = needs.checked(method_settings("crf_plus", self._changes))
        self._related = Related.of(related, frozenset(self._names))
        self._threads, self._prepared = _count(threads, "threads", 1), training.Prepared(self._corpus)
        self._shuffled = np.random.RandomState(seed).permutation(len(self._corpus.tokens))
        self._is_spot_check = np.zeros(len(self._corpus.tokens), bool)
        self._is_drawn = self._is_spot_check.copy()
        self._learnt: _Learnt | None = None
        self._review: Review | None = None
        self._started_from = self._reviewed = self._corpus.without_tags().tags
        self._reviewed_checks = self._is_spot_check.copy()

    @property
    def labels(self) -> list[list[str | None] | None]:
        """The answers so far, as the `y` of `Tagger.fit`."""
        return [row if any(row) else None for row in self._corpus.tag_names()]

    def answer(self, sentence: int, token: int, tag: str | None, *, spot_check: bool = False) -> None:
        """Record a tag, or with None take it back. `spot_check` is for questions of an earlier labeller."""
        position = self._position(sentence, token)
        if tag is not None and not (isinstance(tag, str) and normalise(tag) in self._names):
            raise InputError(f"the tag {tag!r} is not one of {' '.join(self._names)}")
        self._corpus.tags[position] = NO_TAG if tag is None else self._names.index(normalise(tag))
        self._is_spot_check[position] = (spot_check or self._is_drawn[position]) and tag is not None

    def _start_afresh(self) -> None:
        """Have the next fit owe nothing to earlier ones, which is slower."""
        self._learnt = None

    def suggest(
        self, n: int, exclude: Iterable[tuple[int, int]] = (), pending: Iterable[tuple[int, int]] = ()
    ) -> list[Question]:
        """Up to `n` questions, none of them about an answered token or a (sentence, token) in `exclude`.

        Those in `pending` are being asked elsewhere, so what their answers will teach is left out too.
        """
        answered, is_open = np.flatnonzero(self._corpus.tags != NO_TAG), self._corpus.tags == NO_TAG
        awaited = np.setdiff1d(np.array([self._position(*place) for place in pending], int), answered)
        is_open[[*awaited, *(self._position(*place) for place in exclude)]] = False
        if not (n := min(_count(n, "n"), int(is_open.sum()))):
            return []
        # Spot checks keep their places in the run of answers, so that any part of a batch has its share.
        places = np.flatnonzero((len(answered) + 1 + np.arange(n)) % _SPOT_CHECK_EVERY == 0)
        drawn = self._shuffled[is_open[self._shuffled]][: len(places)]
        is_open[drawn], self._is_drawn[drawn] = False, True
        with use_threads(self._threads):
            chosen = self._chosen(n - len(drawn), answered, awaited, is_open)
            self._is_drawn[chosen] = False
            positions = np.insert(np.array(chosen, int), places - np.arange(len(places)), drawn)
            rows = self._calibration().marginals(self._current().given_answers[positions])
        return [self._question(each, row, self._is_drawn) for each, row in zip(positions, rows, strict=True)]

    def suggest_sentences(self, n: int) -> list[int]:
        """Up to `n` sentences with gaps, to be tagged whole."""
        if not _count(n, "n") or (self._corpus.tags != NO_TAG).all():
            return []
        with use_threads(self._threads):
            return list(islice(choosing.doubtful_sentences(self._corpus, self._current().given_answers), n))

    def predictions(self) -> list[TaggedSentence]:
        """The whole text, tagged. Answers are kept, with a confidence of 1."""
        with use_threads(self._threads):
            learnt, calibration = self._current(), self._calibration()
        corpus, is_gap = self._corpus, self._corpus.tags == NO_TAG
        tags = np.where(is_gap, learnt.tags, corpus.tags)
        tokens = np.where(is_gap, calibration.marginals(learnt.given_answers)[np.arange(len(tags)), tags], 1)
        sentences = calibration.of_sentences(tokens, corpus.offsets).tolist()
        return list(map(TaggedSentence, corpus.tag_names(tags), corpus.split(tokens.tolist()), sentences))

    def suspects(self, n: int) -> list[Question]:
        """Up to `n` answers that are more likely slips than not, most doubtful first."""
        if not (_count(n, "n") and (found := self._reviewed_now())):
            return []
        rows = found.calibration.marginals(found.held_out)
        order = likely_slips(self._legal(), rows)[:n]
        return [self._question(found.answered[each], rows[each], self._is_spot_check) for each in order]

    def estimate(self) -> Estimate | None:
        """How accurate the machine tags are. None before 50 answers, and when no token is left."""
        is_early = np.count_nonzero(self._corpus.tags != NO_TAG) < _FEWEST_FOR_ESTIMATE
        return None if is_early or not (found := self._reviewed_now()) else found.estimate

    def tagger(self, method: str = DEFAULT_METHOD) -> Tagger:
        """A tagger fitted to the text and the answers. It knows the tags that have been given."""
        trained = self._trained(method)
        tagger = Tagger._of(trained.pipeline).set_params(threads=self._threads)
        tagger._take(trained)
        return tagger

    def _trainer(self, method: str = DEFAULT_METHOD) -> Trainer:
        changes = changes_for(self._corpus) if method in ("crf_plus", "joint_plus") else {}
        return Trainer(method, changes | self._changes, threads=self._threads, related=self._related)

    def _trained(self, method: str = DEFAULT_METHOD) -> Trained:
        corpus = self._legal()
        trained = self._trainer(method).fit_tags(corpus.sentences(), corpus.tag_names())
        # On its own it would take the hard tokens that it was given for a fair sample.
        if scattered_share(corpus) > 0.5 and (estimate := self.estimate()):
            marginals = trained.marginals[corpus.tags == NO_TAG]
            calibration = calibrating.matching(self._calibration(), marginals, estimate.accuracy)
            tags = trained.pipeline.tags.with_calibration(calibration)
            return trained._replace(pipeline=replace(trained.pipeline, tags=tags))
        return trained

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

    def _question(self, position: int, row: np.ndarray, is_spot_check: np.ndarray) -> Question:
        sentence = int(np.searchsorted(self._corpus.offsets, position, "right") - 1)
        order = np.argsort(-row, kind="stable")
        token, tags = int(position - self._corpus.offsets[sentence]), [self._names[tag] for tag in order]
        return Question(sentence, token, tags, row[order].tolist(), bool(is_spot_check[position]))

    def _question_about(self, sentence: int, token: int) -> Question:
        position = self._position(sentence, token)
        with use_threads(self._threads):
            [row] = self._calibration().marginals(self._current().given_answers[[position]])
        return self._question(position, row, self._is_spot_check)

    def _chosen(self, n: int, answered: np.ndarray, awaited: np.ndarray, is_open: np.ndarray) -> list[int]:
        """The commonest words first, as there is no model yet to be in doubt."""
        chosen: list[int] = []
        if (first := min(n, _FIRST_WORDS - len(answered))) > 0:
            is_new = is_open & ~np.isin(self._corpus.tokens, self._corpus.tokens[awaited])
            chosen += islice(choosing.typical_uses(self._corpus, self._windows, is_new), first)
        # Spot checks come from the other end of the shuffle, which ties must leave alone.
        learnt, candidates = self._current(), self._shuffled[is_open[self._shuffled]][::-1]
        marginals = learnt.given_answers.copy()
        marginals[answered] = learnt.marginals[answered]
        settled, candidates = (
            np.concatenate([answered, awaited, np.array(chosen, int)]),
            candidates[~np.isin(candidates, chosen)],
        )
        return [
            *chosen,
            *islice(
                choosing.informative(self._crf.covariance, marginals, settled, candidates), n - len(chosen)
            ),
        ]

    @cached_property
    def _teacher(self) -> Teacher | None:
        return HeadStart.of(self._related, self._prepared, self._settings).teacher if self._related else None

    @cached_property
    def _crf(self) -> QuickCrf:
        return QuickCrf(self._corpus, self._prepared.inputs(self._settings), self._teacher)

    def _weigh_teacher(self, answers: Corpus) -> None:
        count = np.count_nonzero(answers.tags != NO_TAG)
        if self._teacher and count < _FEWEST_FOR_TRUST:
            self._crf.trust = 1
        elif self._teacher:
            task = training.task_of(self._prepared, answers, replace(self._settings, sigma=SIGMA))
            self._crf.trust = self._teacher.worth(task).trust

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

    def _current(self) -> _Learnt:
        answers, earlier = self._corpus.tags.copy(), self._learnt
        if earlier and np.array_equal(earlier.answers, answers):
            return earlier
        if ((answers == NO_TAG).all() and not self._related) or len(self._names) < 2:
            uniform = np.full((len(answers), len(self._names)), 1 / len(self._names), np.float32)
            first = self._names.index("O") if "O" in self._names else 0
            self._learnt = _Learnt(answers, None, np.full_like(answers, first), uniform, uniform)
            return self._learnt
        start, corpus = earlier.weights if earlier else None, self._legal()
        if _is_stale(self._started_from, answers):
            start, self._started_from = None, answers
            self._weigh_teacher(corpus)
        weights = self._crf.fit(corpus, start)
        aided, unaided = (self._crf.tag(weights, known) for known in (corpus, corpus.without_tags()))
        self._learnt = _Learnt(answers, weights, aided.tags, unaided.marginals, aided.marginals)
        return self._learnt

    def _reviewed_now(self) -> Review | None:
        answers, checks = self._corpus.tags.copy(), self._is_spot_check.copy()
        if not (np.array_equal(self._reviewed, answers) and np.array_equal(self._reviewed_checks, checks)):
            self._review = None
            if np.count_nonzero(answers != NO_TAG) > 1 and len(self._names) > 1:
                with use_threads(self._threads):
                    self._review = review(self._crf, self._legal(), self._current().given_answers, checks)
            self._reviewed, self._reviewed_checks = answers, checks
        return self._review

    def _calibration(self) -> Calibration:
        """It takes several fits and changes slowly, so it may lag behind the answers."""
        found = self._reviewed_now() if _is_stale(self._reviewed, self._corpus.tags) else self._review
        return found.calibration if found else calibrating.BORROWED if self._related else calibrating.USUAL
