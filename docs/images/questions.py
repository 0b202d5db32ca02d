"""Takes questions.png and trees.png, from the example text. Needs the `browser` extra and `chromium`."""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

HERE = Path(__file__).parent
TEXTS = [HERE.parent / "example" / name for name in ("tagged.tsv", "raw.txt")]
TREES = [
    "2 det, 3 nsubj, 0, 5 det, 3 obl, 3 punct",
    "3 det, 3 amod, 4 nsubj, 0, 4 obj, 8 case, 8 det, 4 obl, 4 punct",
    "2 nsubj, 0, 2 obj, 6 case, 6 det, 2 obl, 2 punct",
    "3 det, 3 amod, 5 nsubj, 5 cop, 0, 5 punct",
]

with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
    label = [sys.executable, "-m", "prgraph", "label", Path(folder, "village.project")]
    subprocess.run([*label, "--text", *TEXTS, "--tags", "upos", "--language", "en"], check=True)
    with subprocess.Popen([*label, "--no-browser"], stdout=subprocess.PIPE, text=True) as server:
        try:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(viewport={"width": 1200, "height": 744}, device_scale_factor=1.5)
            page.goto(re.search(r"http\S+", server.stdout.readline())[0])
            question, uses = page.locator("#question"), page.locator("#uses li")
            question.wait_for(timeout=300_000)
            while uses.count() < 3 or page.locator("#spot-check").is_visible():
                page.keyboard.press("ArrowRight")
                question.wait_for()
            page.wait_for_timeout(6000)  # Until the note of the last skip has faded.
            page.screenshot(path=HERE / "questions.png")
            page.get_by_role("link", name="Trees").click()
            for number, arcs in enumerate(TREES, 1):
                page.get_by_text(f"Sentence {number} of").wait_for()
                page.keyboard.type(arcs.replace(", ", "\n") + "\n", delay=30)
                page.keyboard.press("PageDown")
            page.wait_for_timeout(30_000)  # Until the parser has learnt from them.
            page.keyboard.type("\n\n", delay=500)
            page.wait_for_timeout(6000)
            page.set_viewport_size({"width": 1200, "height": 484})
            page.screenshot(path=HERE / "trees.png")
        finally:
            server.terminate()
