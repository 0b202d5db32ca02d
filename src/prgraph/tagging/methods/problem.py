"""A task as a CRF with one flat vector of weights."""

from dataclasses import replace
from typing import Self

import numpy as np

from prgraph.base.errors import InputError
from prgraph.features.design import Design
from prgraph.features.group import joined
from prgraph.learning.crf import Crf
from prgraph.structure.chain.chain import Chain
from prgraph.structure.chain.layout import transition_shapes
from prgraph.tagging.methods.task import Fit, Task, chain_order
from prgraph.tagging.model.decoding import Decoder, Tagging
from prgraph.tagging.model.weights import Model


class Problem:
    """A CRF with every feature that occurs in the text. Untagged sentences weigh `raw_weight`."""

    def __init__(self, task: Task, dtype: type = np.float32) -> None:
        corpus, rules, settings = task.corpus, task.rules, task.settings
        self.corpus, self.rules, self.decoder = corpus, rules, Decoder(corpus, rules)
        order = chain_order(settings, len(rules.tagset))
        fitted = {name: group.fitted(corpus) for name, group in task.features.items()}
        self.features = {name: group for name, (group, _) in fitted.items()}
        weights = np.full(len(corpus), settings.raw_weight)
        weights[corpus.tagged_sentences] = 1
        if not fitted:
            raise InputError("these settings leave the tokens no features; choose other `features`")
        design = Design(corpus, joined(blocks for _, blocks in fitted.values()), len(rules.tagset))
        shared = rules.barrier(order), transition_shapes(len(rules.tagset), order)
        self.crf = Crf(design, Chain(corpus.offsets, weights), *shared, settings.sigma, dtype)
        self._prior = task.prior and task.prior.with_groups(self.features)
        self.crf.mean = self.weights_of(self._prior) if self._prior else None

    @classmethod
    def continuing(cls, task: Task) -> tuple[Self, np.ndarray]:
        """The problem with the starting model's feature groups, and that model's weights in it."""
        assert task.start
        problem = cls(replace(task, features=task.start.model.features))
        return problem, problem.weights_of(task.start.model)

    def weights_of(self, model: Model) -> np.ndarray:
        """The weights of a model that was fitted on other sentences."""
        return self.crf.pack(model.emission_for(self.features), model.transition)

    def tag(self, weights: np.ndarray) -> Tagging:
        return self.decoder(self.crf.scores(weights))

    def model(self, weights: np.ndarray) -> Model:
        own = Model(self.rules, self.features, *self.crf.unpack(self.crf.deviation(weights)))
        return self._prior.plus(own) if self._prior else own

    def fit(self, weights: np.ndarray, history: list[dict[str, float]]) -> Fit:
        tagging = self.tag(weights)
        return Fit(self.model(weights), tagging.tags, tagging.marginals, history)
