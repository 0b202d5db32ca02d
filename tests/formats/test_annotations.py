"""Which of a treebank's values count as given, and which as fit to learn from."""

from prgraph import read_sentences
from prgraph.formats.annotations import known_values


def read(tmp_path, *sentences):
    """Each word is given as "form lemma features relation"."""
    rows = (
        "".join(
            "{}\t{}\t{}\tX\t_\t{}\t0\t{}\t_\t_\n".format(n, *word.split()) for n, word in enumerate(words, 1)
        )
        for words in sentences
    )
    (tmp_path / "a.conllu").write_text("\n".join(rows))
    return list(read_sentences(tmp_path / "a.conllu"))


def test_a_sentence_that_has_no_features_yet_is_unknown(tmp_path):
    sentences = read(tmp_path, ["Hens hen Number=Plur _", ". . _ _"], ["Cows cow _ _", ". . _ _"])
    assert known_values(sentences, "feats") == [["Number=Plur", "_"], [None, None]]


def test_slips_are_kept_but_teach_nothing(tmp_path):
    words = ["Their they Typo=Yes _", "sun sunflower Number=Sing _", "flower _ _ goeswith", "grew grow _ _"]
    sentences = read(tmp_path, words)
    assert known_values(sentences, "lemma") == [["they", "sunflower", None, "grow"]]
    assert known_values(sentences, "lemma", teaching=True) == [[None, None, None, "grow"]]
    assert known_values(sentences, "feats", teaching=True) == [[None, None, None, "_"]]
