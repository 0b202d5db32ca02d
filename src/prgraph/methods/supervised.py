"""`crf`: the labelled sentences alone."""

from prgraph.features.space import Text
from prgraph.methods.problem import Fit, Problem
from prgraph.model import Model
from prgraph.rules import TagRules
from prgraph.settings import Settings

MAX_ITERATIONS = 1000
TOLERANCE = 1e-4


def supervised_model(text: Text, rules: TagRules, settings: Settings) -> Model:
    """Fit to convergence. Features of unlabelled text would only keep a weight of zero, so they are left out."""
    problem = Problem(text.select(text.corpus.tagged_sentences), rules, settings)
    target = problem.crf.hard_target(problem.corpus.tags)
    return problem.model(problem.crf.fit(target, None, MAX_ITERATIONS, TOLERANCE))


def fit_crf(text: Text, rules: TagRules, settings: Settings) -> Fit:
    model = supervised_model(text, rules, settings)
    tagging = model.tag(text.corpus, text.states)
    return Fit(model, tagging.tags, tagging.marginals, [])
