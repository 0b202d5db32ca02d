"""The learner on a structure that is no chain: tokens that are independent of each other."""

import numpy as np
import oracles
import pytest
from numpy.testing import assert_allclose
from scipy import optimize, sparse, special

from prgraph import Corpus, Graph, Laplacian
from prgraph.features.design import Design
from prgraph.features.group import Block
from prgraph.learning.crf import Crf
from prgraph.learning.em import JointObjective
from prgraph.structure.protocol import Posterior, Structure


class Independent(Structure):
    def posterior(self, scores, with_counts=True, out=None):
        log_z = np.add.reduceat(special.logsumexp(scores.local, axis=1), self.offsets[:-1])
        return Posterior(log_z, special.softmax(scores.local, axis=1), np.zeros(0))

    def point_mass(self, labels, like):
        has_mass = np.repeat(self.is_complete(labels), np.diff(self.offsets))
        marginals = np.eye(like.local.shape[1])[labels] * has_mass[:, None]
        return Posterior(np.zeros(len(self.weights)), marginals, np.zeros(0))

    def best(self, scores):
        return scores.local.argmax(axis=1)


# Each word is its only feature, so only the graph can say that "c" is like "b" and "d" like "a".
CORPUS = Corpus.from_sentences([["a", "b"], ["c", "d"], ["c"]], [["A", "B"], None, None])
EDGES = np.array([[0, 0, 0, 1], [0, 0, 1, 0], [0, 1, 0, 0.25], [1, 0, 0.25, 0]])
SIGMA = 2


@pytest.mark.parametrize("weights", [[1, 1, 1], [2, 0.5, 0.25]])
def test_j_reaches_the_optimum_that_a_general_solver_finds(weights):
    structure, of_token = Independent(CORPUS.offsets, weights), np.repeat(weights, CORPUS.lengths)
    design = Design(CORPUS, {"word": Block(np.eye(4, dtype=np.float32), (0,))}, 2)
    crf = Crf(design, structure, np.zeros(0), [], SIGMA, np.float64)
    objective = JointObjective(crf, CORPUS.tags, Laplacian(Graph(CORPUS.tokens, sparse.csr_array(EDGES))))
    start = crf.fit(crf.hard_target(CORPUS.tags), None, 100)
    assert_allclose(structure.posterior(crf.scores(start)).marginals[2:], 0.5)
    state = objective.at(start, structure.restrict(crf.scores(start), np.arange(2), np.eye(2, dtype=bool)))
    for _ in range(60):
        state = objective.m_step(objective.e_step(state, np.full(3, 0.5)), 5)

    def terms(point):
        theta, logits = np.split(point.reshape(-1, 2), [4])
        p, q = special.softmax(theta[CORPUS.tokens], 1), np.vstack([np.eye(2), special.softmax(logits, 1)])
        of_each = special.rel_entr(q, p).sum(axis=1) * of_token
        return {
            "likelihood": of_each[:2].sum(),
            "divergence": of_each[2:].sum(),
            "prior": np.sum(theta**2) / (2 * SIGMA**2),
            "penalty": oracles.graph_penalty(q, CORPUS.tokens, EDGES),
        }

    best = optimize.minimize(lambda point: sum(terms(point).values()), np.zeros(14), options={"gtol": 1e-8})
    assert objective.terms(state) == pytest.approx({"objective": best.fun, **terms(best.x)}, abs=1e-4)
    assert CORPUS.tag_names(structure.best(crf.scores(state.weights))) == [["A", "B"], ["B", "A"], ["B"]]
