"""Batches of questions, filled in with the `csv` module and openpyxl."""

import csv
from functools import partial

import openpyxl
import pytest
from projects import answers, create, give, sentences

from prgraph.base.errors import InputError
from prgraph.formats import InputWarning
from prgraph.labelling.labeller import Question
from prgraph.labelling.project import edits
from prgraph.labelling.project.batches import FilledSheets, holds_new_answers, write_batch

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
    project.record(batches := FilledSheets([path], "utf-8", project), key)
    return batches


def test_a_workbook_has_text_cells_a_drop_down_and_a_legend(project):
    book = openpyxl.load_workbook(path := ask(project, "batch.xlsx"))
    sheet, legend, options = book.worksheets
    assert [(cell.value, cell.data_type) for cell in sheet["B"][1:]] == [(word, "s") for word in WORDS]
    assert [cell.value for cell in sheet[5]][2:5] == ["=1+1 007 1/2 [hens] ọ̀pẹ", "V", None]
    [rule] = sheet.data_validations.dataValidation
    assert ("E2" in rule.sqref, rule.formula1) == (True, f"{options.title}!$A$1:$A$4")
    assert [name for (name,) in options.values] == list(TAGS)
    assert [name for name, _ in legend.values][1:] == [*TAGS, "ok", "skip"]
    assert not holds_new_answers(path, project)
    sheet["E2"], sheet["E3"] = "1/2", 7
    book.save(path)
    assert holds_new_answers(path, project)
    project.record(FilledSheets([path], "utf-8", project))
    assert answers(project.path) == {(0, 0): "1/2", (0, 1): "007"}
    assert not holds_new_answers(path, project)


@pytest.mark.parametrize(
    "change",
    [
        lambda rows: rows,
        lambda rows: sorted(rows, key=lambda row: row[WORD], reverse=True),
        lambda rows: [["Week 3"], [], *(["note", *reversed(row)] for row in rows)],
        lambda rows: [[cell.replace("007", "7") for cell in row] for row in rows],
        lambda rows: [['ï»¿"id"', *rows[0][1:]], *rows[1:]],
    ],
    ids=["as it is", "sorted with its header", "rearranged", "zeros lost", "opened as cp1252"],
)
def test_a_sheet_survives_what_people_do_to_it(project, rows, change):
    batches = take(project, change(filled(rows, "skip", "007", "", "OK", " n ")), ";")
    assert answers(project.path) == {(0, 1): "007", (0, 3): "V", (0, 4): "N"}
    assert (batches.new, batches.skipped, batches.empty) == (3, 1, 1)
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
    batches = take(project, filled(rows, "N", "V", "N"), key="again")
    assert (batches.outdated, batches.changed, batches.same) == (1, 1, 1)
    assert answers(project.path) == {(0, 0): "V", (0, 1): "V", (0, 2): "N"}
    project.record(partial(edits.undo, "again"))
    assert answers(project.path) == {(0, 0): "V", (0, 1): "N", (0, 2): "N"}


def test_a_sheet_that_was_out_follows_renames_and_merges(project, rows):
    project.record(partial(edits.rename_tag, 0, "NOUN", ""))
    project.record(partial(edits.merge_tags, 1, 2))
    take(project, filled(rows, "N", "ok"))
    assert answers(project.path) == {(0, 0): "NOUN", (0, 1): "007"}
