"""From chain scores to tags that obey the rules."""

from typing import NamedTuple

import numpy as np

from prgraph.base.errors import NumericalError
from prgraph.data.corpus import Corpus
from prgraph.data.spans import is_bio
from prgraph.structure.chain.chain import Chain
from prgraph.structure.chain.paths import path_scores
from prgraph.structure.protocol import Scores
from prgraph.tagging.model.calibration import Calibration
from prgraph.tagging.rules import TagRules

# What an illegal BIO step costs when given tags or a lexicon leave no legal sequence.
_LAST_RESORT = -100.0


class Tagging(NamedTuple):
    tags: np.ndarray
    marginals: np.ndarray
    scores: Scores
    log_z: np.ndarray

    def probabilities(self, calibration: Calibration | None) -> np.ndarray:
        """Of every tag of every token."""
        return calibration.marginals(self.marginals) if calibration else self.marginals

    def confidences(self, corpus: Corpus, calibration: Calibration | None) -> tuple[np.ndarray, np.ndarray]:
        """The chance that each token's tag is right, and that all of each sentence's are."""
        tokens = self.probabilities(calibration)[np.arange(len(self.tags)), self.tags]
        if calibration:
            return tokens, calibration.of_sentences(tokens, corpus.offsets)
        scores = path_scores(self.scores, corpus.offsets, self.tags)
        return tokens, np.minimum(1, np.exp(scores - self.log_z))


class Decoder:
    """Turns scores for one corpus into tags that obey the rules and keep the corpus's own tags."""

    def __init__(self, corpus: Corpus, rules: TagRules) -> None:
        self._chain, self._allowed = Chain(corpus.offsets), rules.allowed(corpus)
        self._is_bio = is_bio(rules.tagset)

    def restrict(self, scores: Scores) -> Scores:
        return self._chain.restrict(scores, *self._allowed)

    def __call__(self, scores: Scores) -> Tagging:
        scores = self.restrict(scores)
        try:
            p = self._chain.posterior(scores, with_counts=False)
        except NumericalError:
            transitions = np.where(np.isneginf(scores.shared), _LAST_RESORT, scores.shared)
            scores = Scores(scores.local.astype(float), transitions)
            p = self._chain.posterior(scores, with_counts=False)
        return Tagging(self.best(scores, p.marginals), p.marginals, scores, p.log_z)

    def best(self, restricted: Scores, marginals: np.ndarray) -> np.ndarray:
        """Each token's most probable tag. BIO tags take the best path, which is sure to be legal."""
        return self._chain.best(restricted) if self._is_bio else marginals.argmax(axis=1)
