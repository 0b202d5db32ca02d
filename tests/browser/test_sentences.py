"""The sentences view."""

import re

import conllu
import pytest
from pages import RAW, open_sentences, press, saved, shown_tags
from playwright.sync_api import expect
from projects import create, example, give, sentences, sheet, take_in, treebank

from prgraph.cli import main


def test_correcting_accepting_and_unchecking(page, site):
    open_sentences(page, site.address, "28/2")
    shown = shown_tags(page)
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


def test_a_phrase_is_found_and_a_reload_keeps_the_search_the_filter_and_the_place(page, serve, tmp_path):
    site = serve(
        create(tmp_path / "a", sentences("New York~N is~V", "a new house in York", "in new york now"))
    )
    open_sentences(page, site.address)
    page.get_by_label("Show").select_option("unchecked")
    page.get_by_role("searchbox").fill("New York")
    page.get_by_role("searchbox").press("Enter")
    expect(page.locator("#sentence-list mark")).to_have_text(["New", "York", "new", "york"])
    expect(page.locator("#editor").get_by_role("combobox")).to_be_focused()
    press(page, "ArrowDown", "ArrowRight")
    expect(page).to_have_url(re.compile("#sentences/3/3"))
    page.reload()
    expect(page.locator("#editor-word")).to_have_text("york")
    expect(page.locator("#sentence-list mark")).to_have_count(4)
    expect(page.get_by_label("Show")).to_have_value("unchecked")


def test_accepting_after_correcting_the_last_word_accepts_that_sentence(page, site):
    open_sentences(page, site.address, "28/1")
    press(page, "End")
    page.keyboard.type("sym\n")
    shown = shown_tags(page)
    press(page, "Shift+Enter")
    assert shown[-1] == "SYM" and saved(page, site.path, RAW) == {
        (27, at): tag for at, tag in enumerate(shown)
    }


@pytest.mark.parametrize("by_key", [False, True])
def test_accepting_a_sentence_keeps_the_tag_that_is_typed(page, site, by_key):
    open_sentences(page, site.address, "28/1")
    page.keyboard.type("intj")
    press(page, "Shift+Enter") if by_key else page.get_by_role("button", name="Accept sentence").click()
    saved(page, site.path)
    first, *others = site.project.state().checked(27)
    assert first == "INTJ" and all(others)


def test_a_tag_that_is_being_typed_does_not_overwrite_a_sheets_unseen(page, site):
    open_sentences(page, site.address, "28/1")
    page.keyboard.type("in")
    with page.expect_response("**/api/sentences*"):
        take_in(site.project, sheet(site.project, {(27, 0): "SYM"}))
    page.keyboard.type("tj\n")
    expect(page.locator("#problems")).to_contain_text("set to SYM elsewhere")
    expect(page.locator(".current .tag").first).to_have_text("SYM")


def test_accepting_just_after_an_undo_ticks_only_what_is_checked(page, site):
    open_sentences(page, site.address, "28/1")
    shown = {(27, token): tag for token, tag in enumerate(shown_tags(page))}
    with site.suspended():
        press(page, "Shift+Enter", "Control+z")
        expect(page.locator(".current .complete")).to_have_count(0)
        press(page, "Shift+Enter")
    assert saved(page, site.path, RAW) == shown
    expect(page).to_have_url(re.compile("#sentences/29/1"))
    page.reload()
    expect(page.locator("#editor").get_by_role("combobox")).to_be_focused()
    with site.suspended():  # This time, only the server knows what the undo takes back.
        press(page, "Control+z", "Shift+Enter")
        expect(page.locator("#last-step")).to_contain_text("Not accepted")
    assert saved(page, site.path, RAW) == {}
    expect(page.locator(".current .tag.machine")).to_have_count(len(shown))


def numbers(page):
    return [int(text.rstrip("✓")) - 1 for text in page.locator(".sentence-number").all_text_contents()]


@pytest.mark.parametrize("show", ["unchecked", "suggested"])
def test_paging_skips_and_repeats_no_sentence(page, site, show):
    page.goto(f"{site.address}#sentences?show={show}")
    expect(page.locator("#editor").get_by_role("combobox")).to_be_focused()
    seen = numbers(page)
    press(page, *["Shift+Enter"] * 19)
    saved(page, site.path)
    site.learn()
    for key, part in ("Shift+Enter", "21–40"), ("PageDown", "41–60"):
        press(page, key)
        expect(page.locator("#found")).to_contain_text(part)
        seen += numbers(page)
    assert sorted(seen) == list(range(RAW, RAW + 60))


