"""The capitals of lemmas."""

from prgraph.morphology.casing import Caser, Use
from prgraph.morphology.word_list import WordList


def test_the_lemma_of_a_word_in_capitals_does_not_change_case_midway():
    acronyms = {(Use(word, 0, "", False), word): 1 for word in ("ΟΗΕ", "ΗΠΑ", "ΔΕΗ")}
    caser = Caser.fit(acronyms, WordList({"σπίτι": 1}))
    assert caser([(Use("ΣΠΙΤΙ", 0, "", False), "σπίτι")]) in (["σπίτι"], ["ΣΠΊΤΙ"])
