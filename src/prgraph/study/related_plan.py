"""The runs that measure a related treebank's worth. The Snakefile imports this, so it stays light."""

from itertools import product
from typing import NamedTuple

from prgraph.base.errors import InputError
from prgraph.study.report.schema import Config

SYSTEMS = RELATED, ALONE, POOLED, AS_IT_IS, NO_GRAPH = "related", "alone", "pooled", "as_it_is", "no_graph"
_MOST_WITHOUT_GRAPH = 10


class Borrowing(NamedTuple):
    language: str
    system: str
    labelled: int
    sample: int


def sizes_and_samples(config: Config) -> list[tuple[int, int]]:
    """There is only one sample of nothing."""
    pairs = product(config.get("related", {}).get("labelled", []), range(config["samples"]))
    return [(size, sample) for size, sample in pairs if size or not sample]


def borrowings(config: Config) -> list[Borrowing]:
    runs = []
    for language, (size, sample) in product(config["languages"], sizes_and_samples(config)):
        if language not in config["related"]["relatives"]:
            raise InputError(f"`related` names no relative for {language}; add it to `relatives`")
        systems = [RELATED, ALONE if size else AS_IT_IS, POOLED, *[NO_GRAPH] * (size <= _MOST_WITHOUT_GRAPH)]
        runs += [Borrowing(language, system, size, sample) for system in systems]
    return runs
