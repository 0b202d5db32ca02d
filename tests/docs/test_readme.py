"""The examples of the README and of the first page run as they are printed."""

import doctest
import re
import shlex
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
README = (ROOT / "README.md").read_text(encoding="utf-8")
TAGGED = "The\tDET\nmiller\tNOUN\nsells\tVERB\nflour\tNOUN\n.\tPUNCT\n\n"


def blocks(language, page=README):
    return "".join(re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL))


def run(commands, folder):
    (folder / "docs").symlink_to(ROOT / "docs")
    script = "\n".join([f'prgraph() {{ {shlex.quote(sys.executable)} -m prgraph "$@"; }}', *commands])
    return subprocess.run(
        ["sh", "-ec", script], cwd=folder, capture_output=True, text=True, check=True
    ).stdout


def test_the_python_example_gives_what_it_shows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    test = doctest.DocTestParser().get_doctest(blocks("pycon"), {}, "README.md", None, 0)
    assert tuple(doctest.DocTestRunner().run(test)) == (0, README.count(">>> "))


def test_the_commands_train_a_model_and_tag_with_it(tmp_path):
    commands = [line for line in blocks("sh").splitlines() if re.search(r"prgraph (train|tag) ", line)]
    assert run(commands, tmp_path).endswith(TAGGED)


def test_the_first_page_leads_from_raw_text_to_a_corpus_and_a_tagger(tmp_path):
    page = (ROOT / "docs" / "start.md").read_text(encoding="utf-8")
    install, create, open_the_page, *rest = blocks("sh", page).splitlines()
    assert (install, open_the_page) == ("pip install .", "prgraph label my.project")
    answer = "prgraph label my.project --text docs/example/tagged.tsv"  # In place of a person at the page.
    tagged = run([create, answer, *rest], tmp_path)
    assert tagged.endswith(TAGGED)
    assert "MachineTag=NOUN" in (tmp_path / "corpus.conllu").read_text(encoding="utf-8")
    assert (tmp_path / "corpus.xlsx").exists()
