"""`label`, `ask`, `answer` and `export`, as one loop."""

import csv
import json
from pathlib import Path

import conllu
import pytest
from command_runner import QUICK, RAW, TAGGED, assert_refused, write
from projects import answers, example, give

from prgraph import Tagger, read_sentences
from prgraph.formats import OUTPUT_FORMATS
from prgraph.labelling.project.learning import Learner
from prgraph.labelling.project.store import Project


@pytest.fixture
def project(run):
    with example("a.project") as project:
        give(project, 25, 1, "NOUN")
    return "a.project"


def tagged(path):
    rows = enumerate(sentence.tags for sentence in read_sentences(path))
    return {(number, token): tag for number, tags in rows for token, tag in enumerate(tags) if tag}


def test_from_raw_text_through_sheets_to_a_model(run):
    assert (
        "60 sentences, 432 tokens, 17 tags, 0 answers"
        in run("label", "p", "--text", RAW, "--tags", "upos").out
    )
    for batch in range(2):
        assert run("ask", "p", "-n", 20, "-o", "batch.csv").status == 0
        header, *rows = csv.reader(Path("batch.csv").read_text("utf-8-sig").splitlines())
        assert [bool(row[3]) for row in rows] == [batch > 0] * 20
        with Path("batch.csv").open("w", newline="") as file:
            tags = ("X" if row[1].isalpha() else "PUNCT" for row in rows)
            csv.writer(file).writerows(
                [header, *([*row[:4], tag] for row, tag in zip(rows, tags, strict=True))]
            )
        assert_refused(run("ask", "p", "-o", "batch.csv"), "someone's work")
        assert run("answer", "p", "batch.csv").out == f"20 new answers; p now has {20 * batch + 20}\n"
    assert run("export", "p", "-o", "my.model").status == 0
    assert run("tag", "my.model", write("new.txt", "the mill .\n")).out == "the\tX\nmill\tX\n.\tPUNCT\n\n"


@pytest.mark.parametrize("format", OUTPUT_FORMATS)
def test_no_export_passes_a_machine_tag_off_as_checked(run, project, format):
    assert run("export", project, "-o", name := f"all.{format}") == (0, "", "")
    assert all(all(sentence.tag_cells()[0]) for sentence in read_sentences(name))
    assert tagged(name) == answers(project)
    assert run("train", name, "-o", "m", *QUICK).status == 0
    labelled = {word for sentence in read_sentences(TAGGED) for word in sentence.tokens}
    assert Tagger.load("m").labelled_words_ == labelled | {"miller"}
    assert run("label", "again", "--text", name).status == 0
    assert answers("again") == answers(project)
    assert run("export", "again", "--checked", "-o", name := f"checked.{format}").status == 0
    assert tagged(name) == answers(project)
    assert not any(any(sentence.machine_tags) for sentence in read_sentences(name))


def test_a_sentence_has_one_id_in_every_export(run):
    run("label", "p", "--text", write("a.tsv", "Hens\t_\nlay\tV\n\nDucks\tN\nswim\tV\n"))
    everything, complete = (
        conllu.parse(run("export", "p", flag).out) for flag in ("--checked", "--complete")
    )
    assert [sentence.metadata for sentence in complete] == [everything[1].metadata]
    assert [word["upos"] for word in everything[0]] == ["_", "V"]


def test_more_text_and_tags_are_added_once(run, project):
    (
        write("b.txt", "Geese fly. They honk.\n"),
        write("c.jsonl", json.dumps({"tokens": ["ba"], "tags": ["IDEO"]})),
    )
    command = ("label", project, "--text", "b.txt", "c.jsonl", "--tokenize")
    assert_refused(run(*command), "c.jsonl, line 1: the tag 'IDEO' is not in the tag set; add it with --tags")
    assert "88 sentences, 623 tokens, 18 tags, 186 answers" in run(*command, "--tags", "IDEO").out
    again = run(*command)
    assert "88 sentences" in again.out and "b.txt: the project has this text already" in again.err
    assert "# text = Geese fly.\n" in run("export", project, "--checked").out


