"""Chain inference against enumeration, and against a float64 forward-backward where that is too slow."""

import numpy as np
import oracles
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from prgraph.base.errors import NumericalError
from prgraph.base.settings import Settings
from prgraph.numeric.parallel import use_threads
from prgraph.structure.chain.chain import Chain
from prgraph.structure.chain.layout import blocks_of
from prgraph.structure.chain.paths import path_scores
from prgraph.structure.protocol import Scores
from prgraph.tagging.model.predictor import Predictor
from prgraph.tagging.training import train

TOLERANCE = {np.float32: 1e-4, np.float64: 1e-9}
both_orders = pytest.mark.parametrize("order", [1, 2])
both_precisions = pytest.mark.parametrize("dtype", [np.float32, np.float64])
tiny_chains = given(
    lengths=st.lists(st.integers(0, 4), min_size=1, max_size=5),
    tags=st.integers(1, 3),
    seed=st.integers(0, 1000),
    forbidden=st.sampled_from([0.0, 0.3]),
)


def random_chain(lengths, tags, order, dtype, seed=0, forbidden=0.0, scale=2.0):
    """Scores of which about the share `forbidden` is -inf, though one path per sentence stays possible."""
    random = np.random.default_rng(seed)
    offsets = np.cumsum([0, *lengths])
    emissions = random.normal(0, scale, (offsets[-1], tags)).astype(dtype)
    transitions = random.normal(0, scale, (tags + 1,) * (order + 1))
    if forbidden:
        no_tag, no_step = (random.random(part.shape) < forbidden for part in (emissions, transitions))
        spared = random.integers(tags, size=offsets[-1])
        no_tag[np.arange(len(spared)), spared] = False
        for path in [*oracles.sentences_of(spared, offsets), [0, 0, 0]]:
            for step in oracles.steps_of(path, transitions):
                no_step[step] = False
        emissions[no_tag], transitions[no_step] = -np.inf, -np.inf
    return Scores(emissions, transitions), offsets


def assert_posterior(found, expected, dtype):
    tolerance = TOLERANCE[dtype]
    assert found.marginals.dtype == dtype
    assert_allclose(found.marginals, expected.marginals, rtol=0, atol=tolerance)
    assert_allclose(found.log_z, expected.log_z, rtol=tolerance / 100, atol=tolerance)
    assert_allclose(found.counts, expected.counts, rtol=tolerance, atol=tolerance)


@both_orders
@both_precisions
@tiny_chains
def test_posterior_matches_enumeration(order, dtype, lengths, tags, seed, forbidden):
    scores, offsets = random_chain(lengths, tags, order, dtype, seed, forbidden)
    weights = np.random.default_rng(seed).uniform(0.1, 3, len(lengths))
    found = Chain(offsets, weights).posterior(scores)
    assert_posterior(found, oracles.enumerated(*scores, offsets, weights), dtype)
    assert not found.marginals[np.isneginf(scores.local)].any()


@both_orders
@both_precisions
@tiny_chains
def test_best_path_and_path_scores_match_enumeration(order, dtype, lengths, tags, seed, forbidden):
    scores, offsets = random_chain(lengths, tags, order, dtype, seed, forbidden)
    chain, sentences = Chain(offsets), oracles.sentences_of(scores.local, offsets)

    def expected(path):
        pairs = zip(sentences, oracles.sentences_of(path, offsets), strict=True)
        return [oracles.path_score(sentence, scores.shared, part) for sentence, part in pairs]

    highest = [oracles.all_scores(sentence, scores.shared).max() for sentence in sentences]
    assert_allclose(expected(chain.best(scores)), highest, atol=TOLERANCE[np.float64])
    path = np.random.default_rng(seed).integers(tags, size=offsets[-1])
    assert_allclose(path_scores(scores, offsets, path), expected(path), atol=TOLERANCE[np.float64])


