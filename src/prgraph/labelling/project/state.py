"""What a project holds at one moment, as one annotator sees it, by the places that its words have then."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import chain
from operator import itemgetter
from typing import Any, NamedTuple

from prgraph.base.errors import InputError
from prgraph.base.limits import MAX_TAGS
from prgraph.data.spans import OUTSIDE, is_bio, may_follow
from prgraph.formats.trees import ROOT_RELATION
from prgraph.labelling.project.ledger import MISSING_TAG, Ledger, Subject, Tag, holding
from prgraph.labelling.project.log import (
    HEAD,
    NOTES,
    OUT,
    RELATION,
    ROOT,
    SKIP,
    TAG,
    TEAM,
    Entry,
    Value,
    Write,
)
from prgraph.labelling.project.team import Team
from prgraph.labelling.project.words import Place, Text

Slot = tuple[int, int, str]
"""A place, and `TAG` or the name of another field."""


class Answer(NamedTuple):
    tag: int
    spot_check: bool = False
    is_confirmed: bool = False
    """Given the same tag twice running, and so not a slip."""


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


class MisfitError(InputError):
    """An answer does not fit those of the words in `places`, of which it is one."""

    def __init__(self, message: str, places: Sequence[Place]) -> None:
        super().__init__(message)
        self.places = places


@dataclass(frozen=True, eq=False)
class State:
    """Never changed once made, so threads can share it."""

    ledger: Ledger = field(default_factory=Ledger)
    lineage: object = field(default_factory=object)
    """Shared by states that follow from one another. It ends when the file is replaced by an earlier copy."""
    author: str | None = None
    """Whose view it is. With None, nothing is hidden, and a disagreement leaves its word unchecked."""
    given: Mapping[str, Mapping[Place, Any]] = field(default_factory=dict)
    """By field. A tag is an `Answer`. Arcs are here even if they fit no tree."""
    disputes: Mapping[Slot, Sequence[Write]] = field(default_factory=dict)
    tangled: Mapping[int, frozenset[Slot]] = field(default_factory=dict)
    """By sentence, the arcs that fit no tree, as two people's may not. They count as unchecked."""

    def after(self, entries: Sequence[Entry]) -> "State":
        ledger, touched = self.ledger.after(entries)
        state, subjects = replace(self, ledger=ledger), [touched]
        if ledger.tagset is not self.ledger.tagset:  # Merging tags may end a disagreement.
            subjects.append((word, TAG) for word, writes in ledger.writes.get(TAG, {}).items() if writes[1:])
        if ledger.text is not self.text:
            old = {line.id: (number, line) for number, line in enumerate(self.text.lines)}
            lines = {
                n: line
                for n, line in enumerate(ledger.text.lines)
                if line.id in old and old[line.id][1] == line
            }
            state = state._renumbered({old[line.id][0]: number for number, line in lines.items()})
            words = [word for n, line in enumerate(ledger.text.lines) if n not in lines for word in line.ids]
            known = self.ledger.writes.items()
            subjects.append((word, name) for name, held in known for word in words if word in held)
        return state._with(chain(*subjects))

    def _renumbered(self, numbers: Mapping[int, int]) -> "State":
        """With only these sentences' values, under their new numbers."""

        def moved(held: Mapping[Any, Any]) -> dict[Any, Any]:
            return {(numbers[at[0]], *at[1:]): value for at, value in held.items() if at[0] in numbers}

        tangled = {
            numbers[n]: frozenset(moved(dict.fromkeys(slots)))
            for n, slots in self.tangled.items()
            if n in numbers
        }
        given = {name: moved(held) for name, held in self.given.items()}
        return replace(self, given=given, disputes=moved(self.disputes), tangled=tangled)

    def seen_by(self, author: str) -> "State":
        """Without the others' blind answers, and with this author's own side of each disagreement."""
        differing = {(self.text.id(*slot[:2]), slot[2]) for slot in self.disputes} | self.ledger.blind
        return replace(self, author=author)._with(sorted(differing))

    def visible(self, word: str, field: str) -> Sequence[Write]:
        writes = self.ledger.history(word, field)
        if (word, field) not in self.ledger.blind or not self.team.has(self.author):
            return writes
        return [write for write in writes if not write.is_blind or write.step.author == self.author]

    def _with(self, subjects: Iterable[Subject]) -> "State":
        given: dict[str, dict[Place, Any]] = {}
        disputes, trees, undone = dict(self.disputes), set[int](), self.ledger.undone
        place_of = cache(self.text.place)  # A word's fields then share one tuple.
        for word, name in subjects:
            if not (place := place_of(word)):
                continue
            if name not in given:
                given[name] = dict(self.given.get(name, {}))
            if name in (HEAD, RELATION):
                trees.add(place[0])
            writes = self.ledger.history(word, name)
            if len(writes) == 1 and not (
                writes[0].is_blind or writes[0].value is None or writes[0].step.key in undone
            ):
                # Most of a treebank is like this.
                given[name][place] = _answer(writes[0], writes) if name == TAG else writes[0].value
                continue
            standing = self.ledger.standing(self.visible(word, name))
            held = [write for write in holding(standing) if write.value is not None]
            disputes.pop((*place, name), None)
            if held[1:] and name not in NOTES and len({self.current(write.value) for write in held}) > 1:
                disputes[*place, name] = held
                held = [write for write in held if write.step.author == self.author]
            if not held:
                given[name].pop(place, None)
            else:
                given[name][place] = _answer(held[-1], standing) if name == TAG else held[-1].value
        every = {name: held for name, held in {**self.given, **given}.items() if held}
        state = replace(self, given=every, disputes=disputes)
        tangled = {**self.tangled, **{number: state._misfits(number) for number in trees}}
        return replace(state, tangled={number: slots for number, slots in tangled.items() if slots})

    def _misfits(self, number: int) -> frozenset[Slot]:
        """Heads in a cycle, among several roots or out of the sentence, and `root` on any other word."""
        tokens = {word: token for token, word in enumerate(self.text.lines[number].ids)}
        own, relations = self.given.get(HEAD, {}), self.given.get(RELATION, {})
        named = {token: own[number, token] for token in tokens.values() if (number, token) in own}
        roots = {token for token, head in named.items() if head == ROOT}
        heads = {token: tokens[head] for token, head in named.items() if head in tokens}
        bad = named.keys() - heads.keys() - (set() if len(roots) > 1 else roots)
        reached_from: dict[int, int] = {}
        for start in heads:
            token = start
            while token in heads and token not in reached_from:
                reached_from[token], token = start, heads[token]
            while reached_from.get(token) == start and token not in bad:
                bad.add(token)
                token = heads[token]
        named_root = {t for t in tokens.values() if relations.get((number, t), "").lower() == ROOT_RELATION}
        slots = [(number, token, RELATION) for token in named_root - (roots - bad)]
        return frozenset([*slots, *((number, token, HEAD) for token in bad)])

    def knots(self, sentence: int) -> list[Slot]:
        """The heads that are in a cycle, or among several roots."""
        heads = (slot for slot in self.tangled.get(sentence, ()) if slot[2] == HEAD)
        within = {ROOT, *self.text.lines[sentence].ids} if sentence in self.tangled else ()
        return sorted(slot for slot in heads if self.given[HEAD][slot[:2]] in within)

    @property
    def revision(self) -> int:
        return len(self.ledger.entries)

    @cached_property
    def key(self) -> str:
        """Of the last step. Unlike its number, it means nothing else in a copy that has gone its own way."""
        return next(reversed(self.ledger.entries.keys()), "")  # type: ignore[call-overload]

    @property
    def text(self) -> Text:
        return self.ledger.text

    @property
    def tokens(self) -> Sequence[list[str]]:
        return self.text.tokens

    @property
    def all_tags(self) -> dict[int, Tag]:
        return self.ledger.tagset.tags

    @property
    def answers(self) -> Mapping[Place, Answer]:
        return self.given.get(TAG, {})

    @cached_property
    def cells(self) -> dict[str, Mapping[Place, str]]:
        """The checked values of the other columns. No column is empty."""
        cells = {name: held for name, held in sorted(self.given.items()) if name not in (TAG, *NOTES)}
        bad = frozenset[Slot]().union(*self.tangled.values())
        for name in {slot[2] for slot in bad}:
            cells[name] = {place: value for place, value in cells[name].items() if (*place, name) not in bad}
        return {name: held for name, held in cells.items() if held}

    @cached_property
    def skipped(self) -> frozenset[Place]:
        return frozenset(self.given.get(SKIP, ()))

    @cached_property
    def handed_out(self) -> frozenset[Place]:
        return frozenset(self.given.get(OUT, ()))

    @cached_property
    def team(self) -> Team:
        held = {
            name: self.ledger.standing(writes) for name, writes in self.ledger.writes.get(TEAM, {}).items()
        }
        values = {name: writes[-1].value for name, writes in held.items() if writes}
        overlap, team = (
            values.pop("", None),
            Team(tuple(sorted(name for name in values if name and values[name]))),
        )
        return team if overlap is None else team._replace(overlap=int(overlap))

    @cached_property
    def tags(self) -> dict[str, Tag]:
        """The tag set, by name."""
        return {tag.name: tag for tag in self.all_tags.values() if tag.merged_into is None}

    def tag(self, number: int | None) -> Tag:
        """The tag that now stands for `number`."""
        if number is None or number not in self.all_tags:
            raise InputError(MISSING_TAG)
        while (heir := self.all_tags[number].merged_into) is not None:
            number = heir
        return self.all_tags[number]

    def named(self, name: str) -> Tag | None:
        """The tag that has this name, or else had it."""
        numbers = self.ledger.tagset.numbers
        return self.tags.get(name) or (self.tag(numbers[name]) if name in numbers else None)

    def checked(self, sentence: int) -> list[str | None]:
        answers = (self.answers.get((sentence, token)) for token in range(len(self.tokens[sentence])))
        return [self.tag(answer.tag).name if answer else None for answer in answers]

    def values(self, column: str, sentence: int) -> list[str | None]:
        """As a file has them: a head is a word's number."""
        cells = self.cells.get(column, {})
        row = [cells.get((sentence, token)) for token in range(len(self.tokens[sentence]))]
        if column != HEAD:
            return row
        numbers = {word: str(number) for number, word in enumerate((ROOT, *self.text.lines[sentence].ids))}
        return [head and numbers[head] for head in row]

    def value(self, sentence: int, token: int, field: str) -> Value:
        if field != TAG:
            return (self.given if field in NOTES else self.cells).get(field, {}).get((sentence, token))
        answer = self.answers.get((sentence, token))
        return self.tag(answer.tag).tag if answer else None

    def current(self, value: Value) -> Value:
        """With a tag that has been merged since replaced by its heir."""
        return self.tag(value).tag if isinstance(value, int) and value in self.all_tags else value

    def spelt(self, value: Value, field: str = TAG) -> str:
        if field != HEAD or not isinstance(value, str):
            return self.tag(value).name if isinstance(value, int) else "nothing" if value is None else value
        place = self.text.place(value)
        return (
            f"{place[1] + 1} ({self.word(*place)})"
            if place
            else "the root"
            if value == ROOT
            else "a lost word"
        )

    def is_stale(self, change: WordChange) -> bool:
        """Whether it would replace a value that its author has not seen."""
        return self.value(*change.slot) not in (self.current(change.was), self.current(change.value))

    def counts(self) -> Counter[str]:
        return Counter(self.tag(answer.tag).name for answer in self.answers.values())

    def word(self, sentence: int, token: int) -> str:
        if not (0 <= sentence < len(self.tokens) and 0 <= token < len(self.tokens[sentence])):
            raise InputError(f"the project has no word {token + 1} in sentence {sentence + 1}")
        return self.tokens[sentence][token]

    def place(self, word: str) -> Place:
        if not (place := self.text.place(word)):
            raise InputError("the word has been mended or removed since")
        return place

    @cached_property
    def settled(self) -> frozenset[Place]:
        """The words whose tags are not to be asked about."""
        return self.skipped.union(
            self.answers, self.handed_out, (s[:2] for s in self.disputes if s[2] == TAG)
        )

    @cached_property
    def complete(self) -> frozenset[int]:
        """The sentences in which every tag is checked."""
        return self.whole(self.answers).difference(sentence for sentence, _ in self.broken_spans)

    @cached_property
    def trees(self) -> frozenset[int]:
        """The sentences in which every head and relation is checked."""
        return self.whole(self.cells.get(HEAD, {})) & self.whole(self.cells.get(RELATION, {}))

    @cached_property
    def finished(self) -> frozenset[int]:
        """The complete sentences with no disagreement. Once the project has any head, they need trees too."""
        undisputed = self.complete.difference(map(itemgetter(0), self.disputes))
        return undisputed & self.trees if HEAD in self.cells else undisputed

    def whole(self, places: Iterable[Place]) -> frozenset[int]:
        """The sentences that have all their words among these."""
        counts = Counter(map(itemgetter(0), places))
        return frozenset(number for number, count in counts.items() if count == len(self.tokens[number]))

    @cached_property
    def parts(self) -> Mapping[str | None, Sequence[int]]:
        """Each annotator's own sentences, and under None those that they share."""
        parts = defaultdict(list)
        for number, line in enumerate(self.text.lines):
            parts[self.team.owner(line.id)].append(number)
        return parts

    @cached_property
    def broken_spans(self) -> dict[Place, str]:
        """Each checked I- tag that continues nothing, with the tag before it."""
        if not is_bio(self.tags):
            return {}
        by_number = {number: self.tag(number).name for number in self.all_tags}
        names = {place: by_number[answer.tag] for place, answer in self.answers.items()}
        return {
            (sentence, token): before
            for (sentence, token), name in names.items()
            if name[0] == "I" and f"B{name[1:]}" in self.tags
            if (before := names.get((sentence, token - 1)) if token else OUTSIDE)
            and not may_follow(before, name)
        }

    def check(self, earlier: "State", changes: Sequence[WordChange]) -> None:
        """Refuse what no step may lead to. What a merge or format 1 let in must not stop every other step."""
        for fault in sorted(self.ledger.tagset.faults - earlier.ledger.tagset.faults):
            raise InputError(fault)
        if not 2 <= len(self.tags) <= MAX_TAGS and (len(self.tags) != len(earlier.tags) or not self.tags):
            raise InputError(f"a project has from 2 to {MAX_TAGS} tags, not {len(self.tags)}")
        if self.text.clashes - earlier.text.clashes:
            raise InputError("another mend has changed those words; undo that one first")
        if not self.tokens:
            raise InputError("a project cannot be left without text; add other text first")
        known = {earlier.text.id(*place) for place in earlier.broken_spans}
        for place in sorted(place for place in self.broken_spans if self.text.id(*place) not in known):
            tag, where = self.spelt(self.value(*place, TAG)), f"of sentence {place[0] + 1}"
            cause = f"follow {self.broken_spans[place]}" if place[1] else "open a sentence"
            message = f"{self.word(*place)!r} {where} would have {tag}, which cannot {cause}"
            raise MisfitError(f"{message}; a span opens with B{tag[1:]}", [place, (place[0], place[1] - 1)])
        for change in changes:
            if change.value is not None and change.slot in self.tangled.get(change.sentence, ()):
                raise MisfitError(self._why_tangled(change), [change[:2]])

    def _why_tangled(self, change: WordChange) -> str:
        word = f"{self.word(*change[:2])!r} of sentence {change.sentence + 1}"
        if change.field == RELATION:
            return f"{word} would have the relation {change.value}, but its head is not 0"
        if change.value == ROOT:
            return f"{word} would be a second root; give the other one a head"
        return f"the head of {word} would close a cycle, or lie outside the sentence"


def _answer(write: Write, standing: Sequence[Write]) -> Answer:
    """Correcting a tag does not change how its word came to be asked."""
    first, is_confirmed = write, False
    for earlier in reversed(standing[: standing.index(write)]):
        if earlier.value is None:
            break
        first, is_confirmed = earlier, is_confirmed or (first is write and earlier.value == write.value)
    return Answer(int(write.value or 0), first.spot_check, is_confirmed)
