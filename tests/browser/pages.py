"""Reading the labelling page, for the browser tests."""

from playwright.sync_api import expect
from projects import answers

RAW = 25  # The example's first sentence without tags.


def asked(page):
    """The place of the question on the screen, and its numbered tags."""
    expect(page.locator("#question")).to_be_visible()
    _, sentence, token = page.locator("#question-place").get_attribute("href").split("/")
    return (int(sentence) - 1, int(token) - 1), page.locator("#question .row .name").all_text_contents()


def expect_asked(page, place):
    href = f"#sentences/{place[0] + 1}/{place[1] + 1}"
    expect(page.locator("#question:not([aria-busy]) #question-place")).to_have_attribute("href", href)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def saved(page, path, after=0):
    """The file's answers in the sentences from `after` on, once the page says that all is saved."""
    expect(page.locator("#saving")).to_have_text("Saved")
    return {place: tag for place, tag in answers(path).items() if place[0] >= after}


def open_sentences(page, address, place="1/1"):
    page.goto(f"{address}#sentences/{place}")
    expect(page.locator("#editor").get_by_role("combobox")).to_be_focused()


def shown_tags(page, sentence=".current"):
    return [chip.split(",")[0] for chip in page.locator(f"{sentence} .tag").all_text_contents()]


def open_tree(page, address, place):
    page.goto(f"{address}#trees/{place}")
    expect(page.locator("#arc-input")).to_be_focused()


def shown_heads(page):
    return page.locator("#tree-rows li").evaluate_all("rows => rows.map(row => Number(row.dataset.head))")
