"""Which tokens, or sentences, to ask about."""

from collections.abc import Callable, Iterator

import numpy as np
from scipy import linalg, sparse

from prgraph.data.corpus import NO_TAG, Corpus

Covariance = Callable[[np.ndarray], np.ndarray]
"""For some tokens, the prior covariance of their scores for any one tag."""

_CANDIDATES = 1800
_MOST_ANSWERS = 1000
_PICKS_PER_POOL = 250
_POOLS = 6
# An answer that the model fits well has still taught it this much.
_LEAST_PRECISION = 0.1
# The larger a margin's variance is beside this, the less a given change in it moves the probabilities.
_SCALE = 3
_SENTENCE_CANDIDATES = 2000
_SENTENCE_PICKS = 200
_LEFT_BY_A_USE = 0.4


def doubt(marginals: np.ndarray) -> np.ndarray:
    """One less the margin between each token's two best tags."""
    top = np.sort(marginals, axis=1)[:, -2:]
    return 1 - (top[:, -1] - top[:, 0])


def typical_uses(corpus: Corpus, windows: np.ndarray, is_open: np.ndarray) -> Iterator[int]:
    """The most typical open use of each word that has no answer, commonest word first."""
    words = corpus.tokens
    uses = np.bincount(words)
    uses[words[corpus.tags != NO_TAG]] = 0
    for word in np.argsort(-uses, kind="stable")[: np.count_nonzero(uses)]:
        tokens = np.flatnonzero((words == word) & is_open)
        if len(tokens):
            yield int(tokens[(windows[tokens] @ windows[tokens].mean(axis=0)).argmax()])


def informative(
    covariance: Covariance, marginals: np.ndarray, answered: np.ndarray, candidates: np.ndarray
) -> Iterator[int]:
    """Again and again, the candidate whose answer would most settle the doubtful ones.

    A token's margin is its best tag's score less its rivals'. Margins are taken to be jointly Gaussian, as
    in Laplace's approximation, and an answer to be a noisy reading of one. How far a reading lowers the
    variance of the others does not depend on its value, so a whole batch is chosen without refitting.
    Ties go to the earlier candidate.
    """
    candidates = candidates[np.argsort(-doubt(marginals[candidates]), kind="stable")]
    answered = answered[np.argsort(marginals[answered].max(axis=1), kind="stable")]
    for _ in range(_POOLS):
        pool, answered = candidates[:_CANDIDATES], answered[:_MOST_ANSWERS]
        if not len(pool):
            return
        picks = []
        for pick in _greedy(*_posterior(covariance, marginals, pool, answered), doubt(marginals[pool])):
            picks.append(pick)
            yield int(pool[pick])
        answered, candidates = np.append(pool[picks], answered), np.delete(candidates, picks)
    yield from candidates.tolist()


def _posterior(
    covariance: Covariance, marginals: np.ndarray, pool: np.ndarray, answered: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The covariance of the pool's margins given the answers, and the noise in a reading of each."""
    tokens, size = np.append(pool, answered), len(pool)
    rows = marginals[tokens]
    best, top = (np.arange(len(rows)), rows.argmax(axis=1)), rows.max(axis=1)
    rows[best] = 0
    directions = -rows / np.maximum(rows.sum(axis=1, keepdims=True), 1e-9)
    directions[best] = 1
    prior, precision = covariance(tokens) * (directions @ directions.T), np.maximum(top * (1 - top), 1e-3)
    readings = prior[size:, size:] + np.diag(1 / np.maximum(precision[size:], _LEAST_PRECISION))
    explained = linalg.solve_triangular(np.linalg.cholesky(readings), prior[size:, :size], lower=True)
    return prior[:size, :size] - explained.T @ explained, 1 / precision[:size]


def _greedy(covariance: np.ndarray, noise: np.ndarray, doubts: np.ndarray) -> Iterator[int]:
    """Each pick maximises sum_j weights[j] * C[i, j]^2 / (C[i, i] + noise[i]).

    C is the covariance given the picks so far: `covariance - factors.T @ factors`, which is never formed.
    """
    variances = covariance.diagonal().copy()
    weights = doubts / (variances + _SCALE)
    gains, is_taken = covariance**2 @ weights, np.zeros(len(noise), bool)
    all_factors = np.zeros((min(_PICKS_PER_POOL, len(noise)), len(noise)), covariance.dtype)
    for number in range(len(all_factors)):
        pick, factors = (
            np.where(is_taken, -np.inf, gains / (variances + noise)).argmax(),
            all_factors[:number],
        )
        yield int(pick)
        factor = (covariance[pick] - factors[:, pick] @ factors) / np.sqrt(variances[pick] + noise[pick])
        weighted = weights * factor
        gains += factor * (
            factor * (factor @ weighted) - 2 * (covariance @ weighted - factors @ weighted @ factors)
        )
        variances -= factor**2
        is_taken[pick], all_factors[number] = True, factor


def doubtful_sentences(corpus: Corpus, marginals: np.ndarray) -> Iterator[int]:
    """Sentences with gaps, by their doubt for each gap. A word's doubt counts once, and less at each pick."""
    is_gap = corpus.tags == NO_TAG
    sentence, words = corpus.sentence_of_token[is_gap], corpus.tokens[is_gap]
    shape, doubts = (len(corpus), len(corpus.words)), doubt(marginals[is_gap])
    gaps = np.bincount(sentence, minlength=len(corpus))
    _, pair, repeats = np.unique(sentence * shape[1] + words, return_inverse=True, return_counts=True)
    # Opening a sentence costs something too, or the shortest would always win.
    values = doubts / repeats[pair] / (gaps[sentence] + corpus.lengths.mean() / 2)
    of_words = sparse.csr_array((values, (sentence, words)), shape=shape)
    # What a word teaches serves its other uses.
    worth = 1 + np.log1p(np.bincount(words, doubts, shape[1]))
    order = np.argsort(-(of_words @ worth), kind="stable")
    pool, rest = np.split(order[gaps[order] > 0], [_SENTENCE_CANDIDATES])
    of_words, is_taken = of_words[pool], np.zeros(len(pool), bool)
    for _ in pool[:_SENTENCE_PICKS]:
        pick = np.where(is_taken, -1, of_words @ worth).argmax()
        is_taken[pick] = True
        worth[of_words.indices[of_words.indptr[pick] : of_words.indptr[pick + 1]]] *= _LEFT_BY_A_USE
        yield int(pool[pick])
    others = np.argsort(-(of_words @ worth), kind="stable")
    yield from [*pool[others[~is_taken[others]]].tolist(), *rest.tolist()]
