"""Machine lemmas and features for the sentences on the screen."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING

from prgraph.formats import Sentence
from prgraph.formats.annotations import OTHER_COLUMNS
from prgraph.labelling.project import columns
from prgraph.labelling.project.learning import trainer_of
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
        self._text = self._taught.text
        self._guesses: dict[int, Sentence] = {}

    def guesses(
        self, state: State, predictions: Sequence["TaggedSentence"], numbers: Iterable[int]
    ) -> Mapping[int, Sentence]:
        """Filled copies, each with the tags that its values follow from."""

        def tagged(numbers: Iterable[int]) -> list[Sentence]:
            sentences = columns.checked_sentences(self._project, state, numbers := list(numbers))
            for number, sentence in zip(numbers, sentences, strict=True):
                sentence.tags = list(predictions[number].tags)
                sentence.columns = {
                    name: row for name, row in sentence.columns.items() if name in OTHER_COLUMNS
                }
            return list(map(columns.bare, sentences))

        if state.text is not self._text:
            self._text, self._guesses = state.text, {}
        if self._is_behind(state):
            self._taught, self._pipeline, self._guesses = state, None, {}
            own = (list(state.cells.get(name, ())) for name in OTHER_COLUMNS)
            latest = dict.fromkeys(number for cells in own for number, _ in reversed(cells))
            others = (number for number in range(len(state.tokens)) if number not in latest)
            self._pipeline = self._fit(
                tagged(chain(capped(latest, state, _MOST_WORDS), capped(others, state, _MOST_WORDS)))
            )
        stale = [n for n in numbers if n not in self._guesses or self._guesses[n].tags != predictions[n].tags]
        if stale and self._pipeline:
            filled = columns.filled(self._pipeline, tagged(stale))
            self._guesses = self._guesses | dict(zip(stale, filled, strict=True))
        return self._guesses

    def _fit(self, sentences: list[Sentence]) -> "Pipeline | None":
        if not (names := columns.learnable(sentences, self._project.column)):
            return None
        # Every word is given its tag, so the cheapest tagger will do.
        trainer = trainer_of(self._project, names, keeps_rare_words=True)
        if trainer.related and "feats" in names:
            return replace(trainer, method="crf_plus", parameters={}).fit(sentences).pipeline
        trainer = replace(trainer, method="crf", parameters={"order": 1}, related=None)
        return trainer.fit(sentences).pipeline

    def _is_behind(self, state: State) -> bool:
        old = self._taught
        changes = (share_changed(old, state, name, _MOST_WORDS) for name in OTHER_COLUMNS)
        return old.all_tags != state.all_tags or any(change > _CHANGE_PER_FIT for change in changes)


def share_changed(old: State, new: State, field: str, most: int) -> float:
    """Of a field's values, of which no more than `most` are learnt from."""
    then, now = (state.given.get(field, {}) for state in (old, new))
    if then is now:
        return 0
    if old.text is not new.text:
        then = {new.text.moved(place, old.text): value for place, value in then.items()}  # type: ignore[misc]
    return len(then.items() ^ now.items()) / max(1, min(len(now), most))


def capped(numbers: Iterable[int], state: State, most: int) -> Iterator[int]:
    words = 0
    for number in numbers:
        yield number
        if (words := words + len(state.tokens[number])) > most:
            return
