"""`joint`: the paper's J, started from the supervised CRF."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from prgraph.chain.inference import ChainScores
from prgraph.features.space import Text
from prgraph.graph.graph import Graph
from prgraph.learning.anchor import Anchor
from prgraph.learning.em import JointObjective, State
from prgraph.learning.regularizers import Laplacian, Regularizer, WeightedSum
from prgraph.methods import plugins
from prgraph.methods.problem import Fit, Problem
from prgraph.model import Model
from prgraph.progress import report
from prgraph.rules import TagRules
from prgraph.settings import Settings
from prgraph.storage import StrPath, load_arrays, save_arrays


@dataclass(frozen=True)
class Checkpoint:
    """All that a fit needs to go on after a round, and the tags from p and from q at each round so far."""

    weights: np.ndarray
    q_scores: ChainScores
    history: list[dict[str, float]]
    round_tags: list[np.ndarray]

    def save(self, path: StrPath) -> None:
        arrays = {"weights": self.weights, **self.q_scores._asdict(), "round_tags": np.stack(self.round_tags)}
        save_arrays(path, {"history": self.history}, arrays)

    @classmethod
    def load(cls, path: StrPath) -> Self:
        header, arrays = load_arrays(path)
        q_scores = ChainScores(arrays["emissions"], arrays["transitions"])
        return cls(arrays["weights"], q_scores, header["history"], list(arrays["round_tags"]))


def _penalty(problem: Problem, settings: Settings, graph: Graph, start: np.ndarray) -> Regularizer:
    terms = [(1.0, plugins.build(entry, problem.corpus)) for entry in settings.regularizers]
    if settings.anchor:
        terms.append((settings.anchor, Anchor(problem.tag(start).marginals)))
    laplacian = Laplacian(graph, settings.graph_strength)
    return WeightedSum([(1.0, laplacian), *terms]) if terms else laplacian


def _has_converged(history: list[dict[str, float]], tolerance: float) -> bool:
    return (
        len(history) > 1
        and history[-2]["objective"] - history[-1]["objective"] < tolerance * history[-2]["objective"]
    )


def fit_joint(
    text: Text,
    rules: TagRules,
    settings: Settings,
    start: Model,
    graph: Graph,
    resume: Checkpoint | None = None,
    after_round: Callable[[Checkpoint], None] | None = None,
) -> Fit:
    """A fit resumed from any checkpoint that `after_round` received ends with the same result."""
    problem, weights = Problem.continuing(start, text, rules, settings)
    q_scores = problem.decoder.restrict(problem.crf.scores(weights))
    objective = JointObjective(problem.crf, text.corpus.tags, _penalty(problem, settings, graph, weights))
    state = objective.state(resume.weights, resume.q_scores) if resume else objective.state(weights, q_scores)
    history, round_tags = (list(resume.history), list(resume.round_tags)) if resume else ([], [])

    def record(state: State) -> None:
        history.append({"round": len(history), **objective.terms(state)})
        report("rounds", len(history) - 1, settings.max_iter)
        if after_round:
            from_p = problem.decoder(state.p_scores).tags
            round_tags.append(
                np.array(
                    [from_p, state.q.posterior.marginals.argmax(axis=1)],
                    np.min_scalar_type(len(rules.tagset)),
                )
            )
            after_round(Checkpoint(state.weights, state.q.scores, list(history), list(round_tags)))

    if not resume:
        record(state)
    step_sizes = settings.step_size / np.arange(1, settings.e_steps + 1)
    while len(history) <= settings.max_iter and not _has_converged(history, settings.tol):
        state = objective.m_step(objective.e_step(state, step_sizes), settings.m_steps)
        record(state)
    tagging = problem.decoder(state.p_scores if settings.tags_from == "p" else state.q.scores)
    return Fit(problem.model(state.weights), tagging.tags, tagging.marginals, history)
