"""A project of format 1, and a sheet of its questions that LibreOffice saved. Never make them again."""

import shutil
from pathlib import Path

import pytest
from projects import answers

from prgraph.labelling.project.batches import FilledSheets
from prgraph.labelling.project.export import exported
from prgraph.labelling.project.store import Project

KEPT = Path(__file__).with_name("version1")
ANSWERS = {(0, 0): "NOUN", (0, 1): "X", (0, 2): "D", (0, 3): "NOUN", (1, 0): "NOUN"}


@pytest.fixture
def project(tmp_path):
    with Project(shutil.copy(KEPT / "a.project", tmp_path)) as project:
        yield project


def test_it_holds_all_that_it_did(project):
    state = project.state()
    assert answers(project.path) == ANSWERS
    assert list(state.tags) == ["NOUN", "V", "D", "X", "007", "1/2", "A"]
    assert (project.language, state.skipped, state.answers[1, 0].spot_check) == ("es", {(1, 3)}, True)
    assert [row[1:] for row in project.estimates()] == [(5, 0.75, 0.5, 0.9)]
    treebank, running, _, table = exported(project, "conllu", checked=True)
    assert (treebank.identifier, treebank.columns["deprel"][0]) == ("s1", "root")
    assert treebank.columns["feats"] == ["Number=Plur", "_", "Definite=Def", "Number=Sing", "_"]
    assert (running.text, running.tokens) == ("Islas del sur.", ["Islas", "de", "el", "sur", "."])
    assert running.columns["lemma"] == ["isla", None, None, None, None]
    assert table.columns["note"] == ["verbo"]


def test_it_takes_in_a_sheet_that_was_sorted_and_lost_a_row(project):
    project.record(FilledSheets([KEPT / "batch.xlsx"], "utf-8", project))
    taken = {(2, 0): "X", (2, 1): "007", (2, 2): "1/2", (2, 3): "NOUN", (2, 5): "V"}
    assert answers(project.path) == ANSWERS | taken
