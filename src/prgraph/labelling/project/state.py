"""What a project holds at one moment, and the changes that lead from one moment to the next."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from prgraph.base.errors import InputError
from prgraph.base.limits import MAX_TAGS

Place = tuple[int, int]
"""A sentence and a token in it."""


class Tag(NamedTuple):
    """Answers name a tag by its number, so that renaming or merging it rewrites none of them."""

    tag: int
    name: str
    description: str = ""
    merged_into: int | None = None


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


@dataclass(frozen=True)
class Rows:
    tags: Sequence[Tag] = ()
    answers: Sequence[Answer] = ()
    cells: Sequence[Cell] = ()
    skips: Sequence[Place] = ()


@dataclass(frozen=True, eq=False)
class State:
    """Never changed once made, so threads can share it."""

    revision: int = 0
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
    unused_tag: int = 0
    """Not even an undone tag's number is given out again, as an answer may still name it."""

    def after(self, revision: int, tokens: Sequence[list[str]], rows: Rows) -> "State":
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
        return State(
            revision,
            tokens,
            self.all_tags | {tag.tag: tag for tag in rows.tags},
            self.numbers | {tag.name: tag.tag for tag in rows.tags},
            answers,
            frozenset(confirmed),
            {name: held for name, held in sorted((self.cells | cells).items()) if held},
            self.skipped.union(rows.skips),
            max([self.unused_tag, *(tag.tag + 1 for tag in rows.tags)]),
        )

    @cached_property
    def tags(self) -> dict[str, Tag]:
        """The tag set, by name."""
        return {tag.name: tag for tag in self.all_tags.values() if tag.merged_into is None}

    def tag(self, number: int | None) -> Tag:
        """The tag that now stands for `number`."""
        if number is None or number not in self.all_tags:
            raise InputError("a tag that this needs would be missing from the tag set; undo its uses first")
        tag = self.all_tags[number]
        return tag if tag.merged_into is None else self.tag(tag.merged_into)

    def named(self, name: str) -> Tag | None:
        """The tag that has this name, or else had it."""
        return self.tags.get(name) or (self.tag(self.numbers[name]) if name in self.numbers else None)

    def checked(self, sentence: int) -> list[str | None]:
        answers = (self.answers.get((sentence, token)) for token in range(len(self.tokens[sentence])))
        return [self.tag(answer.tag).name if answer else None for answer in answers]

    def values(self, column: str, sentence: int) -> list[str | None]:
        cells = self.cells.get(column, {})
        return [cells.get((sentence, token)) for token in range(len(self.tokens[sentence]))]

    def counts(self) -> Counter[str]:
        return Counter(self.tag(answer.tag).name for answer in self.answers.values())

    def word(self, sentence: int, token: int) -> str:
        if not (0 <= sentence < len(self.tokens) and 0 <= token < len(self.tokens[sentence])):
            raise InputError(f"the project has no word {token + 1} in sentence {sentence + 1}")
        return self.tokens[sentence][token]

    def check(self) -> None:
        """Refuse a state that no step may lead to, whether by adding, renaming, merging or undoing."""
        names = Counter(tag.name for tag in self.all_tags.values() if tag.merged_into is None)
        for name, count in names.items():
            if count > 1:
                raise InputError(f"two tags would be named {name!r}; merge them, or rename one")
        if not 2 <= len(names) <= MAX_TAGS:
            raise InputError(f"a project has from 2 to {MAX_TAGS} tags, not {len(names)}")
        for number in {answer.tag for answer in self.answers.values()}.union(self.all_tags):
            self.tag(number)
