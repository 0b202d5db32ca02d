"""`crfsuite`: python-crfsuite on our named features, as the outside baseline."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
import pycrfsuite

from prgraph.base.errors import InputError
from prgraph.data.corpus import Corpus
from prgraph.features.group import WINDOW, FeatureGroup
from prgraph.tagging.methods.task import Fit, Task
from prgraph.tagging.rules import TagRules


def _items(features: FeatureGroup, corpus: Corpus) -> Iterator[pycrfsuite.ItemSequence]:
    """For each token: a bias, the features of the words in its window, and the sentence's edges."""
    named: list[dict[int, dict[str, float]]] = [{offset: {} for offset in WINDOW} for _ in corpus.words]
    for number, (found, offsets, _) in enumerate(features.blocks(corpus).values()):
        matrix = found.tocsr()
        rows, columns = matrix.tocoo().coords
        for row, column, value in zip(rows.tolist(), columns.tolist(), matrix.data.tolist(), strict=True):
            for offset in offsets:
                named[row][offset][f"{number},{offset},{column}"] = value
    for words in corpus.split(corpus.tokens.tolist()):
        before = [{"start": 1.0}, *(named[word][-1] for word in words)]
        after = [*(named[word][1] for word in words[1:]), {"end": 1.0}]
        window = zip(before, words, after, strict=False)
        yield pycrfsuite.ItemSequence(
            [{"bias": 1.0, **left, **named[word][0], **right} for left, word, right in window]
        )


class Tags(NamedTuple):
    tags: np.ndarray
    marginals: np.ndarray


class PeerModel(NamedTuple):
    rules: TagRules
    features: FeatureGroup
    content: bytes

    def tag(self, corpus: Corpus) -> Tags:
        """As in our methods, each token takes the most probable of the tags that the rules allow."""
        tagger, marginals = pycrfsuite.Tagger(), np.zeros((len(corpus.tokens), len(self.rules.tagset)))
        with tagger.open_inmemory(self.content):
            known = tagger.labels()
            columns = list(map(int, known))
            for items, rows in zip(_items(self.features, corpus), corpus.split(marginals), strict=True):
                tagger.set(items)
                for position, row in enumerate(rows):
                    row[columns] = [tagger.marginal(tag, position) for tag in known]
        tokens, allowed = self.rules.allowed(corpus)
        marginals[tokens] = np.where(allowed, marginals[tokens], -1)
        return Tags(marginals.argmax(axis=1), marginals.clip(0))


def fit_crfsuite(task: Task) -> Fit:
    """Each feature is crossed with every tag, as in prgraph, and not only with those seen with it."""
    if "named" not in task.features:
        raise InputError("crfsuite needs words, and `features` that read their spelling")
    labelled = task.corpus.select(task.corpus.tagged_sentences)
    features = task.features["named"].fitted(labelled)[0]
    options = {"c2": 1 / (2 * task.settings.sigma**2), "delta": 1e-4}
    options |= {"feature.possible_states": True, "feature.possible_transitions": True}
    trainer = pycrfsuite.Trainer("lbfgs", options, verbose=False)
    for items, tags in zip(_items(features, labelled), labelled.split(labelled.tags), strict=True):
        trainer.append(items, list(map(str, tags)))
    with TemporaryDirectory() as folder:
        trainer.train(str(path := Path(folder, "model")))
        model: Any = PeerModel(task.rules, features, path.read_bytes())
    tags, marginals = model.tag(task.corpus)
    return Fit(model, tags, marginals, [])
