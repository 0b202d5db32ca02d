"""Every algorithm, with what it reads and needs, and every method: an algorithm with its settings.

The estimator, the command, the workflow's rules and `docs/parameters.md` all follow from here.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from prgraph.base.errors import InputError
from prgraph.base.recipe import Recipe
from prgraph.base.settings import (
    DEFAULT_ENCODER,
    CrfSettings,
    GraphSettings,
    JointSettings,
    PropagationSettings,
    RetrainingSettings,
    RoundSettings,
    RuleSettings,
    Settings,
    names,
    override,
)
from prgraph.features.registry import FEATURE_GROUPS


def _supervised(settings: Settings) -> Settings:
    return replace(settings, recipe="crf", sigma=settings.start_sigma or settings.sigma)


_FEATURES = tuple(FEATURE_GROUPS)
_RULES = names(RuleSettings)
_CRF = (*_RULES, "profile_folds", *names(CrfSettings))
_ROUNDS = (*_CRF, *names(RoundSettings))

STEPS: Mapping[str, Recipe] = {
    **FEATURE_GROUPS,
    "graph": Recipe(
        "prgraph.graph.build:build_graph",
        names(RuleSettings, GraphSettings),
        inputs=("vectors", "states"),
        takes=lambda s, step: s.graph == "token" and step == ("states" if s.encoder else "vectors"),
        cost="graph",
    ),
}
"""Preparation, which sees no tags."""

ALGORITHMS: Mapping[str, Recipe] = {
    "gp": Recipe(
        "prgraph.tagging.methods.gp:fit_gp",
        names(RuleSettings, PropagationSettings),
        ("graph", "given"),
        cost="whole_text",
    ),
    "gp_crf": Recipe(
        "prgraph.tagging.methods.gp_crf:fit_gp_crf",
        _CRF,
        _FEATURES,
        start=lambda settings: replace(settings, recipe="gp"),
        cost="whole_text",
    ),
    "crf": Recipe("prgraph.tagging.methods.supervised:fit_crf", _CRF, _FEATURES, cost="supervised"),
    "joint": Recipe(
        "prgraph.tagging.methods.joint:fit_joint",
        (*_ROUNDS, *names(JointSettings)),
        (*_FEATURES, "graph"),
        start=_supervised,
        cost="whole_text",
    ),
    "crf_tuned": Recipe(
        "prgraph.tagging.methods.tuned:fit_tuned", (*_RULES, "order"), _FEATURES, cost="supervised"
    ),
    "self_training": Recipe(
        "prgraph.tagging.methods.retraining:fit_retrained",
        (*_ROUNDS, "raw_weight"),
        _FEATURES,
        start=_supervised,
        cost="whole_text",
        rule="retrain",
    ),
    "alternating": Recipe(
        "prgraph.tagging.methods.retraining:fit_retrained",
        (*_ROUNDS, *names(RetrainingSettings), "graph_strength"),
        (*_FEATURES, "graph"),
        start=_supervised,
        cost="whole_text",
        rule="retrain",
    ),
    "crfsuite": Recipe("prgraph.study.peer:fit_crfsuite", (*_RULES, "sigma"), ("named",), cost="supervised"),
}
RECIPES = {**STEPS, **ALGORITHMS}


class Method(NamedTuple):
    algorithm: str
    changes: Mapping[str, Any] = {}
    is_variant: bool = False
    """Whether, in a config, it follows the changes to the method that has its algorithm's name."""


_PLUS = {"order": 1, "sigma": 3, "features": "paradigms", "vector_size": 50, "profile_folds": 4}
_TOKEN_GRAPH = {"graph": "token", "n_neighbors": 10, "graph_strength": 0.1, "anchor": 1}
_FEW_ROUNDS = {"max_iter": 4, "tol": 0, "e_steps": 4, "e_tol": 0, "step_size": 0.5, "m_steps": 8, "m_tol": 0}

WORKFLOW_METHODS: Mapping[str, Method] = {
    "gp": Method("gp"),
    "gp_crf": Method("gp_crf", {"sigma": 1}),
    "crf": Method("crf"),
    "crf_tuned": Method("crf_tuned"),
    "self_training": Method(
        "self_training", {"sigma": 0.5, "start_sigma": 100, "max_iter": 3, "m_steps": 30}
    ),
    "alternating": Method(
        "alternating", {"sigma": 0.5, "start_sigma": 5, "max_iter": 6, "m_steps": 20, "sweeps": 2}
    ),
    "joint_one_round": Method("joint", {"max_iter": 1}, is_variant=True),
    "joint": Method("joint"),
    # What config/cross_validation.yaml chooses, as the paper's cross-validation did.
    "joint_cv": Method("joint", {"graph_strength": 1}, is_variant=True),
    "joint_q": Method("joint", {"tags_from": "q"}, is_variant=True),
    "crfsuite": Method("crfsuite", {"features": "affixes", "sigma": 20}),
    "crf_plus": Method("crf", _PLUS),
    "joint_plus": Method("joint", _PLUS | _TOKEN_GRAPH | _FEW_ROUNDS),
    "joint_encoder": Method("joint", _PLUS | _TOKEN_GRAPH | _FEW_ROUNDS | {"encoder": DEFAULT_ENCODER}),
}
"""In the order of tables and figures."""
DEFAULT_METHOD = "joint_plus"
# The peer needs python-crfsuite and makes no prgraph model, so only the workflow offers it.
PEER = "crfsuite"
METHODS = {name: method for name, method in WORKFLOW_METHODS.items() if name != PEER}


def method_settings(
    name: str, changes: Mapping[str, Any], methods: Mapping[str, Method] = METHODS
) -> Settings:
    if not isinstance(name, str) or name not in methods:
        raise InputError(f"unknown method {name!r}; choose from {', '.join(methods)}")
    return override(Settings(recipe=methods[name].algorithm), {**methods[name].changes, **changes})
