"""A project with a treebank's other columns."""

import re
from pathlib import Path

import conllu
import pytest
from command_runner import write
from projects import answers, give

from prgraph.formats import OUTPUT_FORMATS
from prgraph.labelling.project.store import Project

TREEBANK = "".join(
    f"""# sent_id = {noun}
# text = {noun}s del mar
1	{noun}s	{noun}	NOUN	_	Number=Plur	0	root	_	_
2-3	del	_	_	_	_	_	_	_	_
2	de	de	ADP	_	_	4	case	_	_
3	el	el	DET	_	Definite=Def	4	det	_	_
4	mar	mar	NOUN	_	Number=Sing	1	nmod	_	_

"""
    for noun in ("ola", "isla", "roca")
)


@pytest.fixture
def project(run):
    """Sentence 0 is raw, but for one tag and another word's lemma."""
    files = write("raw.txt", "playas del mar\n"), write("tb.conllu", TREEBANK)
    assert (
        "Its other columns: DEPREL FEATS HEAD LEMMA\n"
        in run("label", "p", "--text", *files, "--tokenize").out
    )
    with Project("p") as project:
        give(project, 0, 3, "NOUN")
        give(project, 0, 1, "DE", field="lemma")
    return "p"


def cells(path):
    with Project(path) as project:
        return project.state().cells


def test_an_export_keeps_the_treebank_and_fills_the_rest(run, project):
    text = run("export", project).out
    assert text.endswith(TREEBANK)
    first, _, de, el, mar = conllu.parse(text)[0]
    assert (first["lemma"], first["feats"], first["misc"]["MachineTag"]) == (
        "playa",
        {"Number": "Plur"},
        "NOUN",
    )
    assert (de["lemma"], el["form"], el["feats"]) == ("DE", "el", {"Definite": "Def"})
    assert (mar["lemma"], mar["misc"]) == ("mar", {"UNCHECKED": "lemma,feats,head,deprel"})


@pytest.mark.filterwarnings("ignore:.*left out of")
@pytest.mark.parametrize("format", OUTPUT_FORMATS)
@pytest.mark.parametrize("flags", [[], ["--checked"]])
def test_no_export_passes_a_machine_value_or_a_gap_off_as_checked(run, project, format, flags):
    assert run("export", project, *flags, "-o", name := f"out.{format}").status == 0
    assert run("label", "again", "--text", name).status == 0
    assert answers("again") == answers(project)
    held, found = cells(project), cells("again")
    assert all(values.items() <= held[column].items() for column, values in found.items())
    # The columns of tsv have no names to be found by.
    assert format == "tsv" or found["feats"] == held["feats"]


def test_the_model_fills_the_columns_and_splits_words(run, project):
    assert run("export", project, "-o", "my.model").status == 0
    [sentence] = conllu.parse(run("tag", "my.model", write("new.txt", "costas del mar"), "--tokenize").out)
    assert [(word["form"], word["lemma"]) for word in sentence][:3] == [
        ("costas", "costa"),
        ("del", "_"),
        ("de", "de"),
    ]
    assert sentence[0]["feats"] == {"Number": "Plur"}


def test_a_taggers_lemmas_stay_unchecked_in_a_project_that_takes_only_its_words(run, project):
    run("export", project, "-o", "my.model")
    run("tag", "my.model", write("new.txt", "costas del mar"), "--tokenize", "-o", "tagged.conllu")
    run("label", "new", "--text", "tagged.conllu", "--ignore-tags")
    assert not cells("new")
    with Project("new") as opened:
        give(opened, 0, 0, "NOUN"), give(opened, 0, 0, "Number=Plur", field="feats")
    first = conllu.parse(run("export", "new", "--checked").out)[0][0]
    assert (first["lemma"], first["misc"]) == ("costa", {"UNCHECKED": "lemma,head,deprel"})


def test_sentences_that_have_no_features_yet_do_not_teach_that_there_are_none(run):
    under_way = re.sub(r"(Number|Definite)=\w+", "_", TREEBANK).replace("mar", "sur")
    run("label", "p", "--text", write("tb.conllu", TREEBANK + under_way * 3))
    assert {sentence for sentence, _ in cells("p")["feats"]} == {0, 1, 2}
    first = conllu.parse(run("export", "p").out)[-1][0]
    assert (first["feats"], first["misc"]) == ({"Number": "Plur"}, {"UNCHECKED": "feats"})


def test_features_in_another_notation_stay_in_the_text(run):
    result = run("label", "p", "--text", write("tb.conllu", TREEBANK.replace("Number=Plur", "f|p")))
    assert "tb.conllu, line 3: 'f' is not a feature" in result.err
    assert list(cells("p")) == ["deprel", "head", "lemma"]
    assert run("export", "p").out == Path("tb.conllu").read_text()
