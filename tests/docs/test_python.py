"""The Python manual's examples run, and it covers the public interface."""

import doctest
import re
from pathlib import Path

import prgraph

PAGE = (Path(__file__).parents[2] / "docs" / "python.md").read_text(encoding="utf-8")


def test_the_examples_give_what_they_show(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = "\n".join(re.findall(r"```pycon\n(.*?)```", PAGE, re.DOTALL))
    test = doctest.DocTestParser().get_doctest(examples, {}, "python.md", None, 0)
    failed, attempted = doctest.DocTestRunner().run(test)
    assert (failed, attempted) == (0, PAGE.count(">>> "))


def test_every_public_name_and_parameter_is_described():
    described = set(re.findall(r"`(\w+)", PAGE))
    assert {*prgraph.__all__, *prgraph.Tagger().get_params()} - described == set()