@both_orders
@both_precisions
@tiny_chains
def test_entropy_and_kl_match_enumeration(order, dtype, lengths, tags, seed, forbidden):
    q_scores, offsets = random_chain(lengths, tags, order, dtype, seed, forbidden)
    p_scores, _ = random_chain(lengths, tags, order, dtype, seed + 1)
    weights = np.random.default_rng(seed).choice([0.5, 1, 2], len(lengths))
    chain = Chain(offsets, weights)
    q, p = map(chain.posterior, (q_scores, p_scores))
    expected_entropy = -oracles.expected_log_ratio(q_scores, None, offsets) @ weights
    expected_kl = oracles.expected_log_ratio(q_scores, p_scores, offsets) @ weights
    assert chain.entropy(q, q_scores) == pytest.approx(expected_entropy, abs=TOLERANCE[dtype])
    found = chain.kl_divergence(q, q_scores, p, p_scores)
    assert found == pytest.approx(expected_kl, abs=TOLERANCE[dtype])


@both_orders
@both_precisions
def test_several_batches_of_empty_short_and_weighted_sentences(order, dtype):
    lengths = [0, 1, 4, 2, 3, 1, 0] * 7
    scores, offsets = random_chain(lengths, 2, order, dtype, forbidden=0.2)
    weights = np.linspace(0.01, 5, len(lengths))
    expected = oracles.enumerated(*scores, offsets, weights)
    assert_posterior(Chain(offsets, weights).posterior(scores), expected, dtype)


@both_orders
def test_the_two_oracles_agree(order):
    scores, offsets = random_chain([1, 2, 4], 3, order, np.float64, forbidden=0.2)
    expected = oracles.enumerated(*scores, offsets)
    assert_posterior(oracles.forward_backward(*scores, offsets), expected, np.float64)


@both_orders
@both_precisions
@pytest.mark.parametrize("tags", [1, 5, 6, 7, 13, 16, 17, 33])
def test_tag_counts_around_the_tile_and_lane_widths(order, dtype, tags):
    lengths = [19, 10, 9, 8, 3, 2, *[1] * 12]
    scores, offsets = random_chain(lengths, tags, order, dtype, forbidden=0.05)
    found = Chain(offsets).posterior(scores)
    assert_posterior(found, oracles.forward_backward(*scores, offsets), dtype)
    assert_array_equal(Chain(offsets).posterior(scores, with_counts=False).marginals, found.marginals)


@both_orders
def test_a_sentence_of_ten_thousand_words(order):
    scores, offsets = random_chain([10_000, 1], 3, order, np.float32, scale=4)
    assert_posterior(Chain(offsets).posterior(scores), oracles.forward_backward(*scores, offsets), np.float32)
    planted = np.arange(offsets[-1]) % 3
    scores.local[np.arange(len(planted)), planted] += 200
    assert_array_equal(Chain(offsets).best(scores), planted)


@both_orders
def test_float32_marginals_on_trained_weights(order, toy_corpus):
    corpus = toy_corpus(60, labelled=30)
    scores = Predictor(train(corpus, Settings(recipe="crf", order=order, sigma=100.0)).model).scores(corpus)
    found = Chain(corpus.offsets).posterior(scores).marginals
    assert found.dtype == np.float32
    expected = oracles.forward_backward(*scores, corpus.offsets).marginals
    assert_allclose(found, expected, rtol=0, atol=TOLERANCE[np.float32])


@both_orders
@pytest.mark.parametrize(
    ("dtype", "scale"),
    [
        (np.float32, 10),
        (np.float64, 100),
        pytest.param(
            np.float32, 30, marks=pytest.mark.xfail(reason="a path that underflows can go unnoticed")
        ),
    ],
)
def test_extreme_scores_are_right_or_refused(order, dtype, scale):
    answered = 0
    for seed in range(60):
        scores, offsets = random_chain([6], 3, order, dtype, seed, scale=scale)
        try:
            found = Chain(offsets).posterior(scores)
        except NumericalError:
            continue
        answered += 1
        assert_posterior(found, oracles.forward_backward(*scores, offsets), dtype)
    assert answered > 10


@both_orders
def test_a_point_mass_is_the_posterior_with_one_tag_allowed(order):
    scores, offsets = random_chain([3, 0, 1, 2], 3, order, np.float64)
    tags, weights = np.array([0, 2, 2, 1, 1, 0]), np.array([0.5, 1, 2, 3])
    only = Chain(offsets).restrict(scores, np.arange(len(tags)), np.eye(3, dtype=bool)[tags])
    expected = oracles.enumerated(*only, offsets, weights)._replace(log_z=np.zeros(4))
    found = Chain(offsets, weights).point_mass(tags, scores)
    assert_posterior(found, expected, np.float64)
    assert np.isfinite(scores.local).all()


