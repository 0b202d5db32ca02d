"""From words to their rows of a table.

The default model's features pass through one kernel, so that a sentence pays for one call, and threads do not
queue for the interpreter between the steps. Any other group adds its blocks afterwards.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from prgraph.data.corpus import Corpus
from prgraph.features.forms import FOLDED, IS_PUNCTUATION, OUTLINE, TRAITS, WRITTEN, forms_of, in_form
from prgraph.features.group import WINDOW, FeatureGroup, TokenGroup
from prgraph.features.hashing import keys_of, split, text_of, word_keys
from prgraph.features.lookup import Layout, Likenesses, dense_rows, look_up
from prgraph.features.named import TERM_SCALES, NamedFeatures
from prgraph.features.profiles import TagProfiles
from prgraph.features.remainders import Hashes, Remainders, remainder_rows
from prgraph.features.templates import TEMPLATES, Speller, spelling_rows
from prgraph.features.terms import TermIndex, term_rows
from prgraph.features.vectors import OFFSETS, WordVectors
from prgraph.features.vocabulary import Vocabulary
from prgraph.numeric.compiling import kernel
from prgraph.numeric.held import held
from prgraph.numeric.keys import numbers_of, slots_of
from prgraph.tagging.model.table import RULES, SLOTS, Weights, add_blocks, add_dense, add_sparse
from prgraph.tagging.model.weights import Model
from prgraph.tagging.rules import TagRules

_MOST_SPELLINGS, _MOST_DENSE = 2, 2 * len(OFFSETS)
_Part = tuple[Any, Mapping[str, np.ndarray]]
"""A group, and its weights by block."""


class _Steps(NamedTuple):
    """Blocks with their weights. Those that a model lacks have none, so one compilation serves all models."""

    spellings: tuple[tuple[Speller, Weights], ...]
    terms: tuple[tuple[TermIndex, Weights], ...]
    likenesses: Likenesses
    dense: tuple[tuple[Layout, Weights], ...]
    remainders: tuple[Hashes, Weights]
    lexicon: np.ndarray
    barriers: np.ndarray
    """The rules' scores for each word of the lexicon, and last for other punctuation."""
    traits: np.ndarray


@kernel
def _scores(compiled: Any, codes: np.ndarray) -> np.ndarray:
    steps = compiled.contents
    forms = forms_of(split(codes), steps.traits)
    listed = numbers_of(word_keys(in_form(forms, WRITTEN)), steps.lexicon)
    table = np.zeros((len(listed), SLOTS, steps.barriers.shape[1]), np.float32)
    for word in range(len(table)):
        if listed[word] >= 0 or forms[0][forms[1][OUTLINE * len(table) + word]] & IS_PUNCTUATION:
            for tag in range(table.shape[2]):
                table[word, RULES, tag] = steps.barriers[listed[word], tag]
    for speller, weights in steps.spellings:
        if len(weights.values):
            add_sparse(spelling_rows(forms, speller), weights, table)
    folded = in_form(forms, FOLDED)
    ngrams = term_rows(folded, steps.terms[0][0])
    for number, (index, weights) in enumerate(steps.terms):
        if len(weights.values):
            add_sparse(term_rows(folded, index) if number else ngrams, weights, table)
    lookup = look_up(folded, ngrams, steps.likenesses, np.int64(-1))
    for layout, weights in steps.dense:
        if len(weights.values):
            add_dense(dense_rows(layout, lookup), weights, table)
    hashes, weights = steps.remainders
    if len(weights.values):
        add_sparse(remainder_rows(forms, hashes), weights, table)
    return table


def _own_weights(model: Model, groups: Iterable[FeatureGroup]) -> Iterator[dict[str, np.ndarray]]:
    """Each group's part of the weights, since several may stand side by side in one block."""
    taken = Counter[str]()
    for group in groups:
        own = {}
        for name, block in group.blocks(Corpus.of_words([])).items():
            own[name] = model.emission[name][taken[name] : taken[name] + block.matrix.shape[1]]
            taken[name] += block.matrix.shape[1]
            if own[name].shape != (block.matrix.shape[1], len(block.offsets), len(model.rules.tagset)):
                raise ValueError(f"the block {name!r} does not match its weights")
        yield own


def _by_term(named: NamedFeatures, name: str, weights: np.ndarray) -> Weights:
    """A row for each term of the vocabulary, with its scale taken in."""
    padded = np.concatenate([weights * TERM_SCALES[name], np.zeros((1, *weights.shape[1:]), np.float32)])
    return Weights.of(padded[named.columns_of_terms(name)], (0,))


