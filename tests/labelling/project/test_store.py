"""The project file: what it remembers, and what it survives."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import pytest
from projects import answers, change, create, give, redo, retag, sentences, undo

from prgraph.base.errors import InputError
from prgraph.labelling.project import edits
from prgraph.labelling.project.alteration import StaleError
from prgraph.labelling.project.database import StorageError
from prgraph.labelling.project.ledger import Tag
from prgraph.labelling.project.state import WordChange
from prgraph.labelling.project.store import Project
from prgraph.labelling.project.texts import add_texts

TEXT = sentences("hens lay eggs", "ducks swim")
# Answers every word in turn, and prints its number once the answer is acknowledged.
WRITER = """
import sys
from functools import partial
from prgraph.labelling.project import edits, state, store
project = store.Project(sys.argv[1])
for token in range(int(sys.argv[3])):
    project.record(partial(edits.answer, [state.WordChange(int(sys.argv[2]), token, "tag", 0, None)]))
    print(token, flush=True)
"""


@pytest.fixture
def project(tmp_path):
    with create(tmp_path / "a.project", TEXT) as project:
        yield project


def writer(path, sentence, count):
    command = [sys.executable, "-c", WRITER, path, str(sentence), str(count)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def test_an_answer_is_stored_with_its_time_and_counts_once(project):
    before = datetime.now(UTC).replace(microsecond=0)
    give(project, 0, 1, "V", key="first")
    give(project, 0, 1, "N")
    give(project, 0, 1, "V", key="first")
    with closing(sqlite3.connect(project.path)) as database:
        rows = database.execute("SELECT time, value FROM answers JOIN steps ON step = id").fetchall()
    assert [tag for _, tag in rows] == [1, 0]
    assert all(before <= datetime.fromisoformat(time) <= datetime.now(UTC) for time, _ in rows)
    assert [path.name for path in project.path.parent.iterdir()] == ["a.project"]


def test_a_tag_in_use_cannot_be_undone_and_its_number_is_never_reused(project):
    project.record(partial(edits.add_tag, "ADJ", ""), "add")
    give(project, 0, 0, "ADJ")
    with pytest.raises(InputError, match="undo its uses first"):
        undo(project, "add")
    give(project, 0, 0, "N", key="second")
    undo(project, "add")
    project.record(partial(edits.add_tag, "ADV", ""))
    with pytest.raises(InputError, match="undo its uses first"):
        undo(project, "second")
    assert answers(project.path) == {(0, 0): "N"}


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (
            partial(edits.answer, [WordChange(0, 0, "tag", 0, None), WordChange(1, 2, "tag", 0, None)]),
            "no word 3 in sentence 2",
        ),
        (partial(edits.add_tag, " N ", ""), "two tags would be named 'N'"),
        (partial(edits.add_tag, "_", ""), "a tag needs a name"),
        (partial(edits.rename_tag, Tag(0, "N"), "a\tb", ""), "holds a tab"),
        (partial(edits.merge_tags, Tag(1, "V"), Tag(1, "V")), "into itself"),
        (partial(edits.answer, [WordChange(0, 0, "feats", "plural", None)]), "'plural' is not a feature"),
        (partial(edits.answer, [WordChange(0, 0, "feats", "A=B|A=C", None)]), "given twice"),
        (partial(edits.answer, [WordChange(0, 0, "HEAD", "1", None)]), "not 'HEAD'"),
        (partial(add_texts, [sentences("geese", "fly~VERB")], {}), "'VERB' is not in the tag set"),
    ],
)
def test_a_refused_step_changes_nothing(project, edit, message):
    before = project.path.read_bytes()
    with pytest.raises(InputError, match=message):
        project.record(edit)
    assert (project.path.read_bytes(), project.state().revision) == (before, 1)


def test_acknowledged_answers_survive_a_kill(tmp_path):
    create(path := tmp_path / "a.project", sentences(*["word " * 5000] * 3)).close()
    for sentence, wanted in enumerate([3, 11, 30]):
        with writer(path, sentence, 5000) as process:
            acknowledged = [process.stdout.readline() for _ in range(wanted)]
            process.kill()
            acknowledged += process.stdout.readlines()
        assert {(sentence, int(token)) for token in acknowledged} <= answers(path).keys()
    with closing(sqlite3.connect(path)) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_two_processes_write_at_once(tmp_path):
    with create(tmp_path / "a.project", sentences(*["word " * 30] * 2)) as project:
        with writer(project.path, 0, 30) as first, writer(project.path, 1, 30) as second:
            first.communicate(), second.communicate()
        assert project.state().counts() == {"N": 60}


def test_a_full_disk_refuses_the_answer_and_keeps_the_others(tmp_path):
    resource = pytest.importorskip("resource")
    usual, acknowledged = resource.getrlimit(resource.RLIMIT_FSIZE), {}
    with create(tmp_path / "a.project", sentences("word " * 500)) as project:
        resource.setrlimit(resource.RLIMIT_FSIZE, (project.path.stat().st_size, usual[1]))
        try:
            with pytest.raises(StorageError, match="a.project: the project cannot be written"):
                for token in range(500):
                    give(project, 0, token, "V")
                    acknowledged[0, token] = "V"
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, usual)
        assert len(project.state().answers) == len(acknowledged) > 0
        assert answers(project.path) == acknowledged
        give(project, 0, 499, "N")
        assert answers(project.path) == acknowledged | {(0, 499): "N"}


@pytest.mark.parametrize("restore", [shutil.copyfile, shutil.copy2, os.replace])
def test_an_open_project_follows_a_backup_that_is_put_in_its_place(project, restore):
    give(project, 0, 0, "N")
    shutil.copy(project.path, backup := project.path.with_name("backup"))
    vanished = give(project, 0, 1, "V").key
    # With as many steps, the two files have the same size and the same count of changes.
    with Project(backup) as other:
        give(other, 1, 0, "X")
    restore(backup, project.path)
    assert (project.state().checked(0), project.state().checked(1)) == (["N", None, None], ["X", None])
    with pytest.raises(StaleError, match="replaced by another copy"):
        project.record(partial(edits.skip, (0, 2)), seen=vanished)
    give(project, 1, 1, "V")
    assert answers(project.path) == {(0, 0): "N", (1, 0): "X", (1, 1): "V"}


def test_an_open_project_writes_to_no_other_that_takes_its_name(project):
    step = partial(edits.answer, [change(project.state(), 0, 0, "N")])
    project.path.unlink()
    with pytest.raises(StorageError, match="cannot be written"):
        project.record(step)
    assert not project.path.exists()
    create(project.path, sentences("geese fly")).close()
    with pytest.raises(StorageError, match="now holds another project"):
        project.record(step)
    assert not answers(project.path)


def test_a_crashed_projects_journal_is_private_and_is_not_played_onto_a_new_one(tmp_path):
    create(path := tmp_path / "a.project", sentences(*["secret words " * 200] * 20)).close()
    crash = (
        "import os, sqlite3, sys; database = sqlite3.connect(sys.argv[1]); "
        "database.execute('PRAGMA cache_size = 1'); database.execute('DELETE FROM sentences'); os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", crash, path], check=True)
    assert [each.stat().st_mode & 0o777 for each in (path, Path(f"{path}-journal"))] == [0o600] * 2
    path.unlink()
    with create(path, TEXT) as project:
        assert project.state().tokens == [sentence.tokens for sentence in TEXT]
    assert b"secret" not in path.read_bytes()


def test_a_project_opens_where_its_uri_would_name_a_server(tmp_path, monkeypatch):
    """As on a Windows share."""
    monkeypatch.setattr(Path, "as_uri", lambda path: f"file://server/share{path}")
    create(path := tmp_path / "a?b#c%20.project", sentences("hens~N")).close()
    assert answers(path) == {(0, 0): "N"}


def test_a_write_from_a_value_that_has_changed_is_refused_whole(project):
    seen = project.state()
    give(project, 0, 1, "V"), give(project, 0, 1, "lay", field="lemma")
    for stale in change(seen, 0, 1, "N"), change(seen, 0, 1, "lie", "lemma"):
        with pytest.raises(StaleError, match="of 'lay' has been set to (V|lay) elsewhere"):
            project.record(partial(edits.answer, [change(seen, 0, 0, "N"), stale]))
    project.record(partial(edits.answer, [change(seen, 0, 1, "V")]))
    assert answers(project.path) == {(0, 1): "V"}


@pytest.mark.parametrize(
    ("other", "message"),
    [
        ({"into": "V"}, "merged into V"),
        ({"new_name": "Y"}, "renamed Y"),
        ({"description": "?"}, "description"),
    ],
)
def test_a_tag_that_has_changed_is_neither_renamed_nor_merged(project, other, message):
    seen = project.state().tags
    after = retag(project, "X", **other)
    for edit in (
        partial(edits.rename_tag, seen["X"], "Z", ""),
        partial(edits.merge_tags, seen["N"], seen["X"]),
    ):
        with pytest.raises(StaleError, match=message):
            project.record(edit)
    assert project.state() is after


def test_undoing_a_rename_keeps_a_later_description(project):
    retag(project, "N", "NOUN", key="rename"), retag(project, "NOUN", description="a thing")
    assert undo(project, "rename").all_tags[0] == Tag(0, "N", "a thing")
    assert redo(project, "rename").all_tags[0] == Tag(0, "NOUN", "a thing")


def test_an_undo_that_later_work_would_hide_says_so(project):
    project.record(
        partial(edits.answer, [change(project.state(), 0, token, "N") for token in (0, 1)]), "both"
    )
    give(project, 0, 0, "V", key="hidden"), give(project, 0, 0, "X")
    with pytest.raises(StaleError, match="a later change has taken its place"):
        undo(project, "hidden")
    assert (state := undo(project, "both")).ledger.entries[
        state.key
    ].step.summary == "but for 1 value changed since"
    assert answers(project.path) == {(0, 0): "X"}


def test_redoing_a_merge_closes_no_circle(project):
    retag(project, "X", into="V", key="merge"), undo(project, "merge"), retag(project, "V", into="X")
    project.record(partial(edits.add_tag, "A", ""))
    with pytest.raises(InputError, match="missing from the tag set"):
        redo(project, "merge")


def test_an_estimate_goes_with_the_answers_that_it_rests_on(project):
    give(project, 0, 0, "N", key="only")
    project.add_estimate(1, 0.83, 0.7, 0.9)
    undo(project, "only")
    assert not project.estimates()
    redo(project, "only")
    assert len(project.estimates()) == 1


def test_a_newer_format_is_left_alone(project):
    with closing(sqlite3.connect(project.path)) as database:
        database.execute("PRAGMA user_version = 4")
    with pytest.raises(InputError, match="version 4.*upgrade prgraph"):
        Project(project.path)


@pytest.mark.parametrize("content", [b"", b"hens lay eggs\n" * 50])
def test_another_file_is_not_taken_for_a_project(tmp_path, content):
    (path := tmp_path / "notes").write_bytes(content)
    with pytest.raises(InputError, match="not a labelling project"):
        Project(path)
    assert path.read_bytes() == content


def test_an_aid_is_kept_replaced_and_removed(project):
    project.set_aid("related", b"\0one"), project.set_aid("related", b"\0two")
    with Project(project.path) as other:
        assert (other.aid("related"), other.aid("encoder")) == (b"\0two", None)
    project.set_aid("related", None)
    assert project.aid("related") is None
