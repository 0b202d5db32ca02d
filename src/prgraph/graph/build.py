"""The graph that the settings ask for."""

from prgraph.features.space import Text
from prgraph.graph.graph import Graph
from prgraph.graph.trigrams import trigram_graph
from prgraph.settings import Settings


def build_graph(text: Text, settings: Settings) -> Graph:
    skip_punctuation = settings.punctuation_tag != "none"
    return trigram_graph(
        text.corpus, settings.n_neighbors, settings.suffixes, skip_punctuation, settings.exact_up_to
    )
