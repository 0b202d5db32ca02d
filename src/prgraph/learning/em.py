"""The joint objective, minimised by alternating E-steps and M-steps.

    J = sum_i KL(q_i || p) + prior + g(m)

Every sentence has a q, restricted to the tags that are known or allowed. For a fully tagged sentence that
leaves one sequence, and its KL is the negative log-likelihood.
"""

from typing import NamedTuple

import numpy as np

from prgraph.learning.crf import Crf
from prgraph.learning.projection import Projection, evaluate, project
from prgraph.learning.regularizers import Regularizer
from prgraph.structure.chain.inference import ChainPosterior, ChainScores, kl_divergence, posterior
from prgraph.structure.chain.layout import Batches
from prgraph.structure.chain.paths import path_scores


class Round(NamedTuple):
    weights: np.ndarray
    p_scores: ChainScores
    p: ChainPosterior
    q: Projection

    @property
    def p_log_z(self) -> float:
        return float(self.p.log_z.sum())


class JointObjective:
    def __init__(self, crf: Crf, tags: np.ndarray, regularizer: Regularizer) -> None:
        self.crf, self.regularizer = crf, regularizer
        gaps = np.concatenate([[0], np.cumsum(tags < 0)])
        self._labelled = np.flatnonzero(np.diff(gaps[crf.batches.offsets]) == 0)
        lengths = np.diff(crf.batches.offsets)
        self._labelled_tokens = np.flatnonzero(
            np.repeat(np.isin(np.arange(len(lengths)), self._labelled), lengths)
        )
        self._labelled_batches = Batches(np.concatenate([[0], np.cumsum(lengths[self._labelled])]))
        self._gold = tags[self._labelled_tokens]

    def _p(self, weights: np.ndarray) -> tuple[ChainScores, ChainPosterior]:
        scores = self.crf.scores(weights)
        return scores, posterior(scores, self.crf.batches, with_counts=False)

    def state(self, weights: np.ndarray, q_scores: ChainScores) -> Round:
        scores, p = self._p(weights)
        q = evaluate(q_scores, scores, float(p.log_z.sum()), self.crf.batches, self.regularizer)
        return Round(weights, scores, p, q)

    def e_step(self, state: Round, step_sizes: np.ndarray) -> Round:
        q, _ = project(state.q, state.p_scores, state.p_log_z, self.crf.batches, self.regularizer, step_sizes)
        return state._replace(q=q)

    def m_step(self, state: Round, iterations: int) -> Round:
        q = state.q
        weights = self.crf.fit(self.crf.soft_target(q.posterior), state.weights, iterations)
        scores, p = self._p(weights)
        divergence = kl_divergence(q.posterior, q.scores, scores, float(p.log_z.sum()))
        return Round(weights, scores, p, q._replace(divergence=divergence))

    def terms(self, state: Round) -> dict[str, float]:
        """J and its four terms."""
        scores = state.p_scores._replace(emissions=state.p_scores.emissions[self._labelled_tokens])
        gold = path_scores(scores, self._labelled_batches, self._gold)
        likelihood = float((state.p.log_z[self._labelled] - gold).sum())
        prior = self.crf.prior(state.weights)
        return {
            "objective": state.q.value + prior,
            "likelihood": likelihood,
            "prior": prior,
            "divergence": state.q.divergence - likelihood,
            "penalty": state.q.penalty,
        }
