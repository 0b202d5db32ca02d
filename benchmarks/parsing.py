"""CPU seconds of the parser beside UDPipe 1, on one thread, with the settings of config/parsing.yaml.

    python benchmarks/parsing.py [MIRROR]

Both train every column but XPOS on 100 Dutch trees, and parse 400 new sentences that they have tagged.
UDPipe's tokeniser is not trained, while prgraph's is.
"""

import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import yaml
from ufal import udpipe

from prgraph.api.trainer import Trainer
from prgraph.formats.annotations import chosen_columns
from prgraph.numeric.parallel import use_threads
from prgraph.study.datasets.obtain import obtain
from prgraph.study.morphology.peer import trained_udpipe
from prgraph.study.morphology.samples import read_treebank, save_conllu

LANGUAGE, LABELLED, NEW = "nl_ud", 100, 400
CONFIG = yaml.safe_load((Path(__file__).parents[1] / "config" / "parsing.yaml").read_text("utf-8"))
Result = TypeVar("Result")


def timed(work: Callable[[], Result]) -> tuple[Result, float]:
    start = time.process_time()
    return work(), time.process_time() - start


def main(mirror: str | None = None) -> None:
    with tempfile.TemporaryDirectory() as scratch, use_threads(1):
        obtain(LANGUAGE, Path(scratch, LANGUAGE), mirror)
        treebank = read_treebank(LANGUAGE, Path(scratch, LANGUAGE), {}, None)
        labelled, new = treebank[:LABELLED], [replace(each, columns={}) for each in treebank[-NEW:]]
        raw = "\n\n".join(each.text for each in treebank[LABELLED:-NEW])
        trainer = Trainer(columns=chosen_columns("feats,lemma,head"))
        trainer.fit(labelled[:5], raw[:1000])  # Compiles the kernels.
        pipeline, training = timed(lambda: trainer.fit(labelled, raw).pipeline)
        tagged, whole = timed(lambda: list(pipeline.annotate(new)))
        ours = training, timed(lambda: pipeline.later["parser"].predict(tagged, {}, False))[1], whole

        save_conllu(labelled, path := Path(scratch, "sentences.conllu"))
        model, training = timed(lambda: trained_udpipe(path, "udpipe", CONFIG["parsing"]["udpipe"]["udpipe"]))
        save_conllu(new, path)
        steps = udpipe.Pipeline.DEFAULT, udpipe.Pipeline.NONE
        tagger, parser = (udpipe.Pipeline(model, "conllu", *each, "conllu") for each in (steps, steps[::-1]))
        text, tagging = timed(lambda: tagger.process(path.read_text("utf-8")))
        parsing = timed(lambda: parser.process(text))[1]
    print("| Work | prgraph, s | UDPipe, s | Times as fast |\n|---|--:|--:|--:|")
    names = "Training", "Parsing tagged sentences", "Filling every column"
    for name, own, peer in zip(names, ours, (training, parsing, tagging + parsing), strict=True):
        print(f"| {name} | {own:.3g} | {peer:.3g} | {peer / own:.1f} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
