"""`gp_crf`: a CRF trained on the gold tags and on graph propagation's hard tags."""

from prgraph.tagging.methods.problem import Problem
from prgraph.tagging.methods.task import Fit, Task

MAX_ITERATIONS = 200
TOLERANCE = 5e-3


def fit_gp_crf(task: Task) -> Fit:
    assert task.start
    problem = Problem(task)
    target = problem.crf.hard_target(task.start.tags)
    return problem.fit(problem.crf.fit(target, None, MAX_ITERATIONS, TOLERANCE, "weights"), [])
