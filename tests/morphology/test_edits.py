"""Edits and candidates."""

import unicodedata

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from prgraph.morphology.candidates import Candidates
from prgraph.morphology.edits import ACCENTS, ANYWHERE, accent_moves, edits_between, with_accents_moved
from prgraph.morphology.lessons import Words
from prgraph.morphology.word_list import WordList
from prgraph.numeric.strings import Strings

WORDS = st.text("abcá", min_size=1, max_size=7)
quick = settings(max_examples=150, deadline=None, derandomize=True)


def lemmas_of(candidates, word):
    return candidates.of(Words.of([(word, 0)])).lemma.tolist()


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
    found = lemmas_of(Candidates([(form, 0, given)], WordList({form: 1, "καλημέρα": 1})), word)
    assert found[0] == word and lemma in found


def test_a_word_is_no_evidence_for_itself():
    assert "mouse" not in lemmas_of(Candidates([("mice", 0, "mouse")], WordList({"mice": 1})), "mice")


@quick
@given(WORDS, WORDS)
def test_an_edit_turns_the_word_into_its_lemma(word, lemma):
    edits, has_edit = edits_between(Strings.of([word]), Strings.of([lemma]))
    (depth, old, new), (back, removed, added) = (
        (each.depth.item(), *each.removed.tolist(), *each.added.tolist()) for each in edits[:2]
    )
    stop = len(word) - back
    assert word[:stop].endswith(removed)
    edited = word[: stop - len(removed)] + added + word[stop:]
    places = range(3, len(word)) if depth == ANYWHERE else [depth]
    results = [edited[:at] + new + edited[at + len(old) :] for at in places if edited.startswith(old, at)]
    if edits.accent.item():
        results, lemma = [each.replace("á", "a") for each in results], lemma.replace("á", "a")
    assert (lemma if has_edit.item() else word) in results
    assert has_edit.item() or word[: len(lemma)] != lemma


@pytest.mark.parametrize(
    ("word", "move", "moved"),
    [("camión", "lost", "camion"), ("salón", "earlier", "sálon"), ("sálon", "later", "salón")],
)
def test_an_accent_is_moved_as_its_move_is_named(word, move, moved):
    words, number = Strings.of(["sol", word, word]), ACCENTS.index(move)
    found = with_accents_moved(words, np.array([number, number, 0]), "áó")
    assert found.tolist() == ["sol", unicodedata.normalize("NFC", moved), word]
    assert accent_moves(words, found).tolist() == [0, number, 0]


@quick
@given(st.sets(WORDS, max_size=20), st.text("abcá", max_size=2), st.text("abcá", max_size=2))
def test_a_word_list_counts_stems_and_endings(words, first, second):
    listed, one, other = WordList(dict.fromkeys(words, 1)), Strings.of([first]), Strings.of([second])
    following = [word[len(first)] for word in words if word.startswith(first) and word != first]
    assert [each.item() for each in listed.continuations(one)] == [len(following), len(set(following))]
    stems = [stem for word in words if word.endswith(first) and (stem := word.removesuffix(first))[1:]]
    swaps = sum(stem + second in words for stem in stems)
    assert [each.item() for each in listed.swaps(one, other)] == [swaps, len(stems)]
