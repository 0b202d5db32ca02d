"""Prepare, fit and compile: the one path of the estimator, the command and the workflow."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from prgraph.base.errors import InputError
from prgraph.base.progress import report
from prgraph.base.settings import Settings
from prgraph.data.corpus import Corpus
from prgraph.data.raw import RawText
from prgraph.features.group import Sources
from prgraph.graph.graph import Graph
from prgraph.tagging.methods import calibrating, needs
from prgraph.tagging.methods.checkpoint import Checkpoints
from prgraph.tagging.methods.registry import ALGORITHMS, STEPS
from prgraph.tagging.methods.supervised import held_out_marginals
from prgraph.tagging.methods.task import Fit, Start, Task, chain_order
from prgraph.tagging.model.weights import Model
from prgraph.tagging.rules import Lexicon, TagRules
from prgraph.tagging.seeds import seeded


class Prepared:
    """A text with no trace of its tags, and all that has been computed from it.

    Each product is made once, and serves every sample, fold, method and retraining that needs it.
    """

    def __init__(
        self,
        corpus: Corpus,
        user_vectors: Mapping[str, np.ndarray] | None = None,
        graph: Graph | None = None,
        raw: RawText | None = None,
    ) -> None:
        """A `graph` replaces the one that the settings would build. `raw` is more text, only counted."""
        self.raw = raw
        self.corpus, self.user_vectors, self.graph = corpus.text(), user_vectors, graph
        self.products: dict[Settings, Any] = {}

    def can_replace(self, other: "Prepared") -> bool:
        """Whether both hold the same text, and neither has a user's vectors, graph or stream."""
        own, corpus = self.corpus, other.corpus
        arrays = ([each.tokens, each.offsets, *each.token_data.values()] for each in (own, corpus))
        return (
            all(each.user_vectors is each.graph is each.raw is None for each in (self, other))
            and (own.words, list(own.token_data)) == (corpus.words, list(corpus.token_data))
            and all(map(np.array_equal, *arrays))
        )

    def inputs(self, settings: Settings) -> dict[str, Any]:
        """The products that a fit or a step takes, by name."""
        products = {name: self.product(step) for name, step in needs.inputs(settings).items()}
        return {name: product for name, product in products.items() if product is not None}

    def product(self, step: Settings) -> Any:
        if step.recipe == "graph" and self.graph:
            return self.graph
        if step not in self.products:
            sources = Sources(self.corpus, self.user_vectors, self.inputs(step), self.raw)
            report(step.recipe, 0, 1)
            code = STEPS[step.recipe].load()
            self.products[step] = getattr(code, "of", code)(sources, step)
            report(step.recipe, 1, 1)
        return self.products[step]


def fit(
    prepared: Prepared,
    labelled: Corpus,
    settings: Settings,
    lexicon: Lexicon | None = None,
    start: Fit | Start | None = None,
    checkpoints: Checkpoints | None = None,
    calibrate: bool = False,
    prior: Model | None = None,
) -> Fit:
    """Fit to `labelled`, which is the prepared text with some tags. `Predictor` compiles the result's model.

    `start` is an earlier fit with the same tag set and features. It replaces the fit from which the method
    would start, or warms a supervised one. `calibrate` gives the model a calibration, and changes no tag.
    `prior` is the mean of the weights' prior. With one, no tag need be given.
    """
    task = task_of(prepared, labelled, settings, lexicon)
    if not (prior or len(task.corpus.tagged_sentences)):
        raise InputError(
            "no token has a tag; tag some, or give one tag alone to words of the text in a lexicon"
        )
    if start is None and (earlier := needs.start(task.settings)):
        start = fit(prepared, labelled, earlier, lexicon, calibrate=calibrate, prior=prior)
    if start and start.model.rules.tagset != task.rules.tagset:
        raise ValueError("an earlier fit must have the same tag set")
    task = replace(task, start=start, checkpoints=checkpoints, calibrate=calibrate, prior=prior)
    result = ALGORITHMS[settings.recipe].load()(task)
    return calibrating.following(start, result, task) if calibrate and isinstance(start, Fit) else result


def task_of(prepared: Prepared, labelled: Corpus, settings: Settings, lexicon: Lexicon | None = None) -> Task:
    if prepared.raw:  # Beside vectors from so much text, tag profiles only add errors.
        settings = replace(settings, profile_folds=0)
    settings = needs.checked(settings, labelled.has_words)
    labelled = seeded(labelled, lexicon) if lexicon else labelled
    rules = TagRules.of(labelled, settings.punctuation_tag, lexicon)
    chain_order(settings, len(rules.tagset))  # Refuse an impossible order before the long work.
    features = prepared.inputs(settings)
    graph = features.pop("graph", None)
    corpus = replace(prepared.corpus, tagset=labelled.tagset, tags=labelled.tags)
    for group in features.values():
        corpus = group.attached(corpus)
    return Task(corpus, rules, settings, features, graph)


def held_out(
    prepared: Prepared, labelled: Corpus, settings: Settings, lexicon: Lexicon | None, prior: Model | None
) -> np.ndarray:
    """For each tagged sentence, the marginals of a CRF with the method's features that has not seen it."""
    task = task_of(prepared, labelled, replace(settings, recipe="crf"), lexicon)
    return held_out_marginals(replace(task, prior=prior).select(labelled.tagged_sentences))


def train(corpus: Corpus, settings: Settings) -> Fit:
    """Prepare a partly tagged corpus, and fit to it."""
    return fit(Prepared(corpus), corpus, settings)
