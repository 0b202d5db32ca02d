"""What a project holds at one moment, and the changes that lead from one moment to the next."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from prgraph.base.errors import InputError
from prgraph.base.limits import MAX_TAGS
from prgraph.data.spans import OUTSIDE, is_bio, may_follow

TAG = "tag"
Place = tuple[int, int]
"""A sentence and a token in it."""
Slot = tuple[int, int, str]
"""A place, and `TAG` or the name of another column."""
Value = int | str | None
"""A tag's number, the text of another column, or None for nothing checked."""

_MISSING_TAG = "a tag that this needs would be missing from the tag set; undo its uses first"


class Tag(NamedTuple):
    """Answers name a tag by its number, so that renaming or merging it rewrites none of them."""

    tag: int
    name: str
    description: str = ""
    merged_into: int | None = None


class TagChange(NamedTuple):
    """None leaves that part of the tag as it is, so that each part can be undone by itself."""

    tag: int
    name: str | None = None
    description: str | None = None
    merged_into: int | None = None

    @property
    def parts(self) -> dict[str, object]:
        return {part: value for part in self._fields[1:] if (value := getattr(self, part)) is not None}


class Answer(NamedTuple):
    sentence: int
    token: int
    tag: int | None
    spot_check: bool = False


class Cell(NamedTuple):
    """A checked value in a column other than the tag's."""

    sentence: int
    token: int
    field: str
    value: str | None


class Handout(NamedTuple):
    """A question going out in a sheet, or coming back."""

    sentence: int
    token: int
    is_out: bool


class WordChange(NamedTuple):
    """The only way to write to a word: a value, with the one that its author saw in its place."""

    sentence: int
    token: int
    field: str
    value: Value
    was: Value
    spot_check: bool = False
    file: str | None = None

    @property
    def slot(self) -> Slot:
        return self.sentence, self.token, self.field


@dataclass(frozen=True)
class StepRows:
    tags: Sequence[TagChange] = ()
    answers: Sequence[Answer] = ()
    cells: Sequence[Cell] = ()
    skips: Sequence[Place] = ()
    handouts: Sequence[Handout] = ()

    def subjects(self) -> set[tuple[object, ...]]:
        """What they are about. A later row about the same hides an earlier one."""
        return {
            *((change.tag, part) for change in self.tags for part in change.parts),
            *((*answer[:2], TAG) for answer in self.answers),
            *(cell[:3] for cell in self.cells),
            *((*place, "skip") for place in self.skips),
            *((*handout[:2], "handout") for handout in self.handouts if handout.is_out),
        }


class BrokenSpan(InputError):
    def __init__(self, message: str, place: Place) -> None:
        super().__init__(message)
        self.place = place


