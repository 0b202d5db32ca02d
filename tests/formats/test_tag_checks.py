"""Tags that their author cannot have meant."""

import pytest

from prgraph.base.errors import InputError
from prgraph.formats import InputWarning, Sentence, check_tags


def sentences(tags, words=None):
    words = words.split() if words else [f"w{number}" for number in range(len(tags.split()))]
    pairs = zip(words, tags.split(), strict=True)
    return [Sentence([word], [tag], file="a.tsv", line=line) for line, (word, tag) in enumerate(pairs, 1)]


@pytest.mark.parametrize(
    ("tags", "message"),
    [
        ("NUON NOUN VERB", "line 1: 'NUON' and 'NOUN'"),
        ("NOUN VERB DET VREB", "line 4: 'VREB' and 'VERB'"),
        ("NOUN VERB DET NOUNN", "line 4: 'NOUNN' and 'NOUN'"),
        ("O B-LOC B-LOC B-LCO", "line 4: 'B-LCO' and 'B-LOC'"),
        ("O O O B-LOC I-LOC xI-LOC", "line 6: 'xI-LOC' is a stray"),
        ("Wortart NN NN VB DT DT", "line 1: 'Wortart' is used once"),
        ("notes NN NN VB DT DT", "line 1: 'notes' is used once"),
        (" ".join(f"gloss{number}" for number in range(30)), "do not look like a tag set"),
    ],
)
def test_slips_are_named(tags, message):
    with pytest.warns(InputWarning, match=message):
        check_tags(sentences(tags))


@pytest.mark.parametrize(
    "tags",
    [
        "CCONJ SCONJ PRON PROPN ADP ADJ ADV",
        "NN NNS NNP NNPS PRP PRP$ . ,",
        "VVFIN VAFIN VVINF",
        "B-X I-X L-X U-X O",
    ],
)
def test_real_tag_sets_pass(tags, recwarn):
    check_tags(sentences(tags))
    assert not recwarn


def test_lemmas_are_refused_unless_they_were_chosen():
    lemmas = sentences("the ferry leave early", "The ferries left early")
    with pytest.raises(InputError, match="words or lemmas.*tag_column="):
        check_tags(lemmas)
    with pytest.warns(InputWarning, match="do not look like a tag set"):
        check_tags(lemmas, columns_chosen=True)
