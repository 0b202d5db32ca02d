"""The graph that the settings ask for."""

from prgraph.base.errors import InputError
from prgraph.base.settings import Settings
from prgraph.data.arrays import GIVEN
from prgraph.features.group import Sources
from prgraph.graph.graph import Graph
from prgraph.graph.letters import letter_graph
from prgraph.graph.tokens import nearest_graph, token_graph, window_vectors
from prgraph.graph.trigrams import trigram_graph


def build_graph(sources: Sources, settings: Settings) -> Graph:
    corpus, skip_punctuation = sources.corpus, settings.punctuation_tag != "none"
    if settings.graph == "trigram":
        return trigram_graph(
            corpus, settings.n_neighbors, settings.suffixes, skip_punctuation, settings.exact_up_to
        )
    if settings.graph in ("features", "letters"):
        if (rows := corpus.token_data.get(GIVEN)) is None:
            raise InputError(f"the graph `{settings.graph}` needs tokens that come with features")
        if settings.graph == "letters":
            return letter_graph(rows, corpus.offsets, settings.n_neighbors)
        return nearest_graph(rows, settings.n_neighbors)
    states = sources.inputs.get("states")
    vectors = states.matrix if states else window_vectors(corpus, sources.inputs["vectors"])
    return token_graph(corpus, vectors, settings.n_neighbors, skip_punctuation)