def test_running_text_is_split_as_the_tagged_sentences_are(run):
    write("a.txt", "Dit is 'n hond.\n"), write("b.tsv", "'n\tDET\nkat\tNOUN\n")
    run("label", "p", "--text", "a.txt", "b.tsv", "--tokenize", "--language", "af")
    with Project("p") as project:
        assert project.state().tokens == [["Dit", "is", "'n", "hond", "."], ["'n", "kat"]]
    run("export", "p", "--model", "-o", "m")
    assert Tagger.load("m").metadata_ == {"language": "af", "keep_whole": ["'n"]}


@pytest.mark.parametrize("format", OUTPUT_FORMATS)
def test_a_taggers_output_counts_as_answers_only_on_request(run, model, format):
    run("tag", model, RAW, "-o", name := f"tagged.{format}")
    result = run("label", "p", "--text", name)
    assert_refused(result, "a machine gave these tags; add --trust-tags")
    assert "--ignore-tags" in result.err and not Path("p").exists()
    assert " 0 answers" in run("label", "raw", "--text", name, "--ignore-tags").out
    assert " 432 answers" in run("label", "p", "--text", name, "--trust-tags").out
    run("export", "p", "-o", name := f"checked.{format}")
    assert " 432 answers" in run("label", "again", "--text", name).out


def test_a_workbook_past_the_row_limit_is_refused_before_any_training(run, project, monkeypatch):
    monkeypatch.setattr("prgraph.formats.table_writer.MAX_SHEET_ROWS", 500)
    monkeypatch.setattr(Learner, "taught", lambda *_: pytest.fail("training started"))
    assert_refused(run("export", project, "-o", "a.xlsx"), "holds only 500 rows")
    assert run("export", project, "--complete", "-o", "a.xlsx").status == 0


def test_ignored_tags_are_not_answers(run):
    assert "0 answers" in run("label", "p", "--text", TAGGED, "--tags", "A,B", "--ignore-tags").out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["label", "new"], "there is no such project"),
        (["label", "new", "--text", RAW], "a new project needs a tag set"),
        (["label", "new", "--text", RAW, "--tags", "N"], "from 2 to 500 tags, not 1"),
        (["label", "notes.txt", "--text", RAW, "--tags", "upos"], "not a labelling project"),
        (["label", "p", "--text", RAW, "--column", "xpos"], "the project's tags are in UPOS"),
        (["ask", "p", "-o", "batch.txt"], "name it .xlsx or .csv"),
        (["answer", "p", "notes.txt"], "no row names the columns id and tag"),
        (["export", "p", "-o", "p"], "would replace one of the inputs"),
        (["export", "p", "-o", "a.model"], "answer some questions first"),
        (["export", "p", "--complete", "-o", "a.tsv"], "no sentence has all its tags checked"),
    ],
)
def test_a_refusal_leaves_every_file_as_it_was(run, arguments, message):
    run("label", "p", "--text", write("notes.txt", "hens lay eggs\n"), "--tags", "N,V")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert_refused(run(*arguments), message)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_export_replaces_neither_a_source_nor_answers_that_wait(run):
    text = write("a.txt", "The hen came, and left. We saw it.\n")
    run("label", "p", "--text", text, "--tags", "N,V", "--tokenize")
    assert_refused(run("export", "p", "--to", "tsv", "-o", text), "someone's work")
    run("ask", "p", "-n", "1", "-o", "batch.csv")
    header, row = csv.reader(Path("batch.csv").read_text("utf-8-sig").splitlines())
    row[header.index("tag")] = "N"
    with Path("batch.csv").open("w", newline="") as file:
        csv.writer(file).writerows([header, row])
    assert_refused(run("export", "p", "-o", "batch.csv"), "someone's work")


def test_a_text_is_not_added_again_with_other_splits(run):
    text = write("a.txt", "The hen came, and left. We saw it.\n")
    run("label", "p", "--text", text, "--tags", "N,V", "--tokenize")
    assert "split into other words" in run("label", "p", "--text", text).err
    assert "holds 2 sentences" in run("label", "p", "--tags", "N").out
