"""Preparing, fitting and compiling, and the settings that reach each."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.model_selection import cross_val_predict
from tasks import task_of

from prgraph import Tagger
from prgraph.base.progress import listening
from prgraph.tagging.methods import needs
from prgraph.tagging.methods.problem import Problem
from prgraph.tagging.methods.registry import METHODS, method_settings
from prgraph.tagging.model import word_table
from prgraph.tagging.model.predictor import Predictor
from prgraph.tagging.training import Prepared, fit, train

CRF_PLUS = method_settings("crf_plus", {})


@pytest.fixture(scope="module")
def data(toy_corpus):
    corpus = toy_corpus(30, labelled=10)
    return corpus.sentences(), corpus.tag_names()


def test_preparation_sees_no_tags_and_is_shared_by_methods_and_samples(toy_corpus):
    gold, stages = toy_corpus(30), []
    prepared = Prepared(gold)
    assert (prepared.corpus.tagset, prepared.corpus.tags.max()) == ((), -1)
    with listening(lambda stage, done, _: done or stages.append(stage)):
        for method, first in ("crf_plus", 0), ("joint_plus", 0), ("joint_plus", 10):
            labelled, settings = gold.keep_tags(np.arange(first, first + 10)), method_settings(method, {})
            shared = fit(prepared, labelled, settings)
    assert (stages.count("vectors"), stages.count("graph")) == (1, 1)
    assert_array_equal(shared.marginals, train(labelled, settings).marginals)


def test_a_tagger_prepares_again_only_for_another_text(data):
    (X, y), tagger, stages = data, Tagger("gp"), []
    for count in 30, 30, 29:
        tagger.fit(X[:count], y[:count], progress=lambda stage, done, _: done or stages.append(stage))
    assert stages.count("graph") == 2


def test_a_warm_start_reaches_the_optimum_of_the_new_labels(toy_corpus):
    gold, settings = toy_corpus(40), method_settings("crf", {"sigma": 1, "order": 1})
    fewer, more = (replace(gold, tags=np.where(gold.sentence_of_token < n, gold.tags, -1)) for n in (10, 20))
    prepared = Prepared(gold)
    earlier, cold = fit(prepared, fewer, settings), fit(prepared, more, settings)
    warm = fit(prepared, more, settings, start=earlier)
    assert_allclose(warm.marginals, cold.marginals, atol=0.03)
    assert not np.array_equal(warm.marginals, cold.marginals)
    assert np.abs(earlier.marginals - cold.marginals).max() > 0.2


@pytest.mark.parametrize("method", METHODS)
def test_essential_settings_need_the_same_things(method):
    settings = method_settings(method, {"seed": 3, "n_neighbors": 7, "vector_size": 5, "graph": "token"})
    essential = needs.essential(settings)
    assert needs.essential(essential) == essential
    assert (needs.inputs(essential), needs.start(essential)) == (
        needs.inputs(settings),
        needs.start(settings),
    )


def test_the_predictor_gives_the_scores_of_training(toy_corpus):
    corpus = toy_corpus(30, labelled=10)
    model = train(corpus, CRF_PLUS).model
    problem = Problem(replace(task_of(corpus, CRF_PLUS), features=model.features))
    expected = problem.crf.scores(problem.weights_of(model))
    found = Predictor(model).scores(corpus)
    assert_allclose(found.local, expected.local, atol=1e-4)
    assert_allclose(found.shared, expected.shared)


def test_what_was_tagged_before_changes_no_bit(toy_corpus, monkeypatch):
    model, new = train(toy_corpus(20, labelled=10), CRF_PLUS).model, toy_corpus(60).text()
    expected = new.split(Predictor(model).scores(new).local)
    monkeypatch.setattr(word_table, "_MOST_SCORES", 2000)
    shared = Predictor(model)
    with ThreadPoolExecutor(3) as pool:
        found = pool.map(lambda number: shared.scores(new.select(np.array([number]))).local, range(60))
        assert_array_equal(np.vstack(list(found)), np.vstack(expected))


def test_sigma_reaches_the_starting_crf_unless_that_has_its_own(data):
    def first_prior(**parameters):
        return Tagger("joint", max_iter=1, **parameters).fit(*data).history_[0]["prior"]

    assert (
        first_prior(sigma=1) == first_prior(sigma=1, start_sigma=1) != first_prior(sigma=1, start_sigma=100)
    )


@pytest.mark.parametrize("order", [1, 2])
def test_crf_tuned_keeps_a_given_order(data, order):
    X, y = data
    assert {row["order"] for row in Tagger("crf_tuned", order=order).fit(X[:3], y[:3]).history_} == {order}


@pytest.mark.parametrize("change", [{"vectors": {"a": np.ones(2)}}, {"sigma": 2}])
def test_a_parameter_that_changed_since_the_fit_is_named(data, change):
    tagger = Tagger("crf", order=1).fit(*data).set_params(**change)
    with pytest.warns(UserWarning, match=f"`{next(iter(change))}` changed after fitting"):
        tagger.predict(data[0])
    tagger.fit(*data).predict(data[0])


def test_cross_val_predict_gives_each_sentence_the_tags_of_its_fold(data):
    X, y = (part[:6] for part in data)
    found = cross_val_predict(Tagger("crf", order=1), X, y, cv=2)
    first, second = Tagger("crf", order=1).fit(X[3:], y[3:]), Tagger("crf", order=1).fit(X[:3], y[:3])
    assert list(found) == first.predict(X[:3]) + second.predict(X[3:])
    assert len(np.concatenate(first.predict(X))) == sum(map(len, X))
    assert np.shape(first.predict([X[0], X[0]])) == (2, len(X[0]))
