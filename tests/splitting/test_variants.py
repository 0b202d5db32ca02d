"""A model reads text in the spelling of its labelled words, and gives it back as it was written."""

import unicodedata
from pathlib import Path

import numpy as np
import pytest

from prgraph import Annotator, Sentence, Tagger
from prgraph.formats.sentence import WrittenToken
from prgraph.splitting.variants import Spelling

VARIANTS = [
    ("știți", "ştiţi"),
    ("ştiţi", unicodedata.normalize("NFD", "știți")),
    ("п'ють", "п’ють"),
    ("пʼють", "п'ють"),
    ("کردی", "كردي"),
    ("يكتب", "یکتب"),
]


def text_with(word):
    return [["a", word, "b"], ["a", "c", "b"], ["c", "d"]], [["A", "V", "B"], ["A", "C", "B"], ["C", "B"]]


@pytest.mark.parametrize(("labelled", "written"), VARIANTS)
def test_a_variant_is_the_labelled_word(labelled, written, tmp_path):
    X, y = text_with(labelled)
    lemmas = [{"lemma": ["lemma" if word == labelled else word for word in words]} for words in X]
    sentences = [Sentence(*each[:2], columns=each[2]) for each in zip(X, y, lemmas, strict=True)]
    Annotator("upos,lemma", Tagger("crf", order=1)).fit(sentences).save(tmp_path / "m")
    (found,) = Annotator.load(tmp_path / "m").annotate(f"a {written} b")
    assert (found.tokens[1], found.tags[1], found.columns["lemma"][1]) == (written, "V", "lemma")
    tagger = Tagger.load(tmp_path / "m")
    for method in tagger.predict, tagger.predict_marginals, tagger.tag:
        assert method([["a", written, "b"]]) == method([["a", labelled, "b"]])
    assert tagger.set_params(lexicon={written: ["C"]}).predict([[written], [labelled]]) == [["C"], ["C"]]


def test_raw_text_and_words_with_features_are_respelt_too():
    X, y = text_with("știți")
    fits = [
        Tagger().fit([*X, [word]], [*y, None], unlabelled=[["a", word]] * 3) for word in ("știți", "ştiţi")
    ]
    assert fits[0].tag(X) == fits[1].tag(X)
    tagger = Tagger("crf_plus").fit([(words, np.ones((len(words), 1))) for words in X], y)
    first, second = tagger.tag([([word], np.ones((1, 1))) for word in ("știți", "ştiţi")])
    assert first == second


@pytest.mark.parametrize("words", [["سړی", "سړي"], ["oʻzbek", "maʼno"], ["şu", "https://a.example/ș"]])
def test_letters_that_an_alphabet_tells_apart_and_addresses_stay(words):
    assert list(map(Spelling.of([*words, "şey"]), words)) == words


def test_a_dotless_i_has_its_own_capital():
    X, y = [["qapı", "açıq", "dır"], ["it", "isti", "dir"]], [["N", "A", "X"]] * 2
    joined = [[WrittenToken(1, 3, "".join(words[1:]))] for words in X]
    labelled = [
        Sentence(words, tags, multiwords=each) for words, tags, each in zip(X, y, joined, strict=True)
    ]
    annotator = Annotator("upos", Tagger("crf_plus")).fit(labelled)
    found = annotator.annotate("QAPI AÇIQDIR\n\nİt İSTİDİR")
    assert [each.tokens for each in found] == [["QAPI", "AÇIQ", "DIR"], ["İt", "İSTİ", "DİR"]]
    assert [each.tags for each in found] == y
    assert annotator.tagger.predict([["İSTİ"], ["AÇIQ"], ["QAPI"]]) == [["A"], ["A"], ["N"]]


def test_a_released_model_reads_each_spelling_as_it_did():
    tagger = Tagger.load(Path(__file__).parents[1] / "models" / "version2_joint_plus.model")
    words = [["l’eau", "ştiţi", "İT"]]
    assert tagger._pipeline.for_tags(words) == words
