"""The features and the graph of `joint_plus`, against plain loops and scikit-learn."""

from dataclasses import replace

import numpy as np
import oracles
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.feature_extraction.text import TfidfVectorizer
from tasks import task_of

from prgraph import Corpus, InputError, Tagger, check_gradient
from prgraph.features.group import Sources
from prgraph.features.profiles import tag_profiles
from prgraph.features.terms import Terms
from prgraph.features.usage import Usage, case_shares
from prgraph.features.vectors import DenseRun, WordVectors
from prgraph.features.vocabulary import Vocabulary
from prgraph.graph.tokens import token_graph
from prgraph.learning.anchor import Anchor
from prgraph.tagging.methods.registry import method_settings
from prgraph.tagging.methods.supervised import supervised_model

CRF_PLUS = method_settings("crf_plus", {})

word_lists = st.lists(st.text("abc", min_size=1, max_size=7), min_size=2, max_size=25, unique=True)


def reference_tfidf(words):
    vectorizer = TfidfVectorizer(analyzer="char", ngram_range=(2, 5), binary=True, preprocessor="<{}>".format)
    return vectorizer.fit(words)


@given(word_lists, word_lists)
def test_ngram_rows_agree_with_scikit_learn(words, asked):
    reference, terms = reference_tfidf(words), Terms(words, "ngrams")
    columns = [reference.vocabulary_[name] for name in terms.names()]
    assert len(columns) == len(reference.vocabulary_)
    expected = reference.transform(asked).toarray()[:, columns]
    assert_allclose(terms.of(asked).tocsr().toarray(), expected, atol=1e-6)
    assert terms.numbers(terms.names()).tolist() == list(range(len(terms)))


@given(word_lists)
def test_alternations_are_the_endings_after_the_longest_shared_stem(words):
    endings, beginnings = Terms(words, "endings", 1), Terms([word[::-1] for word in words], "beginnings", 1)
    for word in words:
        expected = set()
        for other in set(words) - {word}:
            stem = max(n for n in range(len(word) + 1) if word[:n] == other[:n])
            if stem >= 3 and max(len(word), len(other)) - stem <= 4:
                expected.add(f"{word[stem:]}>{other[stem:]}")
        assert set(endings.names(endings.of([word]).indices)) == expected
        assert set(beginnings.names(beginnings.of([word[::-1]]).indices)) == expected


def test_case_shares_ignore_the_first_word_of_a_sentence():
    corpus = Corpus.from_sentences([["The", "Bill"], ["Bill", "the", "bill", "Bill", "3"]])
    usage = Usage(Vocabulary(["the", "bill", "0"]), corpus)
    assert_allclose(case_shares(usage), [[0, 1 / 1.5], [2 / 3.5, 1 / 3.5], [0, 0]], rtol=1e-6)


def test_tag_profiles_agree_with_a_loop(toy_corpus):
    corpus = toy_corpus(15)
    marginals = np.random.default_rng(0).dirichlet(np.ones(3), len(corpus.tokens)).astype(np.float32)
    sums, uses = np.zeros((3, len(corpus.words), 3)), np.zeros((len(corpus.words), 1))
    for words, rows in zip(corpus.split(corpus.tokens), corpus.split(marginals), strict=True):
        for position, word in enumerate(words):
            uses[word] += 1
            for part, place in enumerate([position, position - 1, position + 1]):
                if 0 <= place < len(words):
                    sums[part, word] += rows[place]
    expected = [sums[0] / uses, sums[1] / (uses + 1), sums[2] / (uses + 1)]
    assert_allclose(tag_profiles(corpus, corpus.tokens, marginals), expected, atol=1e-6)


def test_words_in_the_same_contexts_get_the_same_vector():
    sentences = [[determiner, noun, "sleeps"] for determiner in ("the", "a") for noun in ("cat", "dog")] * 5
    vectors = WordVectors.of(Sources(Corpus.from_sentences(sentences)), CRF_PLUS)
    rows = vectors.features(["cat", "DOG", "the", "unheard"], [DenseRun("context", 1)])
    assert_allclose(rows[0], rows[1], atol=1e-5)
    assert abs(rows[0] @ rows[2]) < 0.5 * (rows[0] @ rows[0])
    assert not rows[3].any()


