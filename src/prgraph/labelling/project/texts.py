"""Adding files of text to a project, with their checked tags as answers."""

from bisect import bisect
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, chain, count, groupby, pairwise, zip_longest

from prgraph.base.characters import normalise
from prgraph.base.errors import InputError
from prgraph.data.spans import OUTSIDE, is_bio, may_follow
from prgraph.formats import Sentence
from prgraph.formats.messages import advice, count_of, error_at, warn, warn_at
from prgraph.labelling.project.alteration import Alteration, new_lines, next_step
from prgraph.labelling.project.columns import cells_of
from prgraph.labelling.project.edits import new_tags, with_room
from prgraph.labelling.project.intake import Intake, Source
from prgraph.labelling.project.log import HEAD, ROOT, TAG, Entry
from prgraph.labelling.project.mended_sentences import identifier_of
from prgraph.labelling.project.stamps import unstamped
from prgraph.labelling.project.state import State, WordChange
from prgraph.labelling.project.store import Project
from prgraph.labelling.project.words import Line


def add_texts(
    texts: Sequence[Sequence[Sentence]],
    tagset: Mapping[str, str],
    state: State,
    column: str = "upos",
    ignore_tags: bool = False,
    project: Project | None = None,
    intake: Intake | None = None,
) -> Alteration | None:
    """Sentences that the project has already, as a file that has grown or an export does, are not added."""
    intake = intake or Intake()
    tags = new_tags({name: about for name, about in tagset.items() if not state.named(name)}, state)
    lines, held = known_sentences(project, state) if project else ([], [])
    unstamped_texts = [list(zip(*map(unstamped, text), strict=True)) for text in texts]
    prefix = project.identifier if project else ""
    names = [
        each.identifier or identifier_of(line, each, prefix) for line, each in zip(lines, held, strict=True)
    ]
    placed = [_placed(text, held, names) for text, _ in unstamped_texts]
    added, lost = held[len(lines) :], 0
    lines += (new := new_lines(added, state))
    # The state as it will be, in which the file's words and tags can be looked up.
    ahead = state.after([Entry(next_step(state, "", "", "text", ""), new, (), tags)])
    for (text, keys), numbers in zip(unstamped_texts, placed, strict=True):
        sources, ids = (
            {key: Source(text[0].file, project, key) for key in set(keys)},
            [lines[n].ids for n in numbers],
        )
        for index, token, field, value in _checked_values(text, ids, column, ahead, ignore_tags):
            source, sentence, place = sources[keys[index]], text[index], ahead.text.place(ids[index][token])
            head = ahead.text.place(value) if field == HEAD and value != ROOT else place
            if not (place and head and head[0] == place[0]):
                lost += 1
                continue
            found = _number(value, sentence, ahead, source.origin) if field == TAG else value
            change = WordChange(*place, field, found, source.saw((*place, field), ahead), file=source.file)
            intake.offer(ahead, f"{sentence.file}, in the sentence at line {sentence.line}", change)
    if lost:
        warn(f"left out {count_of(lost, 'value')} of words that have been mended or removed in the project")
    changes = with_room(list(intake.changes.values()), state)
    if added or tags:
        summary = f"Added {count_of(len(added), 'sentence')} and {count_of(len(tags), 'tag')}"
    else:
        summary = f"Took in {count_of(len(changes), 'correction')} from a file"
    kind = "text" if added else "sheet" if changes else "tags"
    step = Alteration(kind=kind, summary=summary, sentences=added, tags=tags, changes=changes)
    return step if added or changes or tags else None


def known_sentences(project: Project, state: State) -> tuple[list[Line], list[Sentence]]:
    """Those of the text, and then those that mends have changed, as their files still have them.

    A file that has been removed whole is forgotten.
    """
    text, sentences = state.text, project.sources(range(len(state.tokens)), state)
    whole, files = {line.id for line in text.lines if not line.words}, {each.file for each in sentences}
    others = [line for line in text.added.values() if line.id not in whole]
    kept = [pair for pair in zip(others, project.originals(others), strict=True) if pair[1].file in files]
    return [*text.lines, *(line for line, _ in kept)], [*sentences, *(each for _, each in kept)]


def tags_used(texts: Sequence[Sequence[Sentence]]) -> dict[str, str]:
    """The tag set of a project that is given none."""
    names = {normalise(tag) for text in texts for sentence in text for tag in sentence.tags if tag}
    if len(names) < 2:
        remedy = advice("; give {} upos, a list such as N,V,X, or a file", "tags")
        raise InputError(f"a new project needs a tag set{remedy}")
    return dict.fromkeys(sorted(names), "")


