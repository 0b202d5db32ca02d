"""The graph that the settings ask for."""

from prgraph.features.space import Text
from prgraph.graph.graph import Graph
from prgraph.graph.tokens import token_graph, window_vectors
from prgraph.graph.trigrams import trigram_graph
from prgraph.settings import Settings


def build_graph(text: Text, settings: Settings) -> Graph:
    skip_punctuation = settings.punctuation_tag != "none"
    if settings.graph == "trigram":
        return trigram_graph(
            text.corpus, settings.n_neighbors, settings.suffixes, skip_punctuation, settings.exact_up_to
        )
    if text.states:
        vectors = text.states.matrix
    else:
        assert text.vectors
        vectors = window_vectors(text.corpus, text.vectors)
    return token_graph(text.corpus, vectors, settings.n_neighbors, skip_punctuation)
