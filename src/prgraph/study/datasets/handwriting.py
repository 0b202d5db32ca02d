"""Kassel's handwritten words, as pystruct stores them."""

import pickle
from pathlib import Path
from string import ascii_lowercase
from typing import Any

import numpy as np

from prgraph.data.corpus import Corpus


class _ArraysOnly(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        allowed = {
            ("numpy", "dtype"): np.dtype,
            ("numpy", "ndarray"): np.ndarray,
            ("numpy.core.multiarray", "_reconstruct"): np.empty(0).__reduce__()[0],
        }
        if (module, name) not in allowed:
            raise pickle.UnpicklingError(f"{module}.{name} has no place in the letters' file")
        return allowed[module, name]


def read_letters(paths: list[Path]) -> Corpus:
    """A word is a sentence, a letter's image its token, and the letter its tag."""
    [path] = paths
    with path.open("rb") as stream:
        words = _ArraysOnly(stream, encoding="latin1").load()
    return Corpus.from_sentences(
        words["data"], [[ascii_lowercase[n] for n in word] for word in words["labels"]]
    )
