"""Raw text that is streamed from disk, and counted where it is too much to train on."""

import gzip
from collections import Counter

import numpy as np
import pytest
from numpy.testing import assert_allclose

from prgraph import Corpus, InputError, Tagger
from prgraph.api import trainer
from prgraph.cli import main
from prgraph.data import raw
from prgraph.data.gathering import gathered
from prgraph.data.raw import RawText
from prgraph.features.usage import Usage, case_shares, context_vectors, vocabulary_of


@pytest.fixture
def small_limits(monkeypatch):
    monkeypatch.setattr(raw, "PART_TOKENS", 200)
    monkeypatch.setattr(trainer, "RAW_TOKENS_IN_MEMORY", 1000)


@pytest.fixture(scope="module")
def toy(toy_corpus):
    corpus = toy_corpus(500)
    return corpus.sentences(), corpus.tag_names()


def test_the_stream_comes_back_whole_any_number_of_times(toy, small_limits):
    text = RawText.read(iter(toy[0]))
    assert len(list(text)) > 10
    assert [list(sentence) for part in text for sentence in part.sentences()] == toy[0]
    assert dict(zip(text.words, text.counts, strict=True)) == Counter(w for each in toy[0] for w in each)


def test_counting_in_parts_gives_what_counting_at_once_does(toy, small_limits):
    whole, head = Corpus.from_sentences(toy[0]), Corpus.from_sentences(toy[0][:50])
    vocabulary = vocabulary_of(whole, None)
    usages = Usage(vocabulary, whole), Usage(vocabulary, head, RawText.read(toy[0][50:]))
    usages[1].is_streamed = False
    assert_allclose(*(usage.counts for usage in usages))
    assert_allclose(*map(case_shares, usages))
    assert_allclose(*(context_vectors(usage, 5, 0) for usage in usages), atol=1e-4)


def test_a_fit_keeps_the_sentences_most_like_the_labels_and_counts_the_others():
    alike, unlike = ["the", "cat", "sat"], ["x", "y", "z"]
    corpus = Corpus.from_sentences([["the", "cat"], unlike, alike], [["D", "N"], None, None])
    text, rest, kept = gathered(corpus, RawText.read([unlike] * 20 + [alike]), 30)
    assert text.sentences() == [["the", "cat"], alike, alike]
    assert text.tag_names()[0] == ["D", "N"]
    assert kept.tolist() == [0, 2]
    assert [sentence for part in rest for sentence in part.sentences()] == [unlike] * 21


@pytest.mark.parametrize("is_large", [False, True])
def test_raw_text_gives_one_model_in_x_or_in_a_stream_on_any_threads(toy, is_large, request):
    if is_large:
        request.getfixturevalue("small_limits")
    words, tags = toy
    inside = Tagger().fit(words[:400], tags[:20] + [None] * 380)
    streamed = Tagger(threads=2).fit(words[:20], tags[:20], unlabelled=iter(words[20:400]))
    assert inside.tag(words[400:]) == streamed.tag(words[400:])
    assert list(map(len, inside.transduction_)) == list(map(len, words[:400]))
    assert inside.transduction_[:20] == streamed.transduction_ == tags[:20]


def test_text_that_is_only_counted_still_helps(toy, small_limits, tmp_path):
    words, tags = toy
    Tagger().fit(words[:10], tags[:10], unlabelled=words[10:400]).save(tmp_path / "model")
    errors = [
        1 - each.score(words[400:], tags[400:])
        for each in (Tagger.load(tmp_path / "model"), Tagger().fit(words[:10], tags[:10]))
    ]
    assert errors[0] < 0.8 * errors[1]


@pytest.mark.parametrize(
    ("unlabelled", "message"),
    [("raw.txt", "read_sentences"), ([["a", 3]], "in the raw text"), ([np.ones((2, 2))], "words alone")],
)
def test_what_is_not_sentences_is_refused(unlabelled, message):
    with pytest.raises(InputError, match=message):
        Tagger().fit([["a", "b"]], [["D", "N"]], unlabelled=unlabelled)


def test_the_command_streams_a_gzip_file(toy, small_limits, tmp_path, monkeypatch):
    words, tags = toy
    rows = ("".join(map("{}\t{}\n".format, *pair)) for pair in zip(words[:20], tags, strict=False))
    (tmp_path / "a.tsv").write_text("\n".join(rows))
    (tmp_path / "raw.txt.gz").write_bytes(gzip.compress("\n".join(map(" ".join, words[20:400])).encode()))
    monkeypatch.chdir(tmp_path)
    main(["train", "a.tsv", "--unlabelled", "raw.txt.gz", "-o", "model"])
    expected = Tagger().fit(words[:20], tags[:20], unlabelled=words[20:400])
    assert Tagger.load(tmp_path / "model").tag(words[400:]) == expected.tag(words[400:])
