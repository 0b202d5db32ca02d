"""A tagger for the user's text, in the relative's tags, from no label of the user's.

A CRF trained on the translated treebank knows the cognates. It is weakest on the commonest words, which are
short and have changed most. A hidden Markov model with the relative's transitions finds their tags from where
they stand. The product of the two is then taught to a CRF that has only the text's own features.
"""

from dataclasses import replace

import numpy as np

from prgraph.base.settings import Settings
from prgraph.data.corpus import NO_TAG, Corpus
from prgraph.features.usage import members
from prgraph.related.translation import in_true_case
from prgraph.structure.chain.chain import Chain
from prgraph.structure.protocol import Scores
from prgraph.tagging import training
from prgraph.tagging.borrowing import Teacher
from prgraph.tagging.methods.problem import Problem
from prgraph.tagging.methods.registry import method_settings
from prgraph.tagging.methods.task import Task, chain_order

_POOLED = {"sigma": 0.3, "profile_folds": 0}
_SMOOTHING, _TRANSITION_POWER = 5, 0.8
_OPEN_SHARE, _PRIOR_USES, _ROUNDS = 0.1, 10, 4
_SIGMA, _ITERATIONS, _TOLERANCE = 0.4, 40, 1e-3
_TINY = np.float32(1e-6)


def _shares(rows: np.ndarray) -> np.ndarray:
    return rows / rows.sum(axis=-1, keepdims=True)


def _transitions(source: Corpus) -> np.ndarray:
    """Log probabilities, with each n-gram's smoothed towards the next shorter one's."""
    tags = len(source.tagset)
    like = Scores(np.zeros((0, tags)), np.zeros((tags + 1,) * (chain_order(Settings(), tags) + 1)))
    counts, chances = Chain(source.offsets).point_mass(source.tags, like).counts, np.full(tags + 1, 1 / tags)
    for dropped in reversed(range(counts.ndim)):
        chances = _shares(counts.sum(axis=tuple(range(dropped))) + _SMOOTHING * chances)
    return _TRANSITION_POWER * np.log(chances)


def _by_position(source: Corpus, text: Corpus, guesses: np.ndarray) -> np.ndarray:
    """The marginals after a few rounds of EM on each word's tags, which start from its mean `guesses`."""
    cased = in_true_case(text)
    sums, uses = members(cased.tokens, len(cased.words)), np.bincount(cased.tokens)[:, None]
    usual = _shares(np.bincount(source.tags[source.tags != NO_TAG], minlength=len(source.tagset)))
    has_letter = np.array([any(map(str.isalpha, word)) for word in cased.words])[:, None]
    of_word = prior = _shares(sums @ guesses / uses + _OPEN_SHARE * usual * has_letter + _TINY)
    chain, transitions = Chain(text.offsets), _transitions(source)
    for _ in range(_ROUNDS):
        # A tag that the text has less of than the relative would otherwise draw in every doubtful word.
        emissions = np.log(of_word / np.maximum(_shares((of_word * uses).sum(axis=0)), usual))
        scores = Scores(emissions.astype(np.float32)[cased.tokens], transitions)
        marginals = chain.posterior(scores, with_counts=False).marginals
        of_word = _shares(sums @ marginals + _PRIOR_USES * prior)
    return marginals


def opinions(translated: Corpus, text: Corpus, seed: int) -> np.ndarray:
    """The chance of each of the relative's tags, at each token of the text."""
    tags = [*[None] * len(text), *translated.tag_names()]
    pooled = Corpus.from_sentences([*text.sentences(), *translated.sentences()], tags, translated.tagset)
    fit = training.train(pooled, method_settings("crf_plus", _POOLED | {"seed": seed}))
    guesses = fit.marginals[: len(text.tokens)]
    found = (_by_position(translated, text, guesses) + _TINY) * (guesses + _TINY)
    return _shares(found).astype(np.float32)


def distilled(marginals: np.ndarray, task: Task) -> Teacher:
    """`task` is the text, with no tag and the marginals' tag set."""
    problem = Problem(replace(task, settings=replace(task.settings, sigma=_SIGMA)))
    crf, barrier = problem.crf, task.rules.barrier(chain_order(task.settings, marginals.shape[1]))
    target = crf.soft_target(crf.structure.posterior(Scores(np.log(marginals), barrier)))
    weights = crf.fit(target, None, _ITERATIONS, _TOLERANCE)
    return Teacher(problem.model(weights), problem.tag(weights).marginals)
