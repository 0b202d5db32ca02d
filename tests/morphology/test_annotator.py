import io
import json
import pickle
import zipfile
from itertools import cycle, islice

import numpy as np
import pytest
import treebank
from hypothesis import given, settings
from hypothesis import strategies as st

from prgraph import InputError, Sentence, Tagger, read_sentences
from prgraph.api.annotator import Annotator
from prgraph.api.trainer import Trainer
from prgraph.base.archive import load_arrays, save_arrays
from prgraph.formats import write_sentences
from prgraph.formats.running_text import Passage


def rows(sentences):
    write_sentences(sentences, stream := io.StringIO(), "conllu")
    return [line.split("\t") for line in stream.getvalue().splitlines() if line.split("\t")[0].isdigit()]


def column(sentences, name):
    return [value for sentence in sentences for value in sentence.columns[name]]


def test_new_words_get_their_columns(annotator, labelled, gold):
    seen, found = {row[1] for row in rows(labelled)}, annotator.annotate(gold)
    for name, place in {"lemma": 2, "xpos": 4, "feats": 5}.items():
        pairs = zip(rows(gold), column(found, name), strict=True)
        right = [row[place] == value for row, value in pairs if row[1] not in seen]
        assert len(right) > 150 and np.mean(right) > 0.93, name


def test_a_combination_that_no_label_has_is_predicted():
    numbers = {"Sing": "", "Plur": "lar", "Dual": "vex"}
    cases = {"Nom": "", "Acc": "yi", "Dat": "ge", "Loc": "ta", "Abl": "dan", "Gen": "nin"}
    cells = [(number, case) for number in numbers for case in cases]

    def clause(stem, number, case):
        feats = [f"Case={case}|Number={number}", "_"]
        words = [stem + numbers[number] + cases[case], "."]
        return Sentence(words, ["NOUN", "PUNCT"], columns={"feats": feats, "lemma": [stem, "."]})

    stems, unseen = treebank.stems(5, 220), ("Plur", "Abl")
    taught = [
        clause(stem, *cell) for stem, cell in zip(stems[20:], cells * 12, strict=False) if cell != unseen
    ]
    found = Annotator().fit(taught).annotate([clause(stem, *unseen).tokens for stem in stems[:20]])
    assert column(found, "feats").count("Case=Abl|Number=Plur") >= 15


def test_a_noun_takes_its_gender_from_its_uses_in_the_raw_text(annotator, labelled):
    unseen = [noun for noun in treebank.NOUNS if noun not in {row[2] for row in rows(labelled)}]
    alone = annotator.annotate([Sentence([noun + "i"], ["NOUN"]) for noun in unseen], keep=True)
    pairs = zip(unseen, column(alone, "feats"), strict=True)
    assert len(unseen) > 30 and np.mean([treebank.NOUNS[noun] in bundle for noun, bundle in pairs]) > 0.75


def test_the_tags_are_those_of_the_tagger_alone(labelled, gold):
    raw, tags = [each.tokens for each in gold[:50]], [each.tags for each in labelled]
    alone = Tagger().fit([each.tokens for each in labelled] + raw, tags + [None] * 50)
    found = Annotator("feats").fit(labelled, raw).annotate(gold, confidence=True)
    expected = alone.tag([each.tokens for each in gold])
    assert [(each.tags, each.confidences, each.confidence) for each in found] == list(map(tuple, expected))
    assert [each.columns["lemma"] for each in found] == [each.columns["lemma"] for each in gold]


WORDS = st.text(st.characters(exclude_categories=["C", "Z"]) | st.sampled_from("İıßΣdelo\u0301"), min_size=1)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(st.lists(WORDS | st.sampled_from(["del", "fibarlo", "x" * 2000]), max_size=6), max_size=3))
def test_any_words_get_columns_that_agree_with_their_tags(annotator, labelled, sentences):
    allowed = {(row[3], value) for row in rows(labelled) for value in [row[4], *row[5].split("|")]}
    for words, found in zip(sentences, annotator.annotate(sentences), strict=True):
        assert found.tokens == words and all(found.columns["lemma"])
        for tag, xpos, bundle in zip(found.tags, found.columns["xpos"], found.columns["feats"], strict=True):
            assert {(tag, value) for value in [xpos, *bundle.split("|")]} <= allowed
            assert bundle.split("|") == sorted(bundle.split("|"), key=str.lower)


