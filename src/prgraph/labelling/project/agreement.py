"""How far annotators agree, on the answers that each gave without seeing the other's."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from prgraph.labelling.project.log import HEAD, RELATION, TAG, Value
from prgraph.labelling.project.state import State

Pairs = Mapping[str, tuple[Value, Value]]
"""By word, what two annotators gave it."""


class Agreement(NamedTuple):
    names: tuple[str, str]
    tags: int
    """How many words both have tagged."""
    same_tag: float | None
    kappa: float | None
    heads: int
    same_head: float | None
    same_arc: float | None
    """Head and relation, among the words to which both have given both."""


def independent(state: State, field: str) -> dict[tuple[str, str], Pairs]:
    """For each two annotators. Settling a word leaves what they said of it as it was."""
    pairs = defaultdict[tuple[str, str], dict[str, tuple[Value, Value]]](dict)
    for word, writes in state.ledger.writes.get(field, {}).items():
        if len(writes) < 2 or not state.text.place(word):
            continue
        standing = state.ledger.standing(writes)
        authors = {write.step.key: write.step.author for write in standing if write.value is not None}
        own: dict[str, Value] = {}
        for write in standing:
            if any(authors.get(key, write.step.author) != write.step.author for key in write.replaces):
                break
            own[write.step.author] = state.current(write.value)
        for first, second in combinations(sorted(name for name in own if own[name] is not None), 2):
            pairs[first, second][word] = own[first], own[second]
    return dict(pairs)


def agreements(state: State) -> Iterator[Agreement]:
    tags, heads, relations = (independent(state, field) for field in (TAG, HEAD, RELATION))
    for names in sorted(tags.keys() | heads.keys()):
        tagged, attached, named = (each.get(names, {}) for each in (tags, heads, relations))
        arcs = [
            tuple(zip(pair, named[word], strict=True)) for word, pair in attached.items() if word in named
        ]
        own = list(tagged.values())
        yield Agreement(
            names, len(own), _same(own), kappa(own), len(attached), _same([*attached.values()]), _same(arcs)
        )


def kappa(pairs: Sequence[tuple[Value, Value]]) -> float | None:
    """Cohen's. It is undefined if both always give one and the same tag.

    >>> kappa([(1, 1), (1, 2), (2, 2), (2, 2)])
    0.5
    """
    first, second = (Counter(pair[side] for pair in pairs) for side in (0, 1))
    by_chance, size = sum(count * second[tag] for tag, count in first.items()), len(pairs)
    same = sum(one == other for one, other in pairs)
    return (same * size - by_chance) / (size**2 - by_chance) if by_chance < size**2 else None


def confusions(state: State) -> Counter[tuple[int, ...]]:
    """Each two tags, by number, that were given to one word."""
    given = (pair for pairs in independent(state, TAG).values() for pair in pairs.values())
    return Counter(tuple(sorted(int(tag or 0) for tag in pair)) for pair in given if pair[0] != pair[1])


def _same(pairs: Sequence[tuple[object, ...]]) -> float | None:
    return sum(one == other for one, other in pairs) / len(pairs) if pairs else None
