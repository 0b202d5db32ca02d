import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from prgraph.formats.sentence import Sentence, WrittenToken
from prgraph.splitting.component import Splitting
from prgraph.splitting.variants import Spelling


def sentence(line):
    """`del=de+el` is a multiword token, and `l'|eau` two tokens with no space between."""
    result = Sentence()
    for piece in line.split():
        form, _, words = piece.partition("=")
        parts = words.split("+") if words else form.split("|")
        if words:
            result.multiwords.append(WrittenToken(len(result.tokens), len(result.tokens) + len(parts), form))
        for place, word in enumerate(parts, 1):
            result.add(word, "X", 1, space=bool(words) or place == len(parts))
    return result


LABELLED = [
    "vino del=de+el mar para verlo=ver+lo solo",
    "quiere comerlo=comer+lo y hacerlo=hacer+lo con el pelo malo",
    "va al=a+el cielo a decirle=decir+le algo de un vuelo",
    "sigue dándole=dando+le y mirándolo=mirando+lo en la calle del=de+el valle",
    "l'|eau et l'|air et d'|or",
    "norte|-|sur y este|-|oeste",
    "des=de+les amis des=de+les rois ont des chats",
]
RAW = "ver comer hacer decir dando mirando cantar cantando abrir suelo suelo palo solo pelo malo eau air"
SENTENCES = list(map(sentence, LABELLED))
SPLITTING = Splitting().taught(SENTENCES)[0].with_contractions(SENTENCES, [sentence(RAW)], Spelling())


@pytest.mark.parametrize(
    "line",
    [
        "Del=De+el DEL=DE+EL al=a+el",
        "cantarlo=cantar+lo Abrirle=Abrir+le cantándole=cantando+le",
        "suelo palo lo bateau clair",
        "L'|Homme rojo|-|azul|-|gris",
        "des=de+les",
    ],
)
def test_tokens_are_split_as_the_labelled_sentences_do(line):
    expected = sentence(line)
    (found,) = SPLITTING(expected.text)
    assert (found.tokens, found.multiwords, found.text) == (
        expected.tokens,
        expected.multiwords,
        expected.text,
    )


@pytest.mark.parametrize(
    "labelled", ["vino del=de+el mar", "va al=a+el mar del=de+el sur a verlo=ver+lo y comerlo=comer+lo"]
)
def test_a_contraction_of_short_words_splits_no_other_word(labelled):
    text, sentences = "El árbol azul de Diego duerme", [sentence(labelled)]
    splitting = Splitting().with_contractions(sentences, [], Spelling())
    assert next(splitting(f"{text} del")).tokens == [*text.split(), "de", "el"]


def test_one_word_does_not_show_a_clitic():
    splitting = Splitting().with_contractions([sentence("quiere verlo=ver+lo")], [], Spelling())
    assert next(splitting("el cielo verlo")).tokens == ["el", "cielo", "ver", "lo"]


def test_words_that_the_user_has_split_stay():
    assert next(SPLITTING([["del"]])).tokens == ["del"]


PIECES = [
    "del",
    "Del",
    "al",
    "cantar",
    "lo",
    "LO",
    "da\u0301ndo",
    "le",
    "l'",
    "e\u0301",
    "İ",
    "-",
    " ",
    " ",
    ". ",
    "«",
]


@settings(max_examples=200, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_the_text_is_kept_and_a_second_split_changes_nothing(text):
    found = list(SPLITTING(text))
    assert "".join("".join(each.text for each in found).split()) == "".join(text.split())
    assert all(all(each.tokens) for each in found)
    assert list(SPLITTING(found)) == found == list(SPLITTING(Splitting()(text)))
