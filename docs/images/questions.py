"""Takes questions.png, from the example text. Needs the `browser` extra, and `chromium` on the PATH."""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

HERE = Path(__file__).parent
TEXTS = [HERE.parent / "example" / name for name in ("tagged.tsv", "raw.txt")]

with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
    label = [sys.executable, "-m", "prgraph", "label", Path(folder, "village.project")]
    subprocess.run([*label, "--text", *TEXTS, "--tags", "upos", "--language", "en"], check=True)
    with subprocess.Popen([*label, "--no-browser"], stdout=subprocess.PIPE, text=True) as server:
        try:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(viewport={"width": 1200, "height": 712}, device_scale_factor=1.5)
            page.goto(re.search(r"http\S+", server.stdout.readline())[0])
            question, uses = page.locator("#question"), page.locator("#uses li")
            question.wait_for(timeout=300_000)
            while uses.count() < 3 or page.locator("#spot-check").is_visible():
                page.keyboard.press("ArrowRight")
                question.wait_for()
            page.wait_for_timeout(6000)  # Until the note of the last skip has faded.
            page.screenshot(path=HERE / "questions.png")
        finally:
            server.terminate()
