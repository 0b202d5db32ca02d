"""From a teacher in a relative's tags to the mean of the prior, in the user's."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from prgraph.data.corpus import NO_TAG, Corpus
from prgraph.data.folds import folds
from prgraph.learning.trust import FOLDS, Worth, chosen_trust, lent
from prgraph.tagging.methods.supervised import FOLD_TOLERANCE, fitted
from prgraph.tagging.methods.task import Task
from prgraph.tagging.model.predictor import Predictor
from prgraph.tagging.model.weights import Model
from prgraph.tagging.rules import TagRules

_NAME_WEIGHT = 20
"""How many labelled tokens it takes to outweigh a tag's having the same name."""
_MOST_LABELS = 3000


class Teacher(NamedTuple):
    model: Model
    marginals: np.ndarray
    """At each token of the text."""

    def widened(self, labelled: Corpus, wanted: Collection[str], lendable: Collection[str] | None) -> Corpus:
        """With the `wanted` tags in its tag set, and the teacher's until labels show that they are not."""
        known = labelled.tags != NO_TAG
        own = Counter(labelled.tagset[tag] for tag in labelled.tags[known])
        expected = dict(zip(self.model.rules.tagset, self.marginals[known].sum(axis=0), strict=True))
        new = [tag for tag in lent(own, expected) if lendable is None or tag in lendable]
        return labelled.with_more_tags([*wanted, *new])

    def mean(self, labelled: Corpus, trust: float) -> Model:
        """A tag of the user's takes the weights of those that the teacher gives to its tokens."""
        known, tagset = labelled.tags != NO_TAG, labelled.tagset
        mix = _NAME_WEIGHT * (np.array(self.model.rules.tagset)[:, None] == np.array(tagset)).astype(float)
        np.add.at(mix.T, labelled.tags[known], self.marginals[known])
        return self.model.mixed(TagRules(tagset), mix / np.maximum(mix.sum(axis=0), 1), trust)

    def worth(self, task: Task) -> Worth:
        """By folds of the labelled sentences, or of some of them if they are many."""
        corpus, sentences = task.corpus, task.corpus.tagged_sentences
        if len(sentences) < 2:
            return Worth()
        sentences = sentences[
            :: min(-(-np.count_nonzero(corpus.tags != NO_TAG) // _MOST_LABELS), len(sentences) // 2)
        ]
        parts = [(sentences[~out], corpus.select(sentences[out])) for out in folds(len(sentences), FOLDS)]

        def held_out(trust: float, kept: np.ndarray, hidden: Corpus) -> np.ndarray:
            seen = replace(
                corpus, tags=np.where(np.isin(corpus.sentence_of_token, kept), corpus.tags, NO_TAG)
            )
            prior = self.mean(seen, trust) if trust else None
            model = fitted(replace(task.select(kept), prior=prior), FOLD_TOLERANCE)
            return Predictor(model).tag(hidden.without_tags()).marginals[hidden.tags != NO_TAG]

        gold = np.concatenate([hidden.tags[hidden.tags != NO_TAG] for _, hidden in parts])
        return chosen_trust(lambda trust: np.vstack([held_out(trust, *part) for part in parts]), gold)
