"""Batches of questions, filled in with the `csv` module and openpyxl."""

import csv

import openpyxl
import pytest
from projects import answers, create, give, retag, sentences, sheet, take_in, undo

from prgraph.base.errors import InputError
from prgraph.formats import InputWarning
from prgraph.labelling.labeller import Question
from prgraph.labelling.project.batches import hand_out, write_batch

WORDS = ["=1+1", "007", "1/2", "hens", "ọ̀pẹ"]
TAGS = {"N": "noun", "V": "verb", "007": "", "1/2": ""}
ID, WORD, TAG = 0, 1, 4


@pytest.fixture
def project(tmp_path):
    with create(tmp_path / "a.project", sentences(" ".join(WORDS)), TAGS) as project:
        yield project


def ask(project, name):
    questions = [Question(0, token, ["V", "N"], [0.7, 0.3], spot_check=token == 3) for token in range(5)]
    write_batch(path := project.path.with_name(name), project, questions, project.state())
    return path


@pytest.fixture
def rows(project):
    with pytest.warns(InputWarning, match="may turn the tag '007' into a number"):
        return list(csv.reader(ask(project, "batch.csv").read_text("utf-8-sig").splitlines()))


def filled(rows, *tags):
    return [rows[0], *([*row[:TAG], tag, *row[TAG + 1 :]] for row, tag in zip(rows[1:], tags, strict=False))]


def take(project, rows, delimiter=",", key=None):
    with (path := project.path.with_name("filled.csv")).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(rows)
    return take_in(project, path, key)


def test_a_workbook_has_text_cells_a_drop_down_and_a_legend(project):
    book = openpyxl.load_workbook(path := ask(project, "batch.xlsx"))
    table, legend, options = book.worksheets
    assert [(cell.value, cell.data_type) for cell in table["B"][1:]] == [(word, "s") for word in WORDS]
    assert [cell.value for cell in table[5]][2:5] == ["=1+1 007 1/2 [hens] ọ̀pẹ", "V", None]
    [rule] = table.data_validations.dataValidation
    assert ("E2" in rule.sqref, rule.formula1) == (True, f"{options.title}!$A$1:$A$4")
    assert [name for (name,) in options.values] == list(TAGS)
    assert [name for name, _ in legend.values][1:] == [*TAGS, "ok", "skip"]
    table["E2"], table["E3"] = "1/2", 7
    book.save(path)
    take_in(project, path)
    assert answers(project.path) == {(0, 0): "1/2", (0, 1): "007"}


@pytest.mark.parametrize(
    "change",
    [
        lambda rows: rows,
        lambda rows: sorted(rows, key=lambda row: row[WORD], reverse=True),
        lambda rows: [["Week 3"], [], *(["", *reversed(row)] for row in rows)],
        lambda rows: [[cell.replace("007", "7") for cell in row] for row in rows],
        lambda rows: [['ï»¿"id"', *rows[0][1:]], *rows[1:]],
    ],
    ids=["as it is", "sorted with its header", "rearranged", "zeros lost", "opened as cp1252"],
)
def test_a_sheet_survives_what_people_do_to_it(project, rows, change):
    batches = take(project, change(filled(rows, "skip", "007", "", "OK", " n ")), ";")
    assert answers(project.path) == {(0, 1): "007", (0, 3): "V", (0, 4): "N"}
    assert (batches.intake.new, batches.skipped, batches.empty) == (3, 1, 1)
    state = project.state()
    assert state.skipped == {(0, 0)}
    assert [place for place, answer in state.answers.items() if answer.spot_check] == [(0, 3)]


@pytest.mark.parametrize(
    ("column", "cell", "message"),
    [
        (TAG, "noun", "the tag 'noun' is not one of the project's: N V 007 1/2"),
        (ID, "", "'' is not a question's id"),
        (ID, "abc-1-4", "this question is from another project"),
        (WORD, "ducks", "the id stands for 'hens', not 'ducks'"),
    ],
)
def test_one_wrong_row_stops_the_whole_sheet(project, rows, column, cell, message):
    rows = filled(rows, "N", "N", "N", "N")
    rows[4][column] = cell
    with pytest.raises(InputError, match=f"filled.csv, line 5: {message}.*no answers were taken in"):
        take(project, rows)
    assert answers(project.path) == {}


def test_two_tags_for_one_question_are_refused(project, rows):
    with pytest.raises(InputError, match="line 3: this question has another tag in .*line 2"):
        take(project, filled(rows, "N") + filled(rows, "V")[1:])


def test_a_sheet_given_again_keeps_later_corrections_and_brings_its_own(project, rows):
    take(project, filled(rows, "N", "N", "N"))
    give(project, 0, 0, "V")
    intake = take(project, filled(rows, "N", "V", "N"), key="again").intake
    assert (intake.outdated, len(intake.changed), intake.same) == (1, 1, 1)
    assert answers(project.path) == {(0, 0): "V", (0, 1): "V", (0, 2): "N"}
    undo(project, "again")
    assert answers(project.path) == {(0, 0): "V", (0, 1): "N", (0, 2): "N"}


def test_a_sheet_that_was_out_follows_renames_and_merges(project, rows):
    retag(project, "N", "NOUN")
    retag(project, "V", into="007")
    take(project, filled(rows, "N", "ok"))
    assert answers(project.path) == {(0, 0): "NOUN", (0, 1): "007"}


def test_a_sheet_that_was_undone_can_be_given_again(project):
    take_in(project, path := sheet(project, {(0, 3): "N"}), "first")
    undo(project, "first")
    take_in(project, path)
    assert answers(project.path) == {(0, 3): "N"}


def test_a_word_that_is_asked_again_takes_the_same_answer_from_a_sheet_of_the_same_name(project):
    take_in(project, path := sheet(project, {(0, 3): "N"}))
    give(project, 0, 3, None)
    assert take_in(project, path).intake.outdated == 1
    project.record(lambda state: hand_out(["1-4"], "a question", state))
    assert take_in(project, path).intake.new == 1


def test_a_row_that_would_break_a_span_is_named(tmp_path):
    with create(tmp_path / "a", sentences("in~O Velden Bay~I-LOC"), ["O", "B-LOC", "I-LOC"]) as project:
        for tag, cause in ("I-LOC", "'Velden' .* cannot follow O"), ("O", "'Bay' .* cannot follow O"):
            with pytest.raises(InputError, match=f"sheet.csv, line 2: {cause}.*no answers were taken in"):
                take_in(project, sheet(project, {(0, 1): tag}))
        assert (0, 1) not in answers(project.path)
