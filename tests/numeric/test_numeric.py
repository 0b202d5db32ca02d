"""Products, L-BFGS, neighbour search and threads, against NumPy and SciPy."""

import os
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import oracles
import pytest
import threadpoolctl
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import optimize, sparse, special
from threadpoolctl import threadpool_info, threadpool_limits

import prgraph
from prgraph.base.errors import NumericalError
from prgraph.numeric.keys import KeyTable
from prgraph.numeric.lbfgs import LBFGS
from prgraph.numeric.linalg import DenseMatrix, SparseMatrix, SparseRows, combine, dot
from prgraph.numeric.neighbours import SparseIndex, dense_neighbours
from prgraph.numeric.parallel import balanced_blocks, even_blocks, parallel_map, use_threads

TOLERANCE = {np.float32: 1e-4, np.float64: 1e-11}
OPTIMUM_TOLERANCE = {np.float32: 5e-3, np.float64: 1e-5}
LEAST_RECALL = 0.95
both_precisions = pytest.mark.parametrize("dtype", [np.float32, np.float64])


@both_precisions
@pytest.mark.parametrize("size", [0, 1, 15, 16, 17, 300_001])
def test_dot_and_combine(dtype, size):
    x, y = np.random.default_rng(0).normal(size=(2, size)).astype(dtype)
    assert dot(x, y) == pytest.approx(x.astype(float) @ y.astype(float), rel=TOLERANCE[np.float64])
    expected = 0.3 * x - 2 * y
    assert combine(0.3, x, -2, y, out=x) is x
    assert_allclose(x, expected, atol=TOLERANCE[dtype])


def test_dot_ignores_infinity_only_where_the_weight_is_zero():
    assert dot(np.array([0.0, 2]), np.array([-np.inf, 3])) == 6
    assert dot(np.array([1.0, 2]), np.array([-np.inf, 3])) == -np.inf
    assert np.isnan(dot(np.array([np.nan, 2]), np.ones(2)))


@both_precisions
@pytest.mark.parametrize("width", [1, 15, 16, 17, 33, 48, 49, 100])
def test_matrix_products(dtype, width):
    random = np.random.default_rng(width)
    matrix = (random.normal(size=(23, 9)) * (random.random((23, 9)) < 0.3)).astype(dtype)
    matrix[4] = matrix[:, 2] = 0
    x, y = (random.normal(size=(rows, width)).astype(dtype) for rows in (9, 23))
    for wrapped in SparseMatrix(matrix), DenseMatrix(matrix):
        assert_allclose(wrapped.times(x), matrix @ x, atol=TOLERANCE[dtype])
        assert_allclose(wrapped.transpose_times(y), matrix.T @ y, atol=TOLERANCE[dtype])


def test_shapes_that_do_not_fit_never_reach_a_kernel():
    with pytest.raises(ValueError, match="differ"):
        dot(np.ones(3), np.ones(2))
    with pytest.raises(ValueError, match="contiguous"):
        combine(1, np.ones(3), 1, np.ones(3), out=np.ones(6)[::2])
    with pytest.raises(ValueError, match="cannot multiply"):
        SparseMatrix(np.eye(3)).times(np.ones((2, 1)))


def in_place(function):
    """Turn x -> (value, gradient) into the form that LBFGS takes."""

    def objective(x, gradient):
        value, gradient[:] = function(x.astype(float))
        return value

    return objective


@both_precisions
@pytest.mark.parametrize("memory", [1, 4])
def test_lbfgs_reaches_scipys_optimum(dtype, memory):
    random = np.random.default_rng(0)
    data = random.normal(size=(80, 21)) * np.linspace(0.3, 3, 21)

    def logistic(x):
        return np.logaddexp(0, data @ x).sum() + x @ x / 2, data.T @ special.expit(data @ x) + x

    expected = optimize.minimize(logistic, np.zeros(21), jac=True, method="BFGS", tol=1e-9)
    optimiser = LBFGS(random.uniform(0.5, 2, 21).astype(dtype), memory)
    x, value = optimiser.minimise(in_place(logistic), np.zeros(21), 500)
    assert_allclose(x, expected.x, atol=OPTIMUM_TOLERANCE[dtype])
    assert value == logistic(x.astype(float))[0]


