"""Choose J's settings from labelled sentences alone.

    python benchmarks/cross_validate_joint.py paper                   # joint_cv's λ, neighbours and rounds
    python benchmarks/cross_validate_joint.py handwriting [MIRROR]    # the rounds of config/handwriting.yaml

A labelled sample is halved. J is trained on one half's tags and all the raw text, and is scored on the other
half, and then the reverse. It prints the wrong tokens after each round, pooled over languages and samples.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np
import yaml
from corpora import gold_corpus

from prgraph.data.corpus import NO_TAG, Corpus
from prgraph.study.datasets.catalogue import dataset
from prgraph.study.samples import Split
from prgraph.tagging.methods.checkpoint import Checkpoint
from prgraph.tagging.methods.registry import method_settings
from prgraph.tagging.training import Prepared, fit


class Search(NamedTuple):
    languages: tuple[str, ...]
    samples: int
    neighbours: tuple[int, ...]
    strengths: tuple[float, ...]
    rounds: int


SEARCHES = {
    "paper": Search(("en", "sv", "sl"), 1, (15, 60), (0.1, 0.5, 1, 2), 12),
    "handwriting": Search(("ocr",), 2, (20,), (0.1,), 8),
}


class Latest:
    latest = None

    def add(self, checkpoint: Checkpoint) -> None:
        self.latest = checkpoint


def folds(gold: Corpus, balanced: bool, size: int, samples: int) -> Iterator[tuple[Corpus, np.ndarray]]:
    """The text with half of a sample's tags, and the tags of the other half."""
    split, tags = Split(gold, seed=0, balanced=balanced), gold.split(gold.tags)
    for sample in (split.sample(size, number) for number in range(samples)):
        if balanced:  # So that each half has every word.
            sample = sorted(sample, key=lambda sentence: tags[sentence].tolist())
        halves = [np.where(np.isin(gold.sentence_of_token, sample[n::2]), gold.tags, NO_TAG) for n in (0, 1)]
        for given, scored in halves, halves[::-1]:
            yield replace(gold, tags=given), scored


def main(name: str, mirror: str | None = None) -> None:
    config = yaml.safe_load((Path(__file__).parents[1] / "config" / f"{name}.yaml").read_text())
    search, errors = SEARCHES[name], defaultdict(int)
    fixed = config["parameters"]["all"] | config["parameters"]["joint"] | {"max_iter": search.rounds}
    for language in search.languages:
        gold = gold_corpus(language, mirror)
        prepared, size = Prepared(gold), config.get("labelled", 100)
        for training, truth in folds(gold, dataset(language).balanced, size, search.samples):
            for key in product(search.neighbours, search.strengths):
                changes = fixed | {"n_neighbors": key[0], "graph_strength": key[1]}
                fit(prepared, training, method_settings("joint", changes), checkpoints=(rounds := Latest()))
                wrong = [np.sum((p != truth) & (truth != NO_TAG)) for p, _ in rounds.latest.round_tags]
                errors[key] += np.pad(wrong, (0, search.rounds + 1 - len(wrong)), "edge")
    print("| Neighbours | λ | Start |", " | ".join(map(str, range(1, search.rounds + 1))), "|")
    print("|--:" * (search.rounds + 3) + "|")
    for key, wrong in errors.items():
        print("|", " | ".join(map(str, [*key, *wrong])), "|")


if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[1] not in SEARCHES:
        sys.exit(__doc__)
    main(*sys.argv[1:])
