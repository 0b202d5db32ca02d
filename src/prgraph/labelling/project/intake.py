"""Checked values that come in files, each weighed against the state that its file was made from."""

import hashlib
import os
from collections.abc import Iterator
from pathlib import Path

from prgraph.formats.messages import advice, count_of, warn
from prgraph.labelling.project.log import OUT, TAG, Value
from prgraph.labelling.project.state import Slot, State, WordChange
from prgraph.labelling.project.store import Project

_MOST_NAMED = 30


class Source:
    """What a file's author has seen: the state that it was exported from, and the file itself."""

    def __init__(self, path: str, project: Project | None, exported_from: str | None = None) -> None:
        # A digest, as projects are passed on and their maker's folders are no one else's business.
        digest = hashlib.sha256(os.fsencode(Path(path).resolve())).hexdigest()[:12]
        self.file = digest if Path(path).is_file() else None
        self.origin = (project and exported_from and project.state_at(exported_from)) or State()

    def saw(self, slot: Slot, state: State, at_first: Value = None) -> Value:
        """What the file last gave the word since it was exported or handed out, or else what it had then."""
        word, ledger = state.text.id(*slot[:2]), state.ledger
        asked = max((write.step.clock for write in state.visible(word, OUT) if write.value), default=0)
        for write in reversed(ledger.standing(state.visible(word, slot[2]))):
            is_new = write.step.clock > asked and write.step.key not in self.origin.ledger.entries
            if self.file and write.file == self.file and is_new:
                return write.value
        place = self.origin.text.place(word)
        return self.origin.value(*place, slot[2]) if place else at_first


class Intake:
    """Sorts values into those to write, and those to leave out and show."""

    def __init__(self, replace: bool = False) -> None:
        """With `replace`, the user has been shown the stale values, and wants them all the same."""
        self._replace = replace
        self.changes: dict[Slot, WordChange] = {}
        self.new = self.same = self.outdated = 0
        self.changed: list[str] = []
        self.stale: list[str] = []

    def offer(self, state: State, where: str, change: WordChange) -> None:
        """The change has what its file's author saw."""
        slot, value, field = change.slot, change.value, change.field
        rival = self.changes.get(slot)
        held = rival.value if rival else state.value(*slot)
        if value == held:
            self.same += 1
        elif value == state.current(change.was):
            self.outdated += 1
        elif held is None and slot in state.disputes and state.author is None and not self._replace:
            self.stale.append(f"{where}: the annotators disagree on {_named(state, slot)}")
        elif held is None:
            self.new += 1
            self.changes[slot] = change._replace(was=None)
        elif rival or (state.is_stale(change) and not self._replace):
            news = f"{state.spelt(value, field)} here, but {state.spelt(held, field)} in the project"
            self.stale.append(f"{where}: {_named(state, slot)} is {news}")
        else:
            news = f"from {state.spelt(held, field)} to {state.spelt(value, field)}"
            self.changed.append(f"{where}: changed {_named(state, slot)} {news}")
            self.changes[slot] = change._replace(was=held)

    def report(self) -> Iterator[str]:
        """Names each word that changed, and warns of each that did not."""
        yield from _shortened(self.changed)
        for line in _shortened(self.stale):
            warn(line)
        if self.stale:
            remedy = advice("; to take the file's in their place, add {}", "replace", True)
            warn(f"the project keeps {count_of(len(self.stale), 'answer')} that the file contradicts{remedy}")


def _named(state: State, slot: Slot) -> str:
    word = repr(state.word(*slot[:2])[:40])
    return word if slot[2] == TAG else f"{slot[2].upper()} of {word}"


def _shortened(lines: list[str]) -> list[str]:
    more = len(lines) - _MOST_NAMED
    return lines[:_MOST_NAMED] + [f"and {more:,} more"] * (more > 0)