def test_a_sentence_gets_the_same_columns_in_any_company(annotator, gold):
    assert [annotator.annotate([each])[0] for each in gold[:15]] == annotator.annotate(gold)[:15]


def test_neither_the_size_of_batches_nor_of_memories_changes_the_output(model, files, monkeypatch):
    text = (files / "new.txt").read_text()
    expected = Annotator.load(model).annotate(text)
    monkeypatch.setattr("prgraph.api.pipeline.CHUNK_TOKENS", 70)
    monkeypatch.setattr("prgraph.splitting.component._SPLIT_AT_ONCE", 30)
    monkeypatch.setattr("prgraph.morphology.guessing._AT_ONCE", 20)
    monkeypatch.setattr("prgraph.base.memory._MOST", 100)
    annotator = Annotator.load(model)
    annotator.tagger.set_params(threads=2)
    assert annotator.annotate(text) == expected


def test_an_endless_text_is_annotated_as_it_comes(annotator, gold, monkeypatch):
    monkeypatch.setattr("prgraph.api.pipeline.CHUNK_TOKENS", 70)
    found = annotator._current().annotate(cycle(Passage(each.text, "", 1) for each in gold))
    assert [each.tokens for each in islice(found, 20)] == [each.tokens for each in gold[:20]]


def test_a_large_raw_text_is_streamed_and_still_counted(files, labelled, gold, monkeypatch):
    monkeypatch.setattr("prgraph.data.raw.PART_TOKENS", 500)
    monkeypatch.setattr("prgraph.api.trainer.RAW_TOKENS_IN_MEMORY", 500)
    text = (files / "raw.txt").read_text() + "\n\nEl zuzuzik verlo." * 7
    trained = Trainer(columns=("upos", "lemma", "feats")).fit(labelled, text)
    assert len(trained.text.tokens) < len(rows(labelled)) + 550 < len(text.split())
    assert trained.pipeline.later["models"].words.uses["zuzuzik"] == 7
    assert min(trained.pipeline.score(gold)["columns"].values()) > 0.85


def test_a_pickled_model_has_no_word_that_it_annotated(annotator):
    assert annotator.annotate("el zuzuzuzik verlo.")
    assert b"zuzuzuz" not in pickle.dumps(annotator)


def test_a_blank_is_no_features_and_none_is_no_label():
    def learnt(value):
        known = Sentence(["big", "dog"], ["ADJ", "NOUN"], columns={"feats": ["Degree=Pos", "Number=Sing"]})
        others = [Sentence(["big", "dog"], ["ADJ", "NOUN"], columns={"feats": [value, None]})] * 4
        return column(
            Annotator("feats", Tagger("crf")).fit([known, *others]).annotate([["big", "dog"]]), "feats"
        )

    assert learnt("_") == ["_", "Number=Sing"]
    assert learnt(None) == ["Degree=Pos", "Number=Sing"]


def test_sentences_that_have_no_features_yet_cost_the_others_nothing(tmp_path, gold):
    def accuracy(text):
        (tmp_path / "a.conllu").write_text(text)
        return (
            Annotator("feats", Tagger("crf")).fit(read_sentences(tmp_path / "a.conllu")).score(gold)["feats"]
        )

    full, later = treebank.conllu(15, 1), [line.split("\t") for line in treebank.conllu(45, 4).split("\n")]
    blank = "\n".join("\t".join([*row[:5], "_", *row[6:]] if row[1:] else row) for row in later)
    assert accuracy(full + blank) >= accuracy(full) - 0.01 > 0.7


