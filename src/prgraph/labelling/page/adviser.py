"""Training behind the page, on a thread of its own, so that no request waits for it."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from prgraph.base.errors import PrgraphError
from prgraph.formats import Sentence
from prgraph.labelling.page.fitting import Fitted, Job, Worker
from prgraph.labelling.page.guesser import Guesser
from prgraph.labelling.page.parser import Parsing, learnt
from prgraph.labelling.project.database import StorageError
from prgraph.labelling.project.learning import Learner, can_learn, in_turn, is_informed, next_questions
from prgraph.labelling.project.log import HEAD
from prgraph.labelling.project.state import State
from prgraph.labelling.project.store import Project, Queued
from prgraph.labelling.project.validation import Rejection, has_validator, rejections
from prgraph.labelling.project.words import Place

if TYPE_CHECKING:
    from prgraph.labelling.labeller import Question
    from prgraph.tagging.component import TaggedSentence

# Enough questions to last a quick hand through a review and the fit after it.
_QUESTIONS, _SUSPECTS, _RANKED = 100, 200, 5
_STEPS_PER_FIT, _ANSWERS_PER_REVIEW = 10, 25
_PAUSE_SECONDS, _POLL_SECONDS = 1.5, 0.1


@dataclass(frozen=True)
class Advice:
    """What the tagger made of `state`, which may be some answers behind the project."""

    number: int = 0
    state: State = field(default_factory=State)
    questions: Sequence[Queued] = ()
    sentences: Sequence[int] = ()
    predictions: Sequence["TaggedSentence"] = ()
    guesses: Mapping[int, Sentence] = field(default_factory=dict)
    suspects: Sequence[Queued] = ()
    reviewed: State = field(default_factory=State)
    rejections: Sequence[Rejection] = ()
    validated: State = field(default_factory=State)
    failure: str | None = None

    def guess(self, state: State, place: Place) -> tuple[int, float] | None:
        """A word's machine tag and its confidence, though the text and the tag set may have changed since."""
        then = self.state.text.moved(place, state.text) if self.predictions else None
        # For a token that was answered at the time, the prediction only repeats the answer.
        if not then or then in self.state.answers:
            return None
        predicted = self.predictions[then[0]]
        number = self.number_of(predicted.tags[then[1]], state)
        return None if number is None else (number, round(predicted.confidences[then[1]], 2))

    def number_of(self, name: str, state: State) -> int | None:
        then = self.state.tags.get(name)
        return state.tag(then.tag).tag if then and then.tag in state.all_tags else None

    def tags(self, state: State, sentence: int) -> list[str | None]:
        """The checked ones, and the machine's."""
        guesses = (self.guess(state, (sentence, token)) for token in range(len(state.tokens[sentence])))
        pairs = zip(state.checked(sentence), guesses, strict=True)
        return [name or (state.tag(guess[0]).name if guess else None) for name, guess in pairs]


