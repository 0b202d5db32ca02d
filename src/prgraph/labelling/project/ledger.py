"""All that a project's steps add up to, whoever looks, and in whatever order they came."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from prgraph.labelling.project.log import TAG, Entry, TagChange, Write
from prgraph.labelling.project.words import Text

Subject = tuple[str, str]
"""A word's id and a field."""
MISSING_TAG = "a tag that this needs would be missing from the tag set; undo its uses first"


class Tag(NamedTuple):
    """Answers name a tag by its number, so that renaming or merging it rewrites none of them."""

    tag: int
    name: str
    description: str = ""
    merged_into: int | None = None


class TagSet(NamedTuple):
    tags: dict[int, Tag]
    """Merged ones too."""
    numbers: dict[str, int]
    """Every name that a tag has had."""
    faults: frozenset[str]
    """What had to be put right. No one step may cause that, but two copies together can."""


@dataclass(frozen=True, eq=False)
class Ledger:
    """Never changed once made, so threads can share it."""

    entries: Mapping[str, Entry] = field(default_factory=dict)
    """By key, in the order in which this copy got them."""
    turns: Mapping[str, Entry] = field(default_factory=dict)
    """The last undo or redo of each step."""
    text: Text = field(default_factory=Text)
    tagset: TagSet = TagSet({}, {}, frozenset())
    writes: Mapping[str, Mapping[str, tuple[Write, ...]]] = field(default_factory=dict)
    """By field and word, in the order of their steps. Those that are undone or replaced too."""
    blind: frozenset[Subject] = frozenset()
    tag_steps: Sequence[Entry] = ()

    def after(self, new: Sequence[Entry]) -> tuple["Ledger", Iterable[Subject]]:
        """With what may have another value now."""
        entries, turns = {**self.entries, **{entry.step.key: entry for entry in new}}, dict(self.turns)
        for entry in new:
            if (target := entry.step.target) and entry.step.order > turns.get(
                target, entries[target]
            ).step.order:
                turns[target] = entry
        undone = _undone(turns)
        changed = [*new, *(entries[entry.step.target] for entry in new if entry.step.target)]
        written = [write for entry in new for write in entry.writes]
        writes = {name: dict(self.writes.get(name, {})) for name in {write.field for write in written}}
        for write in written:
            held = (*writes[write.field].get(write.word, ()), write)
            writes[write.field][write.word] = tuple(sorted(held, key=_order)) if held[1:] else held
        every, text = {**self.writes, **writes}, self.text
        if any(entry.lines or entry.mends for entry in changed):
            own = (
                entry for key, entry in entries.items() if key not in undone and (entry.lines or entry.mends)
            )
            text = Text.of((entry.step.key, entry.lines, entry.mends) for entry in sorted(own, key=_order))
        tag_steps = sorted([*self.tag_steps, *(entry for entry in new if entry.tags)], key=_order)
        tagset = _tagset(tag_steps, undone, every.get(TAG, {}))
        tagset = self.tagset if tagset == self.tagset else tagset
        blind = self.blind.union((write.word, write.field) for write in written if write.is_blind)
        touched = dict.fromkeys((write.word, write.field) for entry in changed for write in entry.writes)
        return Ledger(entries, turns, text, tagset, every, blind, tag_steps), touched

    @cached_property
    def undone(self) -> frozenset[str]:
        return _undone(self.turns)

    def history(self, word: str, field: str) -> tuple[Write, ...]:
        return self.writes.get(field, {}).get(word, ())

    def standing(self, writes: Iterable[Write]) -> list[Write]:
        return [write for write in writes if write.step.key not in self.undone]

    def ancestry(self, key: str) -> list[Entry]:
        """That step and all that its copy had before it."""
        wanted, found = {key}, []
        for entry in reversed(list(self.entries.values())):
            if entry.step.key in wanted:
                wanted.update(entry.step.parents)
                found.append(entry)
        return found[::-1]


def holding(standing: Sequence[Write]) -> Sequence[Write]:
    """Those that none of the others replaces."""
    if len(standing) < 2:
        return standing
    replaced = {key for write in standing for key in write.replaces}
    return [write for write in standing if write.step.key not in replaced]


def _order(item: Entry | Write) -> tuple[int, str]:
    return item.step.order


def _undone(turns: Mapping[str, Entry]) -> frozenset[str]:
    return frozenset(key for key, turn in turns.items() if turn.step.kind == "undo")


def _tagset(
    steps: Sequence[Entry], undone: frozenset[str], writes: Mapping[str, tuple[Write, ...]]
) -> TagSet:
    standing = [change for entry in steps if entry.step.key not in undone for change in entry.tags]
    every = [change for entry in steps for change in entry.tags]
    first = {change.tag: change for change in reversed(every)}
    # A tag whose step is undone comes back if anything needs it.
    if gone := first.keys() - {change.tag for change in standing if _adds(change)}:
        uses = (held for held in writes.values() if any(write.value in gone for write in held))
        needed = {
            write.value for held in uses for write in holding([w for w in held if w.step.key not in undone])
        }
        needed |= {number for change in standing for number in (change.tag, change.merged_into)}
    else:
        needed = set()
    faults = {MISSING_TAG} if gone & needed else set()
    tags = {
        number: Tag(number, first[number].name or "", first[number].description or "")
        for number in dict.fromkeys(change.tag for change in every)
        if number not in gone - needed
    }
    for change in standing:
        heir = change.merged_into
        while heir in tags and heir != change.tag:
            heir = tags[heir].merged_into
        if heir is None:
            tags[change.tag] = tags[change.tag]._replace(**change.parts)  # type: ignore[arg-type]
        else:  # It would close a circle.
            faults.add(MISSING_TAG)
    uses_of_name = Counter[str]()
    for tag in [tag for tag in tags.values() if tag.merged_into is None]:
        uses_of_name[tag.name] += 1
        if uses_of_name[tag.name] > 1:
            faults.add(f"two tags would be named {tag.name!r}; merge them, or rename one")
            tags[tag.tag] = tag._replace(name=f"{tag.name}~{uses_of_name[tag.name]}")
    return TagSet(tags, {change.name: change.tag for change in standing if change.name}, frozenset(faults))


def _adds(change: TagChange) -> bool:
    return None not in (change.name, change.description)
