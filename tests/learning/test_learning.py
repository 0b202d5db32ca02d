"""The joint objective and its two steps, the peer CRF, and what must never change a fit."""

import sys
from dataclasses import replace

import numpy as np
import oracles
import pycrfsuite
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import optimize, sparse, special
from tasks import Kept, started, task_of

from prgraph import Corpus, InputError, NumericalError, Regularizer
from prgraph.base.settings import Settings
from prgraph.graph.graph import Graph
from prgraph.graph.trigrams import trigram_graph
from prgraph.learning.em import EStep, JointObjective
from prgraph.learning.regularizers import Laplacian, TagProportions, at_least_one, mostly
from prgraph.numeric.parallel import use_threads
from prgraph.structure.chain.chain import Chain
from prgraph.structure.chain.layout import blocks_of
from prgraph.structure.protocol import Scores
from prgraph.tagging.methods import plugins
from prgraph.tagging.methods.checkpoint import Checkpoint
from prgraph.tagging.methods.joint import fit_joint
from prgraph.tagging.methods.problem import Problem
from prgraph.tagging.methods.registry import method_settings
from prgraph.tagging.methods.retraining import fit_retrained
from prgraph.tagging.methods.supervised import supervised_model
from prgraph.tagging.model.predictor import Predictor
from prgraph.tagging.training import train

RELATIVE_ROUNDING = {np.float32: 1e-5, np.float64: 1e-11}
TERM_TOLERANCE = 1e-4
OPTIMUM_TOLERANCE = 1e-4
PEER_TOLERANCE = 5e-3
# Between two fits that stop near the same optimum.
STOPPING_TOLERANCE = 2e-2
both_orders = pytest.mark.parametrize("order", [1, 2])

TINY = Corpus.from_sentences([["a", "dog", "ran"], ["dog", "ran"], ["a"]], tagset=["N", "V"])
VERTICES = np.array([0, 1, 2, 1, 3, -1])
EDGES = np.array([[0, 1, 0, 0.25], [1, 0, 0.5, 0], [0, 0.5, 0, 2], [0.25, 0, 2, 0]])
GRAPH = Graph(VERTICES, sparse.csr_array(EDGES))


def graph_of(corpus):
    return trigram_graph(corpus, 10, "last_letters", True, exact_up_to=10**6)


def tiny_scores(order, seed=0):
    random = np.random.default_rng(seed)
    return Scores(random.normal(size=(6, 2)), random.normal(size=(3,) * (order + 1)))


def e_step(p_scores, regularizer, q_scores=None, steps=200, weights=None):
    """The last q, and the objective at each."""
    step = EStep(Chain(TINY.offsets, weights), regularizer, p_scores)
    path = [step.at(q_scores or p_scores)]
    path += step.steps(path[0], np.full(steps, 0.5))
    return path[-1], [q.value for q in path]


@both_orders
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("strength", [0.5, 200])
def test_j_never_rises(toy_corpus, order, dtype, strength):
    corpus = toy_corpus(25, labelled=8)
    corpus.tags[1:20:3] = -1
    task = task_of(corpus, Settings(order=order, sigma=3.0), ".")
    problem = Problem(task, dtype)
    penalty = Laplacian(graph_of(corpus), strength) + TagProportions(corpus)
    objective = JointObjective(problem.crf, corpus.tags, penalty)
    weights = problem.weights_of(supervised_model(task))
    states = [objective.at(weights, problem.decoder.restrict(problem.crf.scores(weights)))]
    for _ in range(3):
        for step_size in 0.9, 0.5, 0.1:
            states.append(objective.e_step(states[-1], np.array([step_size])))
        for iterations in 1, 4:
            states.append(objective.m_step(states[-1], iterations))
    # Evaluate afresh, so that no value that a step carried along is trusted.
    values = np.array([objective.terms(objective.at(s.weights, s.q.scores))["objective"] for s in states])
    assert (np.diff(values) <= RELATIVE_ROUNDING[dtype] * values[1:]).all()
    assert (np.diff(values[::5]) < 0).all()
    known = corpus.tags >= 0
    assert_allclose(states[-1].q.posterior.marginals[known, corpus.tags[known]], 1, RELATIVE_ROUNDING[dtype])


