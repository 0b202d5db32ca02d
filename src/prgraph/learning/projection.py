"""The E-step: minimise KL(q || p) + g(m) over q, which stays a chain."""

from typing import NamedTuple

import numpy as np

from prgraph.base.errors import NumericalError
from prgraph.learning.regularizers import Regularizer
from prgraph.numeric.linalg import combine
from prgraph.structure.chain.inference import ChainPosterior, ChainScores, kl_divergence, posterior
from prgraph.structure.chain.layout import Batches

_HALVINGS = 8


class Projection(NamedTuple):
    """A q with its two terms of the objective."""

    scores: ChainScores
    posterior: ChainPosterior
    divergence: float
    penalty: float
    gradient: np.ndarray

    @property
    def value(self) -> float:
        return self.divergence + self.penalty


def evaluate(
    q_scores: ChainScores, p_scores: ChainScores, p_log_z: float, batches: Batches, regularizer: Regularizer
) -> Projection:
    q = posterior(q_scores, batches)
    penalty, gradient = regularizer.value_and_gradient(q.marginals)
    if not np.isfinite(penalty):
        raise NumericalError("the regulariser's value is not finite")
    return Projection(q_scores, q, kl_divergence(q, q_scores, p_scores, p_log_z), penalty, gradient)


def project(
    q: Projection,
    p_scores: ChainScores,
    p_log_z: float,
    batches: Batches,
    regularizer: Regularizer,
    step_sizes: np.ndarray,
) -> tuple[Projection, list[float]]:
    """Exponentiated gradient from q: s_q <- (1 - eta) s_q + eta (s_p - dg/dm), for each eta in (0, 1).

    A step that would raise the objective is halved, as are those after it. Tags that q forbids stay
    forbidden. Returns the new q and the objective after each step.
    """
    values: list[float] = []
    shrink = 1.0
    for step_size in step_sizes:
        aim = combine(1, p_scores.emissions, -1, q.gradient)
        for attempt in range(1, _HALVINGS + 1):
            eta = step_size * shrink
            scores = ChainScores(
                combine(1 - eta, q.scores.emissions, eta, aim),
                (1 - eta) * q.scores.transitions + eta * p_scores.transitions,
            )
            try:
                trial = evaluate(scores, p_scores, p_log_z, batches, regularizer)
                if trial.value <= q.value:
                    break
            except NumericalError:
                if attempt == _HALVINGS:
                    raise
            shrink /= 2
        else:
            break
        q = trial
        values.append(q.value)
    return q, values
