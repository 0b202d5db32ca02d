"""The steps that a user takes one at a time. Each takes the state last, and gives the change to record."""

from collections.abc import Mapping, Sequence

from prgraph.base.characters import printable
from prgraph.base.errors import InputError
from prgraph.formats.messages import count_of
from prgraph.labelling.project import columns
from prgraph.labelling.project.state import Answer, Cell, Place, State, Tag
from prgraph.labelling.project.store import Alteration
from prgraph.labelling.project.tagsets import tag_name

_LONGEST_DESCRIPTION = 500


def answer(answers: Sequence[Answer], state: State, cells: Sequence[Cell] = ()) -> Alteration | None:
    places = [each[:2] for each in (*answers, *cells)]
    if not (words := {place: _quoted(state.word(*place)) for place in places}):
        return None
    names = ["no tag" if each.tag is None else state.tag(each.tag).name for each in answers]
    cells = [cell._replace(value=columns.tidied(cell.field, cell.value)) for cell in cells]
    if len(places) > 1:
        summary = f"Checked {count_of(len(words), 'word')} of sentence {places[0][0] + 1}"
    elif answers:
        summary = f"Tagged {words[places[0]]} as {names[0]}"
    else:
        summary = f"Set {cells[0].field.upper()} of {words[places[0]]} to {_quoted(cells[0].value or '')}"
    return Alteration(kind="answers", summary=summary, answers=answers, cells=cells)


def skip(place: Place, state: State) -> Alteration:
    return Alteration(kind="answers", summary=f"Skipped {_quoted(state.word(*place))}", skips=[place])


def new_tags(descriptions: Mapping[str, str], state: State) -> list[Tag]:
    numbered = enumerate(descriptions.items(), state.unused_tag)
    return [_tag(number, *described) for number, described in numbered]


def add_tag(name: str, description: str, state: State) -> Alteration:
    tags = new_tags({name: description}, state)
    return Alteration(kind="tags", summary=f"Added the tag {tags[0].name}", tags=tags)


def rename_tag(number: int, name: str, description: str, state: State) -> Alteration:
    old = state.tag(number)
    new = _tag(old.tag, name, description)
    summary = f"Described {old.name}" if new.name == old.name else f"Renamed {old.name} to {new.name}"
    return Alteration(kind="tags", summary=summary, tags=[new])


def merge_tags(number: int, into: int, state: State) -> Alteration:
    source, target = state.tag(number), state.tag(into)
    if source == target:
        raise InputError(f"the tag {source.name!r} cannot be merged into itself")
    summary = f"Merged {source.name} into {target.name}"
    return Alteration(kind="tags", summary=summary, tags=[source._replace(merged_into=target.tag)])


def undo(key: str, _: State) -> Alteration:
    return Alteration(kind="undo", summary="", undoes=key)


def _tag(number: int, name: str, description: str) -> Tag:
    if len(description) > _LONGEST_DESCRIPTION:
        raise InputError(
            f"the description of {name!r} is over the limit of {_LONGEST_DESCRIPTION} characters"
        )
    return Tag(number, tag_name(name), printable(" ".join(description.split())))


def _quoted(text: str) -> str:
    """Isolated, so that a right-to-left word does not reorder the summary."""
    return f"“\u2068{text}\u2069”"
