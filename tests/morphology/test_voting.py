"""The kernels of voting, against dense arithmetic."""

import numpy as np
import pytest
from scipy import sparse
from scipy.special import softmax

from prgraph.data.corpus import Corpus
from prgraph.morphology import voting
from prgraph.morphology.inflection import Inflector
from prgraph.morphology.text import Entry, Text
from prgraph.morphology.voting import Ballot, Links, VoterBlocks
from prgraph.numeric.linalg import SparseRows

TOKENS = 50


@pytest.mark.parametrize("parts", [1, 17, 70])
def test_votes_and_beliefs_are_sums_and_softmaxes(parts):
    random, bounds = np.random.RandomState(parts), np.array([0, 1, 4, 44])
    indicators, kinds = (random.rand(44, parts) < 0.3).astype("f4"), random.randint(3, size=parts)
    prior, tags = random.randn(44).astype("f4"), random.randint(3, size=TOKENS)
    ballot = Ballot.of(bounds, indicators, kinds, prior, prior)
    dense, rows = random.randn(9, 6) * (random.rand(9, 6) < 0.5), random.randint(-1, 9, size=(2, TOKENS))
    weights = random.randn(12, parts).astype("f4") / 4
    design = VoterBlocks([(SparseRows.of(sparse.csr_array(dense)), own) for own in rows])
    votes = design.votes(weights, ballot.has_choice(tags))
    expected = np.hstack([dense[own] * (own >= 0)[:, None] for own in rows]) @ weights * (tags > 0)[:, None]
    assert votes == pytest.approx(expected, abs=1e-5)

    is_own = (bounds[tags, None] <= np.arange(44)) & (np.arange(44) < bounds[tags + 1, None])
    shares = softmax(np.where(is_own, prior + expected @ indicators.T, -np.inf), axis=1)
    beliefs, best = voting.beliefs(ballot, tags, votes)
    assert beliefs == pytest.approx(shares @ indicators, abs=1e-3)
    assert best.tolist() == shares.argmax(axis=1).tolist()

    heard, tied = random.randint(-1, TOKENS, (TOKENS, 4), "i4"), random.randint(0, 7, (TOKENS, 4, 3), "i4")
    strengths = random.randn(7, 4).astype("f4")
    trust = (strengths[:, kinds] + strengths[:, -1:])[tied].sum(axis=2) * (heard >= 0)[:, :, None]
    matters = (is_own @ indicators > 0) & (tags > 0)[:, None]
    linked = voting.linked_votes(ballot, tags, Links(heard, tied, beliefs), strengths)
    assert linked == pytest.approx((trust * beliefs[heard]).sum(axis=1) * matters, abs=1e-4)


def test_sentences_that_are_worth_less_are_outvoted():
    known = ["Case=Nom"] * 10 + ["Case=Acc"] * 30
    corpus = Corpus.from_sentences([["a"]] * 40, [["X"]] * 40)
    text = Text(corpus, [Entry("a", 0, "a")], np.zeros(40, int))
    design = VoterBlocks([(SparseRows.of(sparse.csr_array([[1.0]])), text.entry_of_token)])
    for worth, bundle in ((1, "Case=Acc"), (0.1, "Case=Nom")):
        inflector, _ = Inflector.fit(text, text, design, known, 0, np.repeat([1, worth], [10, 30]))
        assert set(inflector(text, design)) == {bundle}
