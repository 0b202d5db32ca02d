"""What a run holds, as far as that decides its reports. A plan and a published folder give the same."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from prgraph.study.report.schema import MEASURED, Config


class Outline(NamedTuple):
    tables: list[str]
    """The measured ones."""
    experiments: list[str]

    @classmethod
    def planned(cls, config: Config, runs: Iterable[Any]) -> "Outline":
        return cls([name for name in MEASURED if MEASURED[name].when(config)], list(config["experiments"]))
