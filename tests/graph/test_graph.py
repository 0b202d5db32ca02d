"""The trigram graph against dense cosines, and propagation against dense solves."""

import numpy as np
import oracles
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from tasks import task_of

from prgraph.base.settings import Settings
from prgraph.data.corpus import Corpus
from prgraph.graph.graph import Graph
from prgraph.graph.trigrams import induced_suffixes, trigram_graph
from prgraph.learning.diffusion import diffuse
from prgraph.learning.propagation import propagate, smooth
from prgraph.study.fits import read_product, write_product
from prgraph.tagging.methods.gp import PULL_TO_PRIOR, fit_gp

COSINE_TOLERANCE = 1e-5
SOLVE_TOLERANCE = 1e-3


def exact_graph(corpus, k, skip_punctuation=True):
    return trigram_graph(corpus, k, "last_letters", skip_punctuation, exact_up_to=10**6)


@pytest.mark.parametrize("k", [2, 10, 1000])
@pytest.mark.parametrize("skip_punctuation", [True, False])
def test_trigram_graph_matches_dense_cosines(toy_corpus, k, skip_punctuation):
    extra = [["Ba", "3", "ko"], ["Ba", "17", "ko"], ["ba", "3", "ko"], ["ko"], [], ["?!"]]
    sentences = toy_corpus(30).sentences() + extra
    graph = exact_graph(Corpus.from_sentences(sentences), k, skip_punctuation)
    vertices, cosines = oracles.trigram_cosines(sentences, skip_punctuation)

    renamed = np.full(len(cosines) + 1, -1)
    renamed[vertices] = graph.vertex_of_token
    assert_array_equal(renamed[vertices], graph.vertex_of_token)
    assert sorted(renamed) == list(range(-1, graph.size))
    weights = graph.weights.toarray()[np.ix_(renamed[:-1], renamed[:-1])]
    edges = weights != 0
    assert_array_equal(weights, weights.T)
    assert_allclose(weights[edges], cosines[edges], atol=COSINE_TOLERANCE)
    assert edges.sum(axis=1).max() <= k

    # Rounding may settle a tie for the last place either way.
    ranked = np.maximum(0, -np.sort(-np.pad(cosines, ((0, 0), (0, k)))))
    surely_near = cosines > ranked[:, [k]] + COSINE_TOLERANCE
    maybe_near = cosines > ranked[:, [k - 1]] - COSINE_TOLERANCE
    assert (surely_near & surely_near.T).sum() > 100
    assert edges[surely_near & surely_near.T].all()
    assert (maybe_near & maybe_near.T)[edges].all()


def test_induced_suffixes_are_the_longest_that_recur():
    words = [
        "walk",
        "walks",
        "walking",
        "walkings",
        "paint",
        "paints",
        "painting",
        "jumping",
        "is",
        "painted",
    ]
    assert induced_suffixes(words) == ["", "s", "ing", "s", "", "s", "ing", "ing", "", ""]


def test_a_saved_graph_loads_the_same(toy_corpus, tmp_path):
    graph = exact_graph(toy_corpus(10), 5)
    write_product(graph, tmp_path / "graph")
    loaded = read_product("graph", tmp_path / "graph")
    assert_array_equal(loaded.vertex_of_token, graph.vertex_of_token)
    assert_array_equal(loaded.weights.toarray(), graph.weights.toarray())


@pytest.fixture
def islands():
    """Vertices 0 to 11 have some labels, 12 to 14 form a component with none, and 15 stands alone."""
    weights = np.triu(np.random.default_rng(0).random((16, 16)), 1).astype(np.float32)
    weights[weights < 0.4] = weights[:12, 12:] = weights[:, 15] = 0
    weights[12, 13] = weights[13, 14] = 1
    weights += weights.T
    vertex_of_token = np.array([0, 0, 0, 0, -1, *range(1, 16)])
    tags = np.array([0, 0, 1, -1, 2, 2, 1, *[-1] * 13])
    frequencies = oracles.tag_frequencies(vertex_of_token, tags, 16, 3)
    return Graph(vertex_of_token, sparse.csr_array(weights)), tags, weights.astype(float), frequencies


