"""The progress view."""

from pages import saved
from playwright.sync_api import expect
from projects import answers, give

from prgraph import read_sentences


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
    page.goto(site.address + "#progress")
    expect(page.get_by_role("img", name="From 70% (60% to 80%) after 100 answers")).to_be_visible()
    slip = page.locator("#slips li").filter(has=page.locator("a[href='#sentences/1/1']"))
    slip.get_by_role("button", name="Change to DET").click()
    expect(slip).to_have_count(0)
    page.get_by_label("Content").select_option("complete")
    page.get_by_label("Format").select_option("xlsx")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    download.value.save_as(path := tmp_path / download.value.suggested_filename)
    exported = list(read_sentences(path))
    assert (path.name, len(exported), exported[0].tags[0]) == ("example.xlsx", 25, "DET")
