"""J over arcs, with the chain's own E-step, M-step and regularisers."""

import numpy as np
from scipy import sparse

from prgraph.base.progress import reported
from prgraph.graph.tokens import token_graph
from prgraph.learning.anchor import Anchor
from prgraph.learning.crf import Crf
from prgraph.learning.em import JointObjective
from prgraph.learning.regularizers import Laplacian, Pooled, Regularizer
from prgraph.numeric.linalg import unit_rows
from prgraph.parsing.context import Context
from prgraph.structure.tree.arcs import ABSENT

_ROUNDS, _M_STEPS = 3, 8
_STEP_SIZES = 0.5 / np.arange(1, 4)
_ANCHOR, _NEIGHBOURS, _SIDE_WEIGHT = 0.5, 10, 0.7


def attachments(context: Context, labels: np.ndarray, classes: int) -> sparse.csr_array:
    """Sums the marginals of arcs into each word's over relation, side and the head's tag.

    Only the combinations that `labels` has get a column. The words' rows are flattened, as are the arcs'.
    """
    words, arcs, side = context.words, context.arcs, context.of_arcs["side"]
    groups = np.where(side == 2, 2 * words.kind_count, 2 * words.kinds[arcs.heads] + side)
    is_seen = np.zeros((2 * words.kind_count + 1, classes), bool)
    is_seen[groups[labels > 0], labels[labels > 0]] = True
    arc, relation = np.nonzero(is_seen[groups])
    columns, width = is_seen.cumsum().reshape(is_seen.shape) - 1, is_seen.sum()
    places = arcs.dependents[arc] * width + columns[groups[arc], relation], arc * classes + relation
    shape = len(words.kinds) * width, len(arcs) * classes
    return sparse.csr_array((np.ones(len(arc), np.float32), places), shape=shape)


def smoothness(context: Context, labels: np.ndarray, classes: int, strength: float) -> Regularizer:
    """Words that look alike, between neighbours that do, should attach alike."""
    corpus, places = context.words.corpus, np.arange(len(context.words.kinds))
    own = np.hstack([unit_rows(context.words.vectors), np.eye(context.words.kind_count)[context.words.kinds]])
    padded = _SIDE_WEIGHT * np.vstack([own, 0 * own[:1]])
    windows = np.hstack([own, *(padded[corpus.shifted(places, offset, -1)] for offset in (-1, 1))])
    graph = token_graph(corpus, windows.astype(np.float32), _NEIGHBOURS, skip_punctuation=True)
    return Pooled(Laplacian(graph, strength), attachments(context, labels, classes), len(places))


def q_after_rounds(
    crf: Crf, context: Context, labels: np.ndarray, weights: np.ndarray, strength: float
) -> tuple[np.ndarray, np.ndarray]:
    """The new weights, and the marginals of q. With no graph `strength`, only the anchor acts."""
    known, classes = np.flatnonzero(labels >= 0), crf.design.tags
    q_scores = crf.structure.restrict(crf.scores(weights), known, np.eye(classes, dtype=bool)[labels[known]])
    start = crf.structure.posterior(q_scores).marginals
    start[:, ABSENT] = 1  # A word pays once, for the arc that it has.
    penalty = _ANCHOR * Anchor(start)
    if strength:
        penalty += smoothness(context, labels, classes, strength)
    objective = JointObjective(crf, labels, penalty)
    state = objective.at(weights, q_scores)
    for _ in reported("rounds", range(_ROUNDS)):
        state = objective.m_step(objective.e_step(state, _STEP_SIZES), _M_STEPS)
    return state.weights, state.q.posterior.marginals
