"""What the authors' suffix list changes: a method's error with it and with our stand-in, on the same samples.

    python benchmarks/suffix_list.py pr-graph/data/suffix.dict joint --sentences 1000 --samples 3
    python benchmarks/suffix_list.py pr-graph/data/suffix.dict gp --languages pt

The list has no licence, so no config can name it: take it from a clone of their program. Each line is a
language, a tab and a suffix. The samples and settings are those of config/paper.yaml.
"""

import argparse
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
import yaml
from corpora import gold_corpus

from prgraph.base.settings import Settings
from prgraph.data.evaluation import Comparison
from prgraph.graph.trigrams import SUFFIXES, trigram_graph
from prgraph.study.datasets.catalogue import DATASETS
from prgraph.study.report.gains import average_gain, paired_errors
from prgraph.study.samples import Split
from prgraph.tagging.methods.registry import method_settings
from prgraph.tagging.training import Prepared, fit

CONFIG = yaml.safe_load((Path(__file__).parents[1] / "config" / "paper.yaml").read_text("utf-8"))


def longest_matches(listed: set[str], words: Sequence[str]) -> list[str]:
    """As in their program, a suffix has two letters or more, and is shorter than its word."""
    return [next((word[n:] for n in range(1, len(word) - 1) if word[n:] in listed), "") for word in words]


def errors(language: str, settings: Settings, options: argparse.Namespace) -> Iterator[dict[str, Any]]:
    split = Split(gold_corpus(language, options.mirror), seed=0)
    training = split.training("transductive", options.sentences)
    gold = split.gold.select(training)
    for suffixes in (settings.suffixes, "listed"):
        graph = trigram_graph(gold.text(), settings.n_neighbors, suffixes, True, settings.exact_up_to)
        prepared = Prepared(gold, graph=graph)
        for number in range(options.samples):
            sample = split.sample(100, number)
            labelled = split.with_sample(training, sample)
            predicted = labelled.tag_names(fit(prepared, labelled, settings).tags)
            is_scored = split.scored(sample)[training][gold.sentence_of_token]
            error = Comparison.of(gold.tag_names(), predicted).accuracy(is_scored).error
            yield {"language": language, "method": suffixes, "sample": number, "error": error}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("list", type=Path)
    parser.add_argument("method", choices=["gp", "joint"])
    parser.add_argument("--languages", nargs="+", default=CONFIG["languages"])
    parser.add_argument("--samples", type=int, default=CONFIG["samples"])
    parser.add_argument("--sentences", type=int, help="cut each corpus to so many")
    parser.add_argument("--mirror")
    options = parser.parse_args()
    entries = [line.split("\t") for line in options.list.read_text("utf-8").splitlines()]
    settings, rows = method_settings(options.method, CONFIG["parameters"]["all"]), []
    for language in options.languages:
        title = DATASETS[language].title.lower()
        if not (listed := {entry[-1] for entry in entries if entry[0] == title}):
            parser.error(f"{options.list} lists no suffix for {title}")
        SUFFIXES["listed"] = partial(longest_matches, listed)
        rows += errors(language, settings, options)
    pairs = paired_errors(pd.DataFrame(rows), "listed", settings.suffixes)
    print("language  stand-in  their list  its gain in % (95% interval)")
    for language, part in [*pairs.groupby("language", sort=False), ("all", pairs)]:
        ours, theirs = part["baseline_error"].mean(), part["error"].mean()
        gain, low, high, _ = average_gain(part)
        print(f"{language:8}  {ours:8.2f}  {theirs:10.2f}  {gain:.1f} ({low:.1f} to {high:.1f})")


if __name__ == "__main__":
    main()
