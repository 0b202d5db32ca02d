"""`gp_crf`: a CRF trained on the gold tags and on graph propagation's hard tags."""

import numpy as np

from prgraph.features.space import Text
from prgraph.methods.problem import Fit, Problem
from prgraph.rules import TagRules
from prgraph.settings import Settings

MAX_ITERATIONS = 200
TOLERANCE = 5e-3


def fit_gp_crf(text: Text, rules: TagRules, settings: Settings, gp_tags: np.ndarray) -> Fit:
    problem = Problem(text, rules, settings)
    return problem.fit(problem.crf.fit(problem.crf.hard_target(gp_tags), None, MAX_ITERATIONS, TOLERANCE), [])
