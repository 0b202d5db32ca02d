"""`joint`: the paper's J, started from the supervised CRF."""

import numpy as np

from prgraph.base.progress import report
from prgraph.learning.anchor import Anchor
from prgraph.learning.em import JointObjective, Round, watched
from prgraph.learning.regularizers import Laplacian, Regularizer, WeightedSum
from prgraph.tagging.methods import plugins
from prgraph.tagging.methods.checkpoint import Checkpoint
from prgraph.tagging.methods.problem import Problem
from prgraph.tagging.methods.task import Fit, Task

_FEWEST_ROUNDS = 3


def _penalty(task: Task, problem: Problem, start: np.ndarray) -> Regularizer:
    assert task.graph
    terms = [(1.0, plugins.build(entry, task.corpus)) for entry in task.settings.regularizers]
    if task.settings.anchor:
        terms.append((task.settings.anchor, Anchor(problem.tag(start).marginals)))
    laplacian = Laplacian(task.graph, task.settings.graph_strength)
    return WeightedSum([(1.0, laplacian), *terms]) if terms else laplacian


def _has_converged(history: list[dict[str, float]], tolerance: float) -> bool:
    if len(history) <= _FEWEST_ROUNDS:
        return False
    before, now = (watched(record["objective"], record["penalty"]) for record in history[-2:])
    return abs(before - now) < tolerance * before


def fit_joint(task: Task) -> Fit:
    settings, resume = task.settings, task.checkpoints.latest if task.checkpoints else None
    problem, weights = Problem.continuing(task)
    q_scores = problem.decoder.restrict(problem.crf.scores(weights))
    objective = JointObjective(problem.crf, task.corpus.tags, _penalty(task, problem, weights))
    state = objective.at(resume.weights, resume.q_scores) if resume else objective.at(weights, q_scores)
    history, round_tags = (list(resume.history), list(resume.round_tags)) if resume else ([], [])

    def record(state: Round) -> None:
        history.append({"round": len(history), **objective.terms(state)})
        report("rounds", len(history) - 1, settings.max_iter)
        if task.checkpoints:
            tags = (
                problem.decoder(state.e_step.p_scores).tags,
                problem.decoder.best(state.q.scores, state.q.posterior.marginals),
            )
            round_tags.append(np.array(tags, np.min_scalar_type(len(task.rules.tagset))))
            task.checkpoints.add(Checkpoint(state.weights, state.q.scores, list(history), list(round_tags)))

    if not resume:
        record(state)
    step_sizes = settings.step_size / np.arange(1, settings.e_steps + 1)
    while len(history) <= settings.max_iter and not _has_converged(history, settings.tol):
        state = objective.e_step(state, step_sizes, settings.e_tol)
        state = objective.m_step(state, settings.m_steps, settings.m_tol)
        record(state)
    tagging = problem.decoder(state.e_step.p_scores if settings.tags_from == "p" else state.q.scores)
    return Fit(problem.model(state.weights), tagging.tags, tagging.marginals, history)
