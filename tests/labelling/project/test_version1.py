"""A project of format 1, and a sheet of its questions that LibreOffice saved. Never make them again."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from projects import answers, give, redo, take_in, undo

from prgraph.labelling.project import database
from prgraph.labelling.project.export import exported
from prgraph.labelling.project.history import history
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
    take_in(project, KEPT / "batch.xlsx")
    taken = {(2, 0): "X", (2, 1): "007", (2, 2): "1/2", (2, 3): "NOUN", (2, 5): "V"}
    assert answers(project.path) == ANSWERS | taken


def test_its_steps_can_be_undone_and_redone(project):
    assert redo(project, "slip").checked(1)[1] == "V"
    [merge] = (step for step in history(project.state(), 9) if step.summary == "Merged P into X")
    assert undo(project, merge.key).checked(0)[1] == "P"


@pytest.mark.parametrize(("mode", "expected"), [(0o644, 0o600), (0o664, 0o664)])
def test_it_becomes_private_unless_it_was_shared(tmp_path, mode, expected):
    (path := Path(shutil.copy(KEPT / "a.project", tmp_path))).chmod(mode)
    Project(path).close()
    with closing(sqlite3.connect(path)) as connection:
        assert connection.execute("PRAGMA user_version").fetchall() == [(3,)]
        assert not connection.execute("PRAGMA foreign_key_check").fetchall()
    assert path.stat().st_mode & 0o777 == expected


def test_a_read_only_copy_opens_and_stays_as_it_is(tmp_path, monkeypatch):
    path, connect = Path(shutil.copy(KEPT / "a.project", tmp_path)), sqlite3.connect
    # File modes do not bind the root user, who runs CI.
    monkeypatch.setattr(
        sqlite3,
        "connect",
        lambda name, **options: connect(
            f"file:{name}?mode=ro" if name == path else name, uri=True, **options
        ),
    )
    assert answers(path) == ANSWERS
    with Project(path) as project, pytest.raises(database.StorageError, match="cannot be written"):
        give(project, 2, 0, "X")
    assert path.read_bytes() == (KEPT / "a.project").read_bytes()
