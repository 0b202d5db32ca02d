"""The greedy choice, against the same criterion worked out with whole matrices."""

from itertools import islice

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from prgraph import Corpus
from prgraph.labelling import choosing


def by_inversion(features, marginals, answered, candidates, picks):
    """Bayesian linear regression in the space of weights, with a weight for each feature and tag."""
    gradients, precisions = [], []
    for row, p in zip(features, marginals, strict=True):
        direction = np.where(p == p.max(), 1, -p / (1 - p.max()))
        gradients.append(np.outer(row, direction).ravel())
        precisions.append(p.max() * (1 - p.max()))
    gradients = np.array(gradients)

    def variances(asked):
        readings = [(i, max(precisions[i], 0.1)) for i in answered] + [(i, precisions[i]) for i in asked]
        hessian = np.eye(gradients.shape[1]) + sum(
            h * np.outer(gradients[i], gradients[i]) for i, h in readings
        )
        return np.diag(gradients @ np.linalg.inv(hessian) @ gradients.T)[candidates]

    ranked = np.sort(marginals[candidates])
    weights, asked = (1 - ranked[:, -1] + ranked[:, -2]) / (variances([]) + 3), []
    for _ in range(picks):
        asked.append(min(set(candidates) - set(asked), key=lambda i: weights @ variances([*asked, i])))
    return asked


@given(st.integers(0, 1000), st.integers(0, 6))
def test_each_pick_lowers_the_weighted_variance_most(seed, answers):
    random = np.random.RandomState(seed)
    features, marginals = random.randn(20, 4), random.dirichlet([2] * 3, 20)
    answered, candidates = np.arange(answers), np.arange(answers, 20)
    picks = choosing.informative(lambda t: features[t] @ features[t].T, marginals, answered, candidates)
    assert list(islice(picks, 5)) == by_inversion(features, marginals, answered, candidates, 5)


def test_every_candidate_comes_once_however_many_are_asked_for(monkeypatch):
    monkeypatch.setattr(choosing, "_PICKS_PER_POOL", 3)
    marginals = np.random.RandomState(0).dirichlet([1, 1], 40)
    picks = choosing.informative(lambda t: np.eye(len(t)), marginals, np.arange(2), np.arange(2, 40))
    assert sorted(picks) == list(range(2, 40))


def test_a_sentence_is_not_followed_by_its_copy():
    corpus = Corpus.from_sentences(
        [["a", "b"], ["a", "b"], ["c", "d"], ["e"], []], [None] * 3 + [["X"], None]
    )
    marginals = np.array([[0.5, 0.5]] * 4 + [[0.6, 0.4]] * 3)
    assert list(choosing.doubtful_sentences(corpus, marginals)) == [0, 2, 1]
