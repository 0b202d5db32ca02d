"""`gp`: graph propagation alone."""

import numpy as np
from scipy import sparse

from prgraph.data.corpus import NO_TAG, Corpus
from prgraph.features.group import WINDOW, FeatureGroup
from prgraph.features.named import NamedFeatures
from prgraph.learning.diffusion import diffuse
from prgraph.learning.propagation import propagate
from prgraph.structure.protocol import Scores
from prgraph.tagging.methods.task import Fit, Task
from prgraph.tagging.model.decoding import Decoder
from prgraph.tagging.model.weights import Model

PULL_TO_PRIOR = 1e-4
_FLOOR = 1e-9
# A vertex that no label reaches stays uniform, and this gives it the commonest tag.
_TIE_BREAK = 1e-13


def fit_gp(task: Task) -> Fit:
    corpus, rules, graph = task.corpus, task.rules, task.graph
    assert graph
    counts = np.bincount(corpus.tags[corpus.tags != NO_TAG], minlength=len(rules.tagset))
    prior = counts / counts.sum()
    if task.settings.propagation == "exact":
        vertices = propagate(graph, corpus.tags, prior, PULL_TO_PRIOR)
    else:
        vertices = diffuse(graph, corpus.tags, len(prior)) + _TIE_BREAK * prior
    # The extra row serves tokens with no vertex.
    distributions = np.maximum(np.vstack([vertices, prior], dtype=vertices.dtype), _FLOOR)
    tagging = Decoder(corpus, rules)(Scores(np.log(distributions)[graph.vertex_of_token], rules.barrier(1)))
    marginals = tagging.marginals.astype(np.float32)
    return Fit(_naive_bayes(task, marginals, np.log(prior + _FLOOR)), tagging.tags, marginals, [])


def _naive_bayes(task: Task, marginals: np.ndarray, log_prior: np.ndarray) -> Model:
    """New text has no vertices. It gets each word's mean distribution, and each tag's mean features."""
    corpus, unigram = task.corpus, log_prior
    features: dict[str, FeatureGroup] = {}
    emission = {}
    if corpus.has_words:
        features["named"] = NamedFeatures({"paper": {f"w={word}": n for n, word in enumerate(corpus.words)}})
        emission["paper"] = _of_the_token_alone(np.log(_word_means(corpus, marginals) + _FLOOR) - log_prior)
    if given := task.features.get("given"):
        rows = given.blocks(corpus)["given"].matrix
        weights = np.eye(len(log_prior))[marginals.argmax(axis=1)]
        means = rows.T @ weights / np.maximum(weights.sum(axis=0), 1)
        variance = np.mean((rows - weights @ means.T) ** 2) + 1e-3 * np.mean(rows**2) + _FLOOR
        features["given"], emission["given"] = given, _of_the_token_alone(means / variance)
        unigram = unigram - np.sum(means**2, axis=0) / (2 * variance)
    transition = [np.append(unigram, 0)[None], np.zeros((len(unigram) + 1,) * 2)]
    return Model(task.rules, features, emission, [part.astype(np.float32) for part in transition])


def _word_means(corpus: Corpus, marginals: np.ndarray) -> np.ndarray:
    shares = 1 / np.bincount(corpus.tokens)[corpus.tokens]
    return sparse.csr_array((shares, (corpus.tokens, np.arange(len(shares))))) @ marginals


def _of_the_token_alone(weights: np.ndarray) -> np.ndarray:
    return (weights[:, None] * (np.array(WINDOW) == 0)[:, None]).astype(np.float32)