def test_lbfgs_follows_a_curved_valley_and_never_climbs():
    objective = in_place(lambda x: (optimize.rosen(x), optimize.rosen_der(x)))
    optimiser, start = LBFGS(np.ones(2), 4), np.array([-1.2, 1])
    values = [optimiser.minimise(objective, start, steps)[1] for steps in range(15)]
    assert (np.diff(values) <= 0).all()
    assert_allclose(optimiser.minimise(objective, start, 1000)[0], 1, atol=OPTIMUM_TOLERANCE[np.float64])


@pytest.mark.parametrize("failure", [np.inf, np.nan, NumericalError])
def test_lbfgs_rejects_steps_that_overflow(failure):
    rejected = []

    def bowl(x):
        if np.abs(x).max() < 0.5:
            return 50 * np.sum((x - 0.2) ** 2), 100 * (x - 0.2)
        rejected.append(x)
        if failure is NumericalError:
            raise NumericalError("overflow")
        return failure, np.full_like(x, np.nan)

    x, _ = LBFGS(np.ones(3), 4).minimise(in_place(bowl), np.zeros(3), 50)
    assert rejected
    assert_allclose(x, 0.2, atol=OPTIMUM_TOLERANCE[np.float64])
    with pytest.raises(NumericalError):
        LBFGS(np.ones(3), 4).minimise(in_place(bowl), np.ones(3), 50)


def listed(neighbours):
    return [row[row >= 0].tolist() for row in neighbours]


def assert_similarities(found, expected):
    neighbours, similarities = found
    wanted = np.where(neighbours >= 0, np.take_along_axis(expected, neighbours, axis=1), 0)
    assert_allclose(similarities, wanted, atol=TOLERANCE[np.float32])


def recall(neighbours, similarities):
    exact = oracles.nearest(similarities, neighbours.shape[1])
    hits = sum(len(set(row) & set(best)) for row, best in zip(listed(neighbours), exact, strict=True))
    return hits / sum(map(len, exact))


def sparse_rows(vectors):
    return SparseRows.of(sparse.csr_array(vectors))


@given(rows=st.integers(1, 30), k=st.integers(1, 8), seed=st.integers(0, 1000))
def test_exact_search_with_ties_empty_rows_and_negative_products(rows, k, seed):
    # Small whole numbers make every product exact, so ties are true ties.
    vectors = np.random.default_rng(seed).choice(np.float32([0, 0, 0, 1, 1, 2, -1]), (rows, 4))
    vectors[rows // 2] = 0
    products = vectors @ vectors.T
    index = SparseIndex(sparse_rows(vectors))
    assert listed(index.search(k, sparse_rows(vectors))[0]) == oracles.nearest(products, k)
    np.fill_diagonal(products, 0)
    for found in index.search(k), dense_neighbours(vectors, k):
        assert listed(found[0]) == oracles.nearest(products, k)
        assert_similarities(found, products)


def unit_rows(vectors):
    return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)


def test_pruned_sparse_search_keeps_exact_cosines_and_most_neighbours():
    random = np.random.default_rng(0)
    frequency = 0.9 / np.arange(1, 301) ** 0.7
    present = random.random((600, 300)) < frequency
    vectors = unit_rows(present * random.uniform(0.5, 1.5, present.shape) * -np.log(frequency))
    limit = 40
    assert (present.sum(axis=0) > limit).sum() > 20
    found = SparseIndex(sparse_rows(vectors), limit).search(10)
    assert_similarities(found, oracles.cosines(vectors))
    assert recall(found[0], oracles.cosines(vectors)) >= LEAST_RECALL


@pytest.mark.parametrize(("probes", "least"), [(None, 1), (1000, 1), (4, LEAST_RECALL)])
def test_dense_search(probes, least):
    random = np.random.default_rng(0)
    vectors = unit_rows(
        random.normal(size=(20, 12))[random.integers(20, size=600)] + random.normal(0, 0.4, (600, 12))
    )
    found = dense_neighbours(vectors, 5, probes)
    assert_similarities(found, oracles.cosines(vectors))
    assert recall(found[0], oracles.cosines(vectors)) >= least


