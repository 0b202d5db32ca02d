"""The short way of `predict`, against the long way of `tag`."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from threading import Event

import numpy as np
import pytest

from prgraph import Corpus, InputError, Tagger
from prgraph.features.group import joined
from prgraph.tagging.model import predictor, word_table


@pytest.fixture(scope="module", params=["crf", "joint_plus", "bio"])
def fitted(request, toy_corpus):
    corpus = toy_corpus(150)
    words, tags = corpus.sentences(), corpus.tag_names()
    if request.param == "bio":
        tags = [["O" if tag not in ("DET", "NOUN") else "B-X" for tag in each] for each in tags]
        tags = [[("I-X" if a == b == "B-X" else b) for a, b in pairwise(["O", *each])] for each in tags]
    method = request.param.replace("bio", "crf_plus")
    tagger = Tagger(method, lexicon={"zzz": [tags[0][-1]]}).fit(words[:80], tags[:15] + [None] * 65)
    new = [*words[80:], [], ["zzz", "Unheard-of", "12"]]
    return tagger, new, [each.tags for each in tagger.tag(new)]


def test_one_sentence_at_a_time_gives_the_same_tags_while_the_table_starts_again(fitted, monkeypatch):
    tagger, new, expected = fitted
    monkeypatch.setattr(word_table, "_MOST_SCORES", 500)
    tagger = pickle.loads(pickle.dumps(tagger))  # With an empty table.
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(lambda sentence: tagger.predict([sentence])[0], new)) == expected


def test_many_blocks_give_the_same_tags(fitted, monkeypatch):
    tagger, new, expected = fitted
    monkeypatch.setattr(predictor, "_SENTENCES_PER_BLOCK", 7)
    for threads in 1, 3:
        fresh = pickle.loads(pickle.dumps(tagger)).set_params(threads=threads)
        assert fresh.predict(new) == expected


def test_a_words_scores_are_its_blocks_times_the_weights(fitted):
    model = fitted[0]._pipeline.tags.predictor.model
    corpus = Corpus.from_sentences([*fitted[1], ["ΟΔΟΣ", "a\0b", "a", "\0", "", "\ud800", "e\u0301", "?!"]])
    expected = np.zeros((len(corpus.tokens), len(model.rules.tagset)))
    for name, (matrix, offsets, _) in joined(each.blocks(corpus) for each in model.features.values()).items():
        rows = matrix if isinstance(matrix, np.ndarray) else matrix.tocsr().toarray()
        for slot, offset in enumerate(offsets):
            scores = np.vstack([rows @ model.emission[name][:, slot], 0 * expected[0]])
            expected += scores[corpus.shifted(corpus.tokens, offset, -1)]
    np.testing.assert_allclose(predictor.Predictor(model).scores(corpus).local, expected, atol=1e-4)


def test_composed_and_decomposed_accents_share_a_row_and_other_words_do_not(fitted):
    words = ["é", "e\u0301", "e", "", "\0", "e\0", "\0e", "E"]
    table = word_table.WordTable(fitted[0]._pipeline.tags.predictor.model)
    assert table.holding(table.claim(words))[0].tolist() == [0, 0, 1, 2, 3, 4, 5, 6]


def test_a_call_that_fails_leaves_no_other_thread_with_a_row_that_has_no_scores(fitted):
    model = fitted[0]._pipeline.tags.predictor.model
    table, has_rows, has_followed = word_table.WordTable(model), Event(), Event()
    scorer = table._scorer

    def failing_once(codes):
        if has_rows.is_set():
            has_followed.set()
            return scorer(codes)
        has_rows.set()
        has_followed.wait(60)
        raise MemoryError

    table._scorer = failing_once
    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(table.claim, ["shared"])
        has_rows.wait(60)
        rows, scores = table.holding(table.claim(["shared", "own"]))
    assert isinstance(first.exception(), MemoryError)
    np.testing.assert_array_equal(scores[rows], predictor.Predictor(model)._scores_of(["shared", "own"]))


@pytest.mark.parametrize("sentence", [["a", 3], ["a", ["b"]], "a b", ["a"] * 10_001, ["a" * 2001]])
def test_a_bad_sentence_is_refused_and_spoils_nothing(fitted, sentence):
    tagger, new, expected = fitted
    with pytest.raises(InputError):
        tagger.predict([["fresh"], sentence])
    assert tagger.predict(new) == expected