@pytest.mark.parametrize(("strength", "tolerance"), [(0.3, 0.01), (2, 0.01), (20, 0.01), (20, 0.2), (2, 0)])
def test_an_e_step_ends_where_the_papers_rule_says(strength, tolerance):
    corpus = replace(TINY, tags=np.array([0, 0, 1, -1, -1, -1], np.int32))
    problem = Problem(task_of(corpus, Settings(order=1)), np.float64)
    weights, sizes = np.random.default_rng(0).normal(0, 0.3, problem.crf.size), 0.2 / np.arange(1, 11)
    objective, p = (
        JointObjective(problem.crf, corpus.tags, Laplacian(GRAPH, strength)),
        problem.crf.scores(weights),
    )
    start = objective.at(weights, problem.decoder.restrict(p))
    path = [objective.e_step(start, sizes[:steps]).q.scores for steps in range(11)]
    watched = [
        oracles.expected_log_ratio(q, p, TINY.offsets)[1:].sum()
        + strength
        / 2
        * oracles.graph_penalty(oracles.enumerated(*q, TINY.offsets).marginals, VERTICES, EDGES)
        for q in path
    ]
    gains = -np.diff(watched) / watched[:-1]
    last = next(n for n, gain in enumerate(gains, 1) if gain < tolerance * (n > 1)) if tolerance else 10
    assert_array_equal(objective.e_step(start, sizes, tolerance).q.scores.local, path[last].local)


def test_the_m_step_ends_at_its_first_small_gain_and_the_rounds_by_half_the_penalty(toy_corpus):
    corpus, tolerance = toy_corpus(40, labelled=8), 0.03
    task = started(task_of(corpus, Settings(recipe="joint", sigma=3.0, tol=tolerance), ".", graph_of(corpus)))
    history = fit_joint(replace(task, checkpoints=(rounds := Kept()))).history
    watched = np.array([record["objective"] - record["penalty"] / 2 for record in history])
    is_settled = np.abs(np.diff(watched))[2:] < tolerance * watched[2:-1]
    assert is_settled.tolist() == [False] * (len(history) - 4) + [True]
    crf = Problem(task).crf
    target = crf.soft_target(crf.structure.posterior(rounds[1].q_scores))
    path = [crf.fit(target, rounds[0].weights, iterations) for iterations in range(25)]
    values = np.array([crf.objective(target)(weights, np.empty_like(weights)) for weights in path])
    last = 1 + np.flatnonzero(-np.diff(values) <= 1e-5 * values[1:])[0]
    assert last > 5
    assert_array_equal(rounds[1].weights, path[last])


@both_orders
def test_recorded_terms_match_enumeration(order):
    corpus = replace(TINY, tags=np.array([0, 0, 1, -1, 1, -1], np.int32))
    settings = Settings(recipe="joint", order=order, sigma=2.0, graph_strength=0.7, max_iter=3, tol=0.0)
    task, checkpoints = started(task_of(corpus, settings, graph=GRAPH)), Kept()
    fit = fit_joint(replace(task, checkpoints=checkpoints))
    assert len(fit.history) == 4
    problem = Problem(task)
    for number, (record, checkpoint) in enumerate(zip(fit.history, checkpoints, strict=True)):
        model, q = problem.model(checkpoint.weights), checkpoint.q_scores
        p = Predictor(model).scores(corpus)
        log_z = oracles.enumerated(*p, corpus.offsets).log_z
        marginals = oracles.enumerated(*q, corpus.offsets).marginals
        terms = {
            "likelihood": log_z[0] - oracles.path_score(p.local, p.shared, [0, 0, 1]),
            "prior": sum(np.sum(part**2) for part in (*model.emission.values(), *model.transition)) / 8,
            "divergence": oracles.expected_log_ratio(q, p, corpus.offsets)[1:].sum(),
            "penalty": 0.7 * oracles.graph_penalty(marginals, VERTICES, EDGES),
        }
        expected = {"round": number, "objective": sum(terms.values()), **terms}
        assert record == pytest.approx(expected, abs=TERM_TOLERANCE)


@both_orders
def test_without_a_penalty_q_is_p(order):
    p_scores = tiny_scores(order)
    expected = oracles.enumerated(*p_scores, TINY.offsets)
    for start in p_scores, tiny_scores(order, seed=1):
        q, _ = e_step(p_scores, Laplacian(GRAPH, 0), start, steps=40)
        assert q.value == pytest.approx(0, abs=RELATIVE_ROUNDING[np.float64])
        assert_allclose(q.posterior.marginals, expected.marginals, atol=OPTIMUM_TOLERANCE)
        assert_allclose(q.posterior.counts, expected.counts, atol=OPTIMUM_TOLERANCE)


