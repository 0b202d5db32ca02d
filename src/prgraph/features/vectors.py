"""Word vectors induced from raw text, and extended to new words through their spelling."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from prgraph.corpus import Corpus
from prgraph.storage import StrPath, load_arrays, save_arrays


@dataclass(frozen=True, eq=False)
class WordVectors:
    words: tuple[str, ...]
    matrix: np.ndarray


def word_vectors(corpus, settings, user_vectors=None):
    return None
