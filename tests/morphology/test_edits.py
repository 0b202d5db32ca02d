import pytest

from prgraph.morphology.candidates import Candidates
from prgraph.morphology.word_list import WordList


@pytest.mark.parametrize(
    ("taught", "word", "lemma"),
    [
        ("walked walk", "jumped", "jump"),
        ("watoto mtoto", "walimu", "mlimu"),
        ("phobail pobal", "bhradáin", "bradán"),
        ("aufgemacht aufmachen", "zurückgelacht", "zurücklachen"),
        ("προγράμματος πρόγραμμα", "αποτελέσματος", "αποτέλεσμα"),
    ],
)
def test_one_example_teaches_an_edit(taught, word, lemma):
    form, given = taught.split()
    candidates = Candidates([(form, 0, given)], WordList({form: 1, "καλημέρα": 1}))
    found = [candidate.lemma for candidate in candidates.of(word, 0)]
    assert found[0] == word and lemma in found


def test_a_word_is_no_evidence_for_itself():
    candidates = Candidates([("mice", 0, "mouse")], WordList({"mice": 1}))
    assert "mouse" not in [candidate.lemma for candidate in candidates.of("mice", 0)]
