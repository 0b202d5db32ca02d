"""The estimator, as its users call it."""

import pickle
import unicodedata
from itertools import chain

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV

from prgraph import InputError, Tagger
from prgraph.base.limits import MAX_SECOND_ORDER_TAGS, MAX_SENTENCE_TOKENS, MAX_TAGS, MAX_TOKEN_CHARACTERS
from prgraph.tagging.methods.registry import METHODS

PROBABILITY_TOLERANCE = 1e-4
every_method = pytest.mark.parametrize("method", sorted(set(METHODS) - {"joint_encoder"}))
X = [["the", "dog", "barks", "."], ["a", "cat", "sleeps", "."], ["the", "cat", "barks", "."]]
Y = [["D", "N", "V", "P"], ["D", "N", "V", "P"], None]


def flat(rows):
    return list(chain.from_iterable(rows))


@pytest.fixture(scope="module")
def tagger():
    return Tagger("joint", sigma=1.0, max_iter=2).fit(X, Y)


@every_method
def test_a_method_learns_and_survives_saving_and_pickling(toy_corpus, tmp_path, method):
    corpus = toy_corpus(60)
    words, tags = corpus.sentences(), corpus.tag_names()
    fitted = Tagger(method, max_iter=2).fit(words[:40], tags[:12] + [None] * 28)
    assert fitted.transduction_[:12] == tags[:12]
    assert [len(rows) for rows in fitted.label_distributions_] == [len(sentence) for sentence in words[:40]]
    gold = np.array(flat(tags[40:]))
    accuracy = np.mean(np.array(flat(fitted.predict(words[40:]))) == gold)
    assert fitted.score(words[40:], tags[40:]) == accuracy > np.mean(gold == "NOUN") + 0.15

    fitted.save(tmp_path / "model", {"note": "é"})
    loaded = Tagger.load(tmp_path / "model")
    assert loaded.metadata_ == {"note": "é"}
    for copy in loaded, pickle.loads(pickle.dumps(fitted)):
        assert copy.tag(words[40:]) == fitted.tag(words[40:])
        assert (copy.method, copy.classes_, copy.history_) == (method, fitted.classes_, fitted.history_)


def test_a_clone_is_unfitted_and_fits_the_same(tagger):
    copy = clone(tagger)
    with pytest.raises(NotFittedError):
        copy.predict(X)
    assert copy.fit(X, Y).tag(X) == tagger.tag(X)


def test_grid_search_over_partly_labelled_text(toy_corpus):
    corpus = toy_corpus(30)
    tags = [row if number % 2 else None for number, row in enumerate(corpus.tag_names())]
    search = GridSearchCV(Tagger("crf"), {"sigma": [0.01, 3.0]}, cv=2, error_score="raise")
    assert search.fit(corpus.sentences(), tags).best_params_ == {"sigma": 3.0}


def test_confidences_are_the_probabilities_of_tags_and_of_sequences(tagger):
    sentence = ["new", "dog"]
    (tagged,), (marginals,) = tagger.tag([sentence]), tagger.predict_marginals([sentence])
    assert tagged.tags == [max(row, key=row.get) for row in marginals]
    assert tagged.confidences == [max(row.values()) for row in marginals]
    assert [sum(row.values()) for row in marginals] == pytest.approx([1, 1], abs=PROBABILITY_TOLERANCE)
    # P(first, second) = P(first) P(second | first)
    (given_first,) = tagger.tag([sentence], known=[[tagged.tags[0], None]])
    product = tagged.confidences[0] * given_first.confidences[1]
    assert tagged.confidence == pytest.approx(product, abs=PROBABILITY_TOLERANCE)


@every_method
def test_partly_tagged_sentences_train(method):
    tags = [["D", None, "V", None], [None, "N", None, "P"], [None] * 4]
    found = flat(Tagger(method, max_iter=2).fit(X, tags).transduction_)
    assert [tag for tag, given in zip(found, flat(tags), strict=True) if given] == ["D", "V", "N", "P"]
    assert (found[8], found[9], found[11]) == ("D", "N", "P") or method.startswith("gp")


def test_known_tags_are_kept_and_outrank_the_punctuation_rule(tagger):
    kept, free = tagger.tag(X[:2], known=[["V", None, None, "N"], None])
    assert kept.tags[::3] == ["V", "N"]
    assert kept.confidences[::3] == pytest.approx([1, 1], abs=PROBABILITY_TOLERANCE)
    assert free.tags == Y[1]
    with pytest.raises(InputError, match="'X' is not one of the model's"):
        tagger.tag([["a"]], known=[["X"]])


