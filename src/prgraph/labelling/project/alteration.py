"""A step as its author means it, and as the log then has it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime

from prgraph.base.errors import InputError
from prgraph.formats import Sentence
from prgraph.formats.messages import count_of
from prgraph.labelling.project.ledger import MISSING_TAG, Tag
from prgraph.labelling.project.log import NOTES, TAG, TEAM, Entry, Step, TagChange, Value, Write
from prgraph.labelling.project.state import State, WordChange
from prgraph.labelling.project.words import Line, Mend, digest

CAN_BE_UNDONE = ("answers", "mend", "tags", "sheet")


class StaleError(InputError):
    """A step was made from values that have changed since."""

    def __init__(self, message: str, held: Sequence[Value] = ()) -> None:
        super().__init__(message)
        self.held = held
        """What the project now has in the place of each of the step's changes."""


@dataclass(frozen=True, kw_only=True)
class Alteration:
    kind: str
    summary: str = ""
    sentences: Sequence[Sentence] = ()
    changes: Sequence[WordChange] = ()
    """Their places count the new sentences."""
    mends: Sequence[Mend] = ()
    tags: Sequence[TagChange] = ()
    tags_seen: Sequence[Tag] = ()
    """The tags that it changes, as its author saw them."""
    team: Mapping[str, str | None] = field(default_factory=dict)
    """Who joins, or with None leaves. The empty name has the overlap."""
    target: str | None = None
    """The key of the step to undo or redo."""


Edit = Callable[[State], Alteration | None]
"""Works out a step from the newest state, while no other process can write."""


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def next_step(
    state: State, key: str, author: str, kind: str, summary: str, target: str | None = None
) -> Step:
    last = state.ledger.entries.get(state.key)
    clock, parents = (last.step.clock + 1, (state.key,)) if last else (1, ())
    return Step(key, clock, parents, now(), author, kind, summary, target)


def new_lines(sentences: Sequence[Sentence], state: State) -> list[Line]:
    """The first text counts from 1. Letters set each later one apart from what another copy may add."""
    added = state.text.added
    stem = digest(len(added), [each.tokens for each in sentences], length=6) if added and sentences else ""
    return [Line(f"{stem}{number}", each.tokens) for number, each in enumerate(sentences, 1)]


def entry_of(alteration: Alteration, state: State, key: str, author: str) -> Entry | None:
    """None if there is nothing to do."""
    summary = alteration.summary
    if alteration.target is not None:
        target = state.ledger.entries.get(alteration.target)
        is_idle = (alteration.target in state.ledger.undone) == (alteration.kind == "undo")
        if not target or target.step.kind not in CAN_BE_UNDONE or is_idle:
            return None  # The step was refused, or another tab was first.
        summary = _overtaken(target, state)
    _refuse_stale(alteration, state)
    step, lines = (
        next_step(state, key, author, alteration.kind, summary, alteration.target),
        new_lines(alteration.sentences, state),
    )
    text, may_hide = state.text.with_lines(lines), state.team.has(state.author)
    writes = [Write(step, name, TEAM, value) for name, value in alteration.team.items()]
    tags = {None, *state.all_tags, *(change.tag for change in alteration.tags)}
    for change in {change.slot: change for change in alteration.changes}.values():
        if change.field == TAG and change.value not in tags:
            raise InputError(MISSING_TAG)
        word = text.id(*change[:2])
        earlier = _replaced(word, change, state)
        is_blind = may_hide and state.team.is_shared(word)
        about = change.spot_check, is_blind, change.file, tuple(write.step.key for write in earlier)
        writes.append(Write(step, word, change.field, change.value, *about))
    return Entry(step, lines, alteration.mends, alteration.tags, writes)


def _replaced(word: str, change: WordChange, state: State) -> list[Write]:
    """All that its author could see. Only one who looks at the whole ends a disagreement."""
    sides = state.disputes.get(change.slot, ()) if state.author is not None else ()
    rivals = [each for each in sides if each.step.author != state.author]
    return [write for write in state.visible(word, change.field) if write not in rivals]


def _overtaken(entry: Entry, state: State) -> str:
    """Later work stays as it is when a step is undone or redone, and the user must be told so."""
    ledger, step = state.ledger, entry.step
    later = (each for each in ledger.tag_steps if each.step.order > step.order)
    standing = (change for each in later if each.step.key not in ledger.undone for change in each.tags)
    parts = {(change.tag, part) for change in standing for part in change.parts}
    hidden = [(change.tag, part) in parts for change in entry.tags for part in change.parts]
    hidden += [
        any(step.key in other.replaces for other in ledger.standing(ledger.history(write.word, write.field)))
        for write in entry.writes
        if write.value is not None or write.field not in NOTES
    ]
    if hidden and all(hidden):
        raise StaleError("a later change has taken its place; undo that one first")
    return f"but for {count_of(sum(hidden), 'value')} changed since" if any(hidden) else ""


def _refuse_stale(step: Alteration, state: State) -> None:
    for seen in step.tags_seen:
        if (found := state.tag(seen.tag)) != seen:
            fate = "merged into" if found.tag != seen.tag else "renamed" if found.name != seen.name else None
            news = f"{fate} {found.name}" if fate else "given another description"
            raise StaleError(f"the tag {seen.name} has been {news} since")
    if stale := [change for change in step.changes if change.field not in NOTES and state.is_stale(change)]:
        first, held = stale[0], [state.value(*change.slot) for change in step.changes]
        what = "tag" if first.field == TAG else first.field.upper()
        news = f"has been set to {state.spelt(state.value(*first.slot), first.field)} elsewhere"
        others = f", and {count_of(len(stale) - 1, 'more value')} changed" * (len(stale) > 1)
        raise StaleError(f"the {what} of {state.word(*first[:2])!r} {news}{others}", held)