def test_a_search_among_the_most_useful_covers_the_whole_text(page, site):
    page.goto(f"{site.address}#sentences?show=suggested&word=*")
    expect(page.locator("#found")).to_have_text("1–20 of 85 sentences")


@pytest.mark.parametrize(
    ("token", "more", "typed", "expected"),
    [
        (4, 1, "loc", "O B-LOC I-LOC I-LOC B-LOC I-LOC"),
        (4, 0, "iper", "O B-LOC I-LOC I-LOC B-PER O"),
        (2, 0, "iper", "O B-PER I-PER I-PER O O"),
        (1, 0, "bper", "O B-PER I-PER I-PER O O"),
        (1, 0, "O", "O O B-LOC I-LOC O O"),
        (0, 1, "per", "B-PER I-PER B-LOC I-LOC O O"),
    ],
)
def test_a_span_is_edited_as_a_span(page, serve, tmp_path, token, more, typed, expected):
    text = sentences("in~O New~B-LOC Velden~I-LOC Bay~I-LOC now~O too~O")
    site = serve(create(tmp_path / "a", text, ["O", "B-LOC", "I-LOC", "B-PER", "I-PER"]))
    open_sentences(page, site.address, f"1/{token + 1}")
    press(page, *["Shift+ArrowRight"] * more)
    page.keyboard.type(f"{typed}\n")
    assert list(saved(page, site.path).values()) == shown_tags(page) == expected.split()


def test_a_lemma_goes_to_every_selected_word_and_outlasts_a_reload(page, serve, tmp_path):
    site = serve(create(tmp_path / "a", treebank()))
    open_sentences(page, site.address)
    press(page, "Shift+ArrowRight", "Tab")
    page.keyboard.type("both")
    page.reload()
    expect(page.locator(".sentence").first.locator(".lemma")).to_have_text(["both", "both", "at"])
    saved(page, site.path)
    assert site.project.state().values("lemma", 0) == ["both", "both", "at"]


def test_lemmas_and_features_are_corrected_and_exported(page, serve, tmp_path, capsys):
    site = serve(create(tmp_path / "a", sentences("hens~N lay~V")))
    open_sentences(page, site.address)
    page.get_by_label("Lemmas and features").check()
    page.keyboard.press("Tab")
    page.keyboard.type("hen")
    page.keyboard.press("Tab")
    page.keyboard.type("plural\n")
    expect(page.locator("#problems")).to_contain_text("'plural' is not a feature")
    page.get_by_role("textbox", name="Features").fill("Number=Plur Case=Nom")
    press(page, "Enter")
    saved(page, site.project.path)
    expect(page.locator("#problems")).to_be_empty()
    main(["export", str(site.project.path), "--checked"])
    word = conllu.parse(capsys.readouterr().out)[0][0]
    assert (word["lemma"], list(word["feats"].items())) == ("hen", [("Case", "Nom"), ("Number", "Plur")])


def test_machine_lemmas_and_features_count_once_they_are_accepted(page, serve, tmp_path):
    site = serve(create(tmp_path / "a", [*treebank(), *sentences("goats~N walk~V at~X")]), is_learning=True)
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


def test_a_sentence_is_not_ticked_while_a_corrected_word_waits_for_its_lemma(page, serve, tmp_path):
    site = serve(create(tmp_path / "a", [*treebank(), *sentences("goats~N walk~N at~X", "hens")]), True)
    open_sentences(page, site.address, "5/2")
    expect(page.locator(".current .lemma.machine")).to_have_count(3)
    with site.adviser.training:
        page.keyboard.type("V\n")
        press(page, "Shift+Enter")
        saved(page, site.path)
        expect(page.locator("#editor-word")).to_have_text("walk")
        expect(page.locator(".current .complete")).to_have_count(0)
        assert site.project.state().values("feats", 4) == ["Number=Plur", None, "_"]
    expect(page.locator(".current .lemma.machine")).to_have_text(["walk"])
    press(page, "Shift+Enter")
    expect(page.locator("#editor-word")).to_have_text("hens")
    saved(page, site.path)
    assert site.project.state().values("feats", 4)[1] == "Tense=Pres"


def test_an_export_holds_the_tags_that_the_page_shows(page, serve, tmp_path, capsys):
    site = serve(example(tmp_path / "a"))
    for sentence in range(RAW, RAW + 3):
        give(site.project, sentence, 1, "VERB")
        site.learn()
    open_sentences(page, site.address, "41/1")
    main(["export", str(site.path)])
    exported = [
        word["upos"] for sentence in conllu.parse(capsys.readouterr().out)[40:60] for word in sentence
    ]
    assert shown_tags(page, ".sentence") == exported
