"""The features against their definition, and every gradient against finite differences."""

import numpy as np
import oracles
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from tasks import task_of

from prgraph import Corpus, InputError, Regularizer, check_gradient
from prgraph.base.settings import Settings
from prgraph.features.design import Design
from prgraph.features.group import Block
from prgraph.graph.graph import Graph
from prgraph.learning.crf import Crf
from prgraph.learning.regularizers import Laplacian, LinearConstraints, TagProportions, at_least_one, mostly
from prgraph.structure.chain.chain import Chain
from prgraph.structure.chain.layout import transition_shapes
from prgraph.structure.protocol import Scores
from prgraph.tagging.methods.problem import Problem

DIFFERENCE_TOLERANCE = 1e-6
VALUE_TOLERANCE = 1e-9
FLOAT32_TOLERANCE = 1e-5
SIGMA = 1.5

CORPUS = Corpus.from_sentences(
    [["a", "dog", "ran"], ["ran"], [], ["a", "fog"]], [["D", "N", "V"], None, None, ["D", None]]
)
HARD_TAGS = np.array([0, 1, 2, 2, 0, 1])
VERTICES = np.array([0, 1, 2, 2, 0, -1])
EDGES = np.array([[0, 0.5, 0.25], [0.5, 0, 1], [0.25, 1, 0]])
both_orders = pytest.mark.parametrize("order", [1, 2])


def assert_gradient(objective, weights):
    gradient = np.empty_like(weights)
    objective(weights, gradient)
    expected = oracles.numerical_gradient(lambda x: objective(x, np.empty_like(x)), weights)
    assert_allclose(gradient, expected, rtol=0, atol=DIFFERENCE_TOLERANCE)


def make_target(crf, kind):
    """A target, and a function that gives its matched score per sentence by enumeration."""
    offsets, random = CORPUS.offsets, np.random.default_rng(1)
    if kind == "soft":
        shape = crf.scores(np.zeros(crf.size)).shared.shape
        q = Scores(random.normal(size=(6, 3)), random.normal(size=shape))

        def expected_scores(scores):
            pairs = zip(*(oracles.sentences_of(part.local, offsets) for part in (q, scores)), strict=True)
            return [
                np.exp(oracles.log_probabilities(of_q, q.shared)) @ oracles.all_scores(of_p, scores.shared)
                for of_q, of_p in pairs
            ]

        return crf.soft_target(crf.structure.posterior(q)), expected_scores
    tags = HARD_TAGS if kind == "hard" else CORPUS.tags
    mask = np.where((tags[:, None] < 0) | (tags[:, None] == np.arange(3)), 0, -np.inf)

    def consistent_log_z(scores):
        return oracles.enumerated(scores.local + mask, scores.shared, offsets).log_z

    return crf.hard_target(tags), consistent_log_z


@both_orders
@pytest.mark.parametrize("kind", ["hard", "partial", "soft"])
@pytest.mark.parametrize("raw_weight", [1.0, 0.3])
@pytest.mark.parametrize("is_centred", [False, True])
def test_crf_objective(order, kind, raw_weight, is_centred):
    settings = Settings(order=order, sigma=SIGMA, raw_weight=raw_weight)
    crf = Problem(task_of(CORPUS, settings), dtype=np.float64).crf
    weights = np.random.default_rng(0).normal(0, 0.5, crf.size)
    target, matched = make_target(crf, kind)
    scores = crf.scores(weights)
    losses = oracles.enumerated(*scores, CORPUS.offsets).log_z - matched(scores)
    crf.mean = np.linspace(-1, 1, crf.size) if is_centred else None
    distance = np.sum((weights - is_centred * np.linspace(-1, 1, crf.size)) ** 2)
    expected = losses @ [1, raw_weight, raw_weight, 1] + distance / (2 * SIGMA**2)
    assert crf.objective(target)(weights, np.empty(crf.size)) == pytest.approx(expected, abs=VALUE_TOLERANCE)
    assert_gradient(crf.objective(target), weights)


@both_orders
def test_crf_gradient_with_forbidden_transitions(order):
    corpus = Corpus.from_sentences([["a", "b", "c"], ["b", "a"]], [["B-X", "I-X", "O"], [None, "I-X"]])
    crf = Problem(task_of(corpus, Settings(order=order)), dtype=np.float64).crf
    weights = np.random.default_rng(0).normal(0, 0.5, crf.size)
    assert np.isneginf(crf.scores(weights).shared).any()
    assert_gradient(crf.objective(crf.hard_target(corpus.tags)), weights)


