"""What is known of each candidate arc: from the words between its ends, and from a first parse."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from prgraph.data.corpus import Corpus
from prgraph.numeric.compiling import kernel
from prgraph.parsing.words import AGREEING, EDGE, NOTHING, Words
from prgraph.structure.tree.arcs import Arcs

_DISTANCES = np.array([1, 2, 3, 4, 5, 6, 8, 11, 16, 25])
_CHANCES = np.array([0.003, 0.02, 0.1, 0.3, 0.6, 0.9])
_LEAST_CHANCE = 1e-5
BETWEEN_KINDS = 12


class Context(NamedTuple):
    """All that a pass reads."""

    words: Words
    arcs: Arcs
    of_arcs: dict[str, np.ndarray]
    values: np.ndarray
    """(arcs, features): real numbers."""
    chances: np.ndarray
    """Each arc's, by the guide or by its length."""


class Guide(NamedTuple):
    """A first parse."""

    heads: np.ndarray
    """Each word's, in the best tree."""
    chances: np.ndarray
    """Of each of `Arcs.every`."""
    is_likely: np.ndarray
    """Whether each of those is worth a second look."""

    @classmethod
    def joined(cls, guides: Sequence["Guide"]) -> "Guide":
        firsts = np.cumsum([0, *(len(guide.heads) for guide in guides)])
        shifted = (
            guide._replace(heads=guide.heads + first) for guide, first in zip(guides, firsts, strict=False)
        )
        return cls(*map(np.concatenate, zip(*shifted, strict=True)))

    def select(self, corpus: Corpus, sentences: np.ndarray) -> "Guide":
        rows = corpus.token_indices(sentences)
        arcs = replace(corpus, offsets=np.append(0, np.cumsum(corpus.lengths**2))).token_indices(sentences)
        return Guide(self.heads[rows] - rows + np.arange(len(rows)), self.chances[arcs], self.is_likely[arcs])


def sides(arcs: Arcs) -> np.ndarray:
    """0 for a dependent on its head's left, 1 on its right, and 2 for the root."""
    return np.where(arcs.dependents == arcs.heads, 2, arcs.dependents > arcs.heads)


def plain_context(words: Words, arcs: Arcs) -> Context:
    d, h, kinds, side = arcs.dependents, arcs.heads, words.kinds, sides(arcs)
    # What lies "between" the root and a word is all that precedes the word.
    start = np.where(d == h, np.repeat(arcs.sentences[:-1], np.diff(arcs.sentences))[d], np.minimum(d, h) + 1)
    stop = np.maximum(d, h)
    before = np.zeros((max(words.kind_count, BETWEEN_KINDS), len(kinds) + 1), np.int32)
    before[kinds, np.arange(len(kinds)) + 1] = 1
    before = before.cumsum(axis=1, dtype=np.int32)
    found = {"side": side, "distance": 3 * np.searchsorted(_DISTANCES, stop - start + 1, "right") + side}
    for name, kind in ("heads", kinds[h]), ("dependents", kinds[d]), *enumerate(range(BETWEEN_KINDS)):
        found[f"between_{name}"] = np.minimum(before[kind, stop] - before[kind, start], 2)
    for name in AGREEING:
        own, other = words.attributes[name][d], words.attributes[name][h]
        found[name] = np.where((own == 0) | (other == 0), 0, 1 + (own == other))
    found["same"] = words.attributes["feats"][d] == words.attributes["feats"][h]
    reach = np.log(stop - start + 1, dtype=np.float32)
    values = np.stack([reach * (side == each) for each in range(3)], axis=1)
    return Context(words, arcs, found, values, 0.2 * np.exp(-reach))


@kernel
def _families(heads: np.ndarray, is_marker: np.ndarray) -> np.ndarray:
    """Each word's first and last child, first and last marker, and first and last descendant; or -1."""
    found = np.full((6, len(heads)), -1)
    found[4], found[5] = np.arange(len(heads)), np.arange(len(heads))
    for d in range(len(heads)):
        h = heads[d]
        for row in range(2 * (1 + is_marker[d]) if h != d else 0):
            if (row % 2 and d > h) or (row % 2 == 0 and d < h and found[row, h] < 0):
                found[row, h] = d
        above = d
        while heads[above] != above:
            above = heads[above]
            found[4, above], found[5, above] = min(found[4, above], d), max(found[5, above], d)
    return found


