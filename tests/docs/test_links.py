"""The manual's links lead somewhere, and so do the pages that the code names."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [
    ROOT / "README.md",
    ROOT / "CHANGELOG.md",
    ROOT / "config" / "README.md",
    *sorted(ROOT.glob("docs/*.md")),
]
SOURCES = {".py", ".smk", ".yaml", ".rst", ".sh", ".js", ".html"}


def anchors(page):
    prose = re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    headings = re.findall(r"^#+ (.+)", prose, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def resolves(path, anchor):
    return path.exists() and (not anchor or anchor in anchors(path))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_relative_links_resolve(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not resolves(page.parent / (link[0] or page.name), link[1])] == []


def test_the_pages_and_benchmarks_that_are_named_exist():
    folders = "src", "workflow", "config", "benchmarks"
    sources = [path for folder in folders for path in (ROOT / folder).rglob("*") if path.suffix in SOURCES]
    named = {
        (str(path.relative_to(ROOT)), *found)
        for path in [*sources, *PAGES]
        for found in re.findall(
            r"\b(docs/[\w-]+\.md|benchmarks/\w+\.py)(?:#([\w-]+))?", path.read_text(encoding="utf-8")
        )
    }
    assert named
    assert sorted(each for each in named if not resolves(ROOT / each[1], each[2])) == []
