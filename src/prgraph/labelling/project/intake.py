"""Checked values that come in files, each weighed against the state that its file was made from."""

import hashlib
import os
from collections.abc import Iterator
from pathlib import Path

from prgraph.formats.messages import advice, count_of, warn
from prgraph.labelling.project.state import TAG, Slot, State, Value, WordChange
from prgraph.labelling.project.store import Project

_MOST_NAMED = 30


class Source:
    """What a file's author has seen: the state that it was exported from, and the file itself."""

    def __init__(self, path: str, project: Project | None, exported_from: str | None = None) -> None:
        # A digest, as projects are passed on and their maker's folders are no one else's business.
        digest = hashlib.sha256(os.fsencode(Path(path).resolve())).hexdigest()[:12]
        self.file = digest if Path(path).is_file() else None
        self.origin = (project and exported_from and project.state_at(exported_from)) or State()
        self._given = project.given_by(self.file, self.origin.revision) if project and self.file else {}

    def saw(self, slot: Slot) -> Value:
        return self._given[slot] if slot in self._given else self.origin.value(*slot)


class Intake:
    """Sorts values into those to write, and those to leave out and show."""

    def __init__(self, replace: bool = False) -> None:
        """With `replace`, the user has been shown the stale values, and wants them all the same."""
        self._replace = replace
        self.changes: dict[Slot, WordChange] = {}
        self.new = self.same = self.outdated = 0
        self.changed: list[str] = []
        self.stale: list[str] = []

    def offer(
        self, state: State, source: Source, where: str, slot: Slot, value: Value, spot_check: bool = False
    ) -> None:
        change = WordChange(*slot, value, source.saw(slot), spot_check, source.file)
        rival = self.changes.get(slot)
        held = rival.value if rival else state.value(*slot)
        if value == held:
            self.same += 1
        elif value == state.current(change.was):
            self.outdated += 1
        elif held is None:
            self.new += 1
            self.changes[slot] = change._replace(was=None)
        elif rival or (state.is_stale(change) and not self._replace):
            news = f"{state.spelt(value)} here, but {state.spelt(held)} in the project"
            self.stale.append(f"{where}: {_named(state, slot)} is {news}")
        else:
            news = f"from {state.spelt(held)} to {state.spelt(value)}"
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
