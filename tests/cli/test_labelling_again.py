"""Sheets and texts that come back to a project: nothing is doubled, dropped or overwritten unseen."""

from pathlib import Path

import openpyxl
import pytest
from command_runner import RAW, TAGGED, assert_refused, write
from projects import answers, create, give, read_rows, sentences, sheet, undo, write_rows

from prgraph import read_sentences
from prgraph.labelling.page.adviser import Adviser
from prgraph.labelling.project.history import history
from prgraph.labelling.project.store import Project


@pytest.fixture
def project(run):
    with create("p", sentences("hens~N lay~V eggs", "ducks swim", "geese fly")) as project:
        yield project


def asked(run, name, count=10):
    assert run("ask", "p", "-n", count, "-o", name).status == 0
    return {tuple(int(part.rstrip("r")) - 1 for part in row["id"].split("-")[1:]) for row in read_rows(name)}


def test_a_sheet_does_not_overwrite_an_answer_from_the_page_unless_told_to(run, project):
    path = sheet(project, {(1, 0): "N", (1, 1): "N"})
    give(project, 1, 1, "V")
    result = run("answer", "p", path)
    assert "sheet.csv, line 3: 'swim' is N here, but V in the project" in result.err
    assert "add --replace" in result.err and result.out.startswith("1 new answer, 1 not taken in;")
    assert project.state().checked(1) == ["N", "V"]
    assert_refused(run("ask", "p", "-o", path), "someone's work")
    assert "line 3: changed 'swim' from V to N" in run("answer", "p", path, "--replace").out
    assert project.state().checked(1) == ["N", "N"]


def test_a_second_speakers_sheet_is_shown_and_the_first_flips_nothing_back(run, project):
    first, second = sheet(project, {(1, 0): "N"}, "first.csv"), sheet(project, {(1, 0): "X"}, "second.csv")
    run("answer", "p", first)
    for _ in range(2):
        assert "'ducks' is X here, but N in the project" in run("answer", "p", second).err
        assert answers("p")[1, 0] == "N"
    run("answer", "p", second, "--replace")
    assert "1 corrected since and kept so" in run("answer", "p", first).out
    assert answers("p")[1, 0] == "X"


def test_a_sheets_added_columns_are_taken_in_or_named(run, project):
    rows = read_rows(path := sheet(project, {(1, 0): "N", (2, 0): ""}))
    write_rows(path, [rows[0] | {"Lemma": "duck", "gloss": "a bird"}, rows[1] | {"Lemma": "goose"}])
    assert "the column 'gloss' is not taken in" in run("answer", "p", path).err
    assert project.state().cells == {"lemma": {(1, 0): "duck", (2, 0): "goose"}}
    assert_refused(run("ask", "p", "-o", path), "someone's work")


def test_ask_hands_out_neither_the_pages_questions_nor_any_twice(run):
    run("label", "p", "--text", TAGGED, RAW, "--tags", "upos")
    with Project("p") as project:
        (adviser := Adviser(project)).catch_up(project.state())
        on_the_page = {question[:2] for question in adviser.advice.questions[:25]}
        first, second = asked(run, "a.csv"), asked(run, "b.csv")
        assert len(on_the_page | first | second) == 25 + 10 + 10
        adviser.catch_up(project.state())
        assert not (first | second) & {question[:2] for question in adviser.advice.questions}


def test_questions_may_be_asked_again_once_their_sheet_is_back_or_undone(run, project):
    first, second = asked(run, "a.csv", 3), asked(run, "b.csv", 3)
    assert_refused(run("ask", "p", "-o", "c.csv"), "answered, skipped or handed out")
    undo(project, history(project.state(), 1)[0].key)
    one, *others = read_rows("a.csv")
    run("answer", "p", write_rows("a.csv", [one | {"tag": "X"}, *others]))
    assert asked(run, "c.csv") == (first | second) - answers("p").keys()


def test_the_questions_of_a_sheet_that_is_written_again_do_not_stay_out(run, project):
    other = asked(run, "other.csv", 1)
    assert len(asked(run, "a.csv", 5)) == 4
    assert asked(run, "a.csv", 2) | other == project.state().handed_out


