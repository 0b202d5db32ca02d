"""Fitting the features' model, with a related language's sentences if they help."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from prgraph.data.corpus import Corpus
from prgraph.learning.lesson import Lesson
from prgraph.learning.trust import Worth
from prgraph.morphology.evidence import Evidence
from prgraph.morphology.inflection import Inflector
from prgraph.morphology.text import Text
from prgraph.morphology.voting import VoterBlocks
from prgraph.morphology.word_list import WordList

_TRUST = 0.05
"""How often a relative's word is visited, for each visit to one of the user's."""


class Inflected(NamedTuple):
    evidence: Evidence
    design: VoterBlocks
    """Of the user's text."""
    inflector: Inflector | None


def inflected(
    lesson: Lesson,
    corpus: Corpus,
    known: Sequence[str | None] | None,
    texts: Callable[[Corpus], tuple[Text, Text]],
    words: WordList,
) -> Inflected:
    """`known` has each token's bundle, if FEATS is to be learnt. `texts` is as `Inflector.fit` takes them."""
    text, as_new = texts(corpus)
    own, borrowed = np.arange(lesson.labelled), lesson.borrowed
    labelled = len(set(corpus.sentence_of_token[np.flatnonzero([bool(each) for each in known or ()])]))
    if labelled or known is None:
        evidence = Evidence.of(lesson, as_new.select(own), words)
        design = evidence.design(as_new)
        if known is None:
            return Inflected(evidence, design, None)
        inflector, missed = Inflector.fit(text, as_new, design, known, lesson.seed)
        alone = Inflected(evidence, design, inflector)
        if not (borrowed and any(borrowed.known["feats"])):
            return alone
    assert borrowed and known

    parts = corpus, borrowed.text
    tags = [row for each in parts for row in each.tag_names()]
    both = Corpus.from_sentences([row for each in parts for row in each.sentences()], tags, corpus.tagset)
    text, joined = texts(both)
    theirs, trust = np.arange(len(corpus), len(both)), _TRUST if labelled else 1
    evidence = Evidence.of(lesson, joined.select(np.append(own, theirs)), words)
    visits, bundles = np.repeat([1, trust], [len(corpus), len(theirs)]), [*known, *borrowed.known["feats"]]
    inflector, also = Inflector.fit(text, joined, evidence.design(joined), bundles, lesson.seed, visits)
    borrowed.worth["feats"] = worth = Worth()
    if labelled > 1:
        errors = len(missed), int(np.count_nonzero(also < len(known)))
        borrowed.worth["feats"] = worth = Worth.of_errors(trust, sum(map(bool, known)), *errors)
    return Inflected(evidence, evidence.design(as_new), inflector) if worth.trust else alone
