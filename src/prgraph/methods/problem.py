"""A text set up for fitting, and what a fit returns."""

from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np

from prgraph.chain.layout import Batches
from prgraph.errors import InputError
from prgraph.features.design import Design
from prgraph.features.space import FeatureSpace, Text
from prgraph.learning.crf import Crf
from prgraph.limits import MAX_SECOND_ORDER_TAGS
from prgraph.model import Decoder, Model, Tagging
from prgraph.rules import TagRules
from prgraph.settings import Settings

# A second-order pass costs K times a first-order one; past this it is no longer worth it.
_SECOND_ORDER_BY_DEFAULT = 24


class Fit(NamedTuple):
    model: Model
    tags: np.ndarray
    """The method's tags for the training text."""
    marginals: np.ndarray
    history: list[dict[str, float]]
    """A record per round."""


def chain_order(settings: Settings, tags: int) -> int:
    if settings.order == 2 and tags > MAX_SECOND_ORDER_TAGS:
        raise InputError(
            f"second order is limited to {MAX_SECOND_ORDER_TAGS} tags, and there are {tags}; use order 1"
        )
    return settings.order or (2 if tags <= _SECOND_ORDER_BY_DEFAULT else 1)


class Problem:
    """A CRF with every feature that occurs in the text. Untagged sentences weigh `settings.raw_weight`."""

    def __init__(self, text: Text, rules: TagRules, settings: Settings, dtype: type = np.float32) -> None:
        self.corpus, self.rules, self.decoder = text.corpus, rules, Decoder(text.corpus, rules)
        barrier = rules.barrier(chain_order(settings, len(rules.tagset)))
        self.features, blocks = FeatureSpace.of(text, settings.features)
        weights = np.full(len(self.corpus), settings.raw_weight)
        weights[self.corpus.tagged_sentences] = 1
        design = Design(self.corpus, blocks, len(rules.tagset))
        self.crf = Crf(design, Batches(self.corpus.offsets, weights), barrier, settings.sigma, dtype)

    @classmethod
    def continuing(
        cls, start: Model, text: Text, rules: TagRules, settings: Settings
    ) -> tuple[Self, np.ndarray]:
        """The problem with the starting model's tag profiles, and that model's weights in it."""
        problem = cls(replace(text, vectors=start.features.vectors), rules, settings)
        return problem, problem.weights_of(start)

    def weights_of(self, model: Model) -> np.ndarray:
        """The weights of a model that was fitted on part of this text. New features start at zero."""
        emission = dict(model.emission)
        for name, index in self.features.indexes.items():
            known = [index[feature] for feature in model.features.indexes[name]]
            emission[name] = np.zeros((len(index), *model.emission[name].shape[1:]), np.float32)
            emission[name][known] = model.emission[name]
        return self.crf.pack(emission, model.transition)

    def tag(self, weights: np.ndarray) -> Tagging:
        return self.decoder(self.crf.scores(weights))

    def model(self, weights: np.ndarray) -> Model:
        return Model(self.rules, self.features, *self.crf.unpack(weights))

    def fit(self, weights: np.ndarray, history: list[dict[str, float]]) -> Fit:
        tagging = self.tag(weights)
        return Fit(self.model(weights), tagging.tags, tagging.marginals, history)
