"""A shortlist of lemmas for a word, from its spelling and its tag alone."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import compress
from typing import Self

import numpy as np

from prgraph.data.folds import folds
from prgraph.learning.ranker import Description, Options, Ranker
from prgraph.morphology.candidates import Candidate, Candidates
from prgraph.morphology.text import TaggedWord
from prgraph.morphology.word_list import WordList

_SIGMA = 0.7
_AT_ONCE = 1000
_FOLDS = 5
_SHORTLIST = 5

Shortlist = list[tuple[Candidate, float]]
"""The likeliest candidates with their probabilities, best first."""


def _shortlist(candidates: list[Candidate], chances: np.ndarray) -> Shortlist:
    best = np.argsort(-chances, kind="stable")[:_SHORTLIST].tolist()
    return [(candidates[place], chances.item(place)) for place in best if chances[place] > 1e-3]


def _described(candidates: Candidates, options: dict[TaggedWord, list[Candidate]]) -> list[list[Description]]:
    return [[candidates.described(*key, each) for each in own] for key, own in options.items()]


class Shortlister:
    """Lemmas in lower case, from a word and its tag alone."""

    def __init__(self, candidates: Candidates, ranker: Ranker) -> None:
        self.candidates, self.ranker = candidates, ranker

    @classmethod
    def fit(
        cls, labelled: Sequence[tuple[str, int, str]], words: WordList
    ) -> tuple[Self, dict[TaggedWord, Shortlist]]:
        """Also gives each labelled word's shortlist by a ranker that has not seen its lemma."""
        candidates = Candidates(labelled, words)
        lemmas: dict[TaggedWord, set[str]] = defaultdict(set)
        for word, tag, lemma in labelled:
            lemmas[word, tag].add(lemma)
        options = {key: candidates.of(*key) for key in lemmas}
        choices, index = Options.of(_described(candidates, options))
        right = np.array(
            [(each.lemma in lemmas[key]) / len(lemmas[key]) for key, own in options.items() for each in own],
            np.float32,
        )
        held_out: dict[TaggedWord, Shortlist] = {}
        for is_held_out in folds(len(options), _FOLDS):
            weights = choices.fit(right * np.repeat(~is_held_out, choices.sizes), _SIGMA)
            ranked = zip(options, choices.probabilities(weights), strict=True)
            for key, chances in compress(ranked, is_held_out):
                held_out[key] = _shortlist(options[key], chances)
        return cls(candidates, Ranker(index, choices.fit(right, _SIGMA))), held_out

    def __call__(self, words: Iterable[TaggedWord]) -> dict[TaggedWord, Shortlist]:
        keys = list(dict.fromkeys(words))
        found: dict[TaggedWord, Shortlist] = {}
        for start in range(0, len(keys), _AT_ONCE):
            options = {key: self.candidates.of(*key) for key in keys[start : start + _AT_ONCE]}
            ranked = self.ranker.probabilities(_described(self.candidates, options))
            for key, chances in zip(options, ranked, strict=True):
                found[key] = _shortlist(options[key], chances)
        return found
