"""The steps that a user takes one at a time. Each takes the state last, and gives the change to record."""

from collections.abc import Mapping, Sequence

from prgraph.characters import printable
from prgraph.errors import InputError
from prgraph.formats.messages import count_of
from prgraph.labelling.project import columns
from prgraph.labelling.project.state import Answer, Correction, Place, State, Tag
from prgraph.labelling.project.store import Change
from prgraph.labelling.project.tagsets import tag_name

_LONGEST_DESCRIPTION = 500


def answer(answers: Sequence[Answer], state: State) -> Change | None:
    if not answers:
        return None
    words = [state.word(each.sentence, each.token) for each in answers]
    names = ["no tag" if each.tag is None else state.tag(each.tag).name for each in answers]
    several = f"{count_of(len(answers), 'word')} of sentence {answers[0].sentence + 1}"
    summary = f"{_quoted(words[0])} as {names[0]}" if len(answers) == 1 else several
    return Change(kind="answers", summary=f"Tagged {summary}", answers=answers)


def skip(place: Place, state: State) -> Change:
    return Change(kind="answers", summary=f"Skipped {_quoted(state.word(*place))}", skips=[place])


def correct(correction: Correction, state: State) -> Change:
    word, value = state.word(*correction[:2]), columns.tidied(correction.field, correction.value)
    summary = f"Set {correction.field} of {_quoted(word)} to {_quoted(value)}"
    return Change(kind="answers", summary=summary, corrections=[correction._replace(value=value)])


def new_tags(descriptions: Mapping[str, str], state: State) -> list[Tag]:
    numbered = enumerate(descriptions.items(), state.unused_tag)
    return [_tag(number, *described) for number, described in numbered]


def add_tag(name: str, description: str, state: State) -> Change:
    tags = new_tags({name: description}, state)
    return Change(kind="tags", summary=f"Added the tag {tags[0].name}", tags=tags)


def rename_tag(number: int, name: str, description: str, state: State) -> Change:
    old = state.tag(number)
    new = _tag(old.tag, name, description)
    summary = f"Described {old.name}" if new.name == old.name else f"Renamed {old.name} to {new.name}"
    return Change(kind="tags", summary=summary, tags=[new])


def merge_tags(number: int, into: int, state: State) -> Change:
    source, target = state.tag(number), state.tag(into)
    if source == target:
        raise InputError(f"the tag {source.name!r} cannot be merged into itself")
    summary = f"Merged {source.name} into {target.name}"
    return Change(kind="tags", summary=summary, tags=[source._replace(merged_into=target.tag)])


def undo(key: str, _: State) -> Change:
    return Change(kind="undo", summary="", undoes=key)


def _tag(number: int, name: str, description: str) -> Tag:
    if len(description) > _LONGEST_DESCRIPTION:
        raise InputError(
            f"the description of {name!r} is over the limit of {_LONGEST_DESCRIPTION} characters"
        )
    return Tag(number, tag_name(name), printable(" ".join(description.split())))


def _quoted(text: str) -> str:
    """Isolated, so that a right-to-left word does not reorder the summary."""
    return f"“\u2068{text}\u2069”"
