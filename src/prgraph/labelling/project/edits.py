"""The steps that a user takes one at a time. Each takes the state last, and gives the step to record."""

import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import cast

from prgraph.base.characters import printable
from prgraph.base.errors import InputError
from prgraph.base.limits import MAX_TAGS
from prgraph.data.spans import OUTSIDE, is_bio
from prgraph.formats.messages import count_of
from prgraph.labelling.project import columns
from prgraph.labelling.project.alteration import Alteration, StaleError
from prgraph.labelling.project.database import StorageError
from prgraph.labelling.project.ledger import Tag
from prgraph.labelling.project.log import HEAD, SKIP, TAG, YES, TagChange
from prgraph.labelling.project.state import State, WordChange
from prgraph.labelling.project.store import Project
from prgraph.labelling.project.tagsets import tag_name
from prgraph.labelling.project.team import annotator_name
from prgraph.labelling.project.words import Place

_LONGEST_DESCRIPTION = 500


def answer(changes: Sequence[WordChange], state: State) -> Alteration | None:
    if not (words := {change[:2]: quoted(state.word(*change[:2])) for change in changes}):
        return None
    changes = list(map(_tidied, changes))
    (sentence, token, field, value, *_), *others = changes
    word = words[sentence, token]
    if field == HEAD and value and sum(change.value is not None for change in others) < 2:
        head = state.text.place(str(value))
        summary = f"Attached {word} to {quoted(state.word(*head))}" if head else f"Made {word} the root"
    elif others:
        summary = f"Checked {count_of(len(words), 'word')} of sentence {sentence + 1}"
    elif field == TAG:
        summary = f"Unchecked {word}" if value is None else f"Tagged {word} as {state.spelt(value)}"
    else:
        summary = f"Set {field.upper()} of {word} to {quoted(str(value or ''))}"
    return Alteration(kind="answers", summary=summary, changes=with_room(changes, state))


def with_room(changes: Sequence[WordChange], state: State) -> list[WordChange]:
    """Heads that made no tree were shown as unchecked, so they give way to new ones."""
    sentences = {change.sentence for change in changes if change.field == HEAD and change.value}
    slots = {slot for number in sentences for slot in state.knots(number)} - {each.slot for each in changes}
    return [*changes, *(WordChange(*slot, None, None) for slot in sorted(slots))]


def settle(changes: Sequence[WordChange], sides: Sequence[str], state: State) -> Alteration:
    """`sides` has the keys of the steps whose answers its author has compared. The state is the whole."""
    if not changes:
        raise InputError("there is nothing to settle")
    word, changes = quoted(state.word(*changes[0][:2])), list(map(_tidied, changes))
    found = {write.step.key for change in changes for write in state.disputes.get(change.slot, ())}
    if not found or not found.issubset(sides):
        raise StaleError(f"the answers about {word} have changed since")
    chosen = ", ".join(state.spelt(change.value, change.field) for change in changes)
    changes = [change._replace(was=state.value(*change.slot)) for change in changes]
    return Alteration(
        kind="answers", summary=f"Settled {word} as {chosen}", changes=with_room(changes, state)
    )


def _tidied(change: WordChange) -> WordChange:
    kind = int if change.field == TAG else str
    if not all(isinstance(value, kind | None) for value in (change.value, change.was)):
        raise InputError("a tag is given by its number, and any other value as text")
    if change.field == TAG:
        return change
    value, was = cast(tuple[str | None, str | None], (change.value, change.was))
    with suppress(InputError):  # It was refused too, and so this change is stale.
        was = columns.tidied(change.field, was)
    return change._replace(value=columns.tidied(change.field, value), was=was)


def skip(place: Place, state: State, field: str = SKIP) -> Alteration:
    summary = f"Skipped {quoted(state.word(*place))}"
    return Alteration(kind="answers", summary=summary, changes=[WordChange(*place, field, YES, None)])


