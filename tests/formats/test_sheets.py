"""Spreadsheets, checked with the `csv` module and openpyxl."""

import csv
import datetime

import openpyxl
import pytest

from prgraph import read_sentences
from prgraph.base.errors import InputError
from prgraph.formats import InputWarning, read_lexicon
from prgraph.formats.sheets import read_sheet, write_sheet

CELLS = ["=", "=1+1", "'=1+1", "007", "1/2", "TRUE", "#N/A", "'n", 'a;"b"', "ọ̀"]
ROWS = [["token", "tag"], *([cell, "X"] for cell in CELLS)]


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_cells_come_back_as_they_were(tmp_path, name):
    write_sheet(tmp_path / name, ROWS)
    assert list(read_sheet(tmp_path / name)) == list(enumerate(ROWS, 1))


def test_no_csv_cell_is_a_formula(tmp_path):
    write_sheet(tmp_path / "a.csv", ROWS)
    rows = list(csv.reader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines()))
    assert [row[0] for row in rows[1:5]] == ["=", "'=1+1", "''=1+1", "007"]


def test_what_a_spreadsheet_would_run_is_guarded_and_a_number_is_not(tmp_path):
    cells = ["-ing", "@user", "+x", "--", "-", "-5", "+3.5"]
    write_sheet(tmp_path / "a.csv", [cells])
    [saved] = csv.reader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines())
    assert saved == ["'-ing", "'@user", "'+x", "'--", "-", "-5", "+3.5"]
    assert list(read_sheet(tmp_path / "a.csv")) == [(1, cells)]


def test_workbook_cells_are_text_and_offer_their_options(tmp_path):
    write_sheet(tmp_path / "a.xlsx", ROWS, drop_downs={1: ["X", "$,"]})
    sheet, options = openpyxl.load_workbook(tmp_path / "a.xlsx").worksheets
    assert [(cell.value, cell.data_type, cell.number_format) for cell in sheet["A"][1:]] == [
        (cell, "s", "@") for cell in CELLS
    ]
    [rule] = sheet.data_validations.dataValidation
    assert ("B5" in rule.sqref, rule.formula1) == (True, f"{options.title}!$A$1:$A$2")
    assert list(options.values) == [("X",), ("$,",)]


def test_what_a_workbook_cannot_hold_leaves_no_file(tmp_path):
    with pytest.raises(InputError, match="row 2: a workbook cannot hold"):
        write_sheet(tmp_path / "a.xlsx", [["token"], ["a\x1b"]])
    assert not list(tmp_path.iterdir())


def test_a_typed_workbook(tmp_path):
    rows = [
        ["My field notes"],
        [],
        ["Sentence", "Word", "POS"],
        [1, "Hens", "NOUN"],
        [1.0, 12],
        [2, True, "X"],
    ]
    path = workbook(tmp_path / "a.xlsx", Help=[["Read me"]], Data=rows)
    with pytest.warns(InputWarning, match="only the sheet 'Data' is read, not 'Help'"):
        sentences = list(read_sentences(path))
    assert [(s.identifier, s.line, s.tokens, s.tags) for s in sentences] == [
        ("1", 4, ["Hens", "12"], ["NOUN", None]),
        ("2", 6, ["TRUE"], ["X"]),
    ]
    assert read_lexicon(workbook(path, Words=[["bark", "NOUN", "VERB"]])) == {"bark": {"NOUN", "VERB"}}


def test_a_token_turned_into_a_date_is_refused(tmp_path):
    path = workbook(tmp_path / "a.xlsx", Data=[["token", "tag"], [datetime.date(2024, 1, 2), "NUM"]])
    with pytest.raises(InputError, match="line 2: .*into a date"):
        list(read_sentences(path))