@kernel
def _relatives(
    dependents: np.ndarray, heads: np.ndarray, guide: np.ndarray, edges: np.ndarray, kinds: np.ndarray
) -> np.ndarray:
    """For each arc, were it put in the guide: its inner and outer sibling (or -1), how many siblings of its
    own kind lie on its side and on the other, how many arcs it would cross, and what its ends are now.
    """
    found = np.zeros((6, len(heads)), np.int64)
    for arc in range(len(heads)):
        d, h, inner, outer = dependents[arc], heads[arc], -1, -1
        for other in range(edges[0, h], edges[1, h] + 1 if h != d else 0):
            if guide[other] == h and other != d and other != h:
                is_same_side = (other > h) == (d > h)
                found[3 - is_same_side, arc] += kinds[other] == kinds[d]
                if is_same_side and abs(other - h) < abs(d - h):
                    inner = other if inner < 0 or abs(other - d) < abs(inner - d) else inner
                elif is_same_side:
                    outer = other if outer < 0 or abs(other - d) < abs(outer - d) else outer
        for other in range(min(d, h) + 1, max(d, h)):
            found[4, arc] += guide[other] == other or not min(d, h) <= guide[other] <= max(d, h)
        ties = (
            guide[d] == h,
            guide[h] == d,
            guide[guide[d]] == h,
            guide[d] == guide[h],
            edges[0, d] <= h <= edges[1, d],
            edges[0, h] <= d <= edges[1, h],
        )
        for tie in ties:
            found[5, arc] = 2 * found[5, arc] + tie
        found[0, arc], found[1, arc] = inner, outer
    return found


def guided_context(words: Words, guide: Guide, is_kept: np.ndarray) -> Context:
    """For the arcs that are kept, with the siblings, children and grandparents that the guide gives them."""
    corpus, arcs, own = words.corpus, Arcs.every(words.corpus.offsets).where(is_kept), dict(words.attributes)
    tag, like = (np.append(own[name], NOTHING) for name in ("tag", "like"))
    places = np.arange(len(guide.heads))
    is_dependent = guide.heads != places
    is_leaf = np.bincount(guide.heads[is_dependent], minlength=len(places)) == 0
    # Such as a preposition or a conjunction.
    is_marker = is_leaf & (own["like"] != own["tag"]) & ~corpus.punctuation
    first, last, opener, closer, left, right = families = _families(guide.heads, is_marker)
    own |= {"first": like[first], "last": like[last], "first_tag": tag[first], "last_tag": tag[last]}
    own |= {"opener": like[opener], "opener_tag": tag[opener], "closer": like[closer]}
    own |= {"left": like[left], "before": own["like-1"][left], "after": own["like+1"][right]}
    own["above"] = np.where(is_dependent, tag[guide.heads] + (guide.heads > places), EDGE)
    own["children"] = np.zeros(len(places), np.int64)
    np.bitwise_or.at(own["children"], guide.heads[is_marker], 1 << words.kinds[is_marker])
    context = plain_context(words._replace(attributes=own), arcs)
    inner, outer, near, far, crossed, tie = _relatives(
        arcs.dependents, arcs.heads, guide.heads, families[4:], words.kinds
    )
    chances = guide.chances[is_kept].astype(np.float32)
    found = {"inner": tag[inner], "outer": tag[outer], "twins": np.minimum(near, 2), "mirrored": far > 0}
    found |= {"crossed": np.minimum(crossed, 3), "tie": tie, "chance": np.searchsorted(_CHANCES, chances)}
    found["parallel"] = own["opener"][arcs.dependents] == own["opener"][arcs.heads]
    likeness = np.einsum("ij,ij->i", words.vectors[arcs.dependents], words.vectors[arcs.heads])
    values = np.column_stack([context.values, np.log(chances + _LEAST_CHANCE), 2 * chances, likeness])
    return Context(context.words, arcs, context.of_arcs | found, values, chances)
