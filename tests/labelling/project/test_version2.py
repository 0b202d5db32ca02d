"""A project of format 2, with a sheet of questions and an export that were out. Never make them again."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from projects import answers, give, read_rows, redo, take_in, undo, write_rows

from prgraph.base.errors import InputError
from prgraph.cli import main
from prgraph.labelling.project import mends
from prgraph.labelling.project.export import exported
from prgraph.labelling.project.store import Project

KEPT = Path(__file__).with_name("version2")
TAGS = {(0, token): tag for token, tag in enumerate(["NOUN", "ADP", "DET", "NOUN", "PUNCT"])}
ANSWERS = TAGS | {(1, 0): "PROPN", (3, 0): "VERB"}


@pytest.fixture
def project(tmp_path):
    with Project(shutil.copy(KEPT / "a.project", tmp_path)) as project:
        yield project


def test_it_holds_all_that_it_did(project):
    state = project.state()
    assert answers(project.path) == ANSWERS
    assert "IDEO" in state.tags and "SYM" not in state.tags
    assert (state.skipped, state.handed_out) == ({(2, 2)}, {(1, 3), (2, 0), (2, 1), (3, 1)})
    assert state.answers[1, 0].spot_check and state.answers[3, 0].is_confirmed
    assert [row[1:] for row in project.estimates()] == [(7, 0.75, 0.5, 0.9)]
    sentences = exported(project, "conllu", checked=True)
    assert [each.identifier for each in sentences] == ["s1", "vjvxmnqj-2", "vjvxmnqj-3", "vjvxmnqj-4", "m1"]
    assert (sentences[0].columns["misc"][0], sentences[1].columns["lemma"][0]) == ("Gloss=waves", "isla")


def test_a_treebanks_tree_becomes_checked_and_a_machines_is_kept_unchecked(project):
    assert project.state().trees == {0}
    assert project.state().values("head", 0) == ["0", "4", "4", "1", "1"]
    machine = exported(project, "conllu", checked=True)[-1].columns
    assert (machine["head"], machine["unchecked"]) == (["0", "1"], ["head,deprel"] * 2)


def test_its_steps_can_be_undone_and_redone(project):
    assert [undo(project, key).checked(1)[0] for key in ("third", "second")] == ["NOUN", "VERB"]
    assert redo(project, "slip").checked(1)[3] == "IDEO"
    assert "SYM" in undo(project, "merge").tags


def test_its_sheet_and_its_export_come_back_after_a_mend(project, tmp_path, capsys):
    project.record(lambda state: mends.split(project, "2-4", state))
    take_in(
        project,
        write_rows(tmp_path / "batch.csv", [row | {"tag": "X"} for row in read_rows(KEPT / "batch.csv")]),
    )
    rows = [
        row | {"tag": "ADJ"} if row["token"] == "Sopla" else row for row in read_rows(KEPT / "exported.csv")
    ]
    main(["label", str(project.path), "--text", str(write_rows(tmp_path / "exported.csv", rows))])
    assert "holds 6 sentences" in capsys.readouterr().out
    assert answers(project.path) == TAGS | {(1, 0): "PROPN", (4, 0): "ADJ"} | dict.fromkeys(
        [(2, 0), (3, 0), (3, 1), (4, 1)], "X"
    )
    assert not project.state().handed_out


def test_copies_that_are_upgraded_apart_merge_and_the_one_that_is_read_stays_as_it_is(project, tmp_path):
    with Project(path := shutil.copy(KEPT / "a.project", tmp_path / "b"), is_read=True) as copy:
        assert project.merge(copy) == []
    assert path.read_bytes() == (KEPT / "a.project").read_bytes()
    with Project(path) as copy:
        give(copy, 2, 0, "VERB")
        assert len(project.merge(copy)) == 1
    assert answers(project.path) == ANSWERS | {(2, 0): "VERB"}


def test_copies_whose_old_format_gave_one_number_to_two_sentences_are_not_merged(project, tmp_path):
    with closing(sqlite3.connect(path := shutil.copy(KEPT / "a.project", tmp_path / "b"))) as old, old:
        old.execute("UPDATE steps SET key = 'other' WHERE id = 3")
        old.execute("""UPDATE sentences SET tokens = '["Otra", "cosa"]' WHERE step = 3""")
    with Project(path) as copy, pytest.raises(InputError, match="cannot be merged"):
        project.merge(copy)
