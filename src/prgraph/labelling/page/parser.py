"""The page's parser: when it learns, from which sentences, and which heads it is least sure of."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import TYPE_CHECKING

from prgraph.formats import Sentence
from prgraph.formats.trees import TREE_COLUMNS
from prgraph.labelling.page.fitting import Fitted, Job
from prgraph.labelling.page.guesser import capped, share_changed
from prgraph.labelling.project import columns
from prgraph.labelling.project.aids import lent_columns
from prgraph.labelling.project.learning import can_learn, trainer_of
from prgraph.labelling.project.log import HEAD, TAG
from prgraph.labelling.project.state import State
from prgraph.labelling.project.store import Project

if TYPE_CHECKING:
    from prgraph.api.pipeline import Pipeline
    from prgraph.api.trainer import Trainer

# An export learns from all the trees and all the text.
_TREE_WORDS, RAW_WORDS, _CANDIDATE_WORDS = 10_000, 50_000, 4_000
_CHANGE_PER_FIT = 0.02
_LONGEST_ASKED = 60
Tags = Callable[[int], list[str | None]]
"""A sentence's tags: the checked ones, and the machine's."""


@dataclass(frozen=True)
class Parsing:
    """What was learnt from `state`, which may be some trees behind the project."""

    number: int = 0
    state: State = field(default_factory=State)
    pipeline: "Pipeline | None" = None
    doubts: Sequence[str] = ()
    """The ids of the words whose heads to ask for. Each sentence has a turn before any has a second."""
    failure: str | None = None

    def is_behind(self, state: State) -> bool:
        old = self.state
        if old.lineage is not state.lineage or old.all_tags != state.all_tags or old.team != state.team:
            return True
        least = _CHANGE_PER_FIT if self.pipeline else 0
        changes = (share_changed(old, state, name, _TREE_WORDS) for name in (*TREE_COLUMNS, TAG))
        return old is not state and (
            len(old.tokens) < len(state.tokens) or any(each > least for each in changes)
        )

    def parsed(self, project: Project, state: State, number: int, tags: Tags) -> Sentence | None:
        """The likeliest tree that has the sentence's checked arcs."""
        if not self.pipeline or self.state.lineage is not state.lineage:
            return None
        return columns.filled(self.pipeline, _tagged(project, state, [number], tags), confidence=True)[0]


def quick_trainer(project: Project, names: Sequence[str]) -> "Trainer":
    """Without J, which takes three times as long for under a point."""
    from prgraph.learning.lesson import ParserSettings

    quick = {"method": "crf_plus", "parameters": {"order": 1}, "parsing": ParserSettings(raw_tokens=0)}
    return trainer_of(
        project, [name for name in names if name in ("feats", *TREE_COLUMNS)], keeps_rare_words=True, **quick
    )


def learnt(project: Project, state: State, tags: Tags, old: Parsing, fit: Callable[[Job], Fitted]) -> Parsing:
    latest = dict.fromkeys(number for number, _ in reversed(list(state.cells.get(HEAD, ()))))
    trees = _tagged(project, state, sorted(capped(latest, state, _TREE_WORDS)), tags)
    others = capped((number for number in range(len(state.tokens)) if number not in latest), state, RAW_WORDS)
    sentences = [*trees, *columns.checked_sentences(project, state, list(others))]
    names = columns.learnable(sentences, project.column, lent_columns(project))
    if HEAD not in names or not can_learn(project, state):
        return Parsing(old.number + 1, state)
    own = state.parts.get(state.author, ()) if state.team.has(state.author) else range(len(state.tokens))
    headed, is_short = (
        state.whole(state.cells.get(HEAD, ())),
        lambda n: 1 < len(state.tokens[n]) <= _LONGEST_ASKED,
    )
    # Sentences that have had no question yet come first, so that the candidates move through the text.
    waiting = sorted((n for n in own if n not in headed and is_short(n)), key=lambda number: number in latest)
    asked = list(capped(waiting, state, _CANDIDATE_WORDS))
    pipeline, confidences = fit(
        Job(quick_trainer(project, names), sentences, _tagged(project, state, asked, tags))
    )
    turns = chain.from_iterable(
        (
            (turn, *pair)
            for turn, pair in enumerate(sorted(zip(row, state.text.lines[number].ids, strict=True)))
        )
        for number, row in zip(asked, confidences, strict=True)
    )
    new = Parsing(old.number + 1, state, pipeline, [word for _, _, word in sorted(turns)])
    if not old.pipeline:  # The first parse loads the kernels, which no request should wait for.
        new.parsed(
            project, state, min(range(len(state.tokens)), key=lambda n: abs(len(state.tokens[n]) - 9)), tags
        )
    return new


def _tagged(project: Project, state: State, numbers: Sequence[int], tags: Tags) -> list[Sentence]:
    pairs = zip(numbers, columns.checked_sentences(project, state, numbers), strict=True)
    return [replace(columns.bare(sentence), tags=tags(number)) for number, sentence in pairs]