@every_method
def test_a_lexicon_binds_in_training_in_tagging_and_after_loading(tmp_path, method):
    fitted = Tagger(method, max_iter=2, lexicon={"cat": ["V"], "emu": ["D", "P"]}).fit(X, Y)
    assert [row[1] for row in fitted.transduction_[1:]] == ["N", "V"]
    fitted.save(tmp_path / "model")
    for model in fitted, Tagger.load(tmp_path / "model"):
        assert model.predict(X)[1][1] == "V"
        emu = model.predict_marginals([["the", "emu", "barks"]])[0][1]
        assert emu["N"] == emu["V"] == 0


def test_a_lexicon_can_change_after_fitting():
    fitted = Tagger("crf").fit(X, Y)
    assert fitted.set_params(lexicon={"dog": ["V"]}).predict(X)[0][1] == "V"
    assert fitted.set_params(lexicon=None).predict(X)[0][1] == "N"


def test_punctuation_is_forced_unless_that_is_turned_off():
    for setting, forced in ("auto", True), ("P", True), ("none", False):
        fitted = Tagger("crf", sigma=1.0, punctuation_tag=setting).fit(X, Y)
        assert (fitted.predict_marginals([["the", "?!", "barks"]])[0][1]["N"] == 0) == forced


NAMES = [["Ann", "Lee", "saw", "New", "York"], ["in", "New", "York", "Bo", "Lee", "sang"]]
SPANS = [["B-PER", "I-PER", "O", "B-LOC", "I-LOC"], ["O", "B-LOC", "I-LOC", "B-PER", "I-PER", "O"]]


@every_method
def test_bio_sequences_are_always_legal(method):
    random = np.random.default_rng(0)
    shuffled = [random.choice(flat(NAMES), 5).tolist() for _ in range(20)]
    fitted = Tagger(method, max_iter=2).fit(NAMES + shuffled[:10], SPANS + [None] * 10)
    rows = fitted.transduction_ + fitted.predict(shuffled[10:])
    inside = [pair for row in rows for pair in zip(["O", *row], row, strict=False) if pair[1][0] == "I"]
    assert len(inside) >= 4
    assert all(before[1:] == tag[1:] for before, tag in inside)


def test_entities_are_found_in_a_string(tagger):
    fitted = Tagger("crf").fit(NAMES * 3, SPANS * 3)
    text = " \r\n" + "  ".join(NAMES[0])
    first, second = fitted.entities(text)
    assert [(each.type, text[each.start : each.end].split()) for each in (first, second)] == [
        ("PER", NAMES[0][:2]),
        ("LOC", NAMES[0][3:]),
    ]
    assert (first.start, second.text) == (3, "  ".join(NAMES[0][3:]))
    assert first.confidence == min(fitted.tag(NAMES)[0].confidences[:2])
    assert fitted.entities(" ") == []
    with pytest.raises(InputError, match="one string"):
        fitted.entities(NAMES)
    with pytest.raises(InputError, match="mark no spans"):
        tagger.entities(text)


def test_a_span_that_opens_with_i_is_read_as_b():
    with pytest.warns(UserWarning, match="read as B-"):
        fitted = Tagger("crf").fit(NAMES, [["I-PER", *SPANS[0][1:]], SPANS[1]])
    assert fitted.transduction_ == SPANS


@pytest.mark.parametrize("method", ["gp", "gp_crf", "crf", "self_training", "joint"])
def test_a_lexicon_never_forces_an_illegal_sequence(method):
    fitted = Tagger(method, max_iter=2, lexicon={"York": ["I-LOC"], "sang": ["O"]})
    fitted.fit([*NAMES, ["York", "sang"], ["sang", "Lee"]], [*SPANS, None, [None, "I-PER"]])
    assert fitted.transduction_ == [*SPANS, ["B-LOC", "O"], ["B-PER", "I-PER"]]


def test_spans_without_types_are_legal_too():
    fitted = Tagger("crf").fit(NAMES, [[tag[0] for tag in row] for row in SPANS])
    assert fitted.predict_marginals([["York"]])[0][0]["I"] == 0
    assert fitted.tag([["saw", "York"]], known=[["O", None]])[0].tags[1] != "I"


def test_composed_and_decomposed_accents_are_one_word():
    composed, tags = [["él", "comió", "ñandú"], ["ñandú", "comió"]], [["Ñ", "V", "N"], None]
    decomposed = [[unicodedata.normalize("NFD", word) for word in sentence] for sentence in composed]
    first, second = (Tagger("joint", max_iter=2).fit(text, tags) for text in (composed, decomposed))
    assert first.tag(composed) == first.tag(decomposed) == second.tag(composed)
    assert first.set_params(lexicon={decomposed[0][2]: ["N\u0303"]}).predict(composed)[0][2] == "Ñ"


