"""The model file: a zip of one JSON header and plain arrays. `docs/model-file.md` gives the format."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from prgraph.corpus import Corpus
from prgraph.errors import InputError, NumericalError
from prgraph.features.pretrained import Pretrained
from prgraph.features.space import FeatureSpace
from prgraph.features.states import Reduction, States
from prgraph.features.vectors import WordVectors
from prgraph.features.vocabulary import Vocabulary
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
        "vectors": features.vectors and features.vectors.vocabulary.words,
        "pretrained": features.pretrained and list(features.pretrained.rows),
        "encoder": features.reduction and features.reduction.encoder,
        "about": about,
    }
    arrays = {f"emission/{name}": weights for name, weights in model.emission.items()}
    arrays |= {f"transition/{number}": weights for number, weights in enumerate(model.transition)}
    if features.vectors:
        arrays |= {f"vectors/{name}": array for name, array in features.vectors.arrays.items()}
    if features.pretrained:
        arrays["pretrained"] = features.pretrained.matrix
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


def _numbered(names: list[str]) -> dict[str, int]:
    return dict(zip(names, range(len(names)), strict=True))


def _folder(arrays: dict[str, np.ndarray], prefix: str) -> dict[str, np.ndarray]:
    return {name.removeprefix(prefix): array for name, array in arrays.items() if name.startswith(prefix)}


def _assemble(header: dict[str, Any], arrays: dict[str, np.ndarray]) -> Model:
    rules = TagRules(tuple(header["tagset"]), header["punctuation_tag"]).with_lexicon(header["lexicon"])
    indexes = {name: _numbered(names) for name, names in header["features"].items()}
    vectors = header["vectors"] and WordVectors(Vocabulary(header["vectors"]), _folder(arrays, "vectors/"))
    pretrained = header["pretrained"] and Pretrained(_numbered(header["pretrained"]), arrays["pretrained"])
    reduction = header["encoder"] and Reduction(
        header["encoder"], arrays["encoder/mean"], arrays["encoder/projection"]
    )
    transition = [arrays[name] for name in sorted(arrays) if name.startswith("transition/")]
    return Model(
        rules, FeatureSpace(indexes, vectors, reduction, pretrained), _folder(arrays, "emission/"), transition
    )


def _check(model: Model, arrays: dict[str, np.ndarray]) -> None:
    """Score one word, so that parts that do not fit together fail now and not in the middle of a file."""
    tagset, features = model.rules.tagset, model.features
    words = len(features.vectors.vocabulary) if features.vectors else 0
    for name, array in arrays.items():
        if name.startswith("vectors/neighbours/"):
            # Kernels follow these indices without checking them.
            usable = array.dtype == np.int32 and array.min() >= -1 and array.max() < words
        else:
            usable = array.dtype == np.float32 and np.isfinite(array).all()
        if not usable or (name.startswith("vectors/") and len(array) != words):
            raise ValueError(f"{name} is unusable")
    if len(model.transition) != 2 * model.order:
        raise ValueError("transition weights are missing")
    most_tags = {1: MAX_TAGS, 2: MAX_SECOND_ORDER_TAGS}[model.order]
    if len(tagset) > most_tags or not all(isinstance(tag, str) for tag in tagset):
        raise ValueError("unusable tag set")
    if any(len(model.emission[name]) != len(index) for name, index in features.indexes.items()):
        raise ValueError("each feature needs one row of weights")
    if features.pretrained and len(features.pretrained.matrix) != len(features.pretrained.rows):
        raise ValueError("each word needs one vector")
    reduction = features.reduction
    states = States(reduction, reduction.apply(reduction.mean[None])) if reduction else None
    model.scores(
        Corpus.from_sentences([features.vectors.vocabulary.words[:1] if features.vectors else ["a"]]), states
    )
