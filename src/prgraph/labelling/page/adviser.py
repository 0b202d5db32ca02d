"""Training behind the page, on a thread of its own, so that no request waits for it."""

import logging
import threading
import time
from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from prgraph.base.errors import PrgraphError
from prgraph.formats import Sentence
from prgraph.labelling.page.guesser import Guesser
from prgraph.labelling.project.database import StorageError
from prgraph.labelling.project.learning import Learner, is_informed, next_questions
from prgraph.labelling.project.state import Place, State
from prgraph.labelling.project.store import Project, Queued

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
    failure: str | None = None


class Adviser:
    def __init__(self, project: Project, threads: int = 1) -> None:
        self.advice = Advice()
        self.threads = threads
        self.shown: Place | None = None
        """The question on the screen. It stays at the head of the queue, where `ask` leaves it alone."""
        self.training = threading.Lock()
        """Held by whoever fits a tagger, as the number of threads is set for the whole process."""
        self._project, self._learner = project, Learner(threads)
        self._guesser, self._guesses_wanted = Guesser(project), deque[int]()
        self._stopped, self._review_wanted = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._run, name="adviser", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self, wait: bool = False) -> None:
        self._stopped.set()
        if wait:
            self._thread.join()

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
                is_due = self._review_wanted.is_set() or not 0 <= behind < _ANSWERS_PER_REVIEW
                self._review_wanted.clear()
                if is_due and state is not self.advice.reviewed:
                    self._review(state)
        except Exception as error:
            # Answers are still saved, and the next one brings another try.
            if not isinstance(error, PrgraphError | MemoryError):
                logging.getLogger(__name__).exception("training failed")
            self._publish(state=state, reviewed=state, failure=str(error) or type(error).__name__)

    def _ask(self, state: State) -> None:
        labeller = self._learner.taught(state)
        chosen = [_queued(each, state) for each in next_questions(labeller, state, _QUESTIONS)]
        sentences = labeller.suggest_sentences(len(state.tokens))
        predictions = labeller.predictions() if state.answers else ()
        place = self.shown
        shown = [each for each in (*chosen, *self._project.queue()) if each[:2] == place][:1]
        questions = [*shown, *(each for each in chosen if each[:2] != place)]
        with suppress(StorageError):  # The page works on a read-only project too.
            self._project.keep_queue(questions, state)
        self._publish(
            state=state, questions=questions, sentences=sentences, predictions=predictions, failure=None
        )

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

    def _publish(self, **changes: object) -> None:
        self.advice = replace(self.advice, number=self.advice.number + 1, **changes)  # type: ignore[arg-type]


def _queued(question: "Question", state: State) -> Queued:
    pairs = zip(question.tags[:_RANKED], question.probabilities, strict=False)
    ranked = [(state.tags[name].tag, round(probability, 3)) for name, probability in pairs]
    return Queued(*question[:2], question.spot_check, ranked if is_informed(question.probabilities) else ())