@given(work=st.lists(st.integers(0, 50), max_size=60), grain=st.integers(1, 40))
def test_blocks_cover_every_item_once(work, grain):
    for blocks in even_blocks(len(work), grain), balanced_blocks(np.cumsum([0, *work]), grain):
        assert [item for block in blocks for item in range(*block)] == list(range(len(work)))


def test_parallel_map_keeps_order_nests_and_raises():
    with use_threads(3):
        assert parallel_map(lambda n: sum(parallel_map(abs, range(n))), range(6)) == [0, 0, 1, 3, 6, 10]
        with pytest.raises(ZeroDivisionError):
            parallel_map(lambda n: 1 / (n - 7), range(20))


def test_threads_change_no_bit_of_a_large_optimisation():
    curvature, centre = np.random.default_rng(0).uniform(1, 9, (2, 600_000)).astype(np.float32)

    def bowl(x, gradient):
        distance = combine(1, x, -1, centre)
        return dot(distance, np.multiply(curvature, distance, out=gradient)) / 2

    results = []
    for threads in 1, 2, 3:
        with use_threads(threads):
            results.append(LBFGS(np.ones_like(centre), 2).minimise(bowl, np.zeros_like(centre), 5))
    for x, value in results[1:]:
        assert_array_equal(x, results[0][0])
        assert value == results[0][1]


@pytest.mark.parametrize("has_user_cache", [True, False])
def test_kernels_run_from_a_read_only_install(tmp_path, has_user_cache):
    # Permissions do not bind root, but nobody can make a folder where a plain file stands.
    package, home = tmp_path / "prgraph", tmp_path / "home"
    shutil.copytree(Path(prgraph.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__"))
    (package / "numeric" / "__pycache__").touch()
    (home.mkdir if has_user_cache else home.touch)()
    environment = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    environment |= {"HOME": str(home), "XDG_CACHE_HOME": str(home), "PYTHONPATH": str(tmp_path)}
    code = "import numpy, prgraph.numeric.linalg as m; print(m.dot(*numpy.ones((2, 3))), m.__file__)"
    result = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True)
    assert result.stdout.strip() == f"3.0 {package / 'numeric' / 'linalg.py'}", result.stderr
    assert any(tmp_path.rglob("*.nbc")) == has_user_cache


def test_blas_has_one_thread_inside_each_use_and_its_own_again_after():
    def counts():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    for outside in 2, 3:
        with threadpool_limits(outside, "blas"):
            with use_threads(2):
                assert counts() == {1}
            assert counts() == {outside}


def test_overlapping_calls_give_the_hosts_thread_pools_back():
    def limits():
        return [pool["num_threads"] for pool in threadpoolctl.threadpool_info() if pool["user_api"] == "blas"]

    def enter_and_wait(entered, leave):
        with use_threads(1):
            entered.set()
            leave.wait()

    with threadpoolctl.threadpool_limits(2, "blas"):
        before, entered, leave = limits(), threading.Event(), threading.Event()
        other = threading.Thread(target=enter_and_wait, args=(entered, leave))
        with use_threads(1):
            other.start()
            entered.wait()
        during = limits()
        leave.set()
        other.join()
        assert (set(during), limits()) == ({1}, before)


@given(st.lists(st.integers(-(2**63), 2**63 - 1) | st.integers(-3, 3).map(lambda n: n << 60), max_size=60))
def test_a_key_table_numbers_keys_as_a_dictionary_does(keys):
    numbers = {key: number for number, key in enumerate(dict.fromkeys(keys[::2]))}
    table, asked = KeyTable(np.array(keys[::2], np.int64)), np.array(keys, np.int64)
    assert table.numbers.tolist() == [numbers[key] for key in keys[::2]]
    assert table.find(asked).tolist() == [numbers.get(key, -1) for key in keys]


def test_no_two_of_millions_of_keys_share_a_number():
    keys = np.unique(np.random.default_rng(0).integers(1 << 62, size=1 << 22))
    assert len(KeyTable(keys)) == len(keys)