def mixed_blocks():
    random = np.random.default_rng(2)
    # The first three features belong to one word, so they merge.
    spelling = np.float32([[1, 2, 1, 0, 1], [0, 0, 0, 1, 1], [0, 0, 0, 0, 0], [0, 0, 0, 0, 1]])
    return {
        "spelling": Block(sparse.csr_array(spelling), (-1, 0, 1)),
        "words": Block(random.normal(size=(4, 2)).astype(np.float32), (-2, 0)),
        "tokens": Block(random.normal(size=(6, 2)).astype(np.float32), (0, 1), per_token=True),
    }


def test_emissions_sum_the_features_of_neighbours_in_the_sentence():
    blocks = mixed_blocks()
    design = Design(CORPUS, blocks, 3)
    assert design.rows == 3 * 3 + 4 + 4
    weights = np.random.default_rng(0).normal(size=(design.rows, 3))
    named, expected = design.unpack(weights), np.zeros((6, 3))
    for name, block in blocks.items():
        rows = block.matrix.toarray() if name == "spelling" else block.matrix
        rows = rows if block.per_token else rows[CORPUS.tokens]
        for sentence in oracles.sentences_of(np.arange(6), CORPUS.offsets):
            for token in sentence:
                for slot, offset in enumerate(block.offsets):
                    if token + offset in sentence:
                        expected[token] += rows[token + offset] @ named[name][:, slot]
    assert_allclose(design.emissions(weights), expected, atol=FLOAT32_TOLERANCE)
    assert_allclose(design.pack(named), weights, atol=FLOAT32_TOLERANCE)
    # The prior must not notice the merge.
    norm = sum(np.sum(part**2) for part in named.values())
    assert norm == pytest.approx(np.sum(weights**2), rel=FLOAT32_TOLERANCE)


@both_orders
def test_crf_gradient_with_sparse_and_dense_blocks(order):
    design, chain = Design(CORPUS, mixed_blocks(), 3), Chain(CORPUS.offsets, [2, 0.5, 1, 1])
    crf = Crf(design, chain, np.zeros((4,) * (order + 1)), transition_shapes(3, order), SIGMA, np.float64)
    weights = np.random.default_rng(0).normal(0, 0.5, crf.size)
    assert_gradient(crf.objective(crf.hard_target(HARD_TAGS)), weights)


def hinge(violations):
    return np.sum(np.maximum(0, violations) ** 2) / 2


LAPLACIAN = Laplacian(Graph(VERTICES, sparse.csr_array(EDGES)), 0.7)
MATRIX = np.random.default_rng(3).normal(size=(4, 18))
BOUNDS = np.array([-5, -3, 0, 20])
# Each regulariser, and its value written out. The tags are D, N and V.
REGULARIZERS = {
    "laplacian": (LAPLACIAN, lambda m: 0.7 * oracles.graph_penalty(m, VERTICES, EDGES)),
    "labelled proportions": (
        TagProportions(CORPUS),
        lambda m: 6 * np.sum((m.mean(0) - [0.5, 0.25, 0.25]) ** 2),
    ),
    "given proportions": (
        TagProportions(CORPUS, {"V": 0.6, "D": 0.1}),
        lambda m: 6 * ((m[:, 2].mean() - 0.6) ** 2 + (m[:, 0].mean() - 0.1) ** 2),
    ),
    "linear": (LinearConstraints(MATRIX, BOUNDS, 3), lambda m: 3 * hinge(MATRIX @ m.ravel() - BOUNDS)),
    "at least one": (
        at_least_one(CORPUS, ["V"]),
        lambda m: hinge([1 - part[:, 2].sum() for part in (m[:3], m[3:4], m[4:])]),
    ),
    "mostly": (
        mostly(CORPUS, ["ran", "fog", "absent"], ["N", "V"], 0.9),
        lambda m: hinge([1.8 - m[2:4, 1:].sum(), 0.9 - m[5, 1:].sum()]),
    ),
    "one word, as a string": (
        mostly(CORPUS, "ran", "V", 1, strength=4),
        lambda m: 4 * hinge(2 - m[2:4, 2].sum()),
    ),
    "sum": (
        2 * LAPLACIAN + TagProportions(CORPUS, {"N": 1}) * 0.5,
        lambda m: 1.4 * oracles.graph_penalty(m, VERTICES, EDGES) + 3 * (m[:, 1].mean() - 1) ** 2,
    ),
}


