"""Semi-supervised tagging by graph-based posterior regularisation.

The names in `__all__` are the public interface. They load on first use, so that the command starts quickly.
"""

import importlib
from typing import Any

_HOMES = {
    "Tagger": "tagger",
    "TaggedSentence": "tagger",
    "Corpus": "corpus",
    "PrgraphError": "errors",
    "InputError": "errors",
    "NumericalError": "errors",
    "Regularizer": "learning.regularizers",
    "Laplacian": "learning.regularizers",
    "TagProportions": "learning.regularizers",
    "LinearConstraints": "learning.regularizers",
    "at_least_one": "learning.regularizers",
    "mostly": "learning.regularizers",
    "check_gradient": "learning.regularizers",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'prgraph' has no attribute {name!r}")
    return getattr(importlib.import_module(f"prgraph.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
