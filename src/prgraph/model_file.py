"""The model file: a zip of one JSON header and plain arrays. `docs/model-file.md` gives the format."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from prgraph.corpus import Corpus
from prgraph.errors import InputError, NumericalError
from prgraph.features.space import SPELLINGS, FeatureSpace
from prgraph.features.states import Reduction, States
from prgraph.features.vectors import WordVectors
from prgraph.limits import MAX_SECOND_ORDER_TAGS, MAX_TAGS
from prgraph.model import Model
from prgraph.rules import TagRules
from prgraph.storage import StrPath, load_arrays, save_arrays

FORMAT = "prgraph-model"
VERSION = 1
_UNREADABLE = "not a prgraph model, or a truncated or damaged one"


def save_model(path: StrPath, model: Model, about: Mapping[str, Any], compress: bool = True) -> None:
    """`about` is any JSON that describes the training; tagging does not need it."""
    features = model.features
    header = {
        "format": FORMAT,
        "version": VERSION,
        "tagset": model.rules.tagset,
        "punctuation_tag": model.rules.punctuation_tag,
        "lexicon": model.rules.lexicon,
        "features": {name: list(index) for name, index in features.indexes.items()},
        "vectors": features.vectors and features.vectors.header(),
        "encoder": features.reduction and features.reduction.encoder,
        "about": about,
    }
    arrays = {f"emission/{name}": weights for name, weights in model.emission.items()}
    arrays |= {f"transition/{number}": weights for number, weights in enumerate(model.transition)}
    if features.vectors:
        arrays["vectors"] = features.vectors.matrix
    if features.reduction:
        arrays |= {
            "encoder/mean": features.reduction.mean,
            "encoder/projection": features.reduction.projection,
        }
    save_arrays(path, header, arrays, compress)


def load_model(path: StrPath, problem: str = _UNREADABLE) -> tuple[Model, dict[str, Any]]:
    header, arrays = load_arrays(path, problem)
    if (
        not isinstance(header, dict)
        or header.get("format") != FORMAT
        or not isinstance(header.get("version"), int)
    ):
        raise InputError(f"{path}: {problem}")
    if header["version"] > VERSION:
        raise InputError(
            f"{path}: the model has format version {header['version']}, "
            f"and this prgraph reads up to {VERSION}; upgrade prgraph"
        )
    try:
        model = _assemble(header, arrays)
        _check(model, arrays)
        return model, dict(header["about"])
    except (LookupError, TypeError, ValueError, AttributeError, NumericalError) as error:
        raise InputError(f"{path}: {problem}") from error


def _assemble(header: dict[str, Any], arrays: dict[str, np.ndarray]) -> Model:
    rules = TagRules(tuple(header["tagset"]), header["punctuation_tag"]).with_lexicon(header["lexicon"])
    indexes = {
        name: dict(zip(names, range(len(names)), strict=True)) for name, names in header["features"].items()
    }
    vectors = header["vectors"] and WordVectors.from_header(header["vectors"], arrays["vectors"])
    reduction = header["encoder"] and Reduction(
        header["encoder"], arrays["encoder/mean"], arrays["encoder/projection"]
    )
    emission = {
        name.split("/")[1]: weights for name, weights in arrays.items() if name.startswith("emission/")
    }
    transition = [arrays[name] for name in sorted(arrays) if name.startswith("transition/")]
    return Model(rules, FeatureSpace(indexes, vectors, reduction), emission, transition)


def _check(model: Model, arrays: dict[str, np.ndarray]) -> None:
    """Tag one word, so that parts that do not fit together fail now and not in the middle of a file."""
    tagset, reduction = model.rules.tagset, model.features.reduction
    if not all(array.dtype == np.float32 and np.isfinite(array).all() for array in arrays.values()):
        raise ValueError("weights must be finite float32")
    if len(tagset) > {1: MAX_TAGS, 2: MAX_SECOND_ORDER_TAGS}[model.order] or not all(
        isinstance(t, str) for t in tagset
    ):
        raise ValueError("unusable tag set")
    if any(
        len(model.emission[name]) != len(model.features.indexes[name])
        for name in SPELLINGS.keys() & model.emission.keys()
    ):
        raise ValueError("each feature needs one row of weights")
    states = States(reduction, reduction.apply(reduction.mean[None])) if reduction else None
    model.scores(
        Corpus.from_sentences([model.features.vectors.words[:1] if model.features.vectors else ["a"]]), states
    )
