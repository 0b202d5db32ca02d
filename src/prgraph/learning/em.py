"""The joint objective over any structure, minimised by alternating E-steps and M-steps.

    J = sum_i w_i KL(q_i || p) + prior + g(m)

Every sentence has a q, restricted to the labels that are known or allowed. For a fully labelled sentence that
leaves one labelling, and its KL is the negative log-likelihood.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from prgraph.base.errors import NumericalError
from prgraph.learning.crf import Crf
from prgraph.learning.regularizers import Regularizer
from prgraph.numeric.linalg import combine, dot
from prgraph.structure.protocol import Posterior, Scores, Structure, expected_score

_HALVINGS = 8


class Projection(NamedTuple):
    """A q with its two terms of the objective."""

    scores: Scores
    posterior: Posterior
    divergence: float
    penalty: float
    gradient: np.ndarray

    @property
    def value(self) -> float:
        return self.divergence + self.penalty


class EStep:
    """Minimises KL(q || p) + g(m) over q, which keeps the structure of p."""

    def __init__(self, structure: Structure, regularizer: Regularizer, p_scores: Scores) -> None:
        self._structure, self._regularizer = structure, regularizer
        self.p_scores, self.p = p_scores, structure.posterior(p_scores, with_counts=False)

    def divergence(self, q: Posterior, q_scores: Scores) -> float:
        return self._structure.kl_divergence(q, q_scores, self.p, self.p_scores)

    def at(self, q_scores: Scores) -> Projection:
        q = self._structure.posterior(q_scores)
        penalty, gradient = self._regularizer.value_and_gradient(q.marginals)
        if not np.isfinite(penalty):
            raise NumericalError("the regulariser's value is not finite")
        return Projection(q_scores, q, self.divergence(q, q_scores), penalty, gradient)

    def steps(self, q: Projection, sizes: Iterable[float]) -> Iterator[Projection]:
        """Exponentiated gradient: s_q <- (1 - eta) s_q + eta (s_p - (dg/dm) / w), for each eta in (0, 1).

        A step that would raise the objective is halved, as are those after it. What q forbids stays so.
        """
        shrink, weights = 1.0, self._structure.token_weights
        for size in sizes:
            aim = combine(1, self.p_scores.local, -1, q.gradient if weights is None else q.gradient / weights)
            for attempt in range(1, _HALVINGS + 1):
                eta = size * shrink
                shared = (1 - eta) * q.scores.shared + eta * self.p_scores.shared
                try:
                    trial = self.at(Scores(combine(1 - eta, q.scores.local, eta, aim), shared))
                    if trial.value <= q.value:
                        break
                except NumericalError:
                    if attempt == _HALVINGS:
                        raise
                shrink /= 2
            else:
                return
            yield (q := trial)


def watched(value: float, penalty: float) -> float:
    """What the paper's program tests for stopping: it steps for the whole penalty, but counts half."""
    return value - penalty / 2


class Round(NamedTuple):
    weights: np.ndarray
    e_step: EStep
    """Towards the p of those weights."""
    q: Projection


class JointObjective:
    def __init__(self, crf: Crf, labels: np.ndarray, regularizer: Regularizer) -> None:
        self._crf, self._labels, self._regularizer = crf, labels, regularizer
        self._gold: Posterior | None = None

    def at(self, weights: np.ndarray, q_scores: Scores) -> Round:
        e_step = EStep(self._crf.structure, self._regularizer, self._crf.scores(weights))
        return Round(weights, e_step, e_step.at(q_scores))

    def e_step(self, state: Round, step_sizes: np.ndarray, tolerance: float = 0) -> Round:
        """With a `tolerance`, the steps end as the paper's do.

        That is once the unlabelled text's `watched` terms rise or, after the first step, change by less.
        """
        likelihood = self.terms(state)["likelihood"] if tolerance else 0
        for number, q in enumerate(state.e_step.steps(state.q, step_sizes)):
            before, now = (watched(each.value - likelihood, each.penalty) for each in (state.q, q))
            state = state._replace(q=q)
            if tolerance and (now > before or (number and before - now < tolerance * before)):
                break
        return state

    def m_step(self, state: Round, iterations: int, tolerance: float = 0) -> Round:
        crf, q = self._crf, state.q
        weights = crf.fit(crf.soft_target(q.posterior), state.weights, iterations, tolerance, patience=1)
        e_step = EStep(crf.structure, self._regularizer, crf.scores(weights))
        return Round(weights, e_step, q._replace(divergence=e_step.divergence(q.posterior, q.scores)))

    def terms(self, state: Round) -> dict[str, float]:
        """J and its four terms."""
        structure, scores = self._crf.structure, state.e_step.p_scores
        gold = self._gold = self._gold or structure.weighted(structure.point_mass(self._labels, scores))
        log_z = dot(structure.weights * structure.is_complete(self._labels), state.e_step.p.log_z)
        likelihood, prior = log_z - expected_score(gold, scores), self._crf.prior(state.weights)
        return {
            "objective": state.q.value + prior,
            "likelihood": likelihood,
            "prior": prior,
            "divergence": state.q.divergence - likelihood,
            "penalty": state.q.penalty,
        }
