"""Choosing each token's bundle: by its own features, then in agreement with its neighbours and relatives."""

import math
from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from prgraph.base.stored import Stored, records
from prgraph.data.folds import folds
from prgraph.morphology import voting
from prgraph.morphology.agreement import Agreement, link_weights
from prgraph.morphology.bundles import Bundles, Tagged
from prgraph.morphology.kin import Kin, Profiles
from prgraph.morphology.text import Entry, Text
from prgraph.morphology.voting import VoterBlocks
from prgraph.numeric.parallel import parallel_map

_FOLDS = 5
_ROUNDS = 2
_SURE, _RAW_USES, _RAW_VISITS, _MOST_RAW = 0.75, 3, 0.3, 15_000


@dataclass(frozen=True, eq=False)
class Inflector:
    bundles: Bundles
    weights: np.ndarray
    kin: Kin
    profiles: Profiles
    rounds: np.ndarray
    """The links' weights in each round of agreement."""

    @classmethod
    def fit(
        cls,
        text: Text,
        as_new: Text,
        design: VoterBlocks,
        known: Sequence[str | None],
        seed: int,
        worth: np.ndarray | None = None,
    ) -> tuple[Self, np.ndarray]:
        """With the tokens whose bundles were missed when they were held out.

        `as_new` is the text with the lemmas that its labelled words would get if they were new.

        `worth` is how much each sentence's labels count, above 0 and up to the default of 1. The links learn
        how far to trust the first votes from folds whose labels those votes have not seen.
        """
        corpus, tags = text.corpus, text.corpus.tags.astype(np.int64)
        pairs = {token: (tags.item(token), bundle) for token, bundle in enumerate(known) if bundle}
        visits = np.zeros(len(tags))
        visits[list(pairs)] = 1 if worth is None else worth[corpus.sentence_of_token[list(pairs)]]
        counts: dict[Tagged, float] = defaultdict(float)
        for token, pair in pairs.items():
            counts[pair] += visits.item(token)
        bundles = Bundles({pair: math.ceil(count) for pair, count in counts.items()}, len(corpus.tagset))
        ballot, gold = bundles.ballot, np.full(len(tags), -1)
        gold[list(pairs)] = [bundles.number[pair] for pair in pairs.values()]
        labelled = np.unique(corpus.sentence_of_token[gold >= 0])
        kin = Kin(text.entries)

        def without(sentences: np.ndarray) -> tuple[np.ndarray, np.ndarray, Profiles]:
            is_taught = (gold >= 0) & ~np.isin(corpus.sentence_of_token, sentences)
            weights = voting.fit_features(ballot, tags, gold, design, visits * is_taught, seed)
            votes = design.votes(weights, ballot.has_choice(tags))
            beliefs = voting.beliefs(ballot, tags, votes)[0]
            beliefs[is_taught] = bundles.indicators[gold[is_taught]]
            return weights, votes, Profiles.of(text, beliefs, gold < 0, is_taught)

        def held_out(sentences: np.ndarray) -> Agreement:
            _, votes, profiles = without(sentences)
            return Agreement(
                bundles, as_new.select(sentences), votes[corpus.token_indices(sentences)], kin, profiles
            )

        parts = [labelled[is_held_out] for is_held_out in folds(len(labelled), _FOLDS)]
        agreements, order = parallel_map(held_out, parts), corpus.token_indices(np.concatenate(parts))
        rounds = []
        for _ in range(_ROUNDS):
            links = voting.joined([each.links() for each in agreements])
            start = link_weights(ballot)
            rounds.append(
                voting.fit_links(ballot, tags[order], gold[order], links, start, visits[order], seed)
            )
            for each in agreements:
                each.revise(rounds[-1])
        weights, _, profiles = without(labelled[:0])
        inflector = cls(bundles, weights, kin, profiles, np.array(rounds))
        is_missed = (np.concatenate([each.best for each in agreements]) != gold[order]) & (gold[order] >= 0)
        return inflector._taught_by(text, design, gold, visits, seed), order[is_missed]

    def _taught_by(
        self, text: Text, design: VoterBlocks, gold: np.ndarray, visits: np.ndarray, seed: int
    ) -> Self:
        """Let the features learn from the raw text's surest bundles too, a few for each word."""
        best, beliefs = (agreement := self._agreed(text, design)).best, agreement.beliefs
        is_sure = np.where(self.bundles.indicators[best], beliefs, 1).min(axis=1) > _SURE
        uses = np.bincount(text.entry_of_token)[text.entry_of_token]
        is_drawn = np.random.RandomState(seed).rand(len(uses)) * uses < _RAW_USES
        raw = np.flatnonzero(is_sure & is_drawn & (gold < 0))[:_MOST_RAW]
        if not len(raw):
            return self
        visits = visits.copy()
        visits[raw] = _RAW_VISITS
        tags, labels = text.corpus.tags.astype(np.int64), np.where(gold < 0, best, gold)
        weights = voting.fit_features(self.bundles.ballot, tags, labels, design, visits, seed)
        return replace(self, weights=(self.weights + weights) / 2)

    def restricted(self, words: Container[str]) -> Self:
        """With only these words as kin."""
        rows = [row for row, entry in enumerate(self.kin.entries) if entry.word in words]
        kin = Kin([self.kin.entries[row] for row in rows])
        return replace(self, kin=kin, profiles=Profiles(*(table[rows] for table in self.profiles)))

    def _agreed(self, text: Text, design: VoterBlocks) -> Agreement:
        votes = design.votes(self.weights, self.bundles.ballot.has_choice(text.corpus.tags))
        agreement = Agreement(self.bundles, text, votes, self.kin, self.profiles)
        for weights in self.rounds:
            agreement.revise(weights)
        return agreement

    def __call__(self, text: Text, design: VoterBlocks) -> list[str]:
        return [self.bundles.candidates[best][1] for best in self._agreed(text, design).best.tolist()]

    def stored(self) -> Stored:
        header = {"bundles": self.bundles.stored(), "entries": self.kin.entries}
        return Stored(header, {"weights": self.weights, "rounds": self.rounds, **self.profiles._asdict()})

    @classmethod
    def restored(cls, stored: Stored, tags: int, features: int) -> Self:
        bundles = Bundles.restored(stored.header["bundles"], tags)
        entries = [Entry(*row) for row in records(stored.header["entries"], str, int, str)]
        parts = len(bundles.ballot.kinds)
        profiles = Profiles(*(stored.array(name, len(entries), 1 + parts) for name in Profiles._fields))
        rounds = stored.array("rounds", None, *link_weights(bundles.ballot).shape)
        return cls(bundles, stored.array("weights", features, parts), Kin(entries), profiles, rounds)
