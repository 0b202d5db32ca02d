"""Arrays in place of words, a user's own graph, and a lexicon in place of labels."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from prgraph import Graph, InputError, Laplacian, Regularizer, Tagger, TagProportions, at_least_one
from prgraph.base.errors import NumericalError
from prgraph.tagging.methods.registry import METHODS


def blobs(count, seed=0, unit=1.0):
    random = np.random.default_rng(seed)
    kinds = [random.integers(3, size=random.integers(1, 5)) for _ in range(count)]
    X = [unit * (np.eye(3, 4)[kind] + random.normal(7, 0.12, (len(kind), 4))) for kind in kinds]
    return X, [["abc"[each] for each in kind] for kind in kinds]


@pytest.mark.parametrize("method", METHODS)
def test_every_method_learns_from_arrays_and_its_model_loads(tmp_path, method):
    X, y = blobs(40)
    tagger = Tagger(method, max_iter=2, n_neighbors=8, order=1).fit(X, y[:15] + [None] * 25)
    tagger.save(tmp_path / "model")
    new, gold = blobs(20, seed=1)
    assert tagger.score(new, gold) > 0.9
    assert Tagger.load(tmp_path / "model").tag(new) == tagger.tag(new)
    assert tagger.predict([]) == [] and tagger.predict([np.zeros((0, 4)), []]) == [[], []]


@pytest.mark.parametrize("unit", [1e-6, 1e6])
def test_the_unit_of_features_does_not_matter(unit):
    X, y = blobs(20, unit=unit)
    assert Tagger().fit([rows.tolist() for rows in X], y[:12] + [None] * 8).score(X, y) > 0.9


@pytest.mark.parametrize("method", ["gp", "joint", "joint_plus"])
def test_words_carry_features_beside_their_own(tmp_path, method):
    # The word gives one letter of the tag, and the feature the other.
    X = [([word], np.array([[size]])) for word in ("up", "down") for size in (-1.0, 1.0)] * 3
    y = [[word[0] + "SL"[int(size > 0)]] for [word], [[size]] in X]
    Tagger(method).fit(X, y).save(tmp_path / "model")
    tagger = Tagger.load(tmp_path / "model")
    assert tagger.predict(X) == y
    for wrong, message in ([["up"]], "needs 1 features"), ([np.ones((1, 1))], "words with features"):
        with pytest.raises(InputError, match=message):
            tagger.predict(wrong)


@pytest.mark.parametrize("has_words", [False, True])
def test_data_frames_and_pairs_as_lists_equal_plain_arrays(has_words):
    X, y = blobs(20)
    frames = [pd.DataFrame(rows, columns=list("wxyz")) for rows in X]
    if has_words:
        X, frames = [(["a"] * len(rows), rows) for rows in X], [[["a"] * len(rows), rows] for rows in frames]
    plain, framed = (Tagger("crf").fit(each, y) for each in (X, frames))
    assert framed.predict_marginals(frames) == plain.predict_marginals(X)
    assert framed.predict(frames) == plain.predict(X) == y


WORDS, TAGS = [["a"], ["b"], ["c"], ["d"]], [["A"], ["B"], None, None]
CROSSED = sparse.csr_matrix(np.float64([[0, 0, 0, 1], [0, 0, 1, 0], [0, 1, 0, 0], [1, 0, 0, 0]]))


@pytest.mark.parametrize("method", ["gp", "gp_crf", "joint", "alternating"])
def test_a_users_graph_decides_what_nothing_else_can(method):
    def tags(graph):
        return Tagger(method, sigma=10).fit(WORDS, TAGS, graph=graph).transduction_[2:]

    assert tags(CROSSED) == [["B"], ["A"]]
    assert tags(CROSSED[[1, 0, 2, 3]][:, [1, 0, 2, 3]].tocoo()) == [["A"], ["B"]]


def test_tokens_may_share_a_vertex():
    graph = Graph(vertex_of_token=np.array([0, 1, 2, 2]), weights=CROSSED[:3, :3])
    assert Tagger("joint").fit(WORDS, TAGS, graph=graph).transduction_[2:] == [["B"], ["B"]]


@pytest.mark.parametrize("method", ["gp", "joint"])
def test_a_token_that_is_left_out_takes_its_vertex_with_it(method):
    def fitted(vertices, weights):
        return Tagger(method).fit(WORDS, TAGS, graph=Graph(np.array(vertices), weights))

    whole, cut = fitted([-1, 1, 2, 3], CROSSED), fitted([-1, 0, 1, 2], CROSSED[1:, 1:])
    assert whole.transduction_[2] == ["B"]
    assert whole.predict_marginals(WORDS) == cut.predict_marginals(WORDS)
    assert fitted([-1] * 4, CROSSED).transduction_[:2] == TAGS[:2]


@pytest.mark.parametrize("graph", [CROSSED, Graph(np.arange(4), CROSSED)])
def test_the_laplacian_takes_the_graphs_that_fit_takes(graph):
    # Each of the two edges joins different tags.
    assert Laplacian(graph).value_and_gradient(np.eye(2)[[0, 0, 1, 1]])[0] == pytest.approx(4)


@pytest.mark.parametrize(
    ("graph", "message"),
    [
        (CROSSED[:3, :3], r"shape \(3, 3\), not \(4, 4\)"),
        (CROSSED[:3], "shape"),
        (-CROSSED, "negative"),
        (np.nan * CROSSED, "NaN"),
        (sparse.triu(CROSSED), "not symmetric"),
        (1j * CROSSED, "real numbers"),
        ("trigram", "sparse matrix"),
        (Graph(np.array([0, 1, 2]), CROSSED), "each of the 4 tokens"),
        (Graph(np.array([0, 1, 2, 4]), CROSSED), "holds 4, but vertices go from 0 to 3"),
    ],
)
def test_a_faulty_graph_is_explained(graph, message):
    with pytest.raises(InputError, match=message):
        Tagger("joint").fit(WORDS, TAGS, graph=graph)


@pytest.mark.parametrize(
    ("second", "message"),
    [
        (np.ones(2), r"sentence 2 has the shape \(2,\)"),
        (np.ones((1, 3)), "one width for all"),
        (np.ones((1, 2, 2)), "shape"),
        (np.array([[1, np.nan]]), "sentence 2, token 1: a feature is NaN"),
        (np.array([[1, 1e300]]), "too large"),
        ([[1, 2], [3]], "rows of one length"),
        (["word"], "must be an array"),
        (sparse.csr_matrix(np.eye(2)), "dense array"),
        (pd.DataFrame({"word": ["a"], "size": [1.0]}), "real numbers"),
    ],
)
def test_a_faulty_array_is_explained(second, message):
    with pytest.raises(InputError, match=message):
        Tagger("joint").fit([np.eye(2), second], [["A", "B"], None])


def test_arrays_and_graphs_are_never_ignored():
    with pytest.raises(InputError, match="uses no graph"):
        Tagger("crf").fit(WORDS, TAGS, graph=CROSSED)
    with pytest.raises(InputError, match="goes to `fit`"):
        Tagger("joint", graph=CROSSED).fit(WORDS, TAGS)
    with pytest.raises(InputError, match="vectors need words"):
        Tagger("joint", vectors={"a": np.ones(2)}).fit(*blobs(5))
    with pytest.raises(InputError, match="words alone"):
        Tagger("crf").fit(WORDS, TAGS).predict([np.ones((1, 2))])


@pytest.mark.parametrize("factor", [-1, 0, 0.5, 3])
def test_a_wrong_gradient_is_named(toy_corpus, factor):
    class Wrong(Regularizer):
        def __init__(self, corpus):
            self.right = TagProportions(corpus, {"NOUN": 0.9})

        def value_and_gradient(self, marginals):
            value, gradient = self.right.value_and_gradient(marginals)
            return value, factor * gradient

    corpus = toy_corpus(30, labelled=8)
    with pytest.warns(UserWarning, match="Wrong has a wrong gradient.*check_gradient"):
        Tagger("joint", max_iter=2, regularizers=[Wrong]).fit(corpus.sentences(), corpus.tag_names())


@pytest.mark.parametrize(
    ("result", "error", "message"),
    [
        (lambda m: (1.0, m * np.nan), NumericalError, "Odd gave .* NaN"),
        (lambda m: (np.nan, m), NumericalError, "Odd gave .* NaN"),
        (lambda m: (m**2, 2 * m), InputError, "Odd gave a value of shape"),
        (lambda m: (1.0, m, m), InputError, "Odd must give a pair"),
    ],
)
def test_a_regulariser_with_an_unusable_result_is_named(result, error, message):
    class Odd(Regularizer):
        def value_and_gradient(self, marginals):
            return result(marginals)

    with pytest.raises(error, match=message):
        Tagger("joint", regularizers=[lambda corpus: Odd()]).fit(WORDS, TAGS)


def test_right_gradients_pass_in_silence(toy_corpus, recwarn):
    corpus, right = (
        toy_corpus(30, labelled=8),
        [TagProportions, lambda corpus: at_least_one(corpus, "ADJ", 50)],
    )
    Tagger("joint", tol=0, regularizers=right).fit(corpus.sentences(), corpus.tag_names())
    assert not recwarn.list


def test_a_word_list_alone_is_enough_to_start_from(toy_corpus):
    gold, lexicon = toy_corpus(150), {}
    X, y = gold.sentences(), gold.tag_names()
    for words, tags in zip(X[:20], y[:20], strict=True):
        for word, tag in zip(words, tags, strict=True):
            lexicon.setdefault(word, set()).add(tag)
    tagger = Tagger(lexicon=lexicon).fit(X, None)
    unlisted = [
        [None if word in lexicon else tag for word, tag in zip(*pair, strict=True)]
        for pair in zip(X, y, strict=True)
    ]
    assert tagger.score(X, unlisted) > 0.6


def test_a_lexicon_may_name_a_tag_that_no_sentence_has():
    tagger = Tagger("crf", lexicon={"c": ["AB"]}).fit(WORDS, TAGS)
    assert tagger.classes_ == ["A", "AB", "B"]
    assert tagger.transduction_[:3] == tagger.predict(WORDS[:3]) == [["A"], ["B"], ["AB"]]
