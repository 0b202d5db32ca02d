"""The project file: what it remembers, and what it survives."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import UTC, datetime
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st
from projects import answers, create, give, sentences

from prgraph.base.errors import InputError
from prgraph.labelling.project import edits
from prgraph.labelling.project.state import Answer, Cell
from prgraph.labelling.project.store import Project, StorageError
from prgraph.labelling.project.texts import add_texts

TEXT = sentences("hens lay eggs", "ducks swim")
# Answers every word in turn, and prints its number once the answer is acknowledged.
WRITER = """
import sys
from functools import partial
from prgraph.labelling.project import edits, state, store
project = store.Project(sys.argv[1])
for token in range(int(sys.argv[3])):
    project.record(partial(edits.answer, [state.Answer(int(sys.argv[2]), token, 0)]))
    print(token, flush=True)
"""


@pytest.fixture
def project(tmp_path):
    with create(tmp_path / "a.project", TEXT) as project:
        yield project


def writer(path, sentence, count):
    command = [sys.executable, "-c", WRITER, path, str(sentence), str(count)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def replayed(steps):
    """The oracle: plain names, rewritten by each rename and merge. An undone step is left out."""
    names, tagged = {0: "N", 1: "V", 2: "X"}, {}
    merged = {}
    for kind, *about in steps:
        if kind == "answer":
            tagged[about[0]] = about[1]
        elif kind == "rename":
            names[about[0]] = about[1]
            merged.pop(about[0], None)
        else:
            merged[about[0]] = about[1]
    for _ in names:
        tagged = {place: merged.get(tag, tag) for place, tag in tagged.items()}
    return {place: names[tag] for place, tag in tagged.items() if tag is not None}


TAG = st.integers(0, 2)
STEP = st.one_of(
    st.tuples(st.just("answer"), st.sampled_from([(0, 0), (0, 2), (1, 1)]), TAG | st.none()),
    st.tuples(st.just("rename"), TAG, st.sampled_from("NVAB")),
    st.tuples(st.just("merge"), TAG, TAG),
    st.tuples(st.just("undo"), st.integers(0, 9)),
)


@given(st.lists(STEP, min_size=6, max_size=14))
def test_any_steps_and_undos_leave_what_replaying_the_rest_would(tmp_path_factory, steps):
    path, standing = tmp_path_factory.mktemp("steps") / "a.project", {}
    with create(path, TEXT) as project:
        for key, (kind, *about) in enumerate(steps):
            if kind in ("rename", "merge"):
                about[0] = project.state().tag(about[0]).tag
            if kind == "merge":
                about[1] = project.state().tag(about[1]).tag
            if kind == "answer":
                edit = partial(edits.answer, [Answer(*about[0], about[1])])
            elif kind == "undo":
                edit = partial(edits.undo, str(about[0]))
            else:
                edit = (
                    partial(edits.merge_tags, *about)
                    if kind == "merge"
                    else partial(edits.rename_tag, *about, "")
                )
            try:
                project.record(edit, str(key))
            except InputError:
                assert kind != "answer"
                continue
            if kind == "undo":
                standing.pop(about[0], None)
            else:
                standing[key] = (kind, *about)
        state = project.state()
    expected = replayed(standing.values())
    assert {place: state.checked(place[0])[place[1]] for place in state.answers} == expected
    assert answers(path) == expected


def test_an_answer_is_stored_with_its_time_and_counts_once(project):
    before = datetime.now(UTC).replace(microsecond=0)
    give(project, 0, 1, "V", key="first")
    give(project, 0, 1, "N")
    give(project, 0, 1, "V", key="first")
    with closing(sqlite3.connect(project.path)) as database:
        rows = database.execute("SELECT time, tag FROM answers JOIN steps ON step = id").fetchall()
    assert [tag for _, tag in rows] == [1, 0]
    assert all(before <= datetime.fromisoformat(time) <= datetime.now(UTC) for time, _ in rows)
    assert [path.name for path in project.path.parent.iterdir()] == ["a.project"]


def test_a_tag_in_use_cannot_be_undone_and_its_number_is_never_reused(project):
    project.record(partial(edits.add_tag, "ADJ", ""), "add")
    give(project, 0, 0, "ADJ")
    with pytest.raises(InputError, match="undo its uses first"):
        project.record(partial(edits.undo, "add"))
    give(project, 0, 0, "N", key="second")
    project.record(partial(edits.undo, "add"))
    project.record(partial(edits.add_tag, "ADV", ""))
    with pytest.raises(InputError, match="undo its uses first"):
        project.record(partial(edits.undo, "second"))
    assert answers(project.path) == {(0, 0): "N"}


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (partial(edits.answer, [Answer(0, 0, 0), Answer(1, 2, 0)]), "no word 3 in sentence 2"),
        (partial(edits.add_tag, " N ", ""), "two tags would be named 'N'"),
        (partial(edits.add_tag, "_", ""), "a tag needs a name"),
        (partial(edits.rename_tag, 0, "a\tb", ""), "holds a tab"),
        (partial(edits.merge_tags, 1, 1), "into itself"),
        (partial(edits.answer, [], cells=[Cell(0, 0, "feats", "plural")]), "'plural' is not a feature"),
        (partial(edits.answer, [], cells=[Cell(0, 0, "feats", "A=B|A=C")]), "given twice"),
        (partial(edits.answer, [], cells=[Cell(0, 0, "HEAD", "1")]), "not 'HEAD'"),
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


@pytest.mark.skipif(sys.platform == "win32", reason="an open file cannot be replaced")
def test_a_file_that_was_replaced_while_open_acknowledges_nothing(project):
    shutil.copy(project.path, copy := project.path.with_name("synced"))
    copy.replace(project.path)
    with pytest.raises(StorageError):
        give(project, 0, 0, "N")


def test_a_newer_format_is_left_alone(project):
    with closing(sqlite3.connect(project.path)) as database:
        database.execute("PRAGMA user_version = 2")
    with pytest.raises(InputError, match="version 2.*upgrade prgraph"):
        Project(project.path)


@pytest.mark.parametrize("content", [b"", b"hens lay eggs\n" * 50])
def test_another_file_is_not_taken_for_a_project(tmp_path, content):
    (path := tmp_path / "notes").write_bytes(content)
    with pytest.raises(InputError, match="not a labelling project"):
        Project(path)
    assert path.read_bytes() == content
