"""Every parameter of a method, declared once, in the group of the step that reads it.

The checks, the arguments of `Tagger`, the config's keys and `docs/parameters.md` all follow from here.
Defaults are the paper's.
"""

import math
import os
from collections.abc import Callable, Mapping
from dataclasses import Field, dataclass, field, fields, replace
from numbers import Integral, Real
from typing import Any

from prgraph.base.errors import InputError

DEFAULT_ENCODER = "FacebookAI/xlm-roberta-base"
RegularizerEntry = Callable[..., Any] | Mapping[str, Any]


def _parameter(
    default: Any, meaning: str, *choices: Any, positive: bool = False, below: float = math.inf
) -> Any:
    """A number is finite and not negative."""
    rules = {"meaning": meaning, "choices": choices, "positive": positive, "below": below}
    return field(default=default, metadata=rules)


@dataclass(frozen=True)
class RuleSettings:
    """Tag rules"""

    punctuation_tag: str = _parameter(
        "auto",
        "The tag that tokens made of `.,!?:;` must take, or `none`. "
        "`auto` is the tag that nearly all labelled marks have, if there is one.",
    )


@dataclass(frozen=True)
class VectorSettings:
    """Word vectors, induced from the text"""

    vector_size: int = _parameter(0, "Dimensions of the vectors.")
    spelling_neighbors: int = _parameter(20, "Similarly spelt words over which vectors are averaged.")
    seed: int = _parameter(0, "Seeds the vectors' SVD.")


@dataclass(frozen=True)
class FeatureSettings:
    """Other features"""

    features: str = _parameter(
        "paper",
        "`affixes` adds prefixes, the last letter and shape to the paper's features. `scaled` is those "
        "on lower-cased words, each kind with its own scale; `ngrams` adds character n-grams to it, and "
        "`paradigms` [alternations](method.md#the-default-tagger) as well. `none` has no spelling, "
        "and `pixels` also scales a token's own features as the paper does for handwriting.",
        *("paper", "affixes", "scaled", "ngrams", "paradigms", "none", "pixels"),
    )
    profile_folds: int = _parameter(
        0,
        "Folds for the [tag profiles](method.md#the-default-tagger). 0 leaves them out, "
        "and so do over 100 tags or [large raw text](command.md#raw-text).",
    )
    encoder: str | None = _parameter(None, "A pretrained encoder's name or folder.")


@dataclass(frozen=True)
class GraphSettings:
    """The graph"""

    graph: str = _parameter(
        "trigram",
        "The paper's trigram types, or tokens joined by their vectors or encoder states (`token`), their own "
        "`features`, or the earth mover's distance of their images (`letters`).",
        *("trigram", "token", "features", "letters"),
    )
    n_neighbors: int = _parameter(60, "Nearest neighbours sought for each vertex.", positive=True)
    suffixes: str = _parameter(
        "last_letters",
        "Suffixes in the trigram graph's contexts: the last two letters, or a list induced from the text.",
        *("last_letters", "induced"),
    )
    exact_up_to: int = _parameter(
        100_000,
        "Above this many vertices, the trigram search is [pruned](method.md#the-graph).",
    )


@dataclass(frozen=True)
class PropagationSettings:
    """Graph propagation"""

    propagation: str = _parameter(
        "steps", "The paper's gradient steps, which stop early, or the exact minimum.", "steps", "exact"
    )


@dataclass(frozen=True)
class CrfSettings:
    """The CRF"""

    order: int | None = _parameter(
        None, "How many earlier tags a tag depends on. By default 2 for up to 24 tags, and 1 for more.", 1, 2
    )
    sigma: float = _parameter(100.0, "σ, the standard deviation of the weights' prior.", positive=True)


@dataclass(frozen=True)
class RoundSettings:
    """Rounds of semi-supervised training"""

    start_sigma: float | None = _parameter(
        None, "σ of the supervised CRF from which the rounds start. By default it is `sigma`.", positive=True
    )
    max_iter: int = _parameter(20, "The most rounds.", positive=True)
    m_steps: int = _parameter(300, "The most L-BFGS iterations a round.", positive=True)


