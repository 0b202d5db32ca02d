"""A trained CRF, and tagging with it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from prgraph.chain.inference import ChainScores, posterior, restrict
from prgraph.chain.layout import Batches
from prgraph.chain.paths import best_path, path_scores
from prgraph.corpus import Corpus
from prgraph.errors import NumericalError
from prgraph.features.design import Design
from prgraph.features.space import FeatureSpace
from prgraph.features.states import States
from prgraph.rules import TagRules, is_bio

# What an illegal BIO step costs when given tags or a lexicon leave no legal sequence.
_LAST_RESORT = -100.0


class Tagging(NamedTuple):
    tags: np.ndarray
    marginals: np.ndarray
    scores: ChainScores
    log_z: np.ndarray

    def sentence_probabilities(self, corpus: Corpus) -> np.ndarray:
        return np.minimum(
            1, np.exp(path_scores(self.scores, Batches(corpus.offsets), self.tags) - self.log_z)
        )


class Decoder:
    """Turns scores for one corpus into tags that obey the rules and keep the corpus's own tags."""

    def __init__(self, corpus: Corpus, rules: TagRules) -> None:
        self._batches, self._allowed, self._is_bio = (
            Batches(corpus.offsets),
            rules.allowed(corpus),
            is_bio(rules.tagset),
        )

    def restrict(self, scores: ChainScores) -> ChainScores:
        return restrict(scores, *self._allowed)

    def __call__(self, scores: ChainScores) -> Tagging:
        """Each token's most probable tag. BIO tags take the best path, which is sure to be legal."""
        scores = self.restrict(scores)
        try:
            p = posterior(scores, self._batches, with_counts=False)
        except NumericalError:
            transitions = np.where(np.isneginf(scores.transitions), _LAST_RESORT, scores.transitions)
            scores = ChainScores(scores.emissions.astype(float), transitions)
            p = posterior(scores, self._batches, with_counts=False)
        tags = best_path(scores, self._batches) if self._is_bio else p.marginals.argmax(axis=1)
        return Tagging(tags, p.marginals, scores, p.log_z)


@dataclass(frozen=True, eq=False)
class Model:
    rules: TagRules
    features: FeatureSpace
    emission: Mapping[str, np.ndarray]
    """For each block of features, (features, offsets, tags) weights."""
    transition: list[np.ndarray]
    """Weights of the tag n-grams, which broadcast and add up to the transition scores."""

    @property
    def order(self) -> int:
        return self.transition[0].ndim - 1

    def scores(self, corpus: Corpus, states: States | None = None) -> ChainScores:
        design = Design(corpus, self.features.blocks(corpus, states), len(self.rules.tagset), merge=False)
        return ChainScores(
            design.emissions(design.pack(self.emission)), sum(self.transition, self.rules.barrier(self.order))
        )

    def tag(self, corpus: Corpus, states: States | None = None) -> Tagging:
        """Tag a corpus whose own tags, if it has any, are to be kept."""
        return Decoder(corpus, self.rules)(self.scores(corpus, states))
