"""Both kinds of tree against the enumeration of every assignment of heads and relations."""

from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import logsumexp

from prgraph.base.errors import NumericalError
from prgraph.structure.protocol import Scores
from prgraph.structure.tree.arcs import Arcs
from prgraph.structure.tree.projective import ProjectiveTrees, without_crossings
from prgraph.structure.tree.spanning import SpanningTrees

KINDS = 2


def ancestors(heads, word):
    found = [word]
    for _ in heads:
        found.append(heads[found[-1]])
    return found


def is_tree(heads):
    return len({ancestors(heads, word)[-1] for word in range(len(heads))}) == 1 and any(
        head == word for word, head in enumerate(heads)
    )


def is_projective(heads):
    return all(
        head in ancestors(heads, inside)
        for word, head in enumerate(heads)
        for inside in range(min(word, head), max(word, head))
    )


def trees(length, projective):
    every = filter(is_tree, product(range(length), repeat=length))
    return [heads for heads in every if not projective or is_projective(heads)]


def sibling_counts(heads, kinds):
    counts = np.zeros((2, KINDS, KINDS + 1, KINDS + 1))
    for head in range(len(heads)):
        for side, outwards in enumerate([range(head - 1, -1, -1), range(head + 1, len(heads))]):
            row = [KINDS, *(kinds[word] for word in outwards if heads[word] == head), KINDS]
            for earlier, later in pairwise(row):
                counts[side, kinds[head], earlier, later] += 1
    return counts


def labellings(length, classes, projective):
    """Each tree, with the class of each of the sentence's arcs."""
    for heads in trees(length, projective):
        for relations in product(range(1, classes), repeat=length):
            pairs = product(range(length), repeat=2)
            yield heads, np.array([relations[d] * (heads[d] == h) for d, h in pairs], int)


def problem(lengths, classes, projective, seed, scale):
    random = np.random.default_rng(seed)
    arcs = Arcs.every(np.cumsum([0, *lengths]))
    kinds, weights = random.integers(KINDS, size=sum(lengths)), random.uniform(0.5, 2, len(lengths))
    structure = ProjectiveTrees(arcs, kinds, weights) if projective else SpanningTrees(arcs, weights)
    shared = random.normal(size=(2, KINDS, KINDS + 1, KINDS + 1)) * projective
    return structure, Scores(scale * random.normal(size=(len(arcs), classes)), shared), kinds


@pytest.mark.parametrize("projective", [False, True])
@given(
    lengths=st.lists(st.integers(1, 4), min_size=1, max_size=3),
    classes=st.integers(2, 3),
    seed=st.integers(0, 10_000),
    scale=st.sampled_from([0.0, 1.0, 25.0]),
    known=st.sampled_from([0, 0.3, 1]),
)
def test_inference_agrees_with_enumeration(projective, lengths, classes, seed, scale, known):
    structure, scores, kinds = problem(lengths, classes, projective, seed, scale)
    random, options = np.random.default_rng(seed), [[*labellings(n, classes, projective)] for n in lengths]
    truth = np.concatenate([each[random.integers(len(each))][1] for each in options])
    is_known = random.random(len(truth)) < known
    only = structure.restrict(scores, np.flatnonzero(is_known), np.eye(classes, dtype=bool)[truth[is_known]])
    found, best, counts = structure.posterior(only), structure.best(only), 0
    for number, rows in enumerate(map(slice, structure.offsets, structure.offsets[1:])):
        kept = [each for each in options[number] if (each[1] == truth[rows])[is_known[rows]].all()]
        uses = np.array([sibling_counts(heads, kinds[sum(lengths[:number]) :]) for heads, _ in kept])
        hot = np.array([np.eye(classes)[labels] for _, labels in kept])
        totals = np.tensordot(hot, scores.local[rows], 2) + np.tensordot(uses, scores.shared, 4)
        chances = np.exp(totals - logsumexp(totals))
        assert found.log_z[number] == pytest.approx(logsumexp(totals), abs=1e-9)
        np.testing.assert_allclose(found.marginals[rows], np.tensordot(chances, hot, 1), atol=1e-10)
        [place] = [n for n, (_, labels) in enumerate(kept) if (labels == best[rows]).all()]
        assert totals[place] == pytest.approx(totals.max(), abs=1e-9)
        counts += structure.weights[number] * np.tensordot(chances, uses, 1)
    np.testing.assert_allclose(found.counts, counts * projective, atol=1e-9)


