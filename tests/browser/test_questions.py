"""The questions view, and all that may happen between a key press and the disk."""

import os
import re
import resource
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from datetime import datetime, timedelta

from pages import RAW, asked, expect_asked, press, saved
from playwright.sync_api import expect
from projects import answers, create, example, give, sentences, sheet, take_in


@contextmanager
def command(path):
    arguments = [sys.executable, "-m", "prgraph", "label", path, "--no-browser"]
    # A shell's background jobs ignore SIGINT, and their children would too.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    settings = os.environ | {"XDG_CONFIG_HOME": str(path.parent)}
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True, env=settings) as process:
        signal.signal(signal.SIGINT, before)
        try:
            yield process, re.search(r"http://127\.0\.0\.1:\d+/\S+", process.stdout.readline())[0]
        finally:
            process.kill()


def test_one_key_accepts_picks_skips_or_undoes(page, site):
    page.goto(site.address)
    first, tags = asked(page)
    expected = {first: tags[0]}
    press(page, "Enter")
    second, tags = asked(page)
    expected[second] = tags[1]
    press(page, "2")
    skipped, _ = asked(page)
    press(page, "ArrowRight")
    typed, _ = asked(page)
    page.keyboard.type("intj\n")
    assert saved(page, site.project.path, RAW) == expected | {typed: "INTJ"}
    assert site.project.state().skipped == {skipped}

    press(page, "ArrowLeft")
    assert asked(page)[0] == typed
    assert saved(page, site.project.path, RAW) == expected
    page.reload()
    asked(page)
    press(page, "Control+z")
    expect_asked(page, skipped)
    assert saved(page, site.project.path, RAW) == expected
    assert not site.project.state().skipped


def test_keys_do_not_wait_for_training(page, serve, tmp_path):
    site = serve(example(tmp_path / "a"), is_learning=True)
    page.goto(site.address)
    asked(page)
    with site.adviser.training:
        for _ in range(30):
            asked(page)
            press(page, "Enter")
        assert len(saved(page, site.project.path, RAW)) == 30


def test_a_question_that_a_sheet_answers_stays_under_the_hand_that_is_typing(page, site):
    page.goto(site.address)
    place, _ = asked(page)
    page.keyboard.type("in")
    take_in(site.project, sheet(site.project, {place: "SYM"}))
    expect(page.locator("#question-note")).to_contain_text("Meanwhile tagged SYM")
    assert asked(page)[0] == place
    page.keyboard.type("tj\n")
    expect(page.locator("#problems")).to_contain_text(
        re.compile("Not saved: .* as INTJ.*set to SYM elsewhere")
    )
    assert saved(page, site.path, RAW) == {place: "SYM"}
    page.get_by_role("button", name="Use mine").click()
    assert saved(page, site.path, RAW) == {place: "INTJ"}
    expect(page.locator("#problems")).to_be_empty()


def test_a_second_tab_is_told_what_the_first_answered_and_leaves_it_so(page, site):
    other = page.context.new_page()
    for tab in page, other:
        tab.goto(site.address)
    assert (first := asked(page)[0]) == asked(other)[0]
    page.keyboard.type("sym\n")
    expect(other.locator("#question-note")).to_contain_text("SYM")
    press(other, "ArrowRight")
    second, _ = asked(other)
    other.keyboard.type("intj\n")
    assert saved(other, site.path, RAW) == {first: "SYM", second: "INTJ"}
    expect(page.locator("#tally")).to_contain_text("186 answers")
    press(page, "ArrowLeft")
    assert saved(page, site.path, RAW) == {second: "INTJ"}
    assert not site.project.state().skipped


def test_answers_held_through_a_restart_are_undone_on_their_own_card_and_overwrite_no_sheet(page, site):
    page.goto(site.address)
    asked(page)
    site.stop()
    cards = []
    for _ in range(3):
        cards.append(asked(page))
        press(page, "Enter")
    expect(page.locator("#problems")).to_contain_text("holds 3 changes")
    page.goto("about:blank")
    (first, _), (second, tags), (third, others) = cards
    take_in(site.project, sheet(site.project, {first: "SYM"}))
    site.restart()
    page.goto(site.address)
    asked(page)
    press(page, "ArrowLeft")
    assert asked(page) == cards[2]
    press(page, "2")
    assert saved(page, site.path, RAW) == {first: "SYM", second: tags[0], third: others[1]}
    page.reload()
    expect(page.locator("#problems")).to_contain_text("set to SYM elsewhere")
    asked(page)
    press(page, "ArrowLeft")
    assert asked(page) == cards[2]


def test_a_digit_with_no_suggestion_beside_it_is_no_tag(page, site):
    """NUM is described by "2013"."""
    give(site.project, RAW, 1, "SYM")
    page.goto(site.address)
    asked(page)
    with site.suspended():
        press(page, "ArrowLeft", "Enter", "2", "Enter")
    expect_asked(page, (RAW, 1))
    assert saved(page, site.path, RAW) == {}
    give(site.project, 0, 0, "SYM")
    page.reload()
    asked(page)
    press(page, "ArrowLeft")
    expect_asked(page, (0, 0))
    press(page, "2", "Enter")
    expect(page.get_by_role("combobox")).to_have_value("")
    page.keyboard.type("intj\n")
    assert saved(page, site.path)[0, 0] == "INTJ"


def test_an_undo_is_redone_with_or_without_caps_lock(page, site):
    page.goto(site.address)
    place, tags = asked(page)
    press(page, "Enter")
    following, _ = asked(page)
    for redo in "Control+Shift+z", "Control+Y":
        press(page, "Control+Z")
        assert (asked(page)[0], saved(page, site.path, RAW)) == (place, {})
        press(page, redo)
        assert (asked(page)[0], saved(page, site.path, RAW)) == (following, {place: tags[0]})