@pytest.mark.parametrize(
    ("change", "count"),
    [
        (lambda lines: [*lines, "One more line ."], 61),
        (lambda lines: ["One more line .", *lines], 61),
        (lambda lines: [*lines[:30], lines[3], *lines[30:]], 61),
        (lambda lines: [*lines, *(f"Line {number} ." for number in range(100))], 160),
        (lambda lines: lines[10:20], 60),
        (lambda lines: [lines[0], "Another text .", "It shares a line ."], 63),
    ],
    ids=["appended", "prepended", "repeated", "grown", "a part", "another text"],
)
def test_only_the_new_sentences_of_a_file_are_added(run, change, count):
    lines = RAW.read_text().splitlines()
    run("label", "p", "--text", RAW, "--tags", "upos")
    assert (
        f"holds {count} sentences"
        in run("label", "p", "--text", write("b.txt", "\n".join(change(lines)))).out
    )


def test_a_grown_text_is_not_added_again_with_other_splits(run):
    text = "The hen came, and left. We saw it.\n"
    run("label", "p", "--text", write("a.txt", text), "--tags", "N,V", "--tokenize")
    result = run("label", "p", "--text", write("a.txt", f"{text}More.\n"))
    assert result.status and "split into other words" in result.err


@pytest.mark.parametrize("flags", [[], ["--tags", "upos", "--ignore-tags"]])
def test_a_file_with_its_tag_column_first_is_refused(run, flags):
    rows = ("\t".join(reversed(line.split("\t"))) for line in TAGGED.read_text().splitlines())
    assert_refused(run("label", "p", "--text", write("a.tsv", "\n".join(rows)), *flags), "seem to be swapped")
    assert not Path("p").exists()


def correct(name, word, tag, new_name=None):
    if name.endswith(".csv"):
        return write_rows(
            new_name or name, [row | {"tag": tag} if row["token"] == word else row for row in read_rows(name)]
        )
    book = openpyxl.load_workbook(name)
    next(row for row in book.active.rows if row[1].value == word)[2].value = tag
    book.save(new_name or name)
    return new_name or name


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_corrections_in_an_exported_sheet_are_taken_every_time(run, project, format):
    run("export", "p", "-o", name := f"first.{format}")
    for tag in "X", "V":
        run("label", "p", "--text", correct(name, "hens", tag))
        assert project.state().checked(0) == [tag, "V", None]
    run("export", "p", "-o", name := f"second.{format}")
    result = run("label", "p", "--text", correct(name, "hens", "N", f"returned.{format}"))
    assert "changed 'hens' from V to N" in result.out and "holds 3 sentences" in result.out
    undo(project, history(project.state(), 1)[0].key)
    assert answers("p") == {(0, 0): "V", (0, 1): "V"}


def test_an_exported_sheet_takes_back_no_later_answer(run, project):
    run("export", "p", "-o", "out.csv")
    give(project, 0, 0, "X"), give(project, 0, 1, "X")
    result = run("label", "p", "--text", correct("out.csv", "lay", "N"))
    assert "'lay' is N here, but X in the project" in result.err and "hens" not in result.err
    assert project.state().checked(0) == ["X", "X", None]
    run("label", "p", "--text", "out.csv", "--replace")
    assert project.state().checked(0) == ["X", "N", None]


def test_an_export_of_some_sentences_goes_back_to_the_right_twin(run):
    create("p", sentences("hens lay", "hens~N lay~V")).close()
    run("export", "p", "--complete", "-o", "out.csv")
    run("label", "p", "--text", correct("out.csv", "lay", "X"))
    assert answers("p") == {(1, 0): "N", (1, 1): "X"}


def test_a_sheets_stamp_is_not_kept_as_a_column(run, project):
    run("export", "p", "--checked", "-o", "out.csv")
    run("label", "again", "--text", "out.csv")
    run("export", "again", "--checked", "-o", "again.tsv")
    assert not any(sentence.columns for sentence in read_sentences("again.tsv"))
