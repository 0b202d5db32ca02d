"""Milliseconds from the key that fixes an arc to the tree parsed again and drawn, in a 40-word sentence.

    python benchmarks/reparsing.py [MIRROR]

It runs `prgraph label` and Chromium, on Dutch with 100 checked trees. Saving the step to disk is included.
It needs the `browser` extra, and `chromium` on the PATH.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

from prgraph.formats import Sentence
from prgraph.study.datasets.obtain import obtain
from prgraph.study.morphology.samples import read_treebank, save_conllu

LANGUAGE, TREES, WORDS = "nl_ud", 100, 40
# Resolves in the frame after the first tree that has so many checked heads.
STOPWATCH = """(count) => void (window.lap = new Promise((resolve) => {
  let start;
  addEventListener("keydown", (event) => (start = event.timeStamp), { capture: true, once: true });
  const json = Response.prototype.json;
  Response.prototype.json = async function () {
    const content = await json.call(this);
    if (content.tree?.checked.head.filter(Boolean).length === count) {
      Response.prototype.json = json;
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
    }
    return content;
  };
}))"""


def main(mirror: str | None = None) -> None:
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        obtain(LANGUAGE, folder := Path(scratch, LANGUAGE), mirror)
        treebank = read_treebank(LANGUAGE, folder, {}, None)
        gold = next(each for each in treebank[TREES:] if len(each.tokens) == WORDS)
        raw = [
            Sentence(each.tokens, [None] * len(each.tokens)) for each in treebank[TREES:] if each is not gold
        ]
        save_conllu(
            [Sentence(gold.tokens, gold.tags), *treebank[:TREES], *raw], text := Path(scratch, "a.conllu")
        )
        label = [sys.executable, "-m", "prgraph", "label", Path(scratch, "a.project")]
        subprocess.run([*label, "--text", text], check=True, stdout=subprocess.DEVNULL)
        with subprocess.Popen([*label, "--no-browser"], stdout=subprocess.PIPE, text=True) as server:
            try:
                page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
                page.goto(re.search(r"http\S+", server.stdout.readline())[0] + "#trees/1/1")
                page.locator(".arc.machine").first.wait_for(state="attached", timeout=600_000)
                laps = []
                for count, arc in enumerate(
                    zip(gold.columns["head"], gold.columns["deprel"], strict=True), 1
                ):
                    page.keyboard.type(" ".join(arc))
                    page.wait_for_timeout(500)
                    page.evaluate(STOPWATCH, count)
                    page.keyboard.press("Enter")
                    laps.append(page.evaluate("window.lap"))
            finally:
                server.terminate()
    median, slow, slowest = np.percentile(laps, [50, 90, 100])
    print(
        f"{len(laps)} arcs: median {median:.0f} ms, 90th percentile {slow:.0f} ms, slowest {slowest:.0f} ms"
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