def test_a_new_word_takes_the_mean_vector_of_the_words_spelt_like_it(toy_corpus):
    corpus = toy_corpus(30)
    vectors = WordVectors.of(Sources(corpus), replace(CRF_PLUS, spelling_neighbors=len(corpus.words)))
    words = vectors.vocabulary.words
    new, reference = max(words, key=len) + "q", reference_tfidf(words)
    similarities = (reference.transform([new]) @ reference.transform(words).T).toarray()
    row = vectors.features([new], [DenseRun("context", 1, "ngrams")])
    assert_allclose(row, similarities @ vectors.arrays["context"] / similarities.sum(), atol=1e-5)


def test_a_labelled_sentence_does_not_see_its_own_tags_in_the_profiles(toy_corpus):
    toy = toy_corpus(20)
    settings, profiles = CRF_PLUS, []
    for tag in toy.tagset[-2:]:
        corpus = Corpus.from_sentences([*toy.sentences(), ["unique"]], [*toy.tag_names(), [tag]])
        model = supervised_model(task_of(corpus, settings, "auto"))
        profiles.append(model.features["profiles"].tables["own_tags"])
    assert_array_equal(profiles[0][-1], profiles[1][-1])
    assert not np.array_equal(*profiles)


def test_the_token_graph_joins_mutual_neighbours_and_skips_punctuation():
    corpus = Corpus.from_sentences([[*"abcdefgh", ","], [*"abcdefg", "."]])
    vectors = np.random.default_rng(0).normal(size=(17, 4)).astype(np.float32)
    graph = token_graph(corpus, vectors, 3, skip_punctuation=True)
    assert np.flatnonzero(graph.vertex_of_token < 0).tolist() == [8, 16]
    cosines = oracles.cosines(np.delete(vectors, [8, 16], axis=0))
    np.fill_diagonal(cosines, 0)
    listed = (cosines >= np.sort(cosines)[:, [-3]]) & (cosines > 0)
    assert_allclose(graph.weights.toarray(), cosines * (listed & listed.T), atol=1e-6)


def test_the_anchors_gradient(toy_corpus):
    corpus = toy_corpus(5)
    start = np.random.default_rng(0).dirichlet(np.ones(len(corpus.tagset)), len(corpus.tokens))
    assert check_gradient(Anchor(start), corpus) < 1e-4


@pytest.fixture(scope="module")
def toy(toy_corpus):
    corpus = toy_corpus(300)
    words, tags = corpus.sentences(), corpus.tag_names()
    return (words[:240], tags[:20] + [None] * 220), (words[240:], tags[240:])


def test_joint_plus_beats_the_crf_on_new_text_and_never_raises_its_objective(toy):
    training, test = toy
    plus = Tagger("joint_plus").fit(*training)
    assert 1 - plus.score(*test) < 0.8 * (1 - Tagger("crf").fit(*training).score(*test))
    assert (np.diff([record["objective"] for record in plus.history_]) < 0).all()


def test_a_sentences_tags_do_not_depend_on_its_company(toy):
    training, (words, _) = toy
    tagger = Tagger().fit(*training)
    for sentence, together in zip(words[:10], tagger.tag(words), strict=False):
        assert_allclose(tagger.tag([sentence])[0].confidences, together.confidences, atol=1e-5)


@pytest.mark.parametrize("method", ["crf", "joint_plus"])
@pytest.mark.parametrize("unit", [1e-3, 1e3])
def test_a_users_vectors_tag_words_that_training_never_saw(tmp_path, method, unit):
    animals, actions = ["cat", "dog", "owl", "elk"], ["run", "eat", "sit", "fly"]
    vectors = {word: [unit, 0] for word in animals} | {word: [0, unit] for word in actions}
    words = [[word] for word in animals[:3] + actions[:3]]
    Tagger(method, vectors=vectors).fit(words, [["N"]] * 3 + [["V"]] * 3).save(tmp_path / "model")
    assert Tagger.load(tmp_path / "model").predict([["Elk"], ["fly"]]) == [["N"], ["V"]]


@pytest.mark.parametrize(
    "vectors", [{}, {"a": [1], "b": [1, 2]}, {"a": [np.nan]}, {"a": "x"}, {1: [1]}, "a.vec"]
)
def test_unusable_vectors_are_refused(vectors):
    with pytest.raises(InputError, match="vectors must map"):
        Tagger(vectors=vectors).fit([["a", "b"]], [["D", "N"]])
