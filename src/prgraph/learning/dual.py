"""Linear constraints solved through their dual, as standard posterior regularisation does.

Training never takes this route. It stays because the released manual gives its dotted path.
"""

import numpy as np
from scipy.optimize import Bounds, minimize

from prgraph.base.errors import NumericalError
from prgraph.learning.regularizers import LinearConstraints
from prgraph.structure.chain.inference import ChainScores, posterior
from prgraph.structure.chain.layout import Batches

# How far a constraint may be from its optimum, as a share of its bound, or of 1 if that is more.
_TOLERANCE = 1e-4


def project_by_dual(p_scores: ChainScores, batches: Batches, constraints: LinearConstraints) -> ChainScores:
    """The float64 scores of the q that minimises KL(q || p) + g(m).

    It is s_q = s_p - A'u, where u >= 0 minimises log Z_q + b.u + |u|^2 / (2 strength).
    """
    A, b, strength = constraints.matrix, constraints.bounds, constraints.strength
    emissions = p_scores.emissions.astype(float)
    if not (len(b) and strength):
        return ChainScores(emissions, p_scores.transitions)

    def tilted(u: np.ndarray) -> ChainScores:
        return ChainScores(emissions - (A.T @ u).reshape(emissions.shape), p_scores.transitions)

    def dual(u: np.ndarray) -> tuple[float, np.ndarray]:
        q = posterior(tilted(u), batches, with_counts=False)
        return q.log_z.sum() + b @ u + u @ u / (2 * strength), b + u / strength - A @ q.marginals.ravel()

    options = {"ftol": 1e-15, "gtol": 1e-9}
    result = minimize(dual, np.zeros(len(b)), jac=True, method="L-BFGS-B", bounds=Bounds(0), options=options)
    # SciPy also reports failure when only rounding stops it, so judge by the projected gradient.
    if not (np.abs(np.minimum(result.x, result.jac)) <= _TOLERANCE * np.maximum(1, np.abs(b))).all():
        raise NumericalError("the dual of the linear constraints did not converge; lower their strength")
    return tilted(result.x)
