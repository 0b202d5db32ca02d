"""A model that spells out no rare word, and still scores its training text as it did."""

from collections import Counter
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
from scipy.sparse.linalg import LinearOperator, cg

from prgraph.base.stored import numbered
from prgraph.data.corpus import Corpus
from prgraph.data.raw import RawText
from prgraph.features.group import WINDOW, Block, FeatureGroup, TokenGroup, joined
from prgraph.features.privacy import hashed, readable_words, salt_for
from prgraph.features.remainders import Remainders
from prgraph.features.spelling import fold
from prgraph.features.vectors import WordVectors
from prgraph.numeric.linalg import SparseRows
from prgraph.tagging.model.table import add_blocks, blank_table
from prgraph.tagging.model.weights import Model

# A weight that fewer rare words had moved would point to their spelling.
_FEWEST_SHARING = 5
_MOST_EXAMPLES, _ITERATIONS, _RIDGE, _DENSE_VARIANCE = 5000, 30, 5, 0.1
_NEGLIGIBLE = 1e-5


def readable_in(
    corpus: Corpus, raw: RawText | None, lexicon: Iterable[str], every: bool = False
) -> frozenset[str]:
    """The words that a model of this partly tagged text may spell out, unless that is `every` one."""
    uses = Counter(dict(zip(corpus.words, np.bincount(corpus.tokens).tolist(), strict=True)))
    uses.update(dict(zip(raw.words, raw.counts.tolist(), strict=True)) if raw else {})
    return readable_words(uses, uses if every else [*corpus.tagged_words, *lexicon])


def as_users_get(model: Model, corpus: Corpus) -> Model:
    """For an experiment, which must score new text with the model that a user would have saved."""
    return without_rare_words(model, corpus.words, (), readable_in(corpus, None, model.rules.lexicon))


def without_rare_words(
    model: Model, text: Iterable[str], streamed: Iterable[str], readable: Container[str]
) -> Model:
    """The model was trained on the words of `text`, and may have vectors for some that were `streamed`."""
    vectors = model.features.get("vectors")
    counted = set(vectors.vocabulary.words) if isinstance(vectors, WordVectors) else ()
    met = list(dict.fromkeys([*text, *(word for word in streamed if fold(word) in counted)]))
    rare = [row for row, word in enumerate(met) if word not in readable]
    if not rare or all(isinstance(group, TokenGroup) for group in model.features.values()):
        return model
    words = list(dict.fromkeys([*met, *map(fold, met)]))
    kept = [word for word in words if word in readable]

    @cache
    def restricted(name: str) -> FeatureGroup:
        return model.features[name].restricted(kept, restricted)

    features = {name: restricted(name) for name in model.features}
    smaller = replace(model, features=features, emission=model.emission_for(features))
    before, blocks = _scores(model, _blocks(model, words)), _blocks(smaller, words)
    examples = rare[:: -(-len(rare) // _MOST_EXAMPLES)]
    smaller = _making_up(smaller, blocks, examples, (before - _scores(smaller, blocks))[examples])
    return _with_remainders(smaller, words, before - _scores(smaller, blocks))


def _blocks(model: Model, words: Sequence[str]) -> dict[str, Block]:
    corpus = Corpus.of_words(words)
    return joined(each.blocks(corpus) for each in model.features.values() if not isinstance(each, TokenGroup))


def _scores(model: Model, blocks: Mapping[str, Block]) -> np.ndarray:
    """(words, window, tags)."""
    table = blank_table(model, next(iter(blocks.values())).matrix.shape[0])
    add_blocks(model.emission, blocks, table)
    return table[:, : len(WINDOW)]


def _making_up(model: Model, blocks: Mapping[str, Block], rare: list[int], lost: np.ndarray) -> Model:
    """New words are most like rare ones, so regress the scores that those lost on the features they share."""
    if len(rare) < _FEWEST_SHARING:
        return model
    lost = lost[:, WINDOW.index(0)]
    parts: dict[str, tuple[Any, Any]] = {}  # The rare words' rows, and each feature's prior variance.
    for name, (matrix, offsets, _) in blocks.items():
        if 0 in offsets and isinstance(matrix, SparseRows):
            rows = matrix.tocsr()[rare]
            parts[name] = rows, np.bincount(rows.indices, minlength=matrix.width)[:, None] >= _FEWEST_SHARING
        elif 0 in offsets:
            parts[name] = matrix[rare], _DENSE_VARIANCE

    def times_kernel(flat: np.ndarray) -> np.ndarray:
        duals = flat.reshape(lost.shape)
        products = (rows @ (prior * (rows.T @ duals)) for rows, prior in parts.values())
        return sum(products, _RIDGE * duals).ravel()

    kernel = LinearOperator((lost.size, lost.size), times_kernel, dtype=lost.dtype)
    duals = cg(kernel, lost.ravel(), maxiter=_ITERATIONS)[0].reshape(lost.shape)
    emission = {name: weights.copy() for name, weights in model.emission.items()}
    for name, (rows, prior) in parts.items():
        emission[name][:, blocks[name].offsets.index(0)] += prior * (rows.T @ duals)
    return replace(model, emission=emission)


def _with_remainders(model: Model, words: Sequence[str], lost: np.ndarray) -> Model:
    """A folded word's row serves all its spellings, whose own rows hold only how they differ from it."""
    number, salt = numbered(list(words)), salt_for(words)
    folded = np.array([number[fold(word)] for word in words])
    lost = lost - lost[folded] * (folded != np.arange(len(words)))[:, None, None]
    needed = np.flatnonzero(np.abs(lost).max(axis=(1, 2)) > _NEGLIGIBLE).tolist()
    # In the order of the hashes, since that of the words follows the text.
    rows = dict(sorted((hashed(words[row], salt), row) for row in needed))
    features = {**model.features, "remainders": Remainders(numbered(list(rows)), salt)}
    return replace(
        model, features=features, emission={**model.emission, "remainders": lost[list(rows.values())]}
    )