@dataclass(frozen=True)
class JointSettings:
    """The joint objective"""

    graph_strength: float = _parameter(1.0, "λ, the weight of the graph's penalty; 0 turns it off.")
    tol: float = _parameter(
        0.01, "Rounds end once one [changes J](method.md#stopping) by less than this share."
    )
    e_steps: int = _parameter(10, "The most exponentiated-gradient steps a round.", positive=True)
    e_tol: float = _parameter(0.01, "The same as `tol` for those steps. With 0, all are taken.")
    m_tol: float = _parameter(1e-5, "The same for the L-BFGS iterations.")
    step_size: float = _parameter(0.2, "η of a round's first such step.", positive=True, below=1)
    anchor: float = _parameter(
        0.0, "Weight of the [pull towards the starting CRF's tags](method.md#the-default-tagger)."
    )
    regularizers: tuple[RegularizerEntry, ...] = _parameter(
        (), "Further [penalties](extending.md#regularisers)."
    )
    tags_from: str = _parameter(
        "p", "What tags the training text. New text is always tagged from p.", "p", "q"
    )


@dataclass(frozen=True)
class RetrainingSettings:
    """Retraining on predicted tags"""

    raw_weight: float = _parameter(1.0, "An unlabelled sentence's weight.", positive=True)
    sweeps: int = _parameter(10, "Sweeps of smoothing over the graph.")
    mix: float = _parameter(0.5, "The share that a token's own marginals keep beside its vertex's.", below=1)


@dataclass(frozen=True, kw_only=True)
class Settings(
    RetrainingSettings,
    JointSettings,
    RoundSettings,
    CrfSettings,
    PropagationSettings,
    GraphSettings,
    FeatureSettings,
    VectorSettings,
    RuleSettings,
):
    recipe: str = "crf"
    """The algorithm, or the step of preparation, that these settings are for."""


PARAMETERS: Mapping[str, Field[Any]] = {each.name: each for each in fields(Settings) if each.metadata}


def names(*groups: type) -> tuple[str, ...]:
    return tuple(parameter.name for group in groups for parameter in fields(group))


def _checked(parameter: Field[Any], value: Any) -> Any:
    name, kind, rules = parameter.name, parameter.type, parameter.metadata
    if value is None and parameter.default is None:
        return None
    if choices := rules["choices"]:
        if not (isinstance(value, str | Real) and value in choices):
            is_own_graph = name == "graph" and not isinstance(value, str)
            hint = "; a graph of your own goes to `fit`" if is_own_graph else f", not {value!r:.60}"
            raise InputError(f"{name} must be one of {', '.join(map(str, choices))}{hint}")
        return choices[choices.index(value)]
    if kind in (int, float, float | None):
        is_number = isinstance(value, Integral if kind is int else Real) and not isinstance(value, bool)
        if not (is_number and 0 <= value < rules["below"] and (value > 0 or not rules["positive"])):
            bounds = "above 0" if rules["positive"] else "of 0 or more"
            bounds += f" and below {rules['below']}" if math.isfinite(rules["below"]) else ""
            raise InputError(f"{name} must be a {'whole ' * (kind is int)}number {bounds}, not {value!r}")
        return int(value) if kind is int else float(value)
    if isinstance(parameter.default, tuple):
        if not isinstance(value, list | tuple):
            raise InputError(f"{name} must be a list")
        return tuple(value)
    if not isinstance(value, str | os.PathLike):
        raise InputError(f"{name} must be a string, not {value!r}")
    return os.fspath(value)


def override(settings: Settings, changes: Mapping[str, Any]) -> Settings:
    """Check each change, and apply it."""
    if unknown := [name for name in changes if name not in PARAMETERS]:
        raise InputError(f"unknown parameter {unknown[0]!r}; choose from {', '.join(PARAMETERS)}")
    return replace(settings, **{name: _checked(PARAMETERS[name], value) for name, value in changes.items()})