def share_out(names: Sequence[str] | None, overlap: int | None, state: State) -> Alteration | None:
    """Make these the annotators. With None, either stays as it is."""
    old = state.team
    new = old.names if names is None else sorted(set(map(annotator_name, names)))
    for name in new:
        if alike := [other for other in new if other != name and other.casefold() == name.casefold()]:
            raise InputError(f"the names {alike[0]!r} and {name!r} differ only in case; keep to one of them")
    team: dict[str, str | None] = {
        name: YES if name in new else None for name in sorted({*old.names} ^ {*new})
    }
    team |= {} if overlap in (None, old.overlap) else {"": str(overlap)}
    return Alteration(kind="team", summary=f"Shared out among {', '.join(new)}", team=team) if team else None


def sign_in(project: Project, name: str) -> None:
    """Make this the project's author. A new name joins its annotators."""
    project.author = name and annotator_name(name)
    if name and project.author not in project.whole().team.names:
        with suppress(StorageError):  # A project that cannot be written can still be read.
            project.record(lambda state: share_out([*state.team.names, name], None, state))


def new_tags(descriptions: Mapping[str, str], state: State) -> list[TagChange]:
    """The first count from 0. A later one's number follows from its name, so that copies agree on it.

    Not even an undone tag's number is given out again, as an answer may still name it.
    """
    used, tags = {change.tag for entry in state.ledger.tag_steps for change in entry.tags}, []
    for name, about in descriptions.items():
        number = MAX_TAGS + zlib.crc32(tag_name(name).encode()) if state.revision else 0
        while number in used:
            number += 1
        used.add(number)
        tags.append(TagChange(number, tag_name(name), _described(name, about)))
    return tags


def add_tag(name: str, description: str, state: State) -> Alteration:
    tags = new_tags({name: description}, state)
    return Alteration(kind="tags", summary=f"Added the tag {tags[0].name}", tags=tags)


def rename_tag(seen: Tag, name: str, description: str, state: State) -> Alteration | None:
    name, description = tag_name(name), _described(name, description)
    change = TagChange(
        seen.tag,
        None if name == seen.name else name,
        None if description == seen.description else description,
    )
    if not change.parts:
        return None
    tags = [change]
    summary = f"Renamed {seen.name} to {name}" if change.name else f"Described {name}"
    if partner := _partner(seen, name, state):
        tags.append(TagChange(partner.tag, partner.name[0] + name[1:]))
        summary += f", and {partner.name} with it"
    return Alteration(kind="tags", summary=summary, tags=tags, tags_seen=[seen])


def merge_tags(source: Tag, target: Tag, state: State) -> Alteration:
    if source.tag == target.tag:
        raise InputError(f"the tag {source.name!r} cannot be merged into itself")
    tags, summary = (
        [TagChange(source.tag, merged_into=target.tag)],
        f"Merged {source.name} into {target.name}",
    )
    if partner := _partner(source, target.name, state):
        name = OUTSIDE if target.name == OUTSIDE else partner.name[0] + target.name[1:]
        heir = state.tags.get(name)
        tags.append(TagChange(partner.tag, merged_into=heir.tag) if heir else TagChange(partner.tag, name))
        summary += f", and {partner.name} with it"
    return Alteration(kind="tags", summary=summary, tags=tags, tags_seen=[source, target])


def _partner(tag: Tag, new_name: str, state: State) -> Tag | None:
    """The other of B-X and I-X, which goes along when the span's type changes or goes."""
    is_retyped = new_name == OUTSIDE or (new_name[0] == tag.name[0] and is_bio([new_name, "B"]))
    if new_name == tag.name or tag.name == OUTSIDE or not (is_bio(state.tags) and is_retyped):
        return None
    return state.tags.get({"B": "I", "I": "B"}.get(tag.name[0], "") + tag.name[1:])


def undo(key: str, _: State) -> Alteration:
    return Alteration(kind="undo", target=key)


def redo(key: str, _: State) -> Alteration:
    return Alteration(kind="redo", target=key)


def _described(name: str, description: str) -> str:
    if len(description) > _LONGEST_DESCRIPTION:
        raise InputError(
            f"the description of {name!r} is over the limit of {_LONGEST_DESCRIPTION} characters"
        )
    return printable(" ".join(description.split()))


def quoted(text: str) -> str:
    """Isolated, so that a right-to-left word does not reorder the summary."""
    return f"“\u2068{text}\u2069”"