@pytest.mark.parametrize("projective", [False, True])
def test_six_words_with_some_arcs_pruned(projective):
    every = np.array(trees(6, projective))
    for seed in range(12):
        structure, scores, kinds = problem([6], 2, projective, seed, 3.0)
        arcs, random = structure.arcs, np.random.default_rng(seed)
        is_kept = (random.random(36) < 0.5) | (random.choice(every)[arcs.dependents] == arcs.heads)
        pruned = (
            ProjectiveTrees(arcs.where(is_kept), kinds) if projective else SpanningTrees(arcs.where(is_kept))
        )
        possible = every[is_kept.reshape(6, 6)[np.arange(6), every].all(axis=1)]
        totals = scores.local[:, 1].reshape(6, 6)[np.arange(6), possible].sum(axis=1)
        totals += [(sibling_counts(heads, kinds) * scores.shared).sum() for heads in possible]
        scores = Scores((scores.local * [0, 1])[is_kept], scores.shared)
        assert pruned.posterior(scores).log_z == pytest.approx([logsumexp(totals)])
        assert pruned.arcs.heads[pruned.best(scores) > 0].tolist() == possible[totals.argmax()].tolist()


def test_a_point_mass_counts_only_whole_trees():
    structure, scores, kinds = problem([3, 0, 2], 3, True, 0, 1.0)
    labels = structure.arcs.labels(np.array([1, 1, 1, -1, 4]), np.array([2, 1, 2, 1, 1]))
    mass = structure.point_mass(labels, scores)
    np.testing.assert_array_equal(mass.marginals, np.eye(3)[labels] * (np.arange(13) < 9)[:, None])
    np.testing.assert_allclose(mass.counts, structure.weights[0] * sibling_counts([1, 1, 1], kinds))


@pytest.mark.parametrize("projective", [False, True])
@pytest.mark.parametrize("sibling_score", [-6, 6])
def test_a_long_sentence_stays_in_range(projective, sibling_score):
    structure, scores, _ = problem([200], 2, projective, 0, 10.0)
    scores = Scores(scores.local, scores.shared + sibling_score)
    present = structure.posterior(scores).marginals[:, 1].reshape(200, 200)
    np.testing.assert_allclose([*present.sum(axis=1), present.trace()], 1)
    assert is_tree(structure.arcs.heads[structure.best(scores) > 0])


@pytest.mark.parametrize("projective", [False, True])
@pytest.mark.parametrize("heads", [[1, 0, 2], [0, 1, 1]])
@pytest.mark.parametrize("question", ["posterior", "best"])
def test_a_cycle_or_two_roots_is_no_tree(projective, heads, question):
    structure, scores, _ = problem([3], 2, projective, 0, 1.0)
    allowed = np.eye(2, dtype=bool)[structure.arcs.labels(np.array(heads))]
    with pytest.raises(NumericalError):
        getattr(structure, question)(structure.restrict(scores, np.arange(9), allowed))


def test_what_is_left_of_any_partial_tree_fits_a_projective_one():
    projective, random = np.array(trees(5, True)), np.random.default_rng(0)
    for heads, share in product(np.array(trees(5, False)), [0, 0.4]):
        given_heads = np.where(random.random(5) < share, -1, heads)
        kept = without_crossings(given_heads, np.array([0, 5]))
        assert ((kept == given_heads) | (kept < 0)).all()
        assert ((projective == kept) | (kept < 0)).all(axis=1).any()
        if ((projective == given_heads) | (given_heads < 0)).all(axis=1).any():
            assert (kept == given_heads).all()
