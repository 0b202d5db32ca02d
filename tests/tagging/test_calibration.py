"""Confidence matches accuracy, follows from the marginals, and changes no tag."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from prgraph import Corpus, Tagger
from prgraph.tagging import training
from prgraph.tagging.methods import calibrating
from prgraph.tagging.methods.registry import method_settings
from prgraph.tagging.model.calibration import Calibration


@pytest.fixture(scope="module")
def texts(toy_corpus):
    corpus = toy_corpus(700)
    return corpus.select(np.arange(300)).keep_tags(np.arange(100)), corpus.select(np.arange(300, 700))


@pytest.mark.parametrize("method", ["crf", "crf_plus", "joint_plus"])
def test_mean_confidence_is_near_accuracy_on_new_text_and_survives_saving(texts, method, tmp_path):
    training, new = texts
    tagger = Tagger(method).fit(training.sentences(), training.tag_names())
    tagged = tagger.tag(new.sentences())
    hits = [np.array(each.tags) == gold for each, gold in zip(tagged, new.tag_names(), strict=True)]
    confidences = np.concatenate([each.confidences for each in tagged])
    accuracy, uncalibrated = (
        np.concatenate(hits).mean(),
        np.vstack(tagger.label_distributions_[100:]).max(axis=1),
    )
    assert abs(confidences.mean() - accuracy) < min(0.02, abs(uncalibrated.mean() - accuracy))
    whole = np.mean([each.confidence for each in tagged])
    assert whole == pytest.approx(np.mean([row.all() for row in hits]), abs=0.1)
    assert all(each.confidence <= min(each.confidences) for each in tagged)
    rows = [row for sentence in tagger.predict_marginals(new.sentences()) for row in sentence]
    assert [max(row.values()) for row in rows] == confidences.tolist()
    assert [sum(row.values()) for row in rows] == pytest.approx([1] * len(rows), abs=1e-5)
    tagger.save(tmp_path / "model")
    assert Tagger.load(tmp_path / "model").tag(new.sentences()) == tagged
    kept, empty = tagger.tag([new.sentences()[0], []], known=[new.tag_names()[0], None])
    assert (kept.confidence, empty.confidence) == (1, 1)


@pytest.mark.parametrize("method", ["crf", "joint_plus"])
def test_calibrating_changes_no_marginal_of_the_chain(toy_corpus, method):
    corpus, settings = toy_corpus(40, 10), method_settings(method, {})
    plain, calibrated = (
        training.fit(training.Prepared(corpus), corpus, settings, calibrate=choice)
        for choice in (False, True)
    )
    assert plain.model.calibration is None and calibrated.model.calibration is not None
    assert np.array_equal(plain.marginals, calibrated.marginals)


def test_a_known_power_is_recovered():
    random = np.random.RandomState(0)
    truth = random.dirichlet([0.3] * 3, 10_000)
    tags = np.array(["A", "B", "C"])[(random.rand(10_000, 1) > truth.cumsum(axis=1)).sum(axis=1)]
    corpus = Corpus.from_sentences([["w"] * 5] * 2000, tags.reshape(-1, 5).tolist())
    found = calibrating.fitted(corpus, truth**2 / (truth**2).sum(axis=1, keepdims=True))
    assert (found.power, found.independence) == pytest.approx((0.5, 1), abs=0.05)


@given(st.lists(st.lists(st.floats(0, 1), max_size=6), max_size=5), st.floats(0, 1))
def test_a_sentence_is_between_the_product_of_its_tokens_and_the_weakest(rows, independence):
    flat, offsets = np.array(sum(rows, []), float), np.cumsum([0, *map(len, rows)])
    found = Calibration(1.0, independence).of_sentences(flat, offsets)
    for row, confidence in zip(rows, found, strict=True):
        assert np.prod(row) - 1e-12 <= confidence <= min(row, default=1)
