"""Mending the text, judged by its export and the official validator."""

import io
from functools import partial

import conllu
import pytest
from projects import answers, create, give, recut, redo, sentences, undo, validation_errors

from prgraph import read_sentences
from prgraph.base.errors import InputError
from prgraph.formats import write_sentences
from prgraph.labelling.project import mends
from prgraph.labelling.project.export import exported
from prgraph.labelling.project.tagsets import UNIVERSAL

TREEBANK = """\
# newdoc id = sea
# sent_id = s1
# text = Olas del mar.
1	Olas	ola	NOUN	_	_	0	root	_	Gloss=waves
2-3	del	_	_	_	_	_	_	_	Gloss=of.the
2	de	de	ADP	_	_	4	case	_	_
3	el	el	DET	_	_	4	det	_	_
4	mar	mar	NOUN	_	_	1	nmod	_	SpaceAfter=No|Gloss=sea
5	.	.	PUNCT	_	_	1	punct	_	_

# sent_id = s2
# note = kept
# text = Dámelo al alba
1	Dámelo	dar	VERB	_	_	0	root	_	_
2	al	al	ADP	_	_	3	case	_	_
3	alba	alba	NOUN	_	_	1	obl	_	Gloss=dawn

"""


@pytest.fixture
def project(tmp_path):
    (path := tmp_path / "a.conllu").write_text(TREEBANK, "utf-8")
    with create(tmp_path / "a", list(read_sentences(path)), UNIVERSAL) as project:
        yield project


def written(project):
    write_sentences(exported(project, "conllu", checked=True), stream := io.StringIO(), "conllu")
    assert not validation_errors(stream.getvalue(), level=1)
    return stream.getvalue()


def rows(project, number, *fields):
    return [tuple(word[name] for name in fields) for word in conllu.parse(written(project))[number]]


def texts(project):
    return [(each.metadata["sent_id"], each.metadata["text"]) for each in conllu.parse(written(project))]


@pytest.mark.parametrize(
    ("start", "size", "forms", "token", "text", "tags"),
    [
        (0, 1, ["Ola", "s"], None, "Olas del mar.", "_ _ ADP DET NOUN PUNCT"),
        (0, 1, ["Holas"], None, "Holas del mar.", "NOUN ADP DET NOUN PUNCT"),
        (0, 1, ["Las", "Olas"], None, "Las Olas del mar.", "_ NOUN ADP DET NOUN PUNCT"),
        (3, 2, ["mar."], None, "Olas del mar.", "NOUN ADP DET _"),
        (3, 2, ["ma", "r."], None, "Olas del mar.", "NOUN ADP DET _ _"),
        (1, 2, ["del"], None, "Olas del mar.", "NOUN _ NOUN PUNCT"),
        (1, 2, ["de", "el"], None, "Olas de el mar.", "NOUN ADP DET NOUN PUNCT"),
        (1, 2, ["de", "él"], "dél", "Olas dél mar.", "NOUN ADP DET NOUN PUNCT"),
        (3, 1, ["ma", "ar"], "mar", "Olas del mar.", "NOUN ADP DET _ _ PUNCT"),
    ],
)
def test_words_are_recut_and_the_others_keep_their_labels(project, start, size, forms, token, text, tags):
    state = recut(project, 0, start, size, forms, token, key="mend")
    assert " ".join(tag or "_" for tag in state.checked(0)) == tags
    assert state.tokens[0][start : start + len(forms)] == forms and texts(project)[0] == ("s1", text)
    mended = written(project)
    undo(project, "mend")
    assert written(project) == TREEBANK
    redo(project, "mend")
    assert written(project) == mended


def test_heads_and_misc_follow_their_words_and_the_result_is_valid(project):
    recut(project, 1, 1, 1, ["a", "el"], "al")
    for token, (tag, relation) in enumerate([("ADP", "case"), ("DET", "det")], 1):
        give(project, 1, token, tag), give(project, 1, token, 4, field="head")
        give(project, 1, token, relation, field="deprel")
    assert rows(project, 1, "id", "form", "head", "misc") == [
        (1, "Dámelo", 0, None),
        ((2, "-", 3), "al", None, None),
        (2, "a", 4, None),
        (3, "el", 4, None),
        (4, "alba", 1, {"Gloss": "dawn"}),
    ]
    assert not validation_errors(written(project), level=2)


def test_sentences_are_split_and_joined_and_keep_their_ids(project):
    state = project.record(partial(mends.split, project, "1-4"))
    assert texts(project) == [("s1", "Olas del"), ("s1-4", "mar."), ("s2", "Dámelo al alba")]
    assert [state.values("head", number) for number in (0, 1)] == [["0", None, None], [None, None]]
    project.record(partial(mends.join, "1-4"))
    assert conllu.parse(written(project)) == conllu.parse(TREEBANK)
    state = project.record(partial(mends.join, "2-1"))
    assert texts(project) == [("s1", "Olas del mar. Dámelo al alba")] and "# note = kept" in written(project)
    assert state.values("head", 0) == [None, "4", "4", "1", "1", None, "8", "6"]
    project.record(partial(mends.split, project, "2-1"))
    assert conllu.parse(written(project)) == conllu.parse(TREEBANK)


def test_a_removed_sentence_comes_back_with_its_labels(project):
    project.record(partial(mends.remove, "1-1", "1-5"), "removal")
    assert texts(project) == [("s2", "Dámelo al alba")] and len(answers(project.path)) == 3
    with pytest.raises(InputError, match="cannot be left without text"):
        project.record(partial(mends.remove_file, project, "a.conllu"))
    undo(project, "removal")
    assert written(project) == TREEBANK


def test_the_same_mend_is_made_wherever_the_same_string_is(tmp_path):
    with create(tmp_path / "a", sentences("a a a b~N", "A a", "b a a~V")) as project:
        state = recut(project, 0, 0, 2, ["aa"], everywhere=True, key="all")
        assert state.tokens == [["aa", "a", "b"], ["A", "a"], ["b", "aa"]]
        assert answers(project.path) == {(0, 2): "N"}
        assert undo(project, "all").checked(2) == [None, None, "V"]


def test_a_mend_that_another_rests_on_is_not_undone(project):
    recut(project, 0, 0, 1, ["O", "las"], key="first"), recut(project, 0, 1, 1, ["l", "as"])
    with pytest.raises(InputError, match="undo that one first"):
        undo(project, "first")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((0, 1, []), "at least one word"),
        ((0, 1, ["a\0"]), "cannot hold"),
        ((0, 1, ["a"], "b"), "two words or more"),
        ((1, 1, ["d"]), "mended since"),
    ],
)
def test_a_mend_that_conllu_cannot_hold_is_refused(project, arguments, message):
    with pytest.raises(InputError, match=message):
        recut(project, 0, *arguments)
    with pytest.raises(InputError, match="inside a multiword token"):
        project.record(partial(mends.split, project, "1-3"))
    assert written(project) == TREEBANK


@pytest.mark.parametrize(
    ("token", "value", "field", "message"),
    [
        (0, 4, "head", "cycle"),
        (3, 4, "head", "cycle"),
        (3, 0, "head", "second root"),
        (3, "root", "deprel", "not 0"),
    ],
)
def test_no_answer_breaks_a_tree(project, token, value, field, message):
    with pytest.raises(InputError, match=message):
        give(project, 0, token, value, field=field)
