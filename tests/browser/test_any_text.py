"""Every script, tag set and screen."""

import pytest
from pages import asked, open_sentences, press, saved
from playwright.sync_api import expect
from projects import create, give, sentences

from prgraph.formats import Sentence

VIEWS = {"questions": "#question", "sentences": ".word", "progress": "#tagset tr"}


def visit_each_view(page, site):
    for view, content in VIEWS.items():
        page.goto(f"{site.address}#{view}")
        expect(page.locator(content).first).to_be_visible()
        yield view


def test_markup_in_words_and_tags_stays_text(page, serve, tmp_path):
    word, tag = "<img/src=x/onerror=alert(1)>{{7*7}}", "<b>&amp;</b>"
    project = create(tmp_path / "{{7*7}}&amp;", sentences(f"{word} {word} {word}"), {tag: "<i>", "N": ""})
    give(project, 0, 0, tag)
    for view in visit_each_view(page, serve(project)):
        for text in word, tag:
            expect(page.locator(f"#{view}")).to_contain_text(text)
        expect(page.locator("img, b, i")).to_have_count(0)
    expect(page.locator("h1")).to_have_text("{{7*7}}&amp;")


def test_right_to_left_text_runs_and_is_walked_from_the_right(page, serve, tmp_path):
    site = serve(create(tmp_path / "a", sentences("Velden קרובה אל הנהר ."), language="he"))
    page.goto(site.address)
    expect(page.locator("#question-text p")).to_have_css("direction", "rtl")
    expect(page.locator("#question-text p")).to_have_attribute("lang", "he")
    open_sentences(page, site.address)
    lefts = [word.bounding_box()["x"] for word in page.locator(".word").all()]
    assert lefts == sorted(lefts, reverse=True)
    press(page, "ArrowLeft")
    expect(page.locator("#editor-word")).to_have_text("קרובה")


@pytest.mark.parametrize(
    ("line", "from_the_left", "bracket"),
    [
        ("قالت صحيفة New York Times ( أمس ) هذا الخبر", "الخبر هذا ) أمس ( New York Times صحيفة قالت", "rtl"),
        ("we met محمد بن سلمان ( again ) there", "we met سلمان بن محمد ( again ) there", "ltr"),
    ],
    ids=["Arabic", "English"],
)
def test_a_foreign_name_reads_its_own_way_and_brackets_face_inward(
    page, serve, tmp_path, line, from_the_left, bracket
):
    open_sentences(page, serve(create(tmp_path / "a", sentences(line))).address)
    forms = sorted(page.locator(".form").all(), key=lambda form: form.bounding_box()["x"])
    assert [form.text_content() for form in forms] == from_the_left.split()
    # The browser mirrors a bracket whose direction is right to left.
    expect(page.locator(".form", has_text="(")).to_have_css("direction", bracket)


def test_an_unspaced_script_gets_no_spaces(page, serve, tmp_path):
    text = Sentence(["川", "は", "深い"], [None] * 3, space_after=[False] * 3)
    page.goto(serve(create(tmp_path / "a", [text])).address)
    expect(page.locator("#question-text")).to_have_text("川は深い")


def test_sixty_tags_fit_a_narrow_window(page, serve, tmp_path):
    tags = {f"T{number}": "a description that goes on " * 3 for number in range(60)}
    site = serve(create(tmp_path / "a", sentences(f"hens~T1 lay~T2 {'eggs' * 30} and ducks swim " * 5), tags))
    page.set_viewport_size({"width": 320, "height": 600})
    for view in visit_each_view(page, site):
        assert page.evaluate("document.documentElement.scrollWidth") <= 320, view
    page.goto(site.address)
    place, _ = asked(page)
    expect(page.locator("#question").get_by_role("option")).to_have_count(60)
    page.keyboard.type("t59\n")
    assert saved(page, site.project.path)[place] == "T59"


def test_a_screen_reader_hears_the_question_and_a_name_for_every_control(page, site):
    devtools = page.context.new_cdp_session(page)
    for view in visit_each_view(page, site):
        nodes = devtools.send("Accessibility.getFullAXTree")["nodes"]
        roles = (
            "button",
            "link",
            "combobox",
            "textbox",
            "searchbox",
            "checkbox",
            "option",
            "listbox",
            "image",
        )
        names = [
            node["name"]["value"] for node in nodes if not node["ignored"] and node["role"]["value"] in roles
        ]
        assert len(names) > 20 and all(names), view
    page.goto(site.address)
    (sentence, token), tags = asked(page)
    word = site.project.state().word(sentence, token)
    expect(page.get_by_role("combobox", name=f"Tag of {word}")).to_be_focused()
    expect(page.locator("[aria-live]")).to_contain_text(f"Suggested: {tags[0]}.")
    expect(page.locator("#question").get_by_role("option", selected=True)).to_contain_text(tags[0])
