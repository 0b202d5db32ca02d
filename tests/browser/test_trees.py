"""The trees view, and the questions about heads."""

import conllu
import pytest
import treebank
from pages import open_tree, press, saved, shown_heads
from playwright.sync_api import expect
from projects import create, give, sentences

from prgraph import Sentence, read_sentences
from prgraph.labelling.project.tagsets import UNIVERSAL

GOLD = [
    [word for word in each if isinstance(word["id"], int)] for each in conllu.parse(treebank.conllu(3, 2))
]


@pytest.fixture
def taught(serve, tmp_path):
    """Six trees, then three tagged sentences."""

    def taught(is_learning=False):
        (path := tmp_path / "a.conllu").write_text(treebank.conllu(6, 1), "utf-8")
        tagged = [Sentence([word["form"] for word in each], [word["upos"] for word in each]) for each in GOLD]
        site = serve(create(tmp_path / "a", [*read_sentences(path), *tagged], UNIVERSAL), is_learning)
        if not is_learning:
            site.adviser.learn_trees(site.project.state())
        return site

    return taught


def arcs(page, site, number=0):
    saved(page, site.path)
    return list(zip(*(site.project.state().values(name, number) for name in ("head", "deprel")), strict=True))


def test_a_first_tree_is_drawn_from_the_keyboard_and_no_arc_can_break_it(page, serve, tmp_path):
    site = serve(create(tmp_path / "a", sentences("old hens lay eggs")))
    open_tree(page, site.address, "1/1")
    page.keyboard.type("2 amod\n3 subject\n0\n4\n")
    expect(page.locator("#last-step")).to_contain_text("cannot be its own head")
    press(page, "Escape")
    page.keyboard.type("3\nobj:x\n")
    whole = [("2", "amod"), ("3", "nsubj"), ("0", "root"), ("3", "obj:x")]
    assert arcs(page, site) == whole
    press(page, "ArrowUp")
    page.keyboard.type("1 acl\n")  # From "lay" to "old", which is under it.
    assert arcs(page, site) == [whole[0], (None, None), ("1", "acl"), whole[3]]
    press(page, "Control+z", "Home")
    page.keyboard.type("0\n")
    assert arcs(page, site) == [("0", "root"), whole[1], (None, None), whole[3]]
    page.keyboard.type("1 nsbj\n")
    expect(page.locator("#last-step")).to_contain_text("choose a relation")


def test_a_fixed_arc_is_kept_and_the_rest_is_parsed_around_it(page, taught):
    site = taught()
    open_tree(page, site.address, "7/1")
    gold = [word["head"] for word in GOLD[0]]
    assert shown_heads(page) == gold
    page.keyboard.type("0\n")
    expect(page.locator("#tree-rows [data-head='0']")).to_have_count(1)
    heads = shown_heads(page)
    assert heads[0] == 0 and heads[gold.index(0)] != 0
    assert arcs(page, site, 6) == [("0", "root"), *[(None, None)] * (len(gold) - 1)]
    press(page, "Control+z")
    expect(page.locator("#tree-rows li").first).to_have_attribute("data-head", str(gold[0]))
    press(page, "Shift+Enter")
    expect(page.locator("#tree-place")).to_have_text("Sentence 8 of 9")
    assert arcs(page, site, 6) == [(str(word["head"]), word["deprel"]) for word in GOLD[0]]


def test_a_word_is_dragged_onto_its_head(page, serve, tmp_path):
    site = serve(create(tmp_path / "a", sentences("שלום עולם גדול")))
    open_tree(page, site.address, "1/1")
    rows = page.locator("#tree-rows li")
    rows.nth(2).drag_to(rows.nth(1))
    page.get_by_role("option", name="amod").click()
    assert arcs(page, site) == [(None, None), (None, None), ("2", "amod")]
    assert page.locator("#tree-arcs").bounding_box()["x"] > rows.first.bounding_box()["x"]


def test_heads_are_asked_for_by_a_parser_that_learns_in_its_own_process(page, taught):
    site = taught(is_learning=True)
    page.goto(site.address)
    page.get_by_role("link", name="Heads").click()
    expect(page.locator("#arc-word")).to_contain_text("depend on?", timeout=120_000)
    asked = []
    for keys in ["ArrowRight"], ["Enter"], ["0", "Enter"]:
        link = page.locator("#tree-card:not([aria-busy]) #tree-place")
        asked.append(tuple(int(part) - 1 for part in link.get_attribute("href").split("/")[1:]))
        press(page, *keys)
        saved(page, site.path)
    state = site.project.state()
    assert len(set(asked)) == 3 and list(state.given["skip head"]) == asked[:1]
    assert state.values("head", asked[1][0])[asked[1][1]] == str(GOLD[asked[1][0] - 6][asked[1][1]]["head"])
    assert state.value(*asked[2], "head") == "0"


@pytest.mark.parametrize("width", [360, 1400])
def test_an_arrow_points_at_its_word_after_a_longer_sentence_and_nothing_overflows(
    page, serve, tmp_path, width
):
    site = serve(create(tmp_path / "a", sentences("a-rather-long-word " * 60, "hens lay eggs")))
    give(site.project, 0, 59, 1, field="head"), give(site.project, 1, 2, 2, field="head")
    page.set_viewport_size({"width": width, "height": 700})
    open_tree(page, site.address, "1/1")
    for size in 60, 3:
        expect(page.locator("#tree-rows li")).to_have_count(size)
        arrow, row = (page.locator(each).last.bounding_box() for each in (".arc polygon", "#tree-rows li"))
        assert row["y"] < arrow["y"] < row["y"] + row["height"]
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        press(page, "PageDown")