@dataclass(frozen=True, eq=False)
class State:
    """Never changed once made, so threads can share it."""

    revision: int = 0
    key: str = ""
    """Of the last step. Unlike its number, it means nothing else in a backup that has gone its own way."""
    lineage: object = field(default_factory=object)
    """Shared by states that follow from one another. It ends when the file is replaced by an earlier copy."""
    tokens: Sequence[list[str]] = ()
    all_tags: dict[int, Tag] = field(default_factory=dict)
    """Merged ones too."""
    numbers: dict[str, int] = field(default_factory=dict)
    """Every name that a tag has had."""
    answers: dict[Place, Answer] = field(default_factory=dict)
    confirmed: frozenset[Place] = frozenset()
    """Given the same tag twice running, and so not a slip."""
    cells: dict[str, dict[Place, str]] = field(default_factory=dict)
    """By column. No column is empty."""
    skipped: frozenset[Place] = frozenset()
    handed_out: frozenset[Place] = frozenset()
    unused_tag: int = 0
    """Not even an undone tag's number is given out again, as an answer may still name it."""

    def after(self, revision: int, key: str, tokens: Sequence[list[str]], rows: StepRows) -> "State":
        tags = dict(self.all_tags)
        for change in rows.tags:
            if change.tag not in tags and None in (change.name, change.description):
                raise InputError(_MISSING_TAG)
            tags[change.tag] = tags.get(change.tag, Tag(change.tag, ""))._replace(**change.parts)  # type: ignore[arg-type]
        answers, confirmed = dict(self.answers), set(self.confirmed)
        for answer in rows.answers:
            place = answer.sentence, answer.token
            old = answers.get(place)
            (confirmed.add if old and old.tag == answer.tag else confirmed.discard)(place)
            if answer.tag is None:
                answers.pop(place, None)
            else:
                # Correcting a token does not change how it came to be asked.
                answers[place] = answer._replace(spot_check=old.spot_check) if old else answer
        cells = {name: dict(self.cells.get(name, {})) for name in {cell.field for cell in rows.cells}}
        for sentence, token, name, value in rows.cells:
            if value is None:
                cells[name].pop((sentence, token), None)
            else:
                cells[name][sentence, token] = value
        out = dict.fromkeys(self.handed_out, True) | {row[:2]: row.is_out for row in rows.handouts}
        return State(
            revision,
            key,
            self.lineage,
            tokens,
            tags,
            self.numbers | {change.name: change.tag for change in rows.tags if change.name},
            answers,
            frozenset(confirmed),
            {name: held for name, held in sorted((self.cells | cells).items()) if held},
            self.skipped.union(rows.skips),
            frozenset(place for place, is_out in out.items() if is_out),
            max([self.unused_tag, *(change.tag + 1 for change in rows.tags)]),
        )

    @cached_property
    def tags(self) -> dict[str, Tag]:
        """The tag set, by name."""
        return {tag.name: tag for tag in self.all_tags.values() if tag.merged_into is None}

    def tag(self, number: int | None) -> Tag:
        """The tag that now stands for `number`."""
        for _ in self.all_tags:  # Redoing a merge might close a circle.
            if number is None or number not in self.all_tags:
                break
            if (tag := self.all_tags[number]).merged_into is None:
                return tag
            number = tag.merged_into
        raise InputError(_MISSING_TAG)

    def named(self, name: str) -> Tag | None:
        """The tag that has this name, or else had it."""
        return self.tags.get(name) or (self.tag(self.numbers[name]) if name in self.numbers else None)

    def checked(self, sentence: int) -> list[str | None]:
        answers = (self.answers.get((sentence, token)) for token in range(len(self.tokens[sentence])))
        return [self.tag(answer.tag).name if answer else None for answer in answers]

    def values(self, column: str, sentence: int) -> list[str | None]:
        cells = self.cells.get(column, {})
        return [cells.get((sentence, token)) for token in range(len(self.tokens[sentence]))]

    def value(self, sentence: int, token: int, field: str) -> Value:
        if field != TAG:
            return self.cells.get(field, {}).get((sentence, token))
        answer = self.answers.get((sentence, token))
        return self.tag(answer.tag).tag if answer else None

    def current(self, value: Value) -> Value:
        """With a tag that has been merged since replaced by its heir."""
        return self.tag(value).tag if isinstance(value, int) and value in self.all_tags else value

    def spelt(self, value: Value) -> str:
        return self.tag(value).name if isinstance(value, int) else "nothing" if value is None else value

    def is_stale(self, change: WordChange) -> bool:
        """Whether it would replace a value that its author has not seen."""
        return self.value(*change.slot) not in (self.current(change.was), self.current(change.value))

    def counts(self) -> Counter[str]:
        return Counter(self.tag(answer.tag).name for answer in self.answers.values())

    def word(self, sentence: int, token: int) -> str:
        if not (0 <= sentence < len(self.tokens) and 0 <= token < len(self.tokens[sentence])):
            raise InputError(f"the project has no word {token + 1} in sentence {sentence + 1}")
        return self.tokens[sentence][token]

    @cached_property
    def settled(self) -> frozenset[Place]:
        """The words that are not to be asked about."""
        return self.skipped.union(self.answers, self.handed_out)

    @cached_property
    def complete(self) -> frozenset[int]:
        """The sentences in which every tag is checked."""
        answered = Counter(sentence for sentence, _ in self.answers)
        whole = frozenset(number for number, count in answered.items() if count == len(self.tokens[number]))
        return whole.difference(sentence for sentence, _ in self.broken_spans)

    @cached_property
    def broken_spans(self) -> dict[Place, str]:
        """Each checked I- tag that continues nothing, with the tag before it."""
        if not is_bio(self.tags):
            return {}
        by_number = {number: self.tag(number).name for number in self.all_tags}
        names = {place: by_number[answer.tag or 0] for place, answer in self.answers.items()}
        return {
            (sentence, token): before
            for (sentence, token), name in names.items()
            if name[0] == "I" and f"B{name[1:]}" in self.tags
            if (before := names.get((sentence, token - 1)) if token else OUTSIDE)
            and not may_follow(before, name)
        }

    def check(self, earlier: "State") -> None:
        """Refuse a state that no step may lead to, whatever its kind and whoever sent it."""
        names = Counter(tag.name for tag in self.all_tags.values() if tag.merged_into is None)
        for name, count in names.items():
            if count > 1:
                raise InputError(f"two tags would be named {name!r}; merge them, or rename one")
        if not 2 <= len(names) <= MAX_TAGS:
            raise InputError(f"a project has from 2 to {MAX_TAGS} tags, not {len(names)}")
        for number in {answer.tag for answer in self.answers.values()}.union(self.all_tags):
            self.tag(number)
        # Those that format 1 let in must not stop every other step.
        for place in sorted(self.broken_spans.keys() - earlier.broken_spans.keys()):
            tag, where = self.spelt(self.value(*place, TAG)), f"of sentence {place[0] + 1}"
            cause = f"follow {self.broken_spans[place]}" if place[1] else "open a sentence"
            message = f"{self.word(*place)!r} {where} would have {tag}, which cannot {cause}"
            raise BrokenSpan(f"{message}; a span opens with B{tag[1:]}", place)