SMALL_CORPORA = {
    "no unlabelled text": (X[:2], Y[:2]),
    "one sentence": (X[:1], Y[:1]),
    "one-word and empty sentences": ([["go"], [], ["dog"], [], ["go"]], [["V"], [], ["N"], None, None]),
    "only punctuation": ([[",", "."], ["!", ","], ["."]], [["comma", "stop"], ["stop", "comma"], None]),
    "any script": (
        [["猫", "يكتب", "कुत्ता", "🙂"], ["ᏣᎳᎩ", "İß", "a b", ""], ["猫", "İß"]],
        [["名", "فعل", "名", "🙂"], ["名", "فعل", "名", "🙂"], None],
    ),
}


@every_method
@pytest.mark.parametrize("case", SMALL_CORPORA)
def test_unusual_corpora(tmp_path, method, case):
    words, tags = SMALL_CORPORA[case]
    Tagger(method, max_iter=2).fit(words, tags).save(tmp_path / "model")
    loaded = Tagger.load(tmp_path / "model")
    assert loaded.predict(words)[0] == tags[0]
    assert loaded.predict([]) == []
    assert loaded.predict([[]]) == [[]]


def test_the_longest_sentence_and_token_are_tagged(tagger):
    repeats = MAX_SENTENCE_TOKENS // 4
    long, wide = tagger.predict([X[0] * repeats, ["the", "g" * MAX_TOKEN_CHARACTERS, "barks", "."]])
    assert (long, wide) == (Y[0] * repeats, Y[0])


def distinct_tags(count):
    return [["a"] * count], [[str(number) for number in range(count)]]


@pytest.mark.parametrize(
    ("parameters", "words", "tags", "message"),
    [
        ({}, [], [], "no tags"),
        ({}, X, None, "no tags"),
        ({}, [["a", "b"]], [["N", "N"]], "only the tag 'N'"),
        ({}, ["the dog"], [["D", "N"]], "list of words"),
        ({}, [None], [None], "list of words"),
        ({}, [["a", 1]], [["D", "N"]], "must be a string"),
        ({}, [[{"word": "a"}, {"word": "b"}]], [["D", "N"]], "must be a string"),
        ({}, [["a", "b"]], ["DN"], "list of strings"),
        ({}, [["a", "b"]], [[0, 1]], "list of strings"),
        ({}, [["a", "b"], ["c"]], [["D", "N"], -1], "list of strings"),
        ({}, X, Y[:2], "3 sentences but 2"),
        ({}, X[:1], [["D", "N"]], "4 words but 2 tags"),
        ({}, [["a"] * (MAX_SENTENCE_TOKENS + 1)], [None], "limit"),
        ({}, [["a" * (MAX_TOKEN_CHARACTERS + 1)]], [None], "limit"),
        ({}, *distinct_tags(MAX_TAGS + 1), "swapped"),
        ({"order": 2}, *distinct_tags(MAX_SECOND_ORDER_TAGS + 1), "use order 1"),
        ({"method": "magic"}, X, Y, "unknown method"),
        ({"order": 3}, X, Y, "order must be"),
        ({"sigma": 0}, X, Y, "sigma must be"),
        ({"graph_strength": float("nan")}, X, Y, "graph_strength must be"),
        ({"n_neighbors": 2.5}, X, Y, "whole number"),
        ({"threads": 0}, X, Y, "threads must be"),
        ({"punctuation_tag": "X"}, X, Y, "punctuation tag 'X'"),
        ({"lexicon": {"dog": []}}, X, Y, "lexicon"),
        ({"method": "crf", "regularizers": [len]}, X, Y, "takes no regularisers"),
        ({"regularizers": [len]}, X, Y, "gives a Regularizer"),
        ({"regularizers": [{"path": "prgraph:Absent"}]}, X, Y, "cannot import"),
        ({"regularizers": [{"path": "prgraph:TagProportions", "wieght": 9}]}, X, Y, "wieght"),
        ({"regularizers": [{"path": "prgraph:TagProportions", "options": {"x": 1}}]}, X, Y, "'x'"),
    ],
)
def test_bad_input_gives_one_line(parameters, words, tags, message):
    with pytest.raises(InputError, match=message) as caught:
        Tagger(**{"method": "joint", **parameters}).fit(words, tags)
    assert "\n" not in str(caught.value)