@pytest.mark.parametrize("name", REGULARIZERS)
def test_regularizer(name):
    regularizer, definition = REGULARIZERS[name]
    marginals = np.random.default_rng(0).dirichlet(np.ones(3), 6)
    value, gradient = regularizer.value_and_gradient(marginals)
    assert value > 0
    assert value == pytest.approx(definition(marginals), abs=VALUE_TOLERANCE)
    assert_allclose(gradient, oracles.numerical_gradient(definition, marginals), atol=DIFFERENCE_TOLERANCE)
    single = regularizer.value_and_gradient(marginals.astype(np.float32))[1]
    assert_allclose(single, gradient, rtol=FLOAT32_TOLERANCE, atol=FLOAT32_TOLERANCE)
    assert check_gradient(regularizer, CORPUS) < DIFFERENCE_TOLERANCE


class Given(Regularizer):
    def __init__(self, function):
        self.function = function

    def value_and_gradient(self, marginals):
        return self.function(marginals)


@pytest.mark.parametrize(
    ("function", "complaint"),
    [
        (lambda m: (np.sum(m**2), m), "slope"),
        (lambda m: (np.sum(m**2), -2 * m), "slope"),
        (lambda m: (np.sum(m**2), np.full_like(m, np.nan)), "slope"),
        (lambda m: (-np.sum(m**2), -2 * m), "not convex"),
        (lambda m: (np.sum(m), np.ones(3)), "shape"),
        (lambda m: (np.sum(m**2), np.multiply(m, 2, out=m)), "changed the marginals"),
    ],
)
def test_the_checker_catches_a_faulty_regularizer(function, complaint):
    with pytest.raises(AssertionError, match=complaint):
        check_gradient(Given(function), CORPUS)


def test_the_checker_lets_a_regularisers_own_error_through():
    def refusing(marginals):
        raise InputError("its own")

    with pytest.raises(InputError, match="its own"):
        check_gradient(Given(refusing), CORPUS)


def test_the_checker_reaches_a_constraint_that_even_marginals_satisfy():
    corpus = Corpus.from_sentences([["a"] * 30], [["N", "V"] * 15])
    constraint = at_least_one(corpus, ["V"])

    def wrong_sign(marginals):
        value, gradient = constraint.value_and_gradient(marginals)
        return value, -gradient

    with pytest.raises(AssertionError, match="slope"):
        check_gradient(Given(wrong_sign), corpus)


def test_the_checker_accepts_a_reused_array_and_a_logarithm(toy_corpus):
    corpus = toy_corpus(20)
    reused = np.empty((len(corpus.tokens), len(corpus.tagset)))
    negative_entropy = Given(lambda m: (np.sum(m * np.log(m)), np.add(np.log(m), 1, out=reused)))
    assert check_gradient(negative_entropy, corpus) < FLOAT32_TOLERANCE


@pytest.mark.parametrize(
    ("make", "complaint"),
    [
        (lambda: -1 * LAPLACIAN, "negative"),
        (lambda: np.inf * LAPLACIAN, "finite"),
        (lambda: LinearConstraints(MATRIX, BOUNDS, -1), "negative"),
        (lambda: LinearConstraints(MATRIX, [0]), "one bound for each"),
        (lambda: at_least_one(CORPUS, ["X"]), "names the tag 'X'"),
        (lambda: mostly(CORPUS, [False], ["N"]), "quote it"),
        (lambda: mostly(CORPUS, ["dog"], ["N"], 80), "from 0 to 1"),
        (lambda: TagProportions(CORPUS, {"N": 30}), "from 0 to 1"),
        (lambda: TagProportions(Corpus.from_sentences([["a"]], tagset=["N"])), "no tags"),
        (lambda: check_gradient(LAPLACIAN, Corpus.from_sentences([["a"]])), "tag set"),
        (lambda: (2 * Given(lambda m: (0.0, m[0]))).value_and_gradient(np.ones((6, 3))), "shape"),
    ],
)
def test_unusable_regularizers_are_refused(make, complaint):
    with pytest.raises(InputError, match=complaint):
        make()
