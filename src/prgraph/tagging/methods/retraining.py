"""`self_training` and `alternating`: predict hard tags, retrain on them, and repeat.

`alternating` (Subramanya, Petrov and Pereira 2010) first mixes each token's marginal with its vertex's,
smoothed over the graph. Neither has an objective that the rounds lower.
"""

import numpy as np

from prgraph.base.progress import report
from prgraph.base.settings import Settings
from prgraph.graph.graph import Graph
from prgraph.learning.propagation import smooth
from prgraph.structure.protocol import Scores
from prgraph.tagging.methods.problem import Problem
from prgraph.tagging.methods.task import Fit, Task


def _smoothed_tags(problem: Problem, marginals: np.ndarray, graph: Graph, settings: Settings) -> np.ndarray:
    means = (graph.averaging() @ marginals).astype(np.float32)
    vertices = smooth(graph, means, problem.corpus.tags, settings.graph_strength, settings.sweeps)
    mixed, has_vertex = marginals.copy(), graph.vertex_of_token >= 0
    mixed[has_vertex] = (
        settings.mix * mixed[has_vertex] + (1 - settings.mix) * vertices[graph.vertex_of_token[has_vertex]]
    )
    return problem.decoder(Scores(np.log(mixed + 1e-9), problem.rules.barrier(1))).tags


def fit_retrained(task: Task) -> Fit:
    problem, weights = Problem.continuing(task)
    tags, graph, settings = task.corpus.tags, task.graph, task.settings
    history: list[dict[str, float]] = []
    for number in range(1, settings.max_iter + 1):
        tagging, previous = problem.tag(weights), tags
        tags = tagging.tags if graph is None else _smoothed_tags(problem, tagging.marginals, graph, settings)
        weights = problem.crf.fit(problem.crf.hard_target(tags), weights, settings.m_steps)
        history.append({"round": number, "changed": float(np.mean(tags != previous))})
        report("rounds", number, settings.max_iter)
    return problem.fit(weights, history)
