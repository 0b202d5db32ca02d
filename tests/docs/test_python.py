"""The Python manual's examples run, and it covers the public interface."""

import doctest
import re
import runpy
from pathlib import Path

import prgraph

DOCS = Path(__file__).parents[2] / "docs"
PAGE, PARAMETERS = ((DOCS / name).read_text(encoding="utf-8") for name in ("python.md", "parameters.md"))


def test_the_examples_give_what_they_show(tmp_path, monkeypatch):
    (tmp_path / "docs").symlink_to(DOCS)
    monkeypatch.chdir(tmp_path)
    examples = "\n".join(re.findall(r"```pycon\n(.*?)```", PAGE, re.DOTALL))
    test = doctest.DocTestParser().get_doctest(examples, {}, "python.md", None, 0)
    failed, attempted = doctest.DocTestRunner().run(test)
    assert (failed, attempted) == (0, PAGE.count(">>> "))


def test_every_public_name_and_parameter_is_described():
    described = set(re.findall(r"`(\w+)", PAGE + PARAMETERS))
    assert {*prgraph.__all__, *prgraph.Tagger().get_params()} - described == set()


def test_the_page_of_parameters_is_current():
    assert runpy.run_path(str(DOCS / "parameters.py"))["page"]() == PARAMETERS, "run docs/parameters.py"