def test_an_address_is_its_own_lemma(annotator):
    ending = "/Fibanik"
    words = [
        f"https://a.example{ending}",
        f"a.example{ending}",
        "Mara@example.fibanik",
        "@fibanik",
        "fibanik",
    ]
    found = annotator.annotate([Sentence(words, ["NOUN"] * 5)], keep=True)
    assert column(found, "lemma") == [*words[:4], "fiban"]


def test_keep_fills_only_the_gaps(annotator, gold):
    given = {"lemma": ["mine", None], "feats": [None, "_"]}
    (found,) = annotator.annotate([Sentence(gold[0].tokens[:2], [None, "NOUN"], columns=given)], keep=True)
    article, noun = rows(gold)[:2]
    assert found.columns["lemma"] == ["mine", noun[2]]
    assert found.columns["feats"][0].startswith(article[5][:10]) and found.columns["feats"][1] == "_"


def test_threads_do_not_change_the_file(files, labelled, model, tmp_path):
    twin = Annotator("xpos,lemma,feats", Tagger(threads=2)).fit(labelled, (files / "raw.txt").read_text())
    twin.save(tmp_path / "twin")
    assert (tmp_path / "twin").read_bytes() == model.read_bytes()


def test_a_saved_or_pickled_model_gives_the_same(annotator, model, files):
    text = (files / "new.txt").read_text()
    expected = annotator.annotate(text)
    assert Annotator.load(model).annotate(text) == expected
    assert pickle.loads(pickle.dumps(annotator)).annotate(text) == expected
    assert Tagger.load(model).predict([expected[0].tokens]) == [expected[0].tags]


def _entries(value, path=()):
    """The place of every entry of a header, and of the first item of every list."""
    children = (
        value.items() if isinstance(value, dict) else enumerate(value[:1]) if isinstance(value, list) else ()
    )
    for key, child in children:
        yield (*path, key)
        yield from _entries(child, (*path, key))


def test_every_damaged_part_is_refused(tmp_path, labelled):
    path = tmp_path / "model"
    Annotator("xpos,lemma,feats", Tagger("crf")).fit(labelled[:4]).save(path)
    header, arrays = load_arrays(path)
    damaged = [(header, arrays | {"columns/stray": np.zeros(1)})]
    for name in (name for name in arrays if name.startswith("columns/")):
        damaged.append((header, {key: array for key, array in arrays.items() if key != name}))
        damaged.append((header, arrays | {name: np.concatenate([arrays[name], arrays[name][:1]])[..., None]}))
    for *parents, key in _entries(header["columns"]):
        place = (copy := json.loads(json.dumps(header)))["columns"]
        for parent in parents:
            place = place[parent]
        place[key] = None
        damaged.append((copy, arrays))
    for contents in damaged:
        save_arrays(tmp_path / "damaged", *contents)
        with pytest.raises(InputError, match="columns are damaged"):
            Annotator.load(tmp_path / "damaged")
    assert all(name.endswith((".npy", ".json")) for name in zipfile.ZipFile(path).namelist())


def test_misuse_is_explained(annotator, labelled, tmp_path):
    annotator.tagger.save(tmp_path / "tags")
    for action, message in [
        (lambda: Annotator("upos,deps"), "'deps' is not a column"),
        (lambda: Annotator().annotate("el"), "call fit"),
        (lambda: Annotator().fit([["el"]]), "must be a Sentence"),
        (lambda: Annotator().fit([Sentence(["a", "b"], ["X", "Y"])]), "no tagged word has a value in LEMMA"),
        (lambda: Annotator().fit([Sentence(["a"], ["X"], columns={"lemma": []})]), "each of the 1 words"),
        (lambda: annotator.annotate(["one string", "another"]), "as one string"),
        (lambda: annotator.score([Sentence(["a"], [None])]), "no tags"),
        (lambda: Annotator.load(tmp_path / "tags"), "only tags"),
    ]:
        with pytest.raises(InputError, match=message):
            action()
