"""The steps that a user takes one at a time. Each takes the state last, and gives the step to record."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import cast

from prgraph.base.characters import printable
from prgraph.base.errors import InputError
from prgraph.data.spans import OUTSIDE, is_bio
from prgraph.formats.messages import count_of
from prgraph.labelling.project import columns
from prgraph.labelling.project.state import TAG, Place, State, Tag, TagChange, WordChange
from prgraph.labelling.project.store import Alteration
from prgraph.labelling.project.tagsets import tag_name

_LONGEST_DESCRIPTION = 500


def answer(changes: Sequence[WordChange], state: State) -> Alteration | None:
    if not (words := {change[:2]: _quoted(state.word(*change[:2])) for change in changes}):
        return None
    changes = list(map(_tidied, changes))
    (sentence, token, field, value, *_), *others = changes
    word = words[sentence, token]
    if others:
        summary = f"Checked {count_of(len(words), 'word')} of sentence {sentence + 1}"
    elif field == TAG:
        summary = f"Unchecked {word}" if value is None else f"Tagged {word} as {state.spelt(value)}"
    else:
        summary = f"Set {field.upper()} of {word} to {_quoted(str(value or ''))}"
    return Alteration(kind="answers", summary=summary, changes=changes)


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


def skip(place: Place, state: State) -> Alteration:
    return Alteration(kind="answers", summary=f"Skipped {_quoted(state.word(*place))}", skips=[place])


def new_tags(descriptions: Mapping[str, str], state: State) -> list[TagChange]:
    numbered = enumerate(descriptions.items(), state.unused_tag)
    return [TagChange(number, tag_name(name), _described(name, about)) for number, (name, about) in numbered]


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


def _quoted(text: str) -> str:
    """Isolated, so that a right-to-left word does not reorder the summary."""
    return f"“\u2068{text}\u2069”"
