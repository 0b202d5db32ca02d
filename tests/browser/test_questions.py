"""The questions view, and all that may happen between a key press and the disk."""

import re
import resource
import signal
import subprocess
import sys
from contextlib import contextmanager

from pages import asked, press, saved
from playwright.sync_api import expect
from projects import answers, example

RAW = 25  # The example's first sentence without tags.


@contextmanager
def command(path):
    arguments = [sys.executable, "-m", "prgraph", "label", path, "--no-browser"]
    # A shell's background jobs ignore SIGINT, and their children would too.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as process:
        signal.signal(signal.SIGINT, before)
        try:
            yield process, re.search(r"http://127\.0\.0\.1:\d+/", process.stdout.readline())[0]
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
    expect(page.locator("#question-place")).to_have_attribute(
        "href", f"#sentences/{skipped[0] + 1}/{skipped[1] + 1}"
    )
    assert saved(page, site.project.path, RAW) == expected
    assert not site.project.state().skipped


def test_keys_do_not_wait_for_training(page, site):
    page.goto(site.address)
    asked(page)
    with site.adviser.training:
        for _ in range(30):
            asked(page)
            press(page, "Enter")
        assert len(saved(page, site.project.path, RAW)) == 30


def test_a_second_tab_moves_past_what_the_first_answered(page, site):
    other = page.context.new_page()
    for tab in page, other:
        tab.goto(site.address)
    assert (first := asked(page)[0]) == asked(other)[0]
    page.keyboard.type("sym\n")
    expect(other.locator("#question-place")).not_to_have_attribute(
        "href", f"#sentences/{first[0] + 1}/{first[1] + 1}"
    )
    second, _ = asked(other)
    other.keyboard.type("intj\n")
    assert saved(other, site.project.path, RAW) == {first: "SYM", second: "INTJ"}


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
        expect(page.get_by_role("alert").first).to_contain_text("the project cannot be written")
        expect(page.locator("#saving")).to_have_text("Not saved")
    answer()
    expect(page.get_by_role("alert").first).to_contain_text(re.compile("does not answer.*holds 2 changes"))
    reopened = page.context.new_page()
    page.close()
    assert len(expected.keys() & answers(path).keys()) == 1
    with command(path) as (process, again):
        assert again == address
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
        """async ([address, project]) => {
          const body = JSON.stringify({ key: "k", do: "skip", sentence: 0, token: 0 });
          const headers = { "X-Prgraph-Project": project, "Content-Type": "application/json" };
          const tries = await Promise.allSettled([
            fetch(address),
            fetch(`${address}api/search`, { headers }),
            fetch(`${address}api/steps`, { method: "POST", body, headers }),
            fetch(`${address}api/steps`, { method: "POST", body, mode: "no-cors" }),
          ]);
          return tries.map(({ status }) => status);
        }""",
        [site.address, site.project.identifier],
    )
    assert outcomes == ["rejected"] * 4
    assert site.project.state().revision == 1
