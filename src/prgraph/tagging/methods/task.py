"""What every algorithm is given, and what it returns."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from prgraph.base.errors import InputError
from prgraph.base.limits import MAX_SECOND_ORDER_TAGS
from prgraph.base.settings import CrfSettings, Settings
from prgraph.data.corpus import Corpus
from prgraph.features.group import Features
from prgraph.graph.graph import Graph
from prgraph.tagging.methods.checkpoint import Checkpoints
from prgraph.tagging.model.weights import Model
from prgraph.tagging.rules import TagRules

# A second-order pass costs K times a first-order one; past this it is no longer worth it.
_SECOND_ORDER_BY_DEFAULT = 24


class Fit(NamedTuple):
    model: Model
    tags: np.ndarray
    """The method's tags for the training text."""
    marginals: np.ndarray
    history: list[dict[str, float]]
    """A record per round."""


class Start(NamedTuple):
    """What a fit takes from an earlier one on the same text, with the same tag set."""

    model: Model
    tags: np.ndarray


@dataclass(frozen=True, eq=False)
class Task:
    corpus: Corpus
    """The prepared text, with the tags that are known."""
    rules: TagRules
    settings: Settings
    features: Features
    graph: Graph | None = None
    start: Fit | Start | None = None
    checkpoints: Checkpoints | None = None
    calibrate: bool = False
    prior: Model | None = None
    """The mean of the weights' prior, with the features of the whole text."""

    def select(self, sentences: np.ndarray) -> Self:
        """Only these sentences. The features still know the whole text."""
        return replace(self, corpus=self.corpus.select(sentences), graph=None)


def chain_order(settings: CrfSettings, tags: int) -> int:
    if settings.order == 2 and tags > MAX_SECOND_ORDER_TAGS:
        raise InputError(
            f"second order is limited to {MAX_SECOND_ORDER_TAGS} tags, and there are {tags}; use order 1"
        )
    return settings.order or (2 if tags <= _SECOND_ORDER_BY_DEFAULT else 1)