@both_orders
@pytest.mark.parametrize("weights", [[1, 1, 1], [0.5, 2, 1]])
def test_the_e_step_reaches_the_optimum_over_explicit_sequences(order, weights):
    p_scores = tiny_scores(order)

    def log_probabilities(scores):
        sentences = oracles.sentences_of(scores.local, TINY.offsets)
        return np.concatenate([oracles.log_probabilities(part, scores.shared) for part in sentences])

    def distributions(logits):
        return [special.softmax(part) for part in np.split(logits, [8, 12])]

    def objective(logits):
        q = distributions(logits)
        marginals = np.vstack([oracles.marginals_of(*pair, 2) for pair in zip(q, TINY.lengths, strict=True)])
        divergence = special.rel_entr(np.concatenate(q), np.exp(log_p)) @ np.repeat(weights, [8, 4, 2])
        return divergence + 2 * oracles.graph_penalty(marginals, VERTICES, EDGES)

    log_p = log_probabilities(p_scores)
    best = optimize.minimize(objective, log_p, method="BFGS", options={"gtol": 1e-7})
    q, values = e_step(p_scores, Laplacian(GRAPH, 2), weights=weights)
    assert best.fun < objective(log_p) - 0.1
    assert (np.diff(values) <= 0).all()
    assert q.value == pytest.approx(best.fun, abs=OPTIMUM_TOLERANCE)
    expected = np.concatenate(distributions(best.x))
    assert_allclose(np.exp(log_probabilities(q.scores)), expected, atol=OPTIMUM_TOLERANCE)


@both_orders
@pytest.mark.parametrize(
    "constraints",
    [at_least_one(TINY, ["N"], strength=5), mostly(TINY, ["dog", "a"], ["V"], 0.95, strength=5)],
)
def test_the_dual_and_exponentiated_gradient_agree(order, constraints):
    p_scores = tiny_scores(order)
    by_dual = oracles.projected_by_dual(*p_scores, TINY.offsets, constraints)
    q, _ = e_step(p_scores, constraints)
    expected = oracles.enumerated(*by_dual, TINY.offsets)
    assert q.divergence > 0.01
    assert_allclose(q.posterior.marginals, expected.marginals, atol=OPTIMUM_TOLERANCE)
    assert_allclose(q.posterior.counts, expected.counts, atol=OPTIMUM_TOLERANCE)


@pytest.mark.parametrize("constraints", [mostly(TINY, "absent", "V"), at_least_one(TINY, "V", strength=0)])
def test_constraints_that_ask_nothing_leave_p(constraints):
    p_scores = tiny_scores(1)
    assert e_step(p_scores, constraints, steps=2)[0].value == pytest.approx(0, abs=1e-12)


def test_an_entry_weighs_its_regularizer_and_leaves_the_import_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    before, marginals = list(sys.path), np.full((6, 2), 0.5)
    entry = {"path": "prgraph:TagProportions", "weight": 3, "options": {"proportions": {"N": 1}}}
    assert plugins.build(entry, TINY).value_and_gradient(marginals)[0] == 3 * 6 * 0.5**2
    assert sys.path == before


@pytest.mark.parametrize(
    ("entry", "complaint"),
    [
        ({"weight": 2}, "needs a `path`"),
        ({"path": "prgraph.absent:Name"}, "cannot import"),
        ({"path": "prgraph.data.corpus"}, "not a class or function"),
        ({"path": "prgraph:at_least_one"}, "missing .* 'tags'"),
        ({"path": "prgraph:at_least_one", "tags": ["V"]}, "unknown key 'tags'"),
        ({"path": "prgraph:at_least_one", "options": {"tags": ["V"]}, "weight": "2"}, "finite number"),
        (at_least_one(TINY, ["V"]), "takes the corpus"),
    ],
)
def test_a_faulty_entry_is_explained(entry, complaint):
    with pytest.raises(InputError, match=complaint):
        plugins.build(entry, TINY)


@pytest.mark.parametrize(("value", "slope"), [(np.nan, 0), (0, np.nan)])
def test_a_nan_from_a_regularizer_stops_the_e_step(value, slope):
    class Broken(Regularizer):
        def value_and_gradient(self, marginals):
            return value, np.full_like(marginals, slope)

    with pytest.raises(NumericalError):
        e_step(tiny_scores(1), Broken())


def crfsuite_items(sentence):
    """A constant attribute stands for our tag unigram, and "first" and "last" for our boundary weights."""
    items = [["constant"] for _ in sentence]
    items[0].append("first")
    items[-1].append("last")
    for t, item in enumerate(items):
        for other in range(max(0, t - 1), min(len(sentence), t + 2)):
            item += [f"{other - t} {feature}" for feature in oracles.emission_features(sentence[other])]
    return items


