"""Regularisers named in the settings."""

import pkgutil
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from prgraph.corpus import Corpus
from prgraph.errors import InputError
from prgraph.learning.regularizers import Regularizer


def find(path: str) -> Callable[..., Regularizer]:
    """Import `module:name`, from the installed packages or the working directory."""
    here = str(Path.cwd())
    sys.path.append(here)
    try:
        return pkgutil.resolve_name(path)
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(
            f"cannot import the regulariser {path!r} ({error}); write it as module:name"
        ) from error
    finally:
        sys.path.remove(here)


def build(entry: Any, corpus: Corpus) -> Regularizer:
    """An entry is a function of the corpus, or `{path, weight, options}` for `weight * path(corpus, **options)`."""
    if isinstance(entry, Mapping):
        return entry.get("weight", 1.0) * build(
            lambda text: find(entry["path"])(text, **entry.get("options", {})), corpus
        )
    regularizer = entry(corpus) if callable(entry) else None
    if not isinstance(regularizer, Regularizer):
        raise InputError(
            "each regulariser must be a class or function that takes the corpus and gives a Regularizer"
        )
    return regularizer