@pytest.mark.parametrize("pull", [1e-4, 0.5])
def test_propagation_matches_a_dense_solve(islands, pull):
    graph, tags, weights, frequencies = islands
    prior = np.array([0.5, 0.3, 0.2])
    found = propagate(graph, tags, prior, pull)
    assert_allclose(found, oracles.propagated(weights, frequencies, prior, pull), atol=SOLVE_TOLERANCE)
    assert_array_equal(found[12:], np.tile(prior.astype(np.float32), (4, 1)))


def test_smoothing_converges_to_the_minimum_of_its_objective(islands):
    graph, tags, weights, frequencies = islands
    strength, to_uniform = 0.2, 0.01
    system = (
        np.diag(frequencies.any(axis=1) + to_uniform + strength * weights.sum(axis=1)) - strength * weights
    )
    found = smooth(graph, np.eye(3, dtype=np.float32)[np.arange(16) % 3], tags, strength, sweeps=600)
    assert_allclose(found, np.linalg.solve(system, frequencies + to_uniform / 3), atol=SOLVE_TOLERANCE)


def test_gp_gives_each_token_its_vertexs_distribution(toy_corpus):
    corpus = toy_corpus(40, labelled=10)
    graph, tags = exact_graph(corpus, 10), len(corpus.tagset)
    fit = fit_gp(task_of(corpus, Settings(propagation="exact"), ".", graph))
    known, vertices = corpus.tags >= 0, graph.vertex_of_token
    prior = np.bincount(corpus.tags[known]) / known.sum()
    frequencies = oracles.tag_frequencies(vertices, corpus.tags, graph.size, tags)
    expected = oracles.propagated(graph.weights.toarray().astype(float), frequencies, prior, PULL_TO_PRIOR)[
        vertices
    ]
    expected[vertices < 0] = np.eye(tags)[corpus.tagset.index(".")]
    expected[known] = np.eye(tags)[corpus.tags[known]]
    assert_allclose(fit.marginals, expected, atol=SOLVE_TOLERANCE)
    assert_array_equal(fit.tags, fit.marginals.argmax(axis=1))


@pytest.mark.parametrize("tag_count", [3, 19])
@pytest.mark.parametrize("strength", [1, 12], ids=["gentle", "clipped"])
def test_diffusion_takes_the_papers_steps(islands, tag_count, strength):
    graph, tags, weights, frequencies = islands
    weights, frequencies = strength * weights, np.pad(frequencies, ((0, 0), (0, tag_count - 3)))
    is_free = ~frequencies.any(axis=1)
    v, penalties = np.where(is_free[:, None], 1 / tag_count, frequencies), []
    while len(penalties) < 2 or abs(penalties[-1] - penalties[-2]) >= 1e-4 * penalties[-2]:
        differences = v[:, None] - v
        stepped = v - 0.05 / (1 + np.sqrt(len(penalties))) * np.einsum("ab,abk->ak", weights, differences)
        penalties.append(np.einsum("ab,abk->", weights, differences**2))
        assert len(penalties) > 1 or (stepped[is_free].min() < 0) == (strength > 1)
        v[is_free] = (stepped.clip(0) / stepped.clip(0).sum(axis=1, keepdims=True))[is_free]
    found = diffuse(Graph(graph.vertex_of_token, strength * graph.weights), tags, tag_count)
    assert_allclose(found, v, atol=3e-4)


def test_a_vertex_that_no_label_reaches_takes_the_commonest_tag():
    corpus = Corpus.from_sentences([["a", "b", "c"], ["d"]], [["A", "B", "B"], None])
    graph = Graph(np.arange(4), sparse.csr_array((4, 4), dtype=np.float32))
    assert fit_gp(task_of(corpus, Settings(), graph=graph)).tags.tolist() == [0, 1, 1, 1]
