"""The progress view."""

from pages import RAW, press, saved
from playwright.sync_api import expect
from projects import answers, create, give, retag, sentences, sheet, take_in

from prgraph import read_sentences
from prgraph.labelling.project.history import history


def test_tags_are_added_renamed_merged_and_restored(page, site):
    def dialog(button, name=None, into=None):
        page.get_by_role("button", name=button, exact=True).click()
        if into:
            page.get_by_label("Give its answers to").select_option(label=into)
        else:
            page.get_by_label("Name", exact=True).fill(name)
        page.get_by_role("button", name="Save").click()

    before = answers(site.project.path)
    page.goto(site.address + "#progress")
    dialog("Add a tag", "NOUN")
    expect(page.get_by_role("dialog")).to_contain_text("two tags would be named 'NOUN'")
    page.keyboard.press("Escape")
    dialog("Add a tag", "IDEO")
    dialog("Rename NOUN", "N")
    dialog("Merge PROPN", into="N")
    expect(page.get_by_role("dialog")).to_be_hidden()
    assert answers(site.project.path) == {
        at: "N" if tag in ("NOUN", "PROPN") else tag for at, tag in before.items()
    }
    page.get_by_role("button", name="Undo: Merged PROPN into N").click()
    assert saved(page, site.project.path) == {at: "N" if tag == "NOUN" else tag for at, tag in before.items()}
    assert "IDEO" in site.project.state().tags


def test_the_estimate_is_drawn_a_slip_put_right_and_the_text_downloaded(page, site, tmp_path):
    for row in (100, 0.7, 0.6, 0.8), (150, 0.85, 0.8, 0.9):
        site.project.add_estimate(*row)
    give(site.project, 0, 0, "VERB")
    site.adviser.want_review()
    site.learn()
    page.goto(site.address + "#progress")
    expect(page.get_by_role("img", name="From 70% (60% to 80%) after 100 answers")).to_be_visible()
    slip = page.locator("#slips li").filter(has=page.locator("a[href='#sentences/1/1']"))
    slip.get_by_role("button", name="Change to DET").click()
    expect(slip).to_have_class("settled")
    page.get_by_label("Content").select_option("complete")
    page.get_by_label("Format").select_option("xlsx")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    download.value.save_as(path := tmp_path / download.value.suggested_filename)
    exported = list(read_sentences(path))
    assert (path.name, len(exported), exported[0].tags[0]) == ("example.xlsx", 25, "DET")


def test_a_double_click_settles_one_slip_and_undoes_one_step(page, site):
    for sentence, tag in enumerate(["NOUN", "VERB", "ADJ", "DET"]):
        give(site.project, sentence, len(site.project.state().tokens[sentence]) - 1, tag)
    site.adviser.want_review()
    site.learn()
    page.goto(site.address + "#progress")
    rows, steps = page.locator("#slips li"), page.locator("#history li")
    expect(rows.nth(2)).to_be_visible()
    listed = rows.all_text_contents()
    for number, name in enumerate(["Change to", "Keep"]):
        rows.nth(number).get_by_role("button", name=name).dblclick(delay=100)
        expect(steps).to_have_count(5 + number)
    assert rows.all_text_contents() == listed
    steps.first.get_by_role("button", name="Undo").dblclick(delay=100)
    saved(page, site.path)
    assert [step.is_undone for step in history(site.project.state(), 9)] == [True] + [False] * 5


def test_a_tag_that_was_merged_meanwhile_does_not_pass_its_new_name_on(page, site):
    page.goto(site.address + "#progress")
    page.get_by_role("button", name="Rename PART").click()
    page.get_by_label("Name", exact=True).fill("PRT")
    retag(site.project, "PART", into="VERB")
    expect(page.locator("#tagset tr")).to_have_count(16)
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("dialog")).to_contain_text("PART has been merged into VERB since")
    assert "VERB" in site.project.state().tags


def test_a_sheet_is_redone_and_an_old_merge_is_within_reach(page, site):
    retag(site.project, "PROPN", into="NOUN")
    for sentence in range(RAW, RAW + 12):
        give(site.project, sentence, 0, "X")
    take_in(site.project, sheet(site.project, {(RAW, 1): "X", (RAW, 2): "X"}))
    before = answers(site.path)
    page.goto(site.address + "#progress")
    expect(page.locator("#history li")).to_have_count(10)
    press(page, "Control+z")
    assert len(saved(page, site.path)) == len(before) - 2
    page.get_by_role("button", name="Redo: Took in 2 answers").click()
    assert saved(page, site.path) == before
    page.get_by_role("button", name="Show earlier ones").click()
    expect(page.locator("#history li")).to_have_count(14)
    page.get_by_label("Only sheets, mends and the tag set").check()
    expect(page.locator("#history li")).to_have_count(2)
    page.get_by_role("button", name="Undo: Merged PROPN").click()
    assert "PROPN" in saved(page, site.path).values()


def test_the_header_drops_an_estimate_whose_answers_are_undone(page, serve, tmp_path):
    site = serve(create(tmp_path / "a", sentences("hens lay eggs")))
    take_in(site.project, sheet(site.project, {(0, 0): "N", (0, 1): "V"}))
    site.project.add_estimate(2, 0.83, 0.7, 0.9)
    page.goto(site.address + "#progress")
    expect(page.locator("#tally")).to_have_text("2 answers · about 83% right")
    page.get_by_role("button", name="Undo: Took in").click()
    expect(page.locator("#tally")).to_have_text("0 answers")


def test_a_download_waits_for_the_answers_that_are_on_their_way(page, site):
    page.goto(f"{site.address}#sentences/1/1")
    expect(page.locator("#editor").get_by_role("combobox")).to_be_focused()
    page.route("**/api/steps", lambda route: route.abort())
    page.keyboard.type("intj\n")
    page.get_by_role("link", name="Progress").click()
    page.get_by_label("Content").select_option("checked")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
        expect(page.locator("#export-note")).to_contain_text("Saving your answers first")
        page.unroute("**/api/steps")
    assert next(read_sentences(download.value.path(), format="conllu")).tags[0] == "INTJ"
