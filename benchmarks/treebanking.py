"""Corrections that a simulated annotator makes to finish 200 trees: in the page, and after UDPipe 1.

    python benchmarks/treebanking.py [MIRROR [LANGUAGE...]]

Both get the same random sentences, with their gold words and UPOS. A correction gives one word its right
head and relation, subtype included. UDPipe's parser, with the settings of config/parsing.yaml, is trained
again after every 50 trees, and its wrong arcs are corrected one by one. In the page, the annotator corrects
the first wrong arc, the rest is parsed again, and so on. There, the parser learns each time the trees have
grown by a fifth, which is less often than for a person. With no parser yet, every word costs a correction.
"""

import random
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import yaml
from ufal import udpipe

from prgraph.formats import Sentence
from prgraph.formats.trees import TREE_COLUMNS
from prgraph.labelling.page.fitting import Job
from prgraph.labelling.page.guesser import capped
from prgraph.labelling.page.parser import RAW_WORDS, quick_trainer
from prgraph.labelling.project import columns
from prgraph.labelling.project.store import Project
from prgraph.labelling.project.tagsets import UNIVERSAL
from prgraph.labelling.project.texts import add_texts
from prgraph.study.datasets.obtain import obtain
from prgraph.study.morphology.peer import trained_udpipe
from prgraph.study.morphology.samples import read_treebank, save_conllu

LANGUAGES, TREES, PEER_EVERY, GROWTH = ("da", "el", "nl_ud", "tr"), 200, 50, 1.2
CONFIG = yaml.safe_load((Path(__file__).parents[1] / "config" / "parsing.yaml").read_text("utf-8"))


def arcs(sentence: Sentence) -> list[tuple[str | None, ...]]:
    return list(zip(*(sentence.columns[name] for name in TREE_COLUMNS), strict=True))


def after_udpipe(gold: Sequence[Sentence], path: Path) -> Iterator[int]:
    yield from (len(each.tokens) for each in gold[:PEER_EVERY])
    for start in range(PEER_EVERY, len(gold), PEER_EVERY):
        save_conllu(gold[:start], path)
        model = trained_udpipe(path, "udpipe", {"parser": CONFIG["parsing"]["udpipe"]["udpipe"]["parser"]})
        batch = gold[start : start + PEER_EVERY]
        save_conllu([replace(each, columns={}) for each in batch], path)
        parser = udpipe.Pipeline(model, "conllu", udpipe.Pipeline.NONE, udpipe.Pipeline.DEFAULT, "conllu")
        for sentence, block in zip(
            batch, parser.process(path.read_text("utf-8")).split("\n\n"), strict=False
        ):
            found = [tuple(row.split("\t")[6:8]) for row in block.split("\n") if row[0].isdigit()]
            yield sum(own != right for own, right in zip(found, arcs(sentence), strict=True))


def in_the_page(text: Sequence[Sentence], path: Path) -> Iterator[tuple[int, int]]:
    """With the arcs that were wrong before any was corrected."""
    raw = [Sentence(each.tokens, [None] * len(each.tokens)) for each in text]
    with Project.create(path, partial(add_texts, [raw], UNIVERSAL)) as project:
        trainer, pipeline, taught = quick_trainer(project, TREE_COLUMNS), None, 0
        for done, gold in enumerate(text[:TREES]):
            if done >= GROWTH * taught and len({tag for each in text[:done] for tag in each.tags}) > 1:
                others = [raw[number] for number in capped(range(done, len(raw)), project.state(), RAW_WORDS)]
                (pipeline, _), taught = Job(trainer, [*text[:done], *others])(), done
            checked, wrong = {name: [None] * len(gold.tokens) for name in TREE_COLUMNS}, []
            while pipeline:
                [parsed] = columns.filled(pipeline, [replace(gold, columns=checked)])
                words = [word for word, arc in enumerate(arcs(parsed)) if arc != arcs(gold)[word]]
                wrong.append(len(words))
                if not words:
                    break
                for name in TREE_COLUMNS:
                    checked[name][words[0]] = gold.columns[name][words[0]]
            yield (len(wrong) - 1, wrong[0]) if pipeline else (len(gold.tokens), len(gold.tokens))


def main(mirror: str | None = None, *languages: str) -> None:
    print("| Treebank | Words | UDPipe | The page | Fewer | From tree 51 on | With no parsing again |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for language in languages or LANGUAGES:
        with tempfile.TemporaryDirectory() as scratch:
            obtain(language, folder := Path(scratch, language), mirror)
            text = [
                Sentence(each.tokens, each.tags, columns={name: each.columns[name] for name in TREE_COLUMNS})
                for each in read_treebank(language, folder, {}, None)
            ]
            random.Random(0).shuffle(text)
            peer = list(after_udpipe(text[:TREES], Path(scratch, "trees.conllu")))
            own, at_first = zip(*in_the_page(text, Path(scratch, "a.project")), strict=True)
        pairs = (own, peer), (own[PEER_EVERY:], peer[PEER_EVERY:]), (at_first, peer)
        counts = sum(len(each.tokens) for each in text[:TREES]), sum(peer), sum(own)
        cells = [f"{count:,}" for count in counts] + [f"{1 - sum(a) / sum(b):.0%}" for a, b in pairs]
        print(f"| {language} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
