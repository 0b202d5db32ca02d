"""A model file spells out no word that its text has only once or twice, unless a person labelled it."""

import json
import pickle
import re
import zipfile
from dataclasses import replace

import numpy as np
import pytest
import treebank

from prgraph import Annotator, Sentence, Tagger, read_sentences
from prgraph.api import trainer
from prgraph.cli import main
from prgraph.tagging.methods.registry import METHODS
from prgraph.tagging.model import forgetting

ONCE = ["Zyxwquv", "jjkhwy-Qqvxz", "Wxq7zjy31", "Ŋwɔɛŋʒyx", "wqjz/Yxhj", "5550198276"]
TWICE, UNTAGGED, TAGGED, THRICE = "Vjqxhwz", "Hqzw/Xjvy", "Kwyjibo", "Quixzwy"
SECRETS = [*ONCE, TWICE, UNTAGGED]
# The last two make a common word of the secret number, once its digits are folded.
RAW = [["the", name, "."] for name in [*ONCE, TWICE, TWICE.upper(), *[THRICE] * 3, "1" * 10, "2" * 10]]


def pieces_in(path, names):
    """The names' runs of four characters that the file has, in any case and encoding."""
    with zipfile.ZipFile(path) as archive:
        header = json.dumps(json.loads(archive.read("header.json")), ensure_ascii=False).lower()
        arrays = [name.encode() + archive.read(name) for name in archive.namelist() if name != "header.json"]
    # Four digits may stand in a hash or a float by chance.
    header = re.sub(r'"[0-9a-f]{16}"|\d\.\d+', "", header)
    spellings = {
        each for name in names for each in (name.lower(), re.sub(r"(?<=\D)\d+", _zeros, name.lower()))
    }
    pieces = {name[at : at + 4] for name in spellings for at in range(len(name) - 3)}
    pieces = {piece for each in pieces if "0000" not in each for piece in (each, each[::-1])}
    content = b"".join(arrays).lower()
    encodings = ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")
    return {each for each in pieces if each in header or any(each.encode(e) in content for e in encodings)}


def _zeros(digits):
    return "0" * len(digits[0])


@pytest.fixture(scope="module")
def text(toy_corpus):
    corpus = toy_corpus(120, 15)
    y = [row if any(row) else None for row in corpus.tag_names()]
    X = [*corpus.sentences(), [TAGGED, UNTAGGED], *RAW]
    return X, [*y, [y[0][0], None], *[None] * len(RAW)]


def unpruned(monkeypatch):
    monkeypatch.setattr(forgetting, "readable_words", lambda uses, given: frozenset(uses))


@pytest.mark.parametrize(
    "method", ["gp", "gp_crf", "crf", "self_training", "joint", "crf_plus", "joint_plus"]
)
def test_no_method_stores_a_rare_word_or_changes_the_texts_tags(text, method, tmp_path, monkeypatch):
    quick = {"order": 1} if method != "gp" else {}
    quick |= {"max_iter": 1} if METHODS[method].algorithm in ("joint", "self_training") else {}
    (tagger := Tagger(method, **quick).fit(*text)).save(tmp_path / "model")
    assert pieces_in(tmp_path / "model", SECRETS) == set()
    assert pieces_in(tmp_path / "model", [TAGGED])
    assert TWICE.lower().encode() not in pickle.dumps(tagger).lower()
    loaded, new = Tagger.load(tmp_path / "model"), [["Unmet", "words", ONCE[0].upper()]]
    assert loaded.tag(text[0] + new) == tagger.tag(text[0] + new)

    unpruned(monkeypatch)
    (whole := Tagger(method, **quick).fit(*text)).save(tmp_path / "whole")
    assert pieces_in(tmp_path / "whole", [UNTAGGED])
    assert loaded.predict(text[0]) == whole.predict(text[0])
    confidences = [np.concatenate([each.confidences for each in t.tag(text[0])]) for t in (loaded, whole)]
    np.testing.assert_allclose(*confidences, atol=1e-3)


def test_streamed_text_keeps_only_its_common_words_and_the_lexicons(text, tmp_path, monkeypatch):
    monkeypatch.setattr(trainer, "RAW_TOKENS_IN_MEMORY", 300)
    X, y = text
    tagger = Tagger(lexicon={"Lyxqon": [y[0][0]]}).fit(X[:15], y[:15], unlabelled=iter(X[15:]))
    tagger.save(tmp_path / "model")
    assert pieces_in(tmp_path / "model", [*SECRETS, TAGGED]) == set()
    assert pieces_in(tmp_path / "model", [THRICE]) and pieces_in(tmp_path / "model", ["Lyxqon"])
    unpruned(monkeypatch)
    whole = Tagger(lexicon=tagger.lexicon).fit(X[:15], y[:15], unlabelled=iter(X[15:]))
    twice = [["the", TWICE, "."]]
    assert tagger.tag(twice)[0].confidences == pytest.approx(whole.tag(twice)[0].confidences, abs=1e-3)


def test_the_other_columns_and_the_splitter_store_no_rare_word(tmp_path):
    (tmp_path / "a.conllu").write_text(treebank.conllu(12, 1))
    labelled = list(read_sentences(tmp_path / "a.conllu"))
    gaps = [None] * 3
    partly = Sentence(
        ["el", UNTAGGED, "Xwzqjh", "lo"],
        ["DET", *gaps],
        columns={"lemma": ["el", "Hqzw", "xwzqjh", None], "feats": ["_", *gaps]},
    )
    contraction = next(each for sentence in labelled for each in sentence.multiwords)
    partly = replace(partly, multiwords=[contraction._replace(start=2, stop=4, form="Xwzqjhlo")])
    raw = treebank.running_text(treebank.conllu(40, 2)) + "\n".join(" ".join(each) for each in RAW)
    annotator = Annotator("all").fit([*labelled, partly], raw)
    annotator.save(tmp_path / "model")
    assert pieces_in(tmp_path / "model", [*SECRETS, "Xwzqjh"]) == set()
    assert pieces_in(tmp_path / "model", [THRICE])
    assert Annotator.load(tmp_path / "model").annotate(raw) == annotator.annotate(raw)
    assert annotator.split("del")[0].tokens == ["de", "el"]


def test_the_commands_store_no_rare_word(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.tsv").write_text(f"the\tDET\n{TAGGED}\tNOUN\n\na\tDET\nkm/h\tNOUN\n")
    (tmp_path / "raw.jsonl").write_text("\n".join(json.dumps({"tokens": each}) for each in RAW))
    (tmp_path / "a.vec").write_text(f"the 1 0\na 1 1\n{ONCE[0]} 0 1\n")
    main(
        ["train", "a.tsv", "--unlabelled", "raw.jsonl", "--vectors", "a.vec", "--max-vectors", "2", "-o", "a"]
    )
    main(["label", "project", "--text", "a.tsv", "raw.jsonl"])
    main(["export", "project", "--model", "-o", "b"])
    for model in "ab":
        assert pieces_in(model, SECRETS) == set()
        assert Tagger.load(model).metadata_["keep_whole"] == ["km/h"]