@both_orders
@both_precisions
@pytest.mark.parametrize("infer", [Chain.posterior, Chain.best])
@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_a_score_that_is_no_number_raises(order, dtype, infer, value):
    for part, index in [(0, (0, 0)), (0, (2, 1)), (0, (4, 2)), (1, (1,) * (order + 1))]:
        scores, offsets = random_chain([4, 1], 3, order, dtype)
        scores[part][index] = value
        with pytest.raises(NumericalError):
            infer(Chain(offsets), scores)


@both_orders
@pytest.mark.parametrize("infer", [Chain.posterior, Chain.best])
def test_a_sentence_with_no_possible_sequence_raises(order, infer):
    scores, offsets = random_chain([4, 2], 2, order, np.float32)
    scores.local[1, 0] = scores.local[2, 1] = scores.shared[..., 1, 0] = -np.inf
    with pytest.raises(NumericalError, match="no tag sequence"):
        infer(Chain(offsets), scores)


def test_arrays_that_do_not_fit_never_reach_a_kernel():
    scores, offsets = random_chain([2, 2], 3, 1, np.float32)
    with pytest.raises(ValueError, match="a row for each token"):
        Chain([0, 2, 5]).posterior(scores)
    with pytest.raises(ValueError, match="transitions"):
        Chain(offsets).best(scores._replace(shared=np.zeros((3, 3))))
    with pytest.raises(ValueError, match="offsets"):
        Chain([0, 3, 2]).posterior(Scores(scores.local[:2], scores.shared))


def test_subnormal_floats_work_again_after_a_pass():
    def halved_has_bits():
        return (np.array([np.finfo(np.float32).tiny]) / np.float32(2)).view(np.int32)[0] != 0

    scores, offsets = random_chain([3], 3, 2, np.float32)
    Chain(offsets).posterior(scores)
    assert halved_has_bits()
    scores.local[0] = np.nan
    with pytest.raises(NumericalError):
        Chain(offsets).posterior(scores)
    assert halved_has_bits()


@pytest.mark.parametrize("threads", [2, 3])
def test_threads_change_no_bit(threads):
    scores, offsets = random_chain(np.arange(3000) % 30, 4, 2, np.float32)
    chain = Chain(offsets)
    assert len(blocks_of(offsets)) > threads
    alone = *chain.posterior(scores), chain.best(scores)
    with use_threads(threads):
        shared = *chain.posterior(scores), chain.best(scores)
    for found, expected in zip(shared, alone, strict=True):
        assert_array_equal(found, expected)


@pytest.mark.parametrize("order", [1, 2])
@pytest.mark.parametrize("span", [1, 2, 3, 11])
def test_computing_spans_twice_to_save_memory_changes_nothing(monkeypatch, order, span):
    random, chain = np.random.default_rng(0), Chain(np.cumsum([0, 23, 22, 1, 7, 0, *[12] * 14]))
    scores = Scores(random.normal(size=(chain.offsets[-1], 4)), random.normal(size=(5,) * (order + 1)))
    whole = chain.posterior(scores)
    monkeypatch.setattr("prgraph.structure.chain.chain._KEPT", span * 6**order)
    for found, expected in zip(chain.posterior(scores), whole, strict=True):
        np.testing.assert_allclose(found, expected, rtol=1e-12)


@both_orders
@pytest.mark.parametrize("kept", [1 << 20, 72])
def test_steps_that_lose_more_than_the_headroom_are_scaled_again(monkeypatch, order, kept):
    scores, offsets = random_chain([15, 9, 14, 1], 3, order, np.float32)
    # Changing the tag costs e^-35, and some tokens insist on it.
    scores.shared[..., :3, :3] -= 35 * (1 - np.eye(3))
    scores.local[::4] += 60 * np.eye(3, dtype=np.float32)[np.arange(10) % 3]
    monkeypatch.setattr("prgraph.structure.chain.chain._KEPT", kept)
    assert_posterior(Chain(offsets).posterior(scores), oracles.forward_backward(*scores, offsets), np.float32)
