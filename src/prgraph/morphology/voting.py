"""Tokens vote for the parts of bundles, and a bundle scores the sum of its parts' votes.

A token's own features each have a weight for every part. Its links lead to rows of a table of beliefs about
the same parts, such as a neighbour's. A link has one weight for each kind of part, so that agreement in
one case teaches agreement in all.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from prgraph.numeric.compiling import inline, kernel
from prgraph.numeric.linalg import SparseMatrix

_FEATURE_PASSES, _FEATURE_RATE, _FEATURE_DAMPING, _DROPOUT = 10, 0.43, 2.5, 0.3
_DROPOUT_DRAWS = 1 << 16
_LINK_PASSES, _LINK_RATE = 4, 0.04


class Ballot(NamedTuple):
    """Tag t has candidates `bounds[t]` to `bounds[t + 1]`, and candidate c `parts[ends[c]:ends[c + 1]]`."""

    bounds: np.ndarray
    ends: np.ndarray
    parts: np.ndarray
    kinds: np.ndarray
    """Of each part."""
    prior: np.ndarray
    """Each candidate's score before any vote."""
    own_prior: np.ndarray
    """The same for a labelled token of that candidate, which must not count itself."""


class VoterBlocks:
    """Blocks of features side by side. Each has its distinct rows, and the row of each token."""

    def __init__(self, blocks: Sequence[tuple[sparse.csr_array, np.ndarray]]) -> None:
        self.blocks = blocks
        self._starts = np.cumsum([(0, 0), *(matrix.shape for matrix, _ in blocks)], axis=0).tolist()
        self.width = self._starts[-1][1]

    def times(self, weights: np.ndarray) -> np.ndarray:
        votes = np.zeros((len(self.blocks[0][1]), weights.shape[1]), np.float32)
        for (matrix, rows), (_, column) in zip(self.blocks, self._starts, strict=False):
            votes += SparseMatrix(matrix).times(weights[column : column + matrix.shape[1]])[rows]
        return votes

    @cached_property
    def stacked(self) -> tuple[np.ndarray, ...]:
        """Each token's rows in one matrix of all the blocks, then that matrix's ends, columns and values."""
        placed = list(zip(self.blocks, self._starts, strict=False))
        return (
            np.stack([rows + row for (_, rows), (row, _) in placed], axis=1).astype(np.int32),
            np.cumsum(np.concatenate([[0], *(np.diff(matrix.indptr) for matrix, _ in self.blocks)])),
            np.concatenate([matrix.indices.astype(np.int32) + column for (matrix, _), (_, column) in placed]),
            np.concatenate([matrix.data for matrix, _ in self.blocks]),
        )


class Links(NamedTuple):
    """Token i has links `ends[i]` to `ends[i + 1]`, each with a row of the table and rows of weights."""

    ends: np.ndarray
    rows: np.ndarray
    weights: np.ndarray
    table: np.ndarray


def joined(parts: Sequence[Links]) -> Links:
    """The links of several texts, as if they were one."""
    starts = np.cumsum([0, *(len(part.table) for part in parts)])
    ends = np.cumsum(np.concatenate([[0], *(np.diff(part.ends) for part in parts)]))
    rows = np.concatenate([part.rows + start for part, start in zip(parts, starts, strict=False)])
    return Links(
        ends, rows, np.vstack([part.weights for part in parts]), np.vstack([part.table for part in parts])
    )


@inline
def _probabilities(ballot: Ballot, tag: int, gold: int, votes: np.ndarray, out: np.ndarray) -> None:
    low, high = ballot.bounds[tag], ballot.bounds[tag + 1]
    top = -np.inf
    for candidate in range(low, high):
        score = ballot.own_prior[candidate] if candidate == gold else ballot.prior[candidate]
        for entry in range(ballot.ends[candidate], ballot.ends[candidate + 1]):
            score += votes[ballot.parts[entry]]
        out[candidate], top = score, max(top, score)
    total = 0.0
    for candidate in range(low, high):
        out[candidate] = np.exp(out[candidate] - top) if out[candidate] > top - 12 else 0
        total += out[candidate]
    for candidate in range(low, high):
        out[candidate] /= total


@inline
def _add_parts(ballot: Ballot, tag: int, shares: np.ndarray, out: np.ndarray) -> None:
    for candidate in range(ballot.bounds[tag], ballot.bounds[tag + 1]):
        if shares[candidate]:
            for entry in range(ballot.ends[candidate], ballot.ends[candidate + 1]):
                out[ballot.parts[entry]] += shares[candidate]


@inline
def _error(
    ballot: Ballot, tag: int, gold: int, votes: np.ndarray, shares: np.ndarray, out: np.ndarray
) -> bool:
    """The loss's gradient in the votes, and whether it is worth a step."""
    _probabilities(ballot, tag, gold, votes, shares)
    shares[gold] -= 1
    out[:] = 0
    _add_parts(ballot, tag, shares, out)
    return shares[gold] < -1e-3


