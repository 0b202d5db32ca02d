"""The example of docs/extending.md, run as it is printed."""

import re
import sys
from pathlib import Path

import jsonschema
import numpy as np
import pytest
import yaml

from prgraph import Corpus, Tagger
from prgraph.tagging.methods.plugins import find

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "extending.md").read_text(encoding="utf-8")
MODULE, USAGE, CONFIG = re.findall(r"^```(?:python|yaml)\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)
ENTRIES = yaml.safe_load(CONFIG)["parameters"]["joint"]["regularizers"]


@pytest.fixture(autouse=True)
def module_in_the_working_directory(tmp_path, monkeypatch):
    (tmp_path / "same_word.py").write_text(MODULE, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    yield
    sys.modules.pop("same_word", None)


def test_the_python_example_runs_and_matches_the_configs_entry(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    names = {}
    exec(USAGE, names)
    tagger, X, y = names["tagger"], names["X"], names["y"]
    assert tagger.transduction_[2] == ["DET", "NOUN", "VERB"]
    assert tagger.history_ == Tagger("joint", regularizers=ENTRIES[:1]).fit(X, y).history_
    assert tagger.history_[0]["penalty"] > Tagger("joint").fit(X, y).history_[0]["penalty"]


def test_the_config_is_valid():
    schema, defaults = (
        yaml.safe_load((ROOT / path).read_text(encoding="utf-8"))
        for path in ("workflow/schemas/config.schema.yaml", "config/config.yaml")
    )
    assert not list(jsonschema.Draft202012Validator(schema).iter_errors(defaults | yaml.safe_load(CONFIG)))


def test_the_configs_entries_make_a_words_tags_agree(toy_corpus):
    corpus = toy_corpus(40, labelled=5)
    X, y = corpus.sentences(), corpus.tag_names()
    same_word = find(ENTRIES[0]["path"])(Corpus.from_sentences(X, y))

    def disagreement(regularizers):
        tagger = Tagger("joint", graph_strength=0, max_iter=3, regularizers=regularizers).fit(X, y)
        return same_word.value_and_gradient(np.concatenate(tagger.label_distributions_))[0]

    assert disagreement(ENTRIES) < 0.8 * disagreement([])
