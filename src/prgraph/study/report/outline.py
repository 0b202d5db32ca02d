"""What a run holds, as far as that decides its reports. A plan and a published folder give the same."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from prgraph.study.datasets.catalogue import DATASETS
from prgraph.study.report.paper import paper_languages
from prgraph.study.report.schema import MEASURED, Config


class Outline(NamedTuple):
    tables: Sequence[str]
    """The measured ones."""
    experiments: Sequence[str] = ()
    languages: Sequence[str] = ()
    """Those of errors.csv."""
    paper_languages: Sequence[str] = ()

    @classmethod
    def planned(cls, config: Config, runs: Iterable[Any]) -> "Outline":
        grid = [run for run in runs if not run.experiment]
        languages = list(dict.fromkeys(run.language for run in grid))
        whole = {name: DATASETS[name].sentences for name in languages if name not in config["corpora"]}
        sentences = {name: min(size, config["max_sentences"] or size) for name, size in whole.items()}
        tables = [name for name in MEASURED if MEASURED[name].when(config)]
        return cls(tables, list(config["experiments"]), languages, paper_languages(grid, sentences))
