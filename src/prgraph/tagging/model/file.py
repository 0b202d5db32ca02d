"""The model file: a zip of one JSON header and plain arrays. `docs/extending.md` gives the format."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from functools import cache
from typing import Any

from prgraph.base.archive import load_arrays, save_arrays
from prgraph.base.errors import InputError
from prgraph.base.limits import MAX_SECOND_ORDER_TAGS, MAX_TAGS
from prgraph.base.storage import StrPath
from prgraph.base.stored import Stored, nested, numbered
from prgraph.features.group import FeatureGroup, Features
from prgraph.features.registry import FEATURE_GROUPS
from prgraph.structure.chain.layout import transition_shapes
from prgraph.tagging.model.calibration import Calibration
from prgraph.tagging.model.weights import Model, block_shapes
from prgraph.tagging.rules import TagRules

FORMAT = "prgraph-model"
VERSION = 3
COLUMNS = "columns"
"""The header entry and the folder of arrays in which a treebank's other columns are kept."""
_UNREADABLE = "not a prgraph model, or a truncated or damaged one"


def save_model(
    path: StrPath,
    model: Model,
    about: Mapping[str, Any],
    compress: bool = True,
    columns: Stored | None = None,
    **entries: Any,
) -> None:
    """`about` is any JSON that describes the training; tagging does not need it. Nor the `entries`."""
    header, arrays = _stored(model)
    header = {"format": FORMAT, "version": VERSION, **header, **entries, "about": about}
    whole = nested(header, **({COLUMNS: columns} if columns else {}))
    save_arrays(path, whole.header, {**arrays, **whole.arrays}, compress)


@contextmanager
def refusing(path: StrPath, problem: str) -> Iterator[None]:
    """Contents that do not fit together can raise any of these."""
    try:
        yield
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise InputError(f"{path}: {problem}") from error


def load_model(path: StrPath, problem: str = _UNREADABLE) -> tuple[Model, Stored]:
    """The tags' model, checked whole so that it never tags wrongly, and all that the file holds."""
    header, arrays = load_arrays(path, problem)
    version = header.get("version") if isinstance(header, dict) and header.get("format") == FORMAT else None
    if type(version) is not int or version < 1:
        raise InputError(f"{path}: {problem}")
    if version > VERSION:
        raise InputError(
            f"{path}: the model has format version {version}, "
            f"and this prgraph reads up to {VERSION}; upgrade prgraph"
        )
    own = {name: array for name, array in arrays.items() if not name.startswith(f"{COLUMNS}/")}
    with refusing(path, problem):
        return _restored(Stored(header, own)), Stored(header, arrays)


def _stored(model: Model) -> Stored:
    rules = model.rules
    header: dict[str, Any] = {
        "tagset": rules.tagset,
        "punctuation_tag": rules.punctuation_tag,
        "lexicon": rules.lexicon,
    }
    header["calibration"] = model.calibration and asdict(model.calibration)
    arrays = {f"emission/{name}": weights for name, weights in model.emission.items()}
    arrays |= {f"transition/{number}": weights for number, weights in enumerate(model.transition)}
    for own_header, own_arrays in (group.stored() for group in model.features.values()):
        header |= own_header
        arrays |= own_arrays
    return Stored(header, arrays)


def _restored(stored: Stored) -> Model:
    tagset, order = tuple(numbered(stored.header["tagset"])), stored.arrays["transition/0"].ndim - 1
    punctuation_tag = stored.header["punctuation_tag"]
    if not (2 <= len(tagset) <= {1: MAX_TAGS, 2: MAX_SECOND_ORDER_TAGS}[order] and all(tagset)):
        raise ValueError("unusable tag set")
    if punctuation_tag not in (None, *tagset):
        raise ValueError("unknown punctuation tag")
    features = _features(stored)
    emission = {
        name: stored.array(f"emission/{name}", *shape, len(tagset)) for name, shape in block_shapes(features)
    }
    transition = [
        stored.array(f"transition/{number}", *shape)
        for number, shape in enumerate(transition_shapes(len(tagset), order))
    ]
    rules = TagRules(tagset, punctuation_tag).with_lexicon(stored.header["lexicon"])
    entry = stored.header.get("calibration")
    model = Model(rules, features, emission, transition, None if entry is None else Calibration(**entry))
    if not emission or _stored(model).arrays.keys() != stored.arrays.keys():
        raise ValueError("an array belongs to nothing")
    return model


def _features(stored: Stored) -> Features:
    @cache
    def restored(name: str) -> FeatureGroup | None:
        return FEATURE_GROUPS[name].load().restored(stored, restored)

    return {name: group for name in FEATURE_GROUPS if (group := restored(name))}
