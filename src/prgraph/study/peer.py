"""`crfsuite`: python-crfsuite on our spelling features, as the outside baseline."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pycrfsuite

from prgraph.corpus import Corpus, Sentences
from prgraph.features.space import SPELLINGS
from prgraph.rules import TagRules
from prgraph.settings import Settings


def attributes(sentences: Sentences, spelling: str) -> list[list[list[str]]]:
    """For each token, the features of the words in its window, and whether it opens or ends the sentence."""
    template, offsets, _ = SPELLINGS[spelling]
    named: dict[str, list[list[str]]] = {}
    result = []
    for words in sentences:
        for word in words:
            if word not in named:
                features = template(word)
                named[word] = [[f"{offset}{name}" for name in features] for offset in offsets]
        before = [["start"], *(named[word][0] for word in words[:-1])]
        after = [*(named[word][2] for word in words[1:]), ["end"]]
        result.append(
            [left + named[word][1] + right for left, word, right in zip(before, words, after, strict=False)]
        )
    return result


def crfsuite_trainer(corpus: Corpus, spelling: str, sigma: float, every_tag: bool) -> pycrfsuite.Trainer:
    """`every_tag` crosses each feature with every tag, as prgraph does, not only with those seen with it."""
    options = {
        "c2": 1 / (2 * sigma**2),
        "feature.possible_states": every_tag,
        "feature.possible_transitions": True,
    }
    trainer = pycrfsuite.Trainer("lbfgs", options, verbose=False)
    for features, tags in zip(
        attributes(corpus.sentences(), spelling), corpus.split(corpus.tags), strict=True
    ):
        trainer.append(features, [str(tag) for tag in tags])
    return trainer


def crfsuite_tags(
    corpus: Corpus, rules: TagRules, settings: Settings, texts: list[Corpus]
) -> list[np.ndarray]:
    """Train on the corpus's tagged sentences, and tag each text. Punctuation is forced as in our methods."""
    spelling = "paper" if settings.features == "paper" else "affixes"
    tagger, results = pycrfsuite.Tagger(), []
    with TemporaryDirectory() as folder:
        path = str(Path(folder, "model"))
        trainer = crfsuite_trainer(
            corpus.select(corpus.tagged_sentences), spelling, settings.sigma, every_tag=True
        )
        trainer.set("delta", 1e-4)
        trainer.train(path)
        with tagger.open(path):
            for text in texts:
                tags = np.array(
                    [int(tag) for row in attributes(text.sentences(), spelling) for tag in tagger.tag(row)]
                )
                tokens, allowed = rules.allowed(text)
                tags[tokens] = allowed.argmax(axis=1)
                results.append(tags)
    return results
