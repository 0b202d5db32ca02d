import pytest
import treebank

from prgraph import read_sentences
from prgraph.api.annotator import Annotator


@pytest.fixture(scope="session")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("treebank")
    gold = treebank.conllu(100, 3)
    (folder / "labelled.conllu").write_text(treebank.conllu(60, 1))
    (folder / "raw.txt").write_text(treebank.running_text(treebank.conllu(400, 2)))
    (folder / "gold.conllu").write_text(gold)
    (folder / "new.txt").write_text(treebank.running_text(gold))
    return folder


@pytest.fixture(scope="session")
def labelled(files):
    return list(read_sentences(files / "labelled.conllu"))


@pytest.fixture(scope="session")
def gold(files):
    return list(read_sentences(files / "gold.conllu"))


@pytest.fixture(scope="session")
def annotator(files, labelled):
    return Annotator("upos,feats,lemma,xpos").fit(labelled, (files / "raw.txt").read_text())


@pytest.fixture(scope="session")
def model(files, annotator):
    annotator.save(files / "model")
    return files / "model"
