"""How the registries describe one piece of work, without importing its code."""

import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from prgraph.base.settings import Settings


@dataclass(frozen=True)
class Recipe:
    code: str
    """`module:name` of a feature group's class, or of the function that builds a graph or fits a method."""
    reads: tuple[str, ...] = ()
    """Its own parameters. Those of its inputs and its start come with them."""
    inputs: tuple[str, ...] = ()
    """The steps of preparation that it may take."""
    takes: Callable[[Settings, str], bool] | None = None
    """Whether it takes one of them. By default it takes each that is used."""
    is_used: Callable[[Settings], object] = lambda settings: True
    start: Callable[[Settings], Settings] | None = None
    """The settings of the fit from which it starts."""
    cost: str | None = None
    """Its row in the workflow's table of resources. A step without one is too quick to have a job."""
    rule: str | None = None
    """The workflow's rule, if not its own name."""

    @property
    def module(self) -> str:
        return self.code.partition(":")[0]

    def load(self) -> Any:
        return pkgutil.resolve_name(self.code)
