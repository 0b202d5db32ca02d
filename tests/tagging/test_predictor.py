"""The short way of `predict`, against the long way of `tag`."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest

from prgraph import InputError, Tagger
from prgraph.tagging.model import predictor, table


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
    monkeypatch.setattr(table, "_MOST_SCORES", 500)
    tagger = pickle.loads(pickle.dumps(tagger))  # With an empty table.
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(lambda sentence: tagger.predict([sentence])[0], new)) == expected


def test_many_blocks_give_the_same_tags(fitted, monkeypatch):
    tagger, new, expected = fitted
    monkeypatch.setattr(predictor, "_SENTENCES_PER_BLOCK", 7)
    assert tagger.predict(new) == expected


@pytest.mark.parametrize("sentence", [["a", 3], ["a", ["b"]], "a b", ["a"] * 10_001])
def test_a_bad_sentence_is_refused_and_spoils_nothing(fitted, sentence):
    tagger, new, expected = fitted
    with pytest.raises(InputError):
        tagger.predict([["fresh"], sentence])
    assert tagger.predict(new) == expected