def _checked_values(
    text: Sequence[Sentence], ids: Sequence[Sequence[str]], column: str, state: State, ignore_tags: bool
) -> Iterator[tuple[int, int, str, str]]:
    """Each with the number of its sentence in the file, its token and its field."""
    if not ignore_tags:
        yield from ((index, token, TAG, name) for index, token, name in _tags(text, state))
    yield from cells_of(text, ids, column)


def _tags(text: Sequence[Sentence], state: State) -> Iterator[tuple[int, int, str]]:
    """As `train` reads them: an I- tag that opens a span is a B- tag."""
    has_spans, is_told = is_bio(state.tags), False
    for index, sentence in enumerate(text):
        for token, (before, name) in enumerate(pairwise([OUTSIDE, *sentence.tags])):
            if (
                name
                and before
                and has_spans
                and not may_follow(before, name)
                and f"B{name[1:]}" in state.tags
            ):
                if not is_told:
                    warn_at(sentence.file, sentence.line, "some spans open with an I- tag; it is read as B-")
                name, is_told = f"B{name[1:]}", True
            if name:
                yield index, token, name


def _placed(text: Sequence[Sentence], held: list[Sentence], names: Sequence[str]) -> list[int]:
    """The number that each sentence has in `held`, to which the new ones are appended."""
    twins = _twins(text, held, names)
    new, taken = [each for each, twin in zip(text, twins, strict=True) if twin is None], set(twins)
    if new and _is_split_otherwise(new, [each for number, each in enumerate(held) if number not in taken]):
        cause = "the project has this text already, split into other words or sentences"
        raise InputError(f"{text[0].file}: {cause}; leave it out, or start another project")
    found = Counter(held[number].file for number in twins if number is not None)
    sizes = Counter(sentence.file for sentence in held)
    # Two different texts may well share a few sentences.
    if 2 * found.total() < len(text) and all(2 * found[file] < sizes[file] for file in found):
        new, twins = list(text), [None] * len(text)
    if len(new) < len(text):
        part = f"{len(text) - len(new):,} of its {len(text):,} sentences" if new else "this text"
        warn(f"{text[0].file}: the project has {part} already, and keeps one copy")
    unused = count(len(held))
    held += new
    return [next(unused) if twin is None else twin for twin in twins]


def _twins(text: Sequence[Sentence], held: Sequence[Sentence], names: Sequence[str]) -> list[int | None]:
    """Among sentences with the same words: the one with the same id, or else the next in order."""
    by_words: dict[tuple[str, ...], list[int]] = {}
    by_identifier: dict[tuple[str | None, ...], int] = {}
    for number, sentence in enumerate(held):
        by_words.setdefault(tuple(sentence.tokens), []).append(number)
        by_identifier.setdefault(
            (names[number] if number < len(names) else sentence.identifier, *sentence.tokens), number
        )
    twins: list[int | None] = []
    last = -1
    for sentence, following in zip_longest(text, text[1:]):
        free = by_words.get(tuple(sentence.tokens))
        if not free:
            twins.append(None)
            continue
        twin = by_identifier.get((sentence.identifier, *sentence.tokens))
        if twin not in free:
            twin = free[bisect(free, last) % len(free)]
            if twin != last + 1 or last < 0:
                # Where a run starts, the sentence after it tells which of several is meant.
                after = by_words.get(tuple(following.tokens), ()) if following else ()
                twin = next((number for number in free if number + 1 in after), twin)
        free.remove(last := twin)
        twins.append(twin)
    return twins


def _is_split_otherwise(text: Sequence[Sentence], held: Sequence[Sentence]) -> bool:
    """Whether its letters are a run of the held sentences, or start with all of one file's."""
    letters, spelt = "".join(chain(*(each.tokens for each in text))), ["".join(each.tokens) for each in held]
    whole, edges = "".join(spelt), set(accumulate(map(len, spelt), initial=0))
    files = groupby(zip(held, spelt, strict=True), lambda pair: pair[0].file)
    earlier = ("".join(each for _, each in sentences) for _, sentences in files)
    return any(start + len(letters) in edges and whole.startswith(letters, start) for start in edges) or any(
        2 * len(each) >= len(letters) and letters.startswith(each) for each in earlier
    )


def _number(name: str, sentence: Sentence, state: State, origin: State) -> int:
    """A name means what it did when the file was exported."""
    then = origin.tags.get(normalise(name))
    if tag := (then and then.tag in state.all_tags and state.tag(then.tag)) or state.named(normalise(name)):
        return tag.tag
    remedy = advice("; add it with {}", "tags") + advice(
        ", or leave the tags out with {}", "ignore_tags", True
    )
    raise error_at(sentence.file, sentence.line, f"the tag {name!r} is not in the tag set{remedy}")
