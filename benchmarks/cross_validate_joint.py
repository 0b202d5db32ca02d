"""Choose `joint_cv`'s λ, neighbours and rounds, from labelled sentences alone.

    python benchmarks/cross_validate_joint.py

In each language, the first sample of config/paper.yaml is halved. J is trained on one half's tags and all the
raw text, and is scored on the other half, and then the reverse. The errors are pooled over the languages.
"""

from collections import defaultdict
from dataclasses import replace
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from prgraph.corpus import NO_TAG
from prgraph.methods.checkpoint import Checkpoint
from prgraph.methods.registry import method_settings
from prgraph.pipeline import Prepared, fit
from prgraph.study.datasets.obtain import obtain
from prgraph.study.datasets.readers import read_dataset
from prgraph.study.samples import Split

LANGUAGES = ("en", "sv", "sl")
NEIGHBOURS, STRENGTHS, ROUNDS = (15, 60), (0.1, 0.5, 1, 2), 12
PAPER = {"punctuation_tag": ".", "order": 2, "exact_up_to": 1_000_000, "max_iter": ROUNDS}


class Latest:
    latest = None

    def add(self, checkpoint: Checkpoint) -> None:
        self.latest = checkpoint


def errors_by_round(language: str, folder: Path) -> dict[tuple[int, float], np.ndarray]:
    obtain(language, folder, None)
    gold = read_dataset(language, folder)
    sample = Split(gold, seed=0).sample(100, 0)
    labelled = replace(gold, tags=np.where(np.isin(gold.sentence_of_token, sample), gold.tags, NO_TAG))
    prepared, errors = Prepared(labelled), defaultdict(int)
    for half in sample[::2], sample[1::2]:
        scored = np.isin(labelled.sentence_of_token, half)
        training = replace(labelled, tags=np.where(scored, NO_TAG, labelled.tags))
        for neighbours, strength in product(NEIGHBOURS, STRENGTHS):
            settings = method_settings(
                "joint", PAPER | {"n_neighbors": neighbours, "graph_strength": strength}
            )
            fit(prepared, training, settings, checkpoints=(rounds := Latest()))
            wrong = [np.sum(tags[0][scored] != labelled.tags[scored]) for tags in rounds.latest.round_tags]
            errors[neighbours, strength] += np.pad(wrong, (0, ROUNDS + 1 - len(wrong)), "edge")
    return errors


def main() -> None:
    with TemporaryDirectory() as scratch:
        found = [errors_by_round(language, Path(scratch, language)) for language in LANGUAGES]
    print("| Neighbours | λ |", " | ".join(f"Round {n}" for n in range(0, ROUNDS + 1, 4)), "|")
    print("|--:" * (3 + ROUNDS // 4) + "|")
    for key in found[0]:
        pooled = sum(errors[key] for errors in found)
        print("|", " | ".join(map(str, [*key, *pooled[::4]])), "|")


if __name__ == "__main__":
    main()