def test_a_double_click_answers_one_question(page, site):
    page.goto(site.address)
    place, tags = asked(page)
    page.get_by_role("button", name="Accept").dblclick()
    assert saved(page, site.path, RAW) == {place: tags[0]}


def test_school_names_find_their_tags(page, site):
    page.goto(site.address)
    asked(page)
    for typed, expected in (
        ("article", {"DET"}),
        ("preposition", {"ADP"}),
        ("conjunction", {"CCONJ", "SCONJ"}),
    ):
        page.get_by_role("combobox").fill(typed)
        assert set(asked(page)[1][: len(expected)]) == expected


def test_a_suspended_server_is_told_of_within_five_seconds(page, site):
    page.clock.install()
    page.goto(site.address)
    place, tags = asked(page)
    page.clock.pause_at(datetime.now() + timedelta(hours=1))
    with site.suspended():
        with page.expect_request("**/api/status*"):
            page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
        press(page, "Enter")
        expect(page.locator("#saving")).to_have_text("Saving")
        page.clock.run_for(4000)  # The rest is the pause between two polls.
        expect(page.locator("#saving")).to_have_text("Not saved")
        expect(page.locator("#problems")).to_contain_text("the server does not answer")
    assert saved(page, site.path, RAW) == {place: tags[0]}
    expect(page.locator("#problems")).to_be_empty()


def test_the_queue_outlasts_a_restart_and_an_empty_one_says_why(page, site):
    page.goto(site.address)
    asked(page)
    site.restart()
    for count in range(185, 188):
        press(page, "Enter")
        expect(page.locator("#tally")).to_contain_text(f"{count} answers")
    site.stop()
    for _ in range(2):  # A reply that was on its way may bring another question.
        press(page, *["Enter"] * 26)
        expect(page.locator("#saving")).to_have_text("Not saved")
    expect(page.locator("#no-question")).to_contain_text("once the server answers")


def test_a_backup_that_is_restored_is_told_of_and_shown(page, site):
    shutil.copy(site.path, backup := site.path.with_name("backup"))
    page.goto(site.address)
    asked(page)
    press(page, "Enter", "Enter")
    expect(page.locator("#tally")).to_contain_text("186 answers")
    shutil.copy(backup, site.path)
    page.get_by_role("button", name="Show what it holds").click()
    expect(page.locator("#tally")).to_contain_text("184 answers")
    place, tags = asked(page)
    press(page, "Enter")
    expect(page.locator("#tally")).to_contain_text("185 answers")
    assert saved(page, site.path, RAW) == {place: tags[0]}


def test_an_answer_inside_a_span_leaves_a_legal_one(page, serve, tmp_path):
    text = sentences("in~O Velden Bay~I-LOC", "Ann~B-PER sings~O")
    site = serve(create(tmp_path / "a", text, ["O", "B-LOC", "I-LOC", "B-PER", "I-PER"]))
    page.goto(site.address)
    for typed, expected in ("iper", ["O", "B-PER", "I-PER"]), ("O", ["O", "O", "B-LOC"]):
        expect_asked(page, (0, 1))
        page.keyboard.type(f"{typed}\n")
        saved(page, site.path)
        assert site.project.state().checked(0) == expected
        press(page, "Control+z")


def test_a_full_disk_a_kill_and_a_closed_tab_lose_nothing(page, tmp_path):
    example(path := tmp_path / "a.project").close()
    expected = {}

    def answer():
        place, tags = asked(page)
        expected[place] = tags[0]
        press(page, "Enter")

    with command(path) as (process, address):
        page.goto(address)
        expect(page.locator("#question")).to_be_visible(timeout=120_000)
        answer()
        assert saved(page, path, RAW) == expected
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (0, 0))
        answer()
        expect(page.locator("#problems")).to_contain_text("the project cannot be written")
        expect(page.locator("#saving")).to_have_text("Not saved")
    answer()
    expect(page.locator("#problems")).to_contain_text(re.compile("does not answer.*holds 2 changes"))
    reopened = page.context.new_page()
    page.close()
    assert len(expected.keys() & answers(path).keys()) == 1
    with command(path) as (process, again):
        assert again == address
        assert reopened.goto(address.partition("?")[0]).status == 403
        reopened.goto(address)
        expect(reopened.locator("#tally")).to_contain_text("187 answers")
        assert saved(reopened, path, RAW) == expected
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 0


def test_another_site_can_neither_read_nor_change_the_project(page, site, host):
    def stranger(_, respond):
        respond("200 OK", [("Content-Type", "text/html")])
        return [b"<title>Another site</title>"]

    page.goto(host(stranger))
    outcomes = page.evaluate(
        """async ([address, token]) => {
          const body = JSON.stringify({ key: "k", do: "skip", sentence: 0, token: 0 });
          const headers = { "X-Prgraph-Token": token, "Content-Type": "application/json" };
          const tries = await Promise.allSettled([
            fetch(`${address}?token=${token}`),
            fetch(`${address}api/search`, { headers }),
            fetch(`${address}api/steps`, { method: "POST", body, headers }),
            fetch(`${address}api/steps`, { method: "POST", body, mode: "no-cors" }),
          ]);
          return tries.map(({ status }) => status);
        }""",
        site.address.split("?token="),
    )
    assert outcomes == ["rejected"] * 4
    assert site.project.state().revision == 1
