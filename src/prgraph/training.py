"""A whole fit in one process. The workflow runs the same stages as separate jobs."""

from collections.abc import Mapping

import numpy as np

from prgraph.corpus import Corpus
from prgraph.features.pretrained import Pretrained
from prgraph.features.space import Text
from prgraph.features.states import States
from prgraph.features.vectors import WordVectors
from prgraph.graph.build import build_graph
from prgraph.methods.gp import fit_gp
from prgraph.methods.gp_crf import fit_gp_crf
from prgraph.methods.joint import fit_joint
from prgraph.methods.problem import Fit, chain_order
from prgraph.methods.retraining import fit_retrained
from prgraph.methods.supervised import fit_crf, supervised_model
from prgraph.methods.tuned import fit_tuned
from prgraph.progress import report
from prgraph.rules import Lexicon, TagRules
from prgraph.settings import Settings, starting_crf


def train(
    corpus: Corpus,
    settings: Settings,
    lexicon: Lexicon | None = None,
    user_vectors: Mapping[str, np.ndarray] | None = None,
) -> Fit:
    rules = TagRules.of(corpus, settings.punctuation_tag, lexicon)
    chain_order(settings, len(rules.tagset))  # Refuse an impossible order before the long work.
    pretrained = None if user_vectors is None else Pretrained.of(user_vectors)
    states = States.of(corpus, settings.encoder) if settings.encoder else None
    report("features", 0, 1)
    text = Text(
        corpus, WordVectors.of(corpus, settings) if settings.reads_vectors else None, states, pretrained
    )
    report("features", 1, 1)
    if settings.algorithm == "crf":
        return fit_crf(text, rules, settings)
    if settings.algorithm == "crf_tuned":
        return fit_tuned(text, rules, settings)
    if settings.algorithm == "self_training":
        return fit_retrained(
            text, rules, settings, supervised_model(text, rules, starting_crf(settings)), None
        )
    report("graph", 0, 1)
    graph = build_graph(text, settings)
    report("graph", 1, 1)
    if settings.algorithm == "gp":
        return fit_gp(corpus, rules, graph)
    if settings.algorithm == "gp_crf":
        return fit_gp_crf(text, rules, settings, fit_gp(corpus, rules, graph).tags)
    fit = fit_joint if settings.algorithm == "joint" else fit_retrained
    return fit(text, rules, settings, supervised_model(text, rules, starting_crf(settings)), graph)
