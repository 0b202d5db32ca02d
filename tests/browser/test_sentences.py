"""The sentences view."""

import conllu
from pages import open_sentences, press, saved
from playwright.sync_api import expect
from projects import create, sentences, treebank

from prgraph.cli import main


def test_correcting_accepting_and_unchecking(page, site):
    open_sentences(page, site.address, "28/2")
    shown = [chip.split(",")[0] for chip in page.locator(".current .tag").all_text_contents()]
    page.keyboard.type("intj\n")
    assert saved(page, site.project.path, 25) == {(27, 1): "INTJ"}
    press(page, "Shift+Enter")
    whole = {(27, token): tag for token, tag in enumerate(shown)} | {(27, 1): "INTJ"}
    assert saved(page, site.project.path, 25) == whole
    press(page, "ArrowUp", "Delete")
    assert saved(page, site.project.path, 25).keys() == whole.keys() - {(27, 0)}
    press(page, "Control+z")
    assert saved(page, site.project.path, 25) == whole
    expect(page.locator(".current .tag.machine")).to_have_count(0)


def test_search_by_word_and_tag(page, site):
    open_sentences(page, site.address)
    page.keyboard.type("/mill*\n")
    expect(page.locator("#sentence-list mark")).to_have_text(["miller", "mill", "miller", "mill", "mill"])
    page.get_by_role("searchbox").fill("")
    page.locator("#search [name=tag]").select_option(label="SYM")
    expect(page.locator("#found")).to_have_text("No sentence matches")


def test_a_selection_becomes_one_span(page, serve, tmp_path):
    site = serve(create(tmp_path / "a", sentences("in New Velden Bay now"), ["O", "B-LOC", "I-LOC"]))
    open_sentences(page, site.address, "1/2")
    press(page, "Shift+ArrowRight", "Shift+ArrowRight")
    page.keyboard.type("loc\n")
    assert saved(page, site.project.path) == {(0, 1): "B-LOC", (0, 2): "I-LOC", (0, 3): "I-LOC"}


def test_lemmas_and_features_are_corrected_and_exported(page, serve, tmp_path, capsys):
    site = serve(create(tmp_path / "a", sentences("hens~N lay~V")))
    open_sentences(page, site.address)
    page.get_by_label("Lemmas and features").check()
    page.keyboard.press("Tab")
    page.keyboard.type("hen")
    page.keyboard.press("Tab")
    page.keyboard.type("plural\n")
    expect(page.get_by_role("alert").first).to_contain_text("'plural' is not a feature")
    page.get_by_role("textbox", name="Features").fill("Number=Plur Case=Nom")
    press(page, "Enter")
    saved(page, site.project.path)
    main(["export", str(site.project.path), "--checked"])
    word = conllu.parse(capsys.readouterr().out)[0][0]
    assert (word["lemma"], list(word["feats"].items())) == ("hen", [("Case", "Nom"), ("Number", "Plur")])


def test_machine_lemmas_and_features_count_once_they_are_accepted(page, serve, tmp_path):
    site = serve(create(tmp_path / "a", [*treebank(), *sentences("goats~N walk~V at~X")]))
    open_sentences(page, site.address, "5/1")
    expect(page.locator(".current .lemma.machine")).to_have_text(["goat", "walk", "at"])
    assert site.project.state().values("lemma", 4) == [None] * 3
    press(page, "Shift+Enter")
    saved(page, site.project.path)
    state = site.project.state()
    assert state.values("lemma", 4) == ["goat", "walk", "at"]
    assert state.values("feats", 4) == ["Number=Plur", "Tense=Pres", "_"]
    press(page, "Control+z")
    saved(page, site.project.path)
    assert site.project.state().values("feats", 4) == [None] * 3
