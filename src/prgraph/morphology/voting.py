"""Tokens vote for the parts of bundles, and a bundle scores the sum of its parts' votes.

A token's own features each have a weight for every part. Its links lead to rows of a table of beliefs about
the same parts, such as a neighbour's. A link has one weight for each kind of part, so that agreement in
one case teaches agreement in all. A token whose tag has one candidate needs no votes, and is given none.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from prgraph.numeric.compiling import inline, kernel
from prgraph.numeric.linalg import SparseRows
from prgraph.numeric.simd import LANES as L
from prgraph.numeric.simd import (
    advance,
    exp,
    filled_like,
    fma,
    keep_alive,
    load,
    load_first,
    maximum,
    pointer,
    splat,
    store,
    store_first,
    total,
    where_nonzero,
    zeros_like,
)

_FEATURE_PASSES, _FEATURE_RATE, _FEATURE_DAMPING, _DROPOUT = 10, 0.43, 2.5, 0.3
_DROPOUT_DRAWS = 1 << 16
_LINK_PASSES, _LINK_RATE = 4, 0.04
# A candidate that scores this much less than the best has no chance.
_MARGIN = 12.0
_IMPOSSIBLE = -1e30


class Ballot(NamedTuple):
    """Tag t has candidates `bounds[t]` to `bounds[t + 1]`, made of `parts[ends[t]:ends[t + 1]]`."""

    bounds: np.ndarray
    ends: np.ndarray
    parts: np.ndarray
    kinds: np.ndarray
    """Of each part."""
    members: np.ndarray
    """For each of `parts`, which of the tag's candidates have it."""
    priors: np.ndarray
    """For each tag, its candidates' scores before any vote."""
    strips: np.ndarray
    """For each tag, where the vectors that hold its parts start: in pairs, up to the first -1."""
    own_prior: np.ndarray
    """Each candidate's prior for a labelled token that has it, which must not count itself."""

    @classmethod
    def of(
        cls,
        bounds: np.ndarray,
        indicators: np.ndarray,
        kinds: np.ndarray,
        prior: np.ndarray,
        own_prior: np.ndarray,
    ) -> Self:
        """`indicators` says which candidate has which part."""
        by_tag = np.split(indicators, bounds[1:-1])
        parts = [np.flatnonzero(own.any(axis=0)) for own in by_tag]
        ends, width = np.cumsum([0, *map(len, parts)]), _padded(max(map(len, by_tag)), L)
        members = np.zeros((ends[-1], width), np.float32)
        priors = np.full((len(by_tag), width), _IMPOSSIBLE, np.float32)
        vectors = np.arange(_padded(len(kinds), 2 * L) // L)
        strips = np.full((len(by_tag), len(vectors) + 1), -1)
        for tag, own in enumerate(by_tag):
            is_used = np.isin(vectors, parts[tag] // L) * (len(own) > 1)
            count = _padded(is_used.sum(), 2)
            strips[tag, :count] = L * np.argsort(~is_used, kind="stable")[:count]
            members[ends[tag] : ends[tag + 1], : len(own)] = own[:, parts[tag]].T
            priors[tag, : len(own)] = prior[bounds[tag] : bounds[tag + 1]]
        return cls(bounds, ends, np.concatenate(parts), kinds, members, priors, strips, own_prior)

    def has_choice(self, tags: np.ndarray) -> np.ndarray:
        return (np.diff(self.bounds) > 1)[tags]


def _padded(size: int, step: int) -> int:
    return -(-size // step) * step


@kernel
def _add_votes(
    matrix: SparseRows, weights: np.ndarray, rows: np.ndarray, voters: np.ndarray, votes: np.ndarray
) -> None:
    """Each row that a voter has is multiplied once."""
    width, source, target = weights.shape[1], pointer(weights), pointer(votes)
    ends, columns, values = pointer(matrix.indptr), pointer(matrix.indices), pointer(matrix.data)
    products = np.empty((len(matrix.indptr) - 1, 2 * L), np.float32)
    stage, product = np.full(len(products), -1), pointer(products)
    for left in range(0, width, 2 * L):
        rest = width - left
        for token in voters:
            row, at = rows[token], token * width + left
            if row < 0:
                continue
            if stage[row] != left:
                a = b = zeros_like(source)
                for entry in range(ends[row], ends[row + 1]):
                    if columns[entry] >= 0:
                        value, i = splat(values, entry), columns[entry] * width + left
                        a = fma(value, load_first(source, i, rest), a)
                        b = fma(value, load_first(source, i + L, rest - L), b)
                store(product, 2 * L * row, a)
                store(product, 2 * L * row + L, b)
                stage[row] = left
            store_first(target, at, rest, load_first(target, at, rest) + load(product, 2 * L * row))
            b = load_first(target, at + L, rest - L) + load(product, 2 * L * row + L)
            store_first(target, at + L, rest - L, b)
    keep_alive(products)


class VoterBlocks:
    """Blocks of features side by side. Each has its distinct rows, and the row of each token or -1."""

    def __init__(self, blocks: Sequence[tuple[SparseRows, np.ndarray]]) -> None:
        self.blocks = blocks
        self._starts = np.cumsum([0, *(matrix.width for matrix, _ in blocks)]).tolist()
        self.width = self._starts[-1]

    def votes(self, weights: np.ndarray, is_voter: np.ndarray) -> np.ndarray:
        votes, voters = np.zeros((len(is_voter), weights.shape[1]), np.float32), np.flatnonzero(is_voter)
        for (matrix, rows), column in zip(self.blocks, self._starts, strict=False):
            _add_votes(matrix, weights[column : column + matrix.width], rows.astype(np.int64), voters, votes)
        return votes

    @cached_property
    def stacked(self) -> tuple[np.ndarray, ...]:
        """Each token's rows in one matrix of all the blocks, then that matrix's ends, columns and values."""
        matrices = [matrix.tocsr() for matrix, _ in self.blocks]
        # Row 0 is empty.
        firsts = np.cumsum([1, *(matrix.shape[0] for matrix in matrices)])
        rows = [(rows + first) * (rows >= 0) for (_, rows), first in zip(self.blocks, firsts, strict=False)]
        columns = [each.indices + start for each, start in zip(matrices, self._starts, strict=False)]
        return (
            np.stack(rows, axis=1).astype(np.int32),
            np.cumsum(np.concatenate([[0, 0], *(np.diff(matrix.indptr) for matrix in matrices)])),
            np.concatenate(columns, dtype=np.int32),
            np.concatenate([matrix.data for matrix in matrices]),
        )


class Links(NamedTuple):
    """For each token and each of its links, a row of the table or -1, and three rows of weights."""

    rows: np.ndarray
    weights: np.ndarray
    table: np.ndarray


def joined(parts: Sequence[Links]) -> Links:
    """The links of several texts, as if they were one."""
    starts = np.cumsum([0, *(len(part.table) for part in parts)]).tolist()
    rows = [part.rows + start * (part.rows >= 0) for part, start in zip(parts, starts, strict=False)]
    return Links(
        np.concatenate(rows, dtype=np.int32),
        np.concatenate([part.weights for part in parts]),
        np.concatenate([part.table for part in parts]),
    )


@inline
def _probabilities(ballot: Ballot, tag: int, gold: int, votes: np.ndarray, shares: np.ndarray) -> None:
    """Of the tag's candidates, numbered from 0 as `gold` is. `shares` has room for one more vector."""
    size, width = ballot.bounds[tag + 1] - ballot.bounds[tag], ballot.priors.shape[1]
    out, members, parts = pointer(shares), pointer(ballot.members), pointer(ballot.parts)
    for left in range(0, size, L):
        store(out, left, load(pointer(ballot.priors), tag * width + left))
    if gold >= 0:
        out[gold] = ballot.own_prior[ballot.bounds[tag] + gold]
    tops = filled_like(out, _IMPOSSIBLE)
    for left in range(0, size, L):
        scores = load(out, left)
        for row in range(ballot.ends[tag], ballot.ends[tag + 1]):
            scores = fma(splat(pointer(votes), parts[row]), load(members, row * width + left), scores)
        store(out, left, scores)
        tops = maximum(tops, scores)
    store(out, width, tops)
    for lane in range(1, L):
        out[width] = max(out[width], out[width + lane])
    top, sums = splat(out, width), zeros_like(out)
    for left in range(0, size, L):
        scores = load(out, left) - top
        scores = where_nonzero(maximum(scores + filled_like(out, _MARGIN), zeros_like(out)), exp(scores))
        store(out, left, scores)
        sums = sums + scores
    out[width] = total(sums)
    for left in range(0, size, L):
        store(out, left, load(out, left) / splat(out, width))


@inline
def _sum_by_part(ballot: Ballot, tag: int, shares: np.ndarray, out: np.ndarray) -> None:
    members, width = pointer(ballot.members), ballot.members.shape[1]
    for row in range(ballot.ends[tag], ballot.ends[tag + 1]):
        sums = zeros_like(members)
        for left in range(0, ballot.bounds[tag + 1] - ballot.bounds[tag], L):
            sums = fma(load(pointer(shares), left), load(members, row * width + left), sums)
        out[ballot.parts[row]] = total(sums)


@inline
def _error(
    ballot: Ballot, tag: int, gold: int, votes: np.ndarray, shares: np.ndarray, out: np.ndarray
) -> float:
    """The loss's gradient in the votes, and the gold candidate's probability less 1."""
    gold -= ballot.bounds[tag]
    _probabilities(ballot, tag, gold, votes, shares)
    shares[gold] -= 1
    for part in range(len(out)):
        out[part] = 0
    _sum_by_part(ballot, tag, shares, out)
    return shares[gold]


@kernel
def beliefs(ballot: Ballot, tags: np.ndarray, votes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each token's probability of each part, and its best candidate."""
    expected, best = np.zeros(votes.shape, np.float32), np.empty(len(tags), np.int64)
    shares = np.empty(ballot.priors.shape[1] + L, np.float32)
    for token in range(len(tags)):
        tag, first = tags[token], 0
        _probabilities(ballot, tag, -1, votes[token], shares)
        _sum_by_part(ballot, tag, shares, expected[token])
        for candidate in range(ballot.bounds[tag + 1] - ballot.bounds[tag]):
            first = candidate if shares[candidate] > shares[first] else first
        best[token] = ballot.bounds[tag] + first
    return expected, best


@kernel
def _descend_features(
    ballot: Ballot,
    tags: np.ndarray,
    gold: np.ndarray,
    design: tuple[np.ndarray, ...],
    order: np.ndarray,
    is_kept: np.ndarray,
    places: np.ndarray,
    weights: np.ndarray,
    scratch: np.ndarray,
    kept: np.ndarray,
) -> None:
    """Rows of weights are whole pairs of vectors. `kept` and each row of `scratch` fit every feature."""
    rows, ends, columns, values = design[0], pointer(design[1]), pointer(design[2]), pointer(design[3])
    width, w, draws, chosen = weights.shape[1], pointer(weights), pointer(is_kept), pointer(kept)
    votes, error = np.empty(width, np.float32), np.empty(width, np.float32)
    shares = np.empty(ballot.priors.shape[1] + L, np.float32)
    squares, amounts, sums = pointer(scratch[0]), pointer(scratch[1]), pointer(scratch[2])
    for step in range(len(order)):
        token, size, place = order[step], 0, places[step]
        strips, count = advance(pointer(ballot.strips), tags[token] * ballot.strips.shape[1]), 0
        while strips[count] >= 0:
            count += 1
        if not count:
            continue
        for block in range(rows.shape[1]):
            for entry in range(ends[rows[token, block]], ends[rows[token, block] + 1]):
                place = (place + 1) & (_DROPOUT_DRAWS - 1)
                chosen[size], amounts[size] = columns[entry], values[entry]
                size += draws[place]
        for pair in range(0, count, 2):
            left, right = strips[pair], strips[pair + 1]
            a = b = zeros_like(w)
            for entry in range(size):
                value, own = splat(amounts, entry), advance(w, chosen[entry] * width)
                a, b = fma(value, load(own, left), a), fma(value, load(own, right), b)
            store(pointer(votes), left, a)
            store(pointer(votes), right, b)
        miss = _error(ballot, tags[token], gold[token], votes, shares, error)
        if miss < -1e-3:
            rate = np.float32(_FEATURE_RATE * (step / len(order) - 1))
            for entry in range(size):
                squares[chosen[entry]] += (miss * amounts[entry]) ** 2
                sums[entry] = squares[chosen[entry]]
            for entry in range(size):  # Apart, so that it runs on vectors.
                amounts[entry] *= rate / np.sqrt(sums[entry])
            for pair in range(0, count, 2):
                left, right = strips[pair], strips[pair + 1]
                a, b = load(pointer(error), left), load(pointer(error), right)
                for entry in range(size):
                    value, own = splat(amounts, entry), advance(w, chosen[entry] * width)
                    store(own, left, fma(value, a, load(own, left)))
                    store(own, right, fma(value, b, load(own, right)))


def _visited(random: np.random.RandomState, visits: np.ndarray, passes: int) -> np.ndarray:
    order = np.concatenate([random.permutation(np.flatnonzero(visits)) for _ in range(passes)])
    return order[random.rand(len(order)) < visits[order]]


def fit_features(
    ballot: Ballot, tags: np.ndarray, gold: np.ndarray, design: VoterBlocks, visits: np.ndarray, seed: int
) -> np.ndarray:
    """(features, parts) weights, by AdaGrad. Each visit hides some features, so that the rest learn.

    `visits` is the chance that each token is visited in each pass.
    """
    random, parts = np.random.RandomState(seed), len(ballot.kinds)
    order = _visited(random, visits, _passes(int(np.count_nonzero(visits)), _FEATURE_PASSES))
    is_kept = (random.rand(_DROPOUT_DRAWS) >= _DROPOUT).astype(np.uint8)
    dropout = is_kept, random.randint(_DROPOUT_DRAWS, size=len(order))
    weights = _aligned_zeros(design.width, _padded(parts, 2 * L))
    room = np.full((3, design.width + 1), _FEATURE_DAMPING, np.float32), np.empty(design.width + 1, np.int64)
    _descend_features(ballot, tags, gold, design.stacked, order, *dropout, weights, *room)
    return weights[:, :parts] * np.float32(1 - _DROPOUT)


def _aligned_zeros(rows: int, width: int) -> np.ndarray:
    """A vector that straddles two cache lines takes twice as long."""
    flat = np.zeros(rows * width + L, np.float32)
    return flat[-flat.ctypes.data // flat.itemsize % L :][: rows * width].reshape(rows, width)


def _passes(tokens: int, usual: int) -> int:
    """A few sentences need more passes to be learnt, and a whole treebank fewer."""
    return round(usual * np.clip(500 / max(tokens, 1), 1, 10) * np.clip(20_000 / max(tokens, 1), 0.3, 1))


@inline
def _add_links(
    ballot: Ballot, tag: int, links: Links, token: int, weights: np.ndarray, out: np.ndarray
) -> None:
    """To the votes for the tag's own parts."""
    parts, kinds, votes = pointer(ballot.parts), pointer(ballot.kinds), pointer(out)
    w, width = pointer(weights), weights.shape[1]
    for link in range(links.rows.shape[1]):
        if links.rows[token, link] >= 0:
            heard = advance(pointer(links.table), links.rows[token, link] * links.table.shape[1])
            a = advance(w, links.weights[token, link, 0] * width)
            b = advance(w, links.weights[token, link, 1] * width)
            c = advance(w, links.weights[token, link, 2] * width)
            shared = a[width - 1] + b[width - 1] + c[width - 1]
            for row in range(ballot.ends[tag], ballot.ends[tag + 1]):
                part, kind = parts[row], kinds[parts[row]]
                votes[part] += (a[kind] + b[kind] + c[kind] + shared) * heard[part]


@kernel
def linked_votes(ballot: Ballot, tags: np.ndarray, links: Links, weights: np.ndarray) -> np.ndarray:
    votes = np.zeros((len(tags), len(ballot.kinds)), np.float32)
    for token in range(len(tags)):
        if ballot.bounds[tags[token] + 1] - ballot.bounds[tags[token]] > 1:
            _add_links(ballot, tags[token], links, token, weights, votes[token])
    return votes


@kernel
def _descend_links(
    ballot: Ballot,
    tags: np.ndarray,
    gold: np.ndarray,
    links: Links,
    order: np.ndarray,
    rates: np.ndarray,
    weights: np.ndarray,
    squares: np.ndarray,
) -> None:
    votes, error = np.empty(len(ballot.kinds), np.float32), np.empty(len(ballot.kinds), np.float32)
    shares = np.empty(ballot.priors.shape[1] + L, np.float32)
    tied = np.zeros(weights.shape[1], np.float32)
    for step in range(len(order)):
        token, tag = order[step], tags[order[step]]
        for part in range(len(votes)):
            votes[part] = 0
        _add_links(ballot, tag, links, token, weights, votes)
        if _error(ballot, tag, gold[token], votes, shares, error) >= -1e-3:
            continue
        for link in range(links.rows.shape[1]):
            if links.rows[token, link] < 0:
                continue
            for row in range(ballot.ends[tag], ballot.ends[tag + 1]):
                part = ballot.parts[row]
                slope = error[part] * links.table[links.rows[token, link], part]
                tied[ballot.kinds[part]] += slope
                tied[-1] += slope
            for kind in range(len(tied)):
                if tied[kind]:
                    for place in range(links.weights.shape[2]):
                        row = links.weights[token, link, place]
                        squares[row, kind] += tied[kind] ** 2
                        weights[row, kind] -= rates[step] * tied[kind] / np.sqrt(squares[row, kind])
                    tied[kind] = 0


def fit_links(
    ballot: Ballot,
    tags: np.ndarray,
    gold: np.ndarray,
    links: Links,
    start: np.ndarray,
    visits: np.ndarray,
    seed: int,
) -> np.ndarray:
    """The weights have a column for each kind, and a last one that all kinds share."""
    weights, order = start.copy(), _visited(np.random.RandomState(seed), visits, _LINK_PASSES)
    rates = np.linspace(_LINK_RATE, 0, len(order), dtype=np.float32)
    _descend_links(ballot, tags, gold, links, order, rates, weights, np.ones_like(weights))
    return weights
