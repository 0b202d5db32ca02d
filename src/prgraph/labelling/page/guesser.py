"""Machine lemmas and features for the sentences on the screen."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import TYPE_CHECKING

from prgraph.formats import Sentence
from prgraph.labelling.project import columns
from prgraph.labelling.project.state import State
from prgraph.labelling.project.store import Project

if TYPE_CHECKING:
    from prgraph.api.pipeline import Pipeline
    from prgraph.tagging.component import TaggedSentence

# Of checked text, and as many of raw text. An export learns from all of it.
_MOST_WORDS = 3_000
_CHANGE_PER_FIT = 0.1


class Guesser:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._pipeline: Pipeline | None = None
        self._taught = State()
        self._guesses: dict[int, Sentence] = {}

    def guesses(
        self, state: State, predictions: Sequence["TaggedSentence"], numbers: Iterable[int]
    ) -> Mapping[int, Sentence]:
        """Filled copies, each with the tags that its values follow from."""

        def tagged(numbers: Iterable[int]) -> list[Sentence]:
            sentences = columns.checked_sentences(self._project, state, numbers := list(numbers))
            for number, sentence in zip(numbers, sentences, strict=True):
                sentence.tags = list(predictions[number].tags)
            return list(map(columns.bare, sentences))

        if self._is_behind(state):
            self._taught, self._pipeline, self._guesses = state, None, {}
            latest = dict.fromkeys(number for cells in state.cells.values() for number, _ in reversed(cells))
            others = (number for number in range(len(state.tokens)) if number not in latest)
            self._pipeline = self._fit(tagged(chain(_capped(latest, state), _capped(others, state))))
        stale = [n for n in numbers if n not in self._guesses or self._guesses[n].tags != predictions[n].tags]
        if stale and self._pipeline:
            filled = columns.filled(self._pipeline, tagged(stale))
            self._guesses = self._guesses | dict(zip(stale, filled, strict=True))
        return self._guesses

    def _fit(self, sentences: list[Sentence]) -> "Pipeline | None":
        from prgraph.api.trainer import Trainer

        if not (names := columns.learnable(sentences, self._project.column)):
            return None
        # Every word is given its tag, so the cheapest tagger will do.
        trainer = Trainer("crf", {"order": 1}, columns=("upos", *names), keeps_rare_words=True)
        return trainer.fit(sentences).pipeline

    def _is_behind(self, state: State) -> bool:
        old = self._taught
        if old.all_tags != state.all_tags or old.cells.keys() != state.cells.keys():
            return True
        return any(
            len(cells.items() ^ old.cells[name].items()) > _CHANGE_PER_FIT * min(len(cells), _MOST_WORDS)
            for name, cells in state.cells.items()
            if cells is not old.cells[name]
        )


def _capped(numbers: Iterable[int], state: State) -> Iterator[int]:
    words = 0
    for number in numbers:
        yield number
        if (words := words + len(state.tokens[number])) > _MOST_WORDS:
            return