@kernel
def beliefs(ballot: Ballot, tags: np.ndarray, votes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each token's probability of each part, and its best candidate."""
    expected, best, shares = np.zeros_like(votes), np.empty_like(tags), np.empty_like(ballot.prior)
    for token, tag in enumerate(tags):
        _probabilities(ballot, tag, -1, votes[token], shares)
        _add_parts(ballot, tag, shares, expected[token])
        best[token] = ballot.bounds[tag] + shares[ballot.bounds[tag] : ballot.bounds[tag + 1]].argmax()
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
) -> None:
    rows, ends, columns, values = design
    votes, error, shares = np.empty_like(weights[0]), np.empty_like(weights[0]), np.empty_like(ballot.prior)
    squares, kept = np.full(len(weights), _FEATURE_DAMPING), np.empty(len(weights), np.int64)
    for step, token in enumerate(order):
        size, place = 0, places[step]
        for row in rows[token]:
            for entry in range(ends[row], ends[row + 1]):
                place = (place + 1) % _DROPOUT_DRAWS
                kept[size] = entry
                size += is_kept[place]
        votes[:] = 0
        for entry in kept[:size]:
            value, own = values[entry], weights[columns[entry]]
            for i in range(len(votes)):
                votes[i] += value * own[i]
        if _error(ballot, tags[token], gold[token], votes, shares, error):
            rate = _FEATURE_RATE * (1 - step / len(order))
            for entry in kept[:size]:
                value, own = values[entry], weights[columns[entry]]
                squares[columns[entry]] += (shares[gold[token]] * value) ** 2
                value *= np.float32(rate / np.sqrt(squares[columns[entry]]))
                for i in range(len(votes)):
                    own[i] -= value * error[i]


def fit_features(
    ballot: Ballot, tags: np.ndarray, gold: np.ndarray, design: VoterBlocks, visits: np.ndarray, seed: int
) -> np.ndarray:
    """(features, parts) weights, by AdaGrad. Each visit hides some features, so that the rest learn.

    `visits` is the chance that each token is visited in each pass.
    """
    random, tokens = np.random.RandomState(seed), np.flatnonzero(visits)
    order = np.concatenate([random.permutation(tokens) for _ in range(_passes(len(tokens), _FEATURE_PASSES))])
    order = order[random.rand(len(order)) < visits[order]]
    dropout = random.rand(_DROPOUT_DRAWS) >= _DROPOUT, random.randint(_DROPOUT_DRAWS, size=len(order))
    weights = np.zeros((design.width, len(ballot.kinds)), np.float32)
    _descend_features(ballot, tags, gold, design.stacked, order, *dropout, weights)
    return weights * np.float32(1 - _DROPOUT)


def _passes(tokens: int, usual: int) -> int:
    """A few sentences need more passes to be learnt, and a whole treebank fewer."""
    return round(usual * np.clip(500 / max(tokens, 1), 1, 10) * np.clip(20_000 / max(tokens, 1), 0.3, 1))


@inline
def _add_links(
    links: Links, token: int, kinds: np.ndarray, weights: np.ndarray, tied: np.ndarray, out: np.ndarray
) -> None:
    for link in range(links.ends[token], links.ends[token + 1]):
        tied[:] = 0
        for row in links.weights[link]:
            for kind in range(len(tied)):
                tied[kind] += weights[row, kind]
        shared = tied[-1]
        for i in range(len(out)):
            out[i] += (tied[kinds[i]] + shared) * links.table[links.rows[link], i]


@kernel
def linked_votes(ballot: Ballot, links: Links, weights: np.ndarray) -> np.ndarray:
    votes, tied = np.zeros((len(links.ends) - 1, len(ballot.kinds)), np.float32), np.empty_like(weights[0])
    for token in range(len(votes)):
        _add_links(links, token, ballot.kinds, weights, tied, votes[token])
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
) -> None:
    votes, error = np.empty_like(links.table[0]), np.empty_like(links.table[0])
    shares, tied, squares = (
        np.empty_like(ballot.prior),
        np.empty_like(weights[0]),
        np.ones_like(weights),
    )
    for step, token in enumerate(order):
        votes[:] = 0
        _add_links(links, token, ballot.kinds, weights, tied, votes)
        if _error(ballot, tags[token], gold[token], votes, shares, error):
            for link in range(links.ends[token], links.ends[token + 1]):
                tied[:] = 0
                for i in range(len(votes)):
                    tied[ballot.kinds[i]] += error[i] * links.table[links.rows[link], i]
                tied[-1] = tied.sum()
                for row in links.weights[link]:
                    for kind in range(len(tied)):
                        squares[row, kind] += tied[kind] ** 2
                        weights[row, kind] -= rates[step] * tied[kind] / np.sqrt(squares[row, kind])


def fit_links(
    ballot: Ballot, tags: np.ndarray, gold: np.ndarray, links: Links, start: np.ndarray, seed: int
) -> np.ndarray:
    """The weights have a column for each kind, and a last one that all kinds share."""
    random, weights = np.random.RandomState(seed), start.copy()
    order = np.concatenate([random.permutation(np.flatnonzero(gold >= 0)) for _ in range(_LINK_PASSES)])
    _descend_links(ballot, tags, gold, links, order, np.linspace(_LINK_RATE, 0, len(order)), weights)
    return weights
