"""No command replaces a file that may hold someone's work, unless it is told to."""

import os
import shutil
from pathlib import Path

import pytest
from command_runner import QUICK, RAW, TAGGED, assert_refused, write
from projects import read_rows, write_rows

from prgraph.cli import convert

LABELLED = "token,tag\nthe,DET\ndog,NOUN\n\na,DET\ncat,\n"
COMMANDS = ["train", "tag", "convert", "export", "export_model", "ask"]


@pytest.fixture
def commands(run, model):
    assert run("label", "my.project", "--text", write("labelled.csv", LABELLED)).status == 0
    return {
        "train": ["train", TAGGED, *QUICK],
        "tag": ["tag", model, RAW],
        "convert": ["convert", TAGGED],
        "export": ["export", "my.project", "--checked"],
        "export_model": ["export", "my.project", "--model"],
        "ask": ["ask", "my.project"],
    }


@pytest.mark.parametrize("name", COMMANDS)
def test_a_project_or_a_labelled_file_is_left_alone(run, commands, name):
    assert run("label", "other.project", "--text", TAGGED).status == 0
    for path in "my.project", "other.project", "labelled.csv":
        before = Path(path).read_bytes()
        assert_refused(run(*commands[name], "-o", path), path)
        assert Path(path).read_bytes() == before


@pytest.mark.parametrize("name", [name for name in COMMANDS if name not in ("train", "export_model")])
def test_a_command_replaces_its_own_output_until_someone_changes_it(run, commands, name):
    command = [*commands[name], "-o", write("out.csv", "")]
    assert [run(*command).status for _ in range(2)] == [0, 0]
    Path("out.csv").write_bytes(corrected := Path("out.csv").read_bytes() + b"\n")
    assert_refused(run(*command), "add --force")
    assert Path("out.csv").read_bytes() == corrected
    assert run(*command, "--force").status == 0
    assert Path("out.csv").read_bytes() != corrected


def test_a_system_without_file_attributes_knows_its_outputs_too(run, monkeypatch):
    for name in "getxattr", "setxattr":
        monkeypatch.delattr(os, name, raising=False)
    assert [run("convert", TAGGED, "-o", "out.csv").status for _ in range(2)] == [0, 0]
    assert_refused(run("convert", TAGGED, "-o", write("out.csv", LABELLED)), "add --force")


def test_only_a_model_replaces_a_model_from_elsewhere(run, commands, model):
    for name in COMMANDS:
        Path("m.csv").unlink(missing_ok=True)
        result = run(*commands[name], "-o", shutil.copyfile(model, "m.csv"))
        assert (result.status == 0) == (name in ("train", "export_model")), name


def test_a_filled_sheet_is_replaced_only_by_ask_and_once_it_is_taken_in(run, commands):
    run(*commands["ask"], "-o", "batch.csv")
    write_rows("batch.csv", [row | {"tag": "NOUN"} for row in read_rows("batch.csv")])
    for name in "ask", "convert":
        assert_refused(run(*commands[name], "-o", "batch.csv"), "someone's work")
    run("answer", "my.project", "batch.csv")
    run("label", "my.project", "--text", RAW)
    assert_refused(run(*commands["convert"], "-o", "batch.csv"), "someone's work")
    assert run(*commands["ask"], "-o", "batch.csv").status == 0


def test_another_commands_output_is_guarded(run, commands):
    assert run(*commands["convert"], "-o", "out.csv").status == 0
    assert_refused(run(*commands["ask"], "-o", "out.csv"), "not as `prgraph ask` left it")


def test_rewriting_a_file_in_place_does_not_make_it_the_commands_own(run):
    assert run("convert", write("mine.csv", LABELLED), "-o", "mine.csv").status == 0
    assert_refused(run("convert", TAGGED, "-o", "mine.csv"), "someone's work")


def test_a_file_that_is_saved_while_the_command_runs_is_kept(run, monkeypatch):
    read = convert.read_sentences

    def read_as_a_colleague_saves(*arguments, **options):
        write("out.tsv", "mine")
        return read(*arguments, **options)

    monkeypatch.setattr(convert, "read_sentences", read_as_a_colleague_saves)
    assert_refused(run("convert", TAGGED, "-o", "out.tsv"), "someone's work")
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"out.tsv": "mine"}
