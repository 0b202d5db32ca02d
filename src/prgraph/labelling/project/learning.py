"""A `Labeller` that follows a project's answers."""

from collections.abc import Iterable
from itertools import takewhile
from typing import TYPE_CHECKING

from prgraph.labelling.project.state import Answer, Place, State

if TYPE_CHECKING:
    from prgraph.labelling.labeller import Labeller, Question

PAGE_QUEUE = 25
"""How many questions the page holds."""


class Learner:
    """Keeps one labeller, and its features, for as long as the text and the tag set stay the same.

    Its machine tags follow from the state alone, so an export has those that the page shows.
    """

    def __init__(self, threads: int = 1) -> None:
        self._threads = threads
        self._labeller: Labeller | None = None
        self._state = State()

    def taught(self, state: State) -> "Labeller":
        from prgraph.labelling.labeller import Labeller

        old, labeller = self._state, self._labeller
        known: dict[Place, Answer] = old.answers
        # If this fails half-way, the next call starts afresh.
        self._labeller = None
        if not labeller or old.tokens is not state.tokens or old.all_tags != state.all_tags:
            labeller, known = Labeller(state.tokens, list(state.tags), threads=self._threads), {}
        for place in known.keys() - state.answers.keys():
            labeller.answer(*place, None)
        for place, answer in state.answers.items():
            if known.get(place) != answer:
                labeller.answer(*place, state.tag(answer.tag).name, spot_check=bool(answer.spot_check))
        if known != state.answers:
            labeller._start_afresh()
        self._labeller, self._state = labeller, state
        return labeller


def next_questions(
    labeller: "Labeller", state: State, count: int, reserved: Iterable[Place] = ()
) -> list["Question"]:
    """Spot checks fall due by the last one answered: a page that runs ahead of a list misses fixed places."""
    suggested = labeller.suggest(count, exclude=state.skipped, pending=state.handed_out.union(reserved))
    questions = [question for question in suggested if not question.spot_check]
    checks = [question for question in suggested if question.spot_check]
    gap = round(len(questions) / max(1, len(checks)))
    since = sum(1 for _ in takewhile(lambda answer: not answer.spot_check, reversed(state.answers.values())))
    for number, check in enumerate(checks):
        questions.insert(max(0, gap - since) + number * (gap + 1), check)
    return questions


def is_informed(probabilities: list[float]) -> bool:
    """Before the first answers all tags are alike, and to suggest one would only mislead."""
    return probabilities[0] > probabilities[1]