def test_first_order_marginals_agree_with_crfsuite(toy_corpus, tmp_path):
    corpus, sigma = toy_corpus(30, labelled=15), 1.0
    options = {"c1": 0, "c2": 1 / (2 * sigma**2), "epsilon": 1e-7, "delta": 1e-9}
    options |= {"feature.possible_states": True, "feature.possible_transitions": True}
    trainer = pycrfsuite.Trainer("lbfgs", options, verbose=False)
    for sentence, tags in zip(corpus.sentences()[:15], corpus.tag_names(), strict=False):
        trainer.append(crfsuite_items(sentence), tags)
    trainer.train(str(tmp_path / "peer"))
    expected = []
    with pycrfsuite.Tagger().open(str(tmp_path / "peer")) as peer:
        for sentence in corpus.sentences()[15:]:
            peer.set(crfsuite_items(sentence))
            expected += [[peer.marginal(tag, t) for tag in corpus.tagset] for t in range(len(sentence))]
    fit = train(corpus, Settings(recipe="crf", order=1, sigma=sigma, punctuation_tag="none"))
    assert_allclose(fit.marginals[corpus.offsets[15] :], expected, atol=PEER_TOLERANCE)


def assert_same_fit(found, expected):
    assert_array_equal(found.tags, expected.tags)
    assert_array_equal(found.marginals, expected.marginals)
    assert found.history == expected.history
    for name, weights in expected.model.emission.items():
        assert_array_equal(found.model.emission[name], weights)


def test_a_fit_resumed_from_any_checkpoint_is_identical(toy_corpus, tmp_path):
    corpus = toy_corpus(30, labelled=10)
    task = started(task_of(corpus, Settings(recipe="joint", max_iter=3, tol=0.0), ".", graph_of(corpus)))
    whole = fit_joint(replace(task, checkpoints=(checkpoints := Kept())))
    assert len(checkpoints) == 4
    for number, checkpoint in enumerate(checkpoints):
        checkpoint.save(tmp_path / "checkpoint")
        later = Kept([Checkpoint.load(tmp_path / "checkpoint")])
        assert_same_fit(fit_joint(replace(task, checkpoints=later)), whole)
        assert len(later) == 4 - number
        assert_array_equal(later[-1].round_tags, checkpoints[-1].round_tags)


def test_self_training_is_a_crf_on_the_first_crfs_tags(toy_corpus):
    corpus = toy_corpus(30, labelled=8)
    guessed = replace(corpus, tags=train(corpus, Settings(recipe="crf", sigma=5.0)).tags)
    expected = train(guessed, Settings(recipe="crf", sigma=1.0)).model
    found = train(
        corpus, Settings(recipe="self_training", start_sigma=5.0, sigma=1.0, max_iter=1, m_steps=100)
    )
    unlabelled = slice(corpus.offsets[8], None)
    raw = replace(corpus, tags=np.full_like(corpus.tags, -1))
    assert_allclose(
        found.marginals[unlabelled],
        Predictor(expected).tag(raw).marginals[unlabelled],
        atol=STOPPING_TOLERANCE,
    )


def test_alternating_learns_from_the_graph_what_self_training_cannot():
    # "c" is spelled like no labelled word, so only its one edge says that it is a B.
    corpus = Corpus.from_sentences([["a"], ["a"], ["a"], ["b"], ["c"]], [["A"], ["A"], ["A"], ["B"], None])
    graph = Graph(corpus.tokens, sparse.csr_array(np.float32([[0, 0, 0], [0, 0, 1], [0, 1, 0]])))
    settings = Settings(recipe="alternating", sigma=3.0, max_iter=2, mix=0.1, sweeps=50)
    task = started(task_of(corpus, settings))
    assert fit_retrained(task).tags[-1] == 0
    assert fit_retrained(replace(task, graph=graph)).tags[-1] == 1


def test_crf_tuned_picks_second_order_when_only_that_fits():
    # Every word is the same, and in A A B B ... a tag follows from the one two places back.
    tags = [list(("AABB" * 5)[:length]) for length in range(12, 17)]
    corpus = Corpus.from_sentences([["x"] * len(row) for row in tags], tags)
    fit = train(corpus, Settings(recipe="crf_tuned"))
    fewest = {order: min(row["errors"] for row in fit.history if row["order"] == order) for order in (1, 2)}
    assert fewest[2] == 0 < fewest[1]
    assert fit.model.order == 2


@pytest.mark.parametrize("method", ["joint", "joint_plus"])
def test_threads_change_no_bit_of_a_joint_fit(toy_corpus, method):
    corpus = toy_corpus(1800, labelled=10)
    assert len(blocks_of(corpus.offsets)) > 1
    settings = replace(
        method_settings(method, {}), n_neighbors=5, exact_up_to=1000, max_iter=1, e_steps=2, m_steps=3
    )
    fits = []
    for threads in 1, 2, 3:
        with use_threads(threads):
            fits.append(train(corpus, settings))
    for fit in fits[1:]:
        assert_same_fit(fit, fits[0])
