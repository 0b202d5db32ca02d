"""Mending the text, settling disagreements, and what the validator would reject."""

import zipfile
from functools import partial

import conllu
from pages import open_sentences, open_tree, press, saved
from playwright.sync_api import expect
from projects import answers, create, give, recut, sentences, validation_errors

from prgraph.labelling.project import edits, mends
from prgraph.labelling.project.store import Project
from prgraph.labelling.project.tagsets import UNIVERSAL


def mend(page, button=None):
    press(page, "F2")
    expect(page.locator("#mend-dialog [name=words]")).to_be_focused()
    if button:
        page.get_by_role("button", name=button).click()
    return page.locator("#mend-dialog [name=words]")


def test_words_and_sentences_are_mended_and_each_step_is_undone(page, serve, tmp_path):
    site = serve(create(tmp_path / "a", sentences("voy~V al mar~N ya~X", "al fin", "junk")))
    lines = page.locator(".sentence")
    open_sentences(page, site.address, "1/2")
    mend(page).fill("a el")
    page.get_by_label("written as one token").check()
    page.get_by_label("Also in 1 other place").check()
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".multiword .spelling")).to_have_text(["al", "al"])
    press(page, "End")
    mend(page, "Start a new one here")
    expect(lines).to_have_count(4)
    expect(page.locator(".current .form")).to_have_text(["ya"])
    mend(page, "Join with the next")
    expect(page.locator(".current .form")).to_have_text(["ya", "a", "el", "fin"])
    press(page, "ArrowDown")
    mend(page, "Remove it")
    expect(lines).to_have_count(2)
    expect(page.locator("#editor-word")).to_have_text("ya")
    page.keyboard.type("V\n")
    assert saved(page, site.path) == {(0, 0): "V", (0, 3): "N", (1, 0): "V"}
    press(page, *["Control+z"] * 5)
    expect(page.locator(".form")).to_have_text(["voy", "al", "mar", "ya", "al", "fin", "junk"])


def test_an_answer_goes_to_its_word_though_another_tab_has_moved_it(page, serve, tmp_path):
    site = serve(create(tmp_path / "a", sentences("junk", "hens lay eggs")))
    open_sentences(page, site.address, "2/3")
    with site.suspended():
        site.project.record(partial(mends.remove, "1-1", "1-1")), recut(site.project, 0, 0, 1, ["hen", "s"])
        page.keyboard.type("N\n")
    assert saved(page, site.path) == {(0, 3): "N"}
    expect(page.locator(".current .form")).to_have_text(["hen", "s", "lay", "eggs"])
    expect(page.locator("#editor-word")).to_have_text("eggs")


def test_disagreements_are_settled_one_by_one(page, serve, tmp_path):
    with create(tmp_path / "a", sentences("hens lay eggs")) as project:
        project.record(partial(edits.share_out, ["A", "B"], 100))
    with Project(tmp_path / "a", author="A") as first:
        give(first, 0, 0, "N"), give(first, 0, 1, "V"), give(first, 0, 2, "N")
        give(first, 0, 2, 2, field="head"), give(first, 0, 2, "obj", field="deprel")
    site = serve(Project(tmp_path / "a", author="B"))
    open_sentences(page, site.address)
    expect(page.locator(".current .tag.none")).to_have_count(3)
    page.keyboard.type("N\nV\nV\n")
    open_tree(page, site.address, "1/3")
    page.keyboard.type("1 nmod\n")
    page.get_by_role("link", name="Progress").click()
    expect(page.locator("#agreement td")).to_have_text(["0.4067% of 3", "0%of 1", "0%"])
    assert (0, 2) not in saved(page, site.path)
    page.get_by_role("button", name="A obj of lay").click()
    page.get_by_role("button", name="B V").click()
    expect(page.locator("#disagreements-note")).to_have_text("No disagreement is left.")
    whole = site.project.whole()
    assert (answers(site.path)[0, 2], whole.values("head", 0)[2], whole.values("deprel", 0)[2]) == (
        "V",
        "2",
        "obj",
    )


def test_what_the_validator_rejects_leads_to_its_word_and_the_treebank_then_passes(page, serve, tmp_path):
    site = serve(
        create(tmp_path / "a", sentences("Hens~NOUN lay~VERB", "Unfinished"), UNIVERSAL), is_learning=True
    )
    for token, (head, relation) in enumerate([(2, "subject"), (0, "root")]):
        (
            give(site.project, 0, token, head, field="head"),
            give(site.project, 0, token, relation, field="deprel"),
        )
    page.goto(site.address + "#progress")
    expect(page.locator("#rejections li").first).to_contain_text("Level 2")
    page.locator("#rejections a").first.click()
    expect(page.locator("#arc-word")).to_have_text("Hens")
    page.keyboard.type("nsubj\n")
    page.get_by_role("link", name="Progress").click()
    expect(page.locator("#validation-note")).to_contain_text("1 finished sentence: valid at level 2.")
    page.get_by_label("Content").select_option("split")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        text = archive.read("a-train.conllu").decode()
    assert len(conllu.parse(text)) == 1 and not validation_errors(text, level=2)
