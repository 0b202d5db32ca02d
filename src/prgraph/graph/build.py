"""The graph that the settings ask for."""

from prgraph.features.group import Sources
from prgraph.graph.graph import Graph
from prgraph.graph.tokens import token_graph, window_vectors
from prgraph.graph.trigrams import trigram_graph
from prgraph.settings import Settings


def build_graph(sources: Sources, settings: Settings) -> Graph:
    corpus, skip_punctuation = sources.corpus, settings.punctuation_tag != "none"
    if settings.graph == "trigram":
        return trigram_graph(
            corpus, settings.n_neighbors, settings.suffixes, skip_punctuation, settings.exact_up_to
        )
    states = sources.inputs.get("states")
    vectors = states.matrix if states else window_vectors(corpus, sources.inputs["vectors"])
    return token_graph(corpus, vectors, settings.n_neighbors, skip_punctuation)
