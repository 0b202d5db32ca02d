"""Time and memory of `prgraph train --predict` and `tag`, beside the UPOS-only model in the same run.

    python benchmarks/morphology.py [MIRROR]

It takes 100 Greek sentences, 50,000 raw tokens and 10,000 new ones.
"""

import sys
import tempfile
from itertools import accumulate
from pathlib import Path

from speed_timing import run_python

from prgraph.study.datasets.obtain import obtain
from prgraph.study.morphology.samples import read_treebank, save_conllu

LABELLED, RAW_TOKENS, NEW_TOKENS = 100, 50_000, 10_000


def measured(*arguments: object) -> tuple[float, float]:
    """The command's CPU seconds and peak megabytes."""
    _, seconds, peak = run_python("-m", "prgraph", *arguments)
    return seconds, 1000 * peak


def main(mirror: str | None = None) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        labelled, few, raw, new, model = (
            Path(scratch, name) for name in ("a.conllu", "b.conllu", "raw.txt", "new.txt", "model")
        )
        obtain("el", Path(scratch, "el"), mirror)
        treebank = read_treebank("el", Path(scratch, "el"), {}, None)
        save_conllu(treebank[:LABELLED], labelled)
        save_conllu(treebank[:10], few)
        for path, sentences, tokens in (
            (raw, treebank[LABELLED:], RAW_TOKENS),
            (new, treebank[::-1], NEW_TOKENS),
        ):
            sizes = accumulate(len(sentence.tokens) for sentence in sentences)
            lines = (
                f"{each.text}\n\n" for each, size in zip(sentences, sizes, strict=True) if size <= tokens
            )
            path.write_text("".join(lines), "utf-8")
        del treebank, sentences
        measured("train", few, "--predict", "feats", "-o", model)  # Compiles the kernels.
        print("| Columns | Training, s | MB | Tagging, s | MB | File, MB |\n|---|--:|--:|--:|--:|--:|")
        rows = []
        for name, flags in {"UPOS": [], "UPOS, FEATS, LEMMA": ["--predict", "upos,feats,lemma"]}.items():
            training = measured("train", labelled, "--unlabelled", raw, "--tokenize", *flags, "-o", model)
            rows.append([*training, *measured("tag", model, new, "--tokenize"), model.stat().st_size / 2**20])
            print("|", name, "|", " | ".join(f"{value:.0f}" for value in rows[-1]), "|", flush=True)
        print("| Ratio |", " | ".join(f"{full / alone:.1f}" for alone, full in zip(*rows, strict=True)), "|")


if __name__ == "__main__":
    main(*sys.argv[1:])
