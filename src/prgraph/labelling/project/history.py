"""A project's steps as an annotator's page lists them. Each has their own answers, and all share the rest."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, takewhile
from typing import NamedTuple

from prgraph.labelling.project.alteration import CAN_BE_UNDONE
from prgraph.labelling.project.log import Entry
from prgraph.labelling.project.state import State
from prgraph.labelling.project.words import Place


class Listed(NamedTuple):
    key: str
    time: str
    author: str
    kind: str
    summary: str
    is_undone: bool
    is_set_aside: bool
    """Whether a mend of it clashes with one from another copy."""
    word: str | None
    place: Place | None


def history(state: State, limit: int, kinds: Sequence[str] = CAN_BE_UNDONE) -> list[Listed]:
    """The last steps of these kinds, undone or not, newest first."""
    own = (each for each in _backwards(state) if each.step.kind != "answers" or _is_own(each, state))
    return _listed((each for each in own if each.step.kind in kinds), state, limit)


def undoable(state: State, limit: int) -> list[Listed]:
    """The last steps about words that stand, newest first."""
    own = (
        each for each in _backwards(state) if _is_own(each, state) and each.step.kind in ("answers", "mend")
    )
    return _listed((each for each in own if each.step.key not in state.ledger.undone), state, limit)


def redoable(state: State, limit: int) -> list[Listed]:
    """The steps that have been undone since the last new one, in the order in which to redo them."""
    own = (each for each in _backwards(state) if _is_own(each, state))
    targets = dict.fromkeys(each.step.target for each in takewhile(lambda each: each.step.target, own))
    return _listed((state.ledger.entries[key] for key in targets if key in state.ledger.undone), state, limit)


def _backwards(state: State) -> Iterator[Entry]:
    return reversed(state.ledger.entries.values())  # type: ignore[call-overload]


def _is_own(entry: Entry, state: State) -> bool:
    return entry.step.author == state.author


def _listed(entries: Iterable[Entry], state: State, limit: int) -> list[Listed]:
    def listed(entry: Entry) -> Listed:
        step, word = entry.step, entry.writes[0].word if entry.writes else None
        place = state.text.place(word) if word else None
        standing = step.key in state.ledger.undone, step.key in state.text.clashes
        return Listed(
            step.key, step.time, step.author, step.kind, step.summary, *standing, place and word, place
        )

    return list(map(listed, islice(entries, limit)))
