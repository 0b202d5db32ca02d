"""The links along which a token hears of its neighbours' and its relatives' beliefs."""

import numpy as np

from prgraph.morphology import voting
from prgraph.morphology.bundles import Bundles
from prgraph.morphology.kin import SOURCES, Kin, Profiles
from prgraph.morphology.text import Text
from prgraph.morphology.voting import Ballot, Links

_REACH = 3
# A larger scale lets a table's weights learn sooner.
_OWN_SCALE, _BELIEF_SCALE = np.float32(0.5), np.float32(2)
_OWN_SHARE = 0.8
_FIRM = 1.5


def _weight_rows(tags: int) -> list[np.ndarray]:
    """The rows for a token's own votes and for each source; then those for the neighbours on each side."""
    shapes = [(1 + SOURCES, tags + 3), (2, _REACH, tags), (2, _REACH + 2, tags, tags)]
    ends = np.cumsum([np.prod(shape) for shape in shapes])
    rows = np.split(np.arange(ends[-1]), ends[:-1])
    return list(map(np.reshape, rows, shapes))


def link_weights(ballot: Ballot) -> np.ndarray:
    """Before learning, a token follows its own votes alone."""
    rows = sum(each.size for each in _weight_rows(len(ballot.bounds) - 1))
    weights = np.zeros((rows, ballot.kinds.max() + 2), np.float32)
    weights[0, -1] = _OWN_SHARE / _OWN_SCALE
    return weights


class Agreement:
    """The beliefs about one text's tokens, which each round revises."""

    def __init__(self, bundles: Bundles, text: Text, votes: np.ndarray, kin: Kin, profiles: Profiles) -> None:
        corpus, tokens = text.corpus, np.arange(len(votes))
        self._bundles, self._tags = bundles, corpus.tags.astype(np.int64)
        self.beliefs, self.best = voting.beliefs(bundles.ballot, self._tags, votes)
        tags, (by_source, by_neighbour, by_pair) = self._tags, _weight_rows(len(corpus.tagset))
        # The table starts with the beliefs. Each link is a row of it for each token, or -1, and its weights.
        tables = [self.beliefs, votes * _OWN_SCALE]
        links: list[tuple[np.ndarray, ...]] = [
            (len(tokens) + tokens, by_source[0, 0], by_source[0, 1], by_source[0, 3 + tags])
        ]
        relatives = kin.beliefs(text.entries, profiles)
        for rows, (heard, weight, means) in zip(by_source[1:], relatives, strict=True):
            found = np.full((2, len(text.entries)), -1)
            found[:, heard] = sum(map(len, tables)) + np.arange(len(heard)), rows[1 + (weight > _FIRM)]
            tables.append(means * _BELIEF_SCALE)
            places, firmness = found[:, text.entry_of_token]
            links.append((places, rows[0], firmness, rows[3 + tags]))
        for side, step in enumerate((-1, 1)):
            met = np.zeros((len(tokens), len(corpus.tagset)), bool)
            for distance in range(1, _REACH + 1):
                other = corpus.shifted(tokens, step * distance, -1)
                theirs, far = tags[other], distance - 1
                is_nearest = ~met[tokens, theirs]
                met[tokens, theirs] = True
                pairs = (by_pair[side, kind, theirs, tags] for kind in (far, _REACH + is_nearest))
                heard = np.where(is_nearest | (distance < _REACH), other, -1)
                links.append((heard, by_neighbour[side, far, theirs], *pairs))
        listed = np.empty((4, len(links), len(tokens)), np.int32)
        for number, link in enumerate(links):
            for part, values in enumerate(link):
                listed[part, number] = values
        self._links = Links(listed[0].T.copy(), listed[1:].T.copy(), np.vstack(tables))

    def links(self) -> Links:
        surprises = self._bundles.surprises(self._tags, self.beliefs)
        self._links.table[: len(self.beliefs)] = surprises * _BELIEF_SCALE
        return self._links

    def revise(self, weights: np.ndarray) -> None:
        votes = voting.linked_votes(self._bundles.ballot, self._tags, self.links(), weights)
        self.beliefs, self.best = voting.beliefs(self._bundles.ballot, self._tags, votes)
