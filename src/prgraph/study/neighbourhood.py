"""The corner of the trigram graph around one word."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy import sparse

from prgraph.base.errors import InputError
from prgraph.data.corpus import Corpus, normalise
from prgraph.graph.graph import Graph
from prgraph.tagging.model.predictor import Predictor
from prgraph.tagging.model.weights import Model

VERTICES = 10


def _grow(graph: Graph, seed: int) -> list[int]:
    """Repeatedly add the vertex most strongly tied to those chosen."""
    chosen = [seed]
    while len(chosen) < VERTICES:
        ties = graph.weights[chosen].sum(axis=0)
        ties[chosen] = 0
        if not ties.any():
            break
        chosen.append(int(ties.argmax()))
    return chosen


def neighbourhood(
    corpus: Corpus, graph: Graph, models: Mapping[str, Model], word: str
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Vertices, with each model's mean tag distribution, and edges. `corpus` carries no tags.

    The seed is the word's trigram on which the first and last model differ most.
    """
    is_word = np.array([known == normalise(word) for known in corpus.words])[corpus.tokens]
    own = np.unique(graph.vertex_of_token[is_word & (graph.vertex_of_token >= 0)])
    if not len(own):
        raise InputError(
            f"the word {word!r} has no vertex in this corpus; choose another `neighbourhood.word`"
        )
    means = [graph.averaging() @ Predictor(model).tag(corpus).marginals for model in models.values()]
    change = np.abs(means[-1][own] - means[0][own]).sum(axis=1)
    chosen = _grow(graph, int(own[change.argmax()]))

    names = np.array([*corpus.words, "#"], object)
    window = [names[corpus.shifted(corpus.tokens, offset, -1)] for offset in (-1, 0, 1)]
    tokens = [np.argmax(graph.vertex_of_token == vertex) for vertex in chosen]
    vertices = [
        (number, " ".join(words[token] for words in window), method, tag, probability)
        for number, (vertex, token) in enumerate(zip(chosen, tokens, strict=True))
        for (method, model), mean in zip(models.items(), means, strict=True)
        for tag, probability in zip(model.rules.tagset, mean[vertex], strict=True)
    ]
    edges = sparse.triu(graph.weights[chosen][:, chosen], format="coo")
    return (
        pd.DataFrame(vertices, columns=["vertex", "trigram", "method", "tag", "probability"]),
        pd.DataFrame({"source": edges.row, "target": edges.col, "weight": edges.data}),
    )
