"""The methods by name, and the parameters that each one reads. `docs/configuration.md` explains them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from numbers import Integral, Real
from typing import Any

from prgraph.errors import InputError

DEFAULT_ENCODER = "FacebookAI/xlm-roberta-base"


@dataclass(frozen=True)
class Settings:
    """The defaults are the paper's."""

    algorithm: str = "crf"
    punctuation_tag: str = "auto"
    # The CRF.
    order: int | None = None
    sigma: float = 100.0
    start_sigma: float = 100.0
    features: str = "paper"
    vector_size: int = 0
    spelling_neighbors: int = 20
    profile_folds: int = 0
    encoder: str | None = None
    seed: int = 0
    # The graph.
    graph: str = "trigram"
    n_neighbors: int = 60
    suffixes: str = "last_letters"
    exact_up_to: int = 100_000
    graph_strength: float = 1.0
    # Rounds.
    max_iter: int = 20
    tol: float = 0.01
    e_steps: int = 10
    step_size: float = 0.2
    m_steps: int = 15
    anchor: float = 0.0
    regularizers: tuple[Any, ...] = ()
    tags_from: str = "p"
    # Retraining on predicted tags.
    raw_weight: float = 1.0
    sweeps: int = 10
    mix: float = 0.5

    @property
    def reads_vectors(self) -> bool:
        """Whether the features need the `vectors` stage."""
        return bool(self.vector_size or self.profile_folds or self.features in ("ngrams", "paradigms"))


_VECTORS = ("vector_size", "spelling_neighbors", "seed")
_FEATURES = ("punctuation_tag", "features", "encoder", *_VECTORS)
_CRF = (*_FEATURES, "profile_folds", "order", "sigma")
_GRAPH = ("punctuation_tag", "graph", "n_neighbors", "suffixes", "exact_up_to")
_RETRAIN = (*_CRF, "start_sigma", "max_iter", "m_steps")
PARAMETERS: Mapping[str, tuple[str, ...]] = {
    "vectors": _VECTORS,
    "states": ("encoder",),
    "graph": (*_GRAPH, *_VECTORS, "encoder"),
    "gp": _GRAPH,
    "gp_crf": (*_CRF, *_GRAPH),
    "crf": _CRF,
    "crf_tuned": _FEATURES,
    "crfsuite": ("punctuation_tag", "features", "sigma"),
    "self_training": (*_RETRAIN, "raw_weight"),
    "alternating": (*_RETRAIN, *_GRAPH, "graph_strength", "raw_weight", "sweeps", "mix"),
    "joint": (
        *_RETRAIN,
        *_GRAPH,
        "graph_strength",
        "tol",
        "e_steps",
        "step_size",
        "anchor",
        "regularizers",
        "tags_from",
    ),
}
"""What each algorithm, or earlier stage, depends on."""

_CRF_PLUS = Settings("crf", order=1, sigma=3.0, features="paradigms", vector_size=50, profile_folds=4)
_JOINT_PLUS = replace(
    _CRF_PLUS,
    algorithm="joint",
    start_sigma=_CRF_PLUS.sigma,
    graph="token",
    n_neighbors=10,
    graph_strength=0.1,
    anchor=1.0,
    max_iter=4,
    tol=0.0,
    e_steps=4,
    step_size=0.5,
    m_steps=8,
)
METHODS: Mapping[str, Settings] = {
    "gp": Settings("gp"),
    "gp_crf": Settings("gp_crf", sigma=1.0),
    "crf": Settings("crf"),
    "joint": Settings("joint"),
    "crf_tuned": Settings("crf_tuned"),
    "self_training": Settings("self_training", sigma=0.5, max_iter=3, m_steps=30),
    "alternating": Settings("alternating", sigma=0.5, start_sigma=5.0, max_iter=6, m_steps=20, sweeps=2),
    "crf_plus": _CRF_PLUS,
    "joint_plus": _JOINT_PLUS,
    "joint_encoder": replace(_JOINT_PLUS, encoder=DEFAULT_ENCODER),
}
DEFAULT_METHOD = "joint_plus"
# The peer needs python-crfsuite and makes no prgraph model, so only the workflow offers it.
WORKFLOW_METHODS: Mapping[str, Settings] = {
    **METHODS,
    "crfsuite": Settings("crfsuite", features="affixes", sigma=20.0),
}

_CHOICES: Mapping[str, tuple[Any, ...]] = {
    "order": (1, 2, None),
    "features": ("paper", "affixes", "scaled", "ngrams", "paradigms"),
    "graph": ("trigram", "token"),
    "suffixes": ("last_letters", "induced"),
    "tags_from": ("p", "q"),
}
_POSITIVE = {
    "sigma",
    "start_sigma",
    "n_neighbors",
    "max_iter",
    "e_steps",
    "step_size",
    "m_steps",
    "raw_weight",
}
_BELOW_ONE = {"step_size", "mix"}
_TYPES = {field.name: field.type for field in fields(Settings)[1:]}


def _checked(name: str, value: Any) -> Any:
    kind = _TYPES[name]
    if name in _CHOICES:
        if value not in _CHOICES[name]:
            raise InputError(f"{name} must be one of {', '.join(map(str, _CHOICES[name]))}, not {value!r}")
        return _CHOICES[name][_CHOICES[name].index(value)]
    if kind in (int, float):
        top = 1 if name in _BELOW_ONE else math.inf
        is_number = isinstance(value, Integral if kind is int else Real) and not isinstance(value, bool)
        if not (is_number and 0 <= value < top and (value > 0 or name not in _POSITIVE)):
            bounds = ("above 0" if name in _POSITIVE else "of 0 or more") + (
                " and below 1" if top == 1 else ""
            )
            raise InputError(f"{name} must be a {'whole ' * (kind is int)}number {bounds}, not {value!r}")
        return int(value) if kind is int else float(value)
    if name == "regularizers":
        if not isinstance(value, list | tuple):
            raise InputError("regularizers must be a list")
        return tuple(value)
    if not (isinstance(value, str) or (value is None and name == "encoder")):
        raise InputError(f"{name} must be a string, not {value!r}")
    return value


def stage(settings: Settings, name: str) -> Settings:
    """The settings of an algorithm or stage, with whatever it does not read left at its default."""
    read = _GRAPH if name == "graph" and settings.graph == "trigram" else PARAMETERS[name]
    return Settings(name, **{parameter: getattr(settings, parameter) for parameter in read})


def starting_crf(settings: Settings) -> Settings:
    """The supervised CRF from which a semi-supervised method starts."""
    return stage(replace(settings, sigma=settings.start_sigma), "crf")


def override(settings: Settings, changes: Mapping[str, Any]) -> Settings:
    """Check and apply changes. Those that the algorithm does not read have no effect."""
    if unknown := [name for name in changes if name not in _TYPES]:
        raise InputError(f"unknown parameter {unknown[0]!r}; choose from {', '.join(_TYPES)}")
    changed = stage(
        replace(settings, **{name: _checked(name, value) for name, value in changes.items()}),
        settings.algorithm,
    )
    if changed.graph == "token" and not (changed.vector_size or changed.encoder):
        raise InputError("a token graph needs word vectors or an encoder; set vector_size or encoder")
    if changed.profile_folds == 1:
        raise InputError("profile_folds must be 0, for no tag profiles, or at least 2")
    return changed


def method_settings(method: str, methods: Mapping[str, Settings] = METHODS) -> Settings:
    if method not in methods:
        raise InputError(f"unknown method {method!r}; choose from {', '.join(methods)}")
    return methods[method]