def _premultiplied(layout: Layout, weights: np.ndarray, offsets: tuple[int, ...]) -> tuple[Layout, Weights]:
    """A mean of the neighbours' scores reads less than one of their features, if the tags are fewer."""
    columns, runs, parts = [layout.table], layout.runs.copy(), []
    scores, ends = weights[0].size, np.cumsum(runs[:, 1] - runs[:, 0])
    for run, own in zip(runs, np.split(weights.reshape(-1, scores), ends[:-1]), strict=True):
        if run[2] >= 0 and not layout.root and scores < len(own):
            first = sum(each.shape[1] for each in columns)
            columns.append(np.einsum("wf,fs->ws", layout.table[:, run[0] : run[1]], own))
            run[:2], own = (first, first + scores), np.eye(scores, dtype=np.float32)
        parts.append(own)
    weights = np.concatenate(parts).reshape(-1, *weights.shape[1:])
    table = np.hstack(columns) if columns[1:] else layout.table
    return layout._replace(table=table, runs=runs, width=len(weights)), Weights.of(weights, offsets)


def _barriers(rules: TagRules) -> np.ndarray:
    words = [*rules.lexicon, "." * (1 + max(map(len, rules.lexicon), default=0))]
    barriers = np.zeros((len(words), len(rules.tagset)), np.float32)
    if (allowed := rules.allowed_for_words(words)) is not None:
        barriers[~allowed] = -np.inf
    return barriers


def _steps(rules: TagRules, vectors: WordVectors, parts: Iterable[_Part]) -> _Steps:
    none = Weights.of(np.zeros((0, 0, 0)), ())
    spellings, dense, remainders = [], [], (Remainders({}, "").hashes, none)
    terms = dict.fromkeys(TERM_SCALES, (vectors.likenesses.terms[0], none))
    for group, own in parts:
        for name, weights in own.items():
            if isinstance(group, Remainders):
                remainders = group.hashes, Weights.of(weights, WINDOW)
            elif not isinstance(group, NamedFeatures):
                dense.append(_premultiplied(group.layouts()[name], weights.astype(np.float32), OFFSETS[name]))
            elif name in TEMPLATES:
                spellings.append((group.speller(name), Weights.of(weights, TEMPLATES[name].offsets)))
            else:
                terms[name] = group.terms(name).index, _by_term(group, name, weights)
    spellings += [(TEMPLATES["paper"].speller([]), none)] * (_MOST_SPELLINGS - len(spellings))
    dense += [(vectors.layouts()["vectors"], none)] * (_MOST_DENSE - len(dense))
    blocks = tuple(spellings), tuple(terms.values()), vectors.likenesses, tuple(dense), remainders
    return _Steps(*blocks, slots_of(keys_of(list(rules.lexicon))), _barriers(rules), TRAITS)


def _is_compiled(name: str, group: FeatureGroup, vocabulary: Vocabulary) -> bool:
    """The kernel looks each word up once, so its groups must share the vocabulary."""
    if name == "named" and type(group) is NamedFeatures:
        return group.vocabulary is None or group.vocabulary.words == vocabulary.words
    if name == "profiles" and type(group) is TagProfiles:
        return group.vectors.vocabulary.words == vocabulary.words
    return (name, type(group)) in (("vectors", WordVectors), ("remainders", Remainders))


class WordScorer:
    """Threads may share one."""

    def __init__(self, model: Model) -> None:
        vectors = model.features.get("vectors")
        vectors = vectors if type(vectors) is WordVectors else WordVectors.blank()
        groups = {name: each for name, each in model.features.items() if not isinstance(each, TokenGroup)}
        inside: list[_Part] = []
        self._others: list[_Part] = []
        for (name, group), own in zip(groups.items(), _own_weights(model, groups.values()), strict=True):
            (inside if _is_compiled(name, group, vectors.vocabulary) else self._others).append((group, own))
        self._compiled = held(_steps(model.rules, vectors, inside))

    def __call__(self, codes: np.ndarray) -> np.ndarray:
        """Of encoded words, which are normalised and whose characters have been learnt."""
        table = _scores(self._compiled, codes)
        if self._others:
            letters, offsets = split(codes)
            text = text_of(letters)
            corpus = Corpus.of_words([text[start:stop] for start, stop in pairwise(offsets.tolist())])
            for group, own in self._others:
                add_blocks(own, group.blocks(corpus), table)
        return table