class Adviser:
    def __init__(self, project: Project, threads: int = 1) -> None:
        self.advice, self.parsing = Advice(), Parsing()
        self.threads = threads
        self.shown: str | None = None
        """The word that is being asked about. It stays first in the queue, where `ask` leaves it alone."""
        self.training = threading.Lock()
        """Held by whoever fits a tagger, as the number of threads is set for the whole process."""
        self._project, self._learner = project, Learner(project, threads)
        self._guesser, self._guesses_wanted = Guesser(project), deque[int]()
        self._stopped, self._review_wanted = threading.Event(), threading.Event()
        self._worker, self._trees_wanted = Worker(), threading.Event()
        self._threads = [threading.Thread(target=run, daemon=True) for run in (self._run, self._run_parser)]

    def start(self) -> None:
        for thread in self._threads:
            thread.start()

    def stop(self, wait: bool = False) -> None:
        self._stopped.set()
        self._worker.stop()
        for thread in self._threads if wait else ():
            thread.join()

    def want_trees(self) -> None:
        """No parser is trained for someone who only tags."""
        self._trees_wanted.set()

    def want_review(self) -> None:
        self._review_wanted.set()

    def want_guesses(self, numbers: Iterable[int]) -> None:
        self._guesses_wanted.extend(numbers)

    def _run(self) -> None:
        last, since = State(), 0.0
        while not self._stopped.wait(_POLL_SECONDS):
            try:
                state = self._project.state()
            except PrgraphError:
                continue  # The page's own requests report it.
            if state is not last:
                last, since = state, time.monotonic()
            old = self.advice.state
            is_due = old.lineage is not state.lineage or state.revision - old.revision >= _STEPS_PER_FIT
            if is_due or time.monotonic() - since > _PAUSE_SECONDS or self._review_wanted.is_set():
                self.catch_up(state)

    def _run_parser(self) -> None:
        while not self._stopped.wait(_POLL_SECONDS):
            # The parser learns from machine tags too, so it waits for the tagger.
            if self._trees_wanted.is_set() and self.advice.state.revision:
                with suppress(PrgraphError):
                    if (state := self._project.state()).key == self.advice.state.key:
                        self._trees_wanted.clear()
                        self.learn_trees(state, self._worker)
        self._worker.stop()

    def learn_trees(self, state: State, fit: Callable[[Job], Fitted] = Job.__call__) -> None:
        advice, old = self.advice, self.parsing
        try:
            if old.is_behind(state):
                self.parsing = learnt(self._project, state, lambda each: advice.tags(state, each), old, fit)
        except Exception as error:
            self.parsing = replace(old, number=old.number + 1, state=state, failure=_explained(error))

    def catch_up(self, state: State) -> None:
        """Questions come first. The review, which takes several fits, is made only now and then."""
        try:
            with self.training:
                if state.lineage is not self.advice.state.lineage:
                    self.advice, self._guesser = Advice(self.advice.number), Guesser(self._project)
                if state is not self.advice.state:
                    self._ask(state)
                self._guess(state)
                behind = len(state.answers) - len(self.advice.reviewed.answers)
                is_wanted = self._review_wanted.is_set()
                self._review_wanted.clear()
                if is_wanted:
                    self._validate(self._project.whole())
                if (is_wanted or not 0 <= behind < _ANSWERS_PER_REVIEW) and state is not self.advice.reviewed:
                    self._review(state)
        except Exception as error:
            # Answers are still saved, and the next one brings another try.
            failed = {"state": state, "reviewed": state, "failure": _explained(error)}
            if state.text is not self.advice.state.text or state.text is not self.advice.reviewed.text:
                failed |= {"questions": (), "sentences": (), "predictions": (), "guesses": {}, "suspects": ()}
            self._publish(**failed)

    def _ask(self, state: State) -> None:
        old = self.advice.state
        is_same = (
            old.text is state.text and old.ledger.tagset is state.ledger.tagset and old.team == state.team
        )
        if (
            is_same
            and not self.advice.failure
            and (old.answers, old.settled) == (state.answers, state.settled)
        ):
            return self._publish(state=state)  # Only other columns have changed.
        labeller = self._learner.taught(state)
        chosen = [_queued(each, state) for each in next_questions(labeller, state, _QUESTIONS)]
        sentences = in_turn(labeller.suggest_sentences(len(state.tokens)), state, state.complete)
        predictions = labeller.predictions() if state.answers or can_learn(self._project, state) else ()
        place = state.text.place(self.shown or "")
        shown = [each for each in (*chosen, *self._project.queue(state)) if each[:2] == place][:1]
        questions = [*shown, *(each for each in chosen if each[:2] != place)]
        with suppress(StorageError):  # The page works on a read-only project too.
            self._project.keep_queue(questions, state)
        guesses = self.advice.guesses if old.text is state.text else {}
        own = {"questions": questions, "sentences": sentences, "predictions": predictions, "guesses": guesses}
        self._publish(state=state, failure=None, **own)

    def _guess(self, state: State) -> None:
        advice, wanted = self.advice, self._guesses_wanted
        numbers = {n for _ in range(len(wanted)) if (n := wanted.popleft()) < len(advice.predictions)}
        if numbers and not advice.failure and len(state.counts()) > 1:
            guesses = self._guesser.guesses(state, advice.predictions, sorted(numbers))
            if guesses != advice.guesses:
                self._publish(guesses=guesses)

    def _review(self, state: State) -> None:
        labeller = self._learner.taught(state)
        suspects = [_queued(each, state) for each in labeller.suspects(_SUSPECTS)]
        if estimate := labeller.estimate():
            with suppress(StorageError):  # It can be worked out again.
                self._project.add_estimate(len(state.answers), estimate.accuracy, estimate.low, estimate.high)
        self._publish(reviewed=state, suspects=suspects)

    def _validate(self, whole: State) -> None:
        if whole is not self.advice.validated:
            found = rejections(self._project, whole) if HEAD in whole.cells and has_validator() else ()
            self._publish(validated=whole, rejections=found)

    def _publish(self, **changes: object) -> None:
        self.advice = replace(self.advice, number=self.advice.number + 1, **changes)  # type: ignore[arg-type]


def _explained(error: Exception) -> str:
    if not isinstance(error, PrgraphError | MemoryError):
        logging.getLogger(__name__).exception("training failed")
    return str(error) or type(error).__name__


def _queued(question: "Question", state: State) -> Queued:
    pairs = zip(question.tags[:_RANKED], question.probabilities, strict=False)
    ranked = [(state.tags[name].tag, round(probability, 3)) for name, probability in pairs]
    return Queued(*question[:2], question.spot_check, ranked if is_informed(question.probabilities) else ())
