"""Sentences that are arrays of features, or words with such an array."""

from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np

from prgraph.base.errors import InputError

GIVEN = "given"
"""The key of a user's features among a corpus's token data."""
NO_WORD = ""


def _is_array(sentence: Any) -> bool:
    if getattr(sentence, "ndim", 1) > 1:  # A data frame too, whose items are only its column names.
        return True
    if isinstance(sentence, np.ndarray) and sentence.dtype.kind in "biufc":
        return bool(len(sentence))
    if not (isinstance(sentence, list | tuple) and sentence):
        return False
    first = sentence[0]
    return isinstance(first, list | tuple | np.ndarray) and len(first) > 0 and isinstance(first[0], Real)


def _is_pair(sentence: Any) -> bool:
    has_two = isinstance(sentence, list | tuple) and len(sentence) == 2
    return has_two and not _is_array(sentence) and _is_array(sentence[1])


def words_and_features(sentences: Sequence[Any]) -> tuple[Sequence[Any], np.ndarray | None]:
    """Each sentence's words, which are NO_WORD in a bare array, and all the tokens' features, if any."""
    first = next((each for each in sentences if _is_array(each) or _is_pair(each)), None)
    if first is None:
        return sentences, None
    words: list[Sequence[str]] = []
    has_words, arrays = _is_pair(first), []
    shape = "a pair of its words and their features" if has_words else "an array of (tokens, features)"
    for number, sentence in enumerate(sentences, 1):
        if isinstance(sentence, list) and not sentence:
            words.append([])
            continue
        if not (_is_pair(sentence) if has_words else _is_array(sentence)):
            raise InputError(f"sentence {number} must be {shape}, like the others")
        arrays.append(_checked(sentence[1] if has_words else sentence, number))
        words.append(sentence[0] if has_words else [NO_WORD] * len(arrays[-1]))
        if arrays[-1].shape != (len(words[-1]), arrays[0].shape[1]):
            raise InputError(
                f"sentence {number} has features of shape {arrays[-1].shape}, "
                f"not {(len(words[-1]), arrays[0].shape[1])}: a row for each token, and one width for all"
            )
    return words, np.concatenate(arrays)


def _checked(values: Any, number: int) -> np.ndarray:
    try:
        with np.errstate(over="ignore"):
            array = np.asarray(values).astype(np.float32, casting="same_kind")
    except (TypeError, ValueError) as error:
        raise InputError(
            f"sentence {number}: features must be a dense array of real numbers, in rows of one length"
        ) from error
    if array.ndim != 2 or not array.shape[1]:
        raise InputError(
            f"sentence {number} has the shape {array.shape}, not (tokens, features); "
            "a sequence of one token is x[None]"
        )
    if not np.isfinite(array).all():
        token = np.argwhere(~np.isfinite(array))[0, 0] + 1
        raise InputError(
            f"sentence {number}, token {token}: a feature is NaN, infinite or too large for float32"
        )
    return array
