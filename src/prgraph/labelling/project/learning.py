"""The one place where a project makes its `Labeller` and its trainers, and the questions that it asks."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice, takewhile
from typing import TYPE_CHECKING, Any

from prgraph.labelling.project.aids import encoder_of, relatives
from prgraph.labelling.project.state import Answer, State
from prgraph.labelling.project.store import Project
from prgraph.labelling.project.team import chance
from prgraph.labelling.project.words import Place

if TYPE_CHECKING:
    from prgraph.api.trainer import Trainer
    from prgraph.labelling.labeller import Labeller, Question

PAGE_QUEUE = 25
"""How many questions the page holds."""


def labeller_of(project: Project, state: State, threads: int) -> "Labeller":
    from prgraph.labelling.labeller import Labeller

    return Labeller(
        state.tokens,
        list(state.tags),
        threads=threads,
        related=relatives(project),
        encoder=encoder_of(project),
    )


def trainer_of(project: Project, columns: Sequence[str], **settings: Any) -> "Trainer":
    """For the tags and these other columns. The page sends it to another process, so it must pickle."""
    from prgraph.api.trainer import Trainer
    from prgraph.related.treebanks import Related

    if encoder := encoder_of(project):
        settings["parameters"] = {**settings.get("parameters", {}), "encoder": encoder}
    related = Related.of(relatives(project), frozenset(project.whole().tags))
    return Trainer(columns=("upos", *columns), language=project.language, related=related, **settings)


def can_learn(project: Project, state: State) -> bool:
    """Whether a trainer has two tags to tell apart."""
    lent = {tag for sentence in relatives(project) or () for tag in sentence.tags}
    return len(lent.intersection(state.tags)) > 1 or len(state.counts()) > 1


class Learner:
    """Keeps one labeller, and its features, for as long as the text and the tag set stay the same.

    Its machine tags follow from the state alone, so an export has those that the page shows.
    """

    def __init__(self, project: Project, threads: int = 1) -> None:
        self._project, self.threads = project, threads
        self._labeller: Labeller | None = None
        self._state = State()

    def taught(self, state: State) -> "Labeller":
        old, labeller = self._state, self._labeller
        known: Mapping[Place, Answer] = old.answers
        # If this fails half-way, the next call starts afresh.
        self._labeller = None
        if not labeller or old.tokens is not state.tokens or old.all_tags != state.all_tags:
            labeller, known = labeller_of(self._project, state, self.threads), {}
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
    """An annotator in a team gets their own sentences' words, and the shared ones in everyone's order."""
    closed, reserved = state.settled - state.handed_out - state.answers.keys(), set(reserved)
    if not state.team.has(state.author):
        return _chosen(labeller, state, count, closed, reserved)
    foreign = (number for name, part in state.parts.items() if name != state.author for number in part)
    own, shared = (
        _chosen(labeller, state, count, closed.union(_places(foreign, state)), reserved),
        shared_words(state),
    )
    done = [
        sum(place in state.settled for place in part)
        for part in (_places(state.parts.get(state.author, ()), state), shared)
    ]
    blind = (
        labeller._question_about(*place)
        for place in shared
        if place not in state.settled and place not in reserved
    )
    return list(islice(state.team.mixed(own, blind, sum(done), done[1]), count))


def shared_words(state: State) -> list[Place]:
    return sorted(_places(state.parts.get(None, ()), state), key=lambda place: chance(state.text.id(*place)))


def in_turn(ranked: Sequence[int], state: State, done: frozenset[int]) -> list[int]:
    """Of these sentences, those for this annotator. Shared ones come in the text's order, as for everyone."""
    if not state.team.has(state.author):
        return list(ranked)
    own, shared, wanted = set(state.parts.get(state.author, ())), state.parts.get(None, ()), set(ranked)
    counts = len(done & own), len(done.intersection(shared))
    lists = (number for number in ranked if number in own), (number for number in shared if number in wanted)
    return list(state.team.mixed(*lists, sum(counts), counts[1]))


def _places(sentences: Iterable[int], state: State) -> Iterator[Place]:
    return ((number, token) for number in sentences for token in range(len(state.tokens[number])))


def _chosen(
    labeller: "Labeller", state: State, count: int, closed: Iterable[Place], reserved: Iterable[Place]
) -> list["Question"]:
    """Spot checks fall due by the last one answered: a page that runs ahead of a list misses fixed places."""
    suggested = labeller.suggest(count, exclude=closed, pending=state.handed_out.union(reserved))
    questions = [question for question in suggested if not question.spot_check]
    checks = [question for question in suggested if question.spot_check]
    gap, latest = round(len(questions) / max(1, len(checks))), reversed(list(state.answers.values()))
    since = sum(1 for _ in takewhile(lambda answer: not answer.spot_check, latest))
    for number, check in enumerate(checks):
        questions.insert(max(0, gap - since) + number * (gap + 1), check)
    return questions


def is_informed(probabilities: list[float]) -> bool:
    """Before the first answers all tags are alike, and to suggest one would only mislead."""
    return probabilities[0] > probabilities[1]
