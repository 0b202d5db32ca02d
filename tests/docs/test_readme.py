"""The README's examples run as they are printed, and the manual's links lead somewhere."""

import doctest
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
README = (ROOT / "README.md").read_text(encoding="utf-8")


def blocks(language):
    return "\n".join(re.findall(rf"```{language}\n(.*?)```", README, re.DOTALL))


def test_the_python_example_gives_what_it_shows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    test = doctest.DocTestParser().get_doctest(blocks("pycon"), {}, "README.md", None, 0)
    assert tuple(doctest.DocTestRunner().run(test)) == (0, README.count(">>> "))


def test_the_commands_train_a_model_and_tag_with_it(tmp_path):
    (tmp_path / "docs").symlink_to(ROOT / "docs")
    commands = [line for line in blocks("sh").splitlines() if re.search(r"prgraph (train|tag) ", line)]
    script = "\n".join([f'prgraph() {{ {shlex.quote(sys.executable)} -m prgraph "$@"; }}', *commands])
    result = subprocess.run(["sh", "-ec", script], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert result.stdout.endswith("The\tDET\nmiller\tNOUN\nsells\tVERB\nflour\tNOUN\n.\tPUNCT\n\n")


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda p: p.name)
def test_links_within_the_project_resolve(page):
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
