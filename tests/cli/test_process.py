"""The command as a process: signals, standard streams and start-up."""

import ctypes
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from command_runner import RAW, TAGGED, assert_refused, write

from prgraph.tagging.model.predictor import Predictor

COMMAND = [sys.executable, "-m", "prgraph"]


def interrupt(*_, **__):
    raise KeyboardInterrupt


def interrupt_a_callback(*_, **__):
    ctypes.CFUNCTYPE(None)(interrupt)()
    for _ in range(3000):
        time.sleep(0.01)
    Path("carried on").touch()


def interrupt_a_callback_then_fail(*_, **__):
    ctypes.CFUNCTYPE(None)(interrupt)()
    raise RuntimeError("the callback did not finish")


@pytest.fixture
def in_the_foreground():
    """A shell's background jobs ignore SIGINT."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.mark.usefixtures("in_the_foreground")
@pytest.mark.parametrize("tag", [interrupt, interrupt_a_callback, interrupt_a_callback_then_fail])
def test_ctrl_c(run, model, monkeypatch, tag):
    monkeypatch.setattr(Predictor, "predict", tag)
    result = run("tag", model, RAW, "--force", "-o", write("out.tsv", "old"))
    assert (result.status, result.err.strip()) == (130, "prgraph: error: interrupted")
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"out.tsv": "old"}


def test_pipes_carry_utf8_in_any_locale_and_convert_starts_light():
    environment = os.environ | {"LC_ALL": "C", "PYTHONIOENCODING": "ascii", "PYTHONPROFILEIMPORTTIME": "1"}
    result = subprocess.run(
        [*COMMAND, "convert", "-"], input="ọ̀rẹ́ mi\n".encode(), capture_output=True, env=environment
    )
    assert result.stdout.decode() == "ọ̀rẹ́\t_\nmi\t_\n\n"
    imported = {line.split("|")[-1].strip() for line in result.stderr.decode().splitlines()}
    assert imported & {"click", "numba", "sklearn", "scipy"} == {"click"}


@pytest.mark.skipif(sys.platform == "win32", reason="Windows reports a closed pipe as an invalid argument")
def test_a_closed_pipe_ends_quietly():
    with subprocess.Popen(
        [*COMMAND, "convert", RAW], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 1)


def test_help_loads_no_numerical_library():
    script = (
        "import sys; from prgraph.cli import commands, main\n"
        "for command in ['', *commands.COMMANDS]: main([*command.split(), '--help'])\n"
        "print(*sys.modules, file=sys.stderr)"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert "--tag-column" in result.stdout
    assert not {"numpy", "numba", "scipy", "sklearn", "openpyxl"}.intersection(result.stderr.split())


def test_sigterm_leaves_no_temporary_file(run, model, monkeypatch):
    def terminate(*_, **__):
        assert signal.getsignal(signal.SIGTERM) != signal.SIG_DFL
        signal.raise_signal(signal.SIGTERM)

    monkeypatch.setattr(Predictor, "predict", terminate)
    assert run("tag", model, RAW, "--force", "-o", write("out.tsv", "old")).status == 143
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"out.tsv": "old"}
    assert signal.getsignal(signal.SIGTERM) == signal.SIG_DFL


@pytest.mark.parametrize(("stream", "file"), [("stdout", RAW), ("stdin", "-")])
def test_a_closed_standard_stream(run, monkeypatch, stream, file):
    with monkeypatch.context() as patch:
        patch.setattr(sys, stream, None)  # As Python sets it then.
        assert_refused(run("convert", file), "is closed")


def test_an_input_on_standard_input_is_not_replaced(run, monkeypatch):
    with Path(write("in.tsv", TAGGED.read_text())).open() as stream:
        monkeypatch.setattr(sys, "stdin", stream)
        assert_refused(run("train", "-", "-o", "in.tsv"), "would replace one of the inputs")
    assert Path("in.tsv").read_text() == TAGGED.read_text()
