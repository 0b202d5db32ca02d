"""GP's error in Portuguese when the graph takes its suffixes from the authors' list.

    python benchmarks/suffix_list.py pr-graph/data/suffix.dict

The list has no licence, so take it from a clone of their program. Each line is a language, a tab and a
suffix. The samples and settings are those of config/paper.yaml.
"""

import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
import yaml
from corpora import gold_corpus

from prgraph.data.evaluation import Comparison
from prgraph.graph.trigrams import SUFFIXES, trigram_graph
from prgraph.study.samples import Split
from prgraph.tagging.methods.registry import method_settings
from prgraph.tagging.training import Prepared, fit


def longest_matches(listed: set[str], words: Sequence[str]) -> list[str]:
    """As in their program, a suffix has two letters or more, and is shorter than its word."""
    return [next((word[n:] for n in range(1, len(word) - 1) if word[n:] in listed), "") for word in words]


def main(path: str) -> None:
    rows = [line.split("\t") for line in Path(path).read_text("utf-8").splitlines()]
    listed = {row[-1] for row in rows if row[0] == "portuguese"}
    if not listed:
        sys.exit(f"{path} lists no Portuguese suffix")
    SUFFIXES["listed"] = partial(longest_matches, listed)
    config = yaml.safe_load((Path(__file__).parents[1] / "config" / "paper.yaml").read_text())
    settings = method_settings("gp", config["parameters"]["all"])
    gold = gold_corpus("pt")
    graph = trigram_graph(gold.text(), settings.n_neighbors, "listed", True, settings.exact_up_to)
    prepared, split, errors = Prepared(gold, graph=graph), Split(gold, seed=0), []
    for sample in (split.sample(100, number) for number in range(config["samples"])):
        labelled = split.with_sample(split.training("transductive"), sample)
        predicted = labelled.tag_names(fit(prepared, labelled, settings).tags)
        is_scored = split.scored(sample)[gold.sentence_of_token]
        errors.append(Comparison.of(gold.tag_names(), predicted).accuracy(is_scored).error)
    print(f"GP's error with {len(listed)} suffixes: {np.mean(errors):.2f} ± {np.std(errors, ddof=1):.2f}%")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
