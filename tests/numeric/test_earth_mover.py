"""The earth mover's distance and the graph of letters, against a linear program and plain loops."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import optimize, sparse, spatial

from prgraph import InputError
from prgraph.graph.letters import Letters, letter_graph
from prgraph.numeric import earth_mover

images = st.sets(st.integers(0, 127), max_size=24).map(lambda ink: np.isin(np.arange(128), list(ink)))


def transported(a, b):
    """Over all the ink, shared or not, as a flow that must move as much as the fainter image has."""
    first, second = (np.argwhere(image.reshape(16, 8)) for image in (a, b))
    unmatched = 3 * abs(len(first) - len(second))
    if not (len(first) and len(second)):
        return unmatched
    costs = np.minimum(spatial.distance.cdist(first, second), 3)
    rows = sparse.kron(sparse.eye(len(first)), np.ones((1, len(second))))
    columns = sparse.kron(np.ones((1, len(first))), sparse.eye(len(second)))
    limits = sparse.vstack([rows, columns]), np.ones(sum(costs.shape))
    return (
        unmatched + optimize.linprog(costs.ravel(), *limits, np.ones((1, costs.size)), [min(costs.shape)]).fun
    )


@given(images, images)
def test_the_distance_is_the_least_cost_of_any_flow(a, b):
    bits = earth_mover.packed(np.array([a, b]))
    found = earth_mover.distances(bits, np.array([0, 1, 0]), np.array([1, 0, 0]))
    assert_allclose(found, [transported(a, b)] * 2 + [0], atol=1e-7)


def test_the_graph_joins_mutual_neighbours_by_their_own_and_their_sides_images():
    random, offsets = np.random.default_rng(0), np.array([0, 3, 4, 6, 10])
    ink = (random.random((2, 128)) < 0.1)[np.arange(10) % 2] ^ (random.random((10, 128)) < 0.03)
    alike = np.zeros((10, 10))
    for a, b in zip(*np.triu_indices(10), strict=True):
        if (ink[a] & ink[b]).sum() > 0.3 * np.sqrt(ink[a].sum() * ink[b].sum()):
            alike[a, b] = alike[b, a] = np.exp(-transported(ink[a], ink[b]) / 100)
    expected = 0.8 * alike
    for side, edges in (-1, offsets[:-1]), (1, offsets[1:] - 1):
        for a, b in np.ndindex(10, 10):
            at_edge = int(a in edges) + int(b in edges)
            expected[a, b] += 0.1 * (alike[a + side, b + side] if not at_edge else 0.6 * (at_edge == 2))
    assert_allclose(
        Letters(ink, offsets).similarities(*np.indices((10, 10)).reshape(2, -1)), expected.ravel()
    )
    np.fill_diagonal(expected, 0)
    listed = expected >= np.sort(expected)[:, [-2]]
    assert_allclose(
        letter_graph(ink, offsets, 2).weights.toarray(), expected * (listed & listed.T), atol=1e-6
    )


def test_only_binary_images_have_such_a_graph():
    with pytest.raises(InputError, match="binary images"):
        letter_graph(np.full((3, 128), 0.5), np.array([0, 3]), 1)
