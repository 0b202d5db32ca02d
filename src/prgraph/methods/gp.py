"""`gp`: graph propagation alone."""

import numpy as np
from scipy import sparse

from prgraph.chain.inference import ChainScores
from prgraph.corpus import NO_TAG, Corpus
from prgraph.features.group import WINDOW
from prgraph.features.named import NamedFeatures
from prgraph.learning.propagation import propagate
from prgraph.methods.task import Fit, Task
from prgraph.model.decoding import Decoder
from prgraph.model.weights import Model
from prgraph.rules import TagRules

PULL_TO_PRIOR = 1e-4
_FLOOR = 1e-9


def fit_gp(task: Task) -> Fit:
    corpus, rules, graph = task.corpus, task.rules, task.graph
    assert graph
    counts = np.bincount(corpus.tags[corpus.tags != NO_TAG], minlength=len(rules.tagset))
    prior = counts / counts.sum()
    vertices = propagate(graph, corpus.tags, prior, PULL_TO_PRIOR)
    # The extra row serves tokens with no vertex.
    distributions = np.maximum(np.vstack([vertices, prior], dtype=np.float32), _FLOOR)[graph.vertex_of_token]
    tagging = Decoder(corpus, rules)(ChainScores(np.log(distributions), rules.barrier(1)))
    return Fit(_word_model(corpus, rules, tagging.marginals, prior), tagging.tags, tagging.marginals, [])


def _word_model(corpus: Corpus, rules: TagRules, marginals: np.ndarray, prior: np.ndarray) -> Model:
    """New text has no vertices, so it gets each word's mean distribution, and unknown words the prior."""
    shares = 1 / np.bincount(corpus.tokens)[corpus.tokens]
    means = sparse.csr_array((shares, (corpus.tokens, np.arange(len(shares))))) @ marginals
    log_prior = np.log(prior + _FLOOR)
    weights = np.zeros((len(corpus.words), len(WINDOW), len(prior)), np.float32)
    weights[:, WINDOW.index(0)] = np.log(means + _FLOOR) - log_prior
    named = NamedFeatures({"paper": {"w=" + word: number for number, word in enumerate(corpus.words)}})
    unigram = np.append(log_prior, 0).astype(np.float32)[None]
    return Model(
        rules, {"named": named}, {"paper": weights}, [unigram, np.zeros((len(prior) + 1,) * 2, np.float32)]
    )
