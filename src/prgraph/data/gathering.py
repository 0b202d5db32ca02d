"""Which part of a large raw text a fit trains on. The rest is only counted."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from prgraph.base.errors import InputError
from prgraph.data.corpus import NO_TAG, Corpus
from prgraph.data.raw import PART_TOKENS, RawText

# A sentence counts as this many tokens longer, all of them unlike the labelled ones, so fragments rank low.
_DOUBT = 5
_LABELLED_SHARE = 0.5
_KEPT_PART = 5


class Gathered(NamedTuple):
    corpus: Corpus
    """What a fit trains on."""
    rest: RawText | None
    kept: np.ndarray
    """Which sentences of the given corpus open `corpus`."""


def gathered(corpus: Corpus, streamed: RawText | None, most_tokens: int, may_cut: bool = True) -> Gathered:
    """All sentences, if the untagged ones have at most `most_tokens` or that is 0.

    Else the tagged ones, and of the others those most like them, up to a fifth of `most_tokens`.
    Unless `may_cut`, only streamed sentences are left out.
    """
    if streamed and streamed.sentences and corpus.token_data:
        raise InputError("streamed raw text has no arrays of features, so it cannot join sentences that do")
    everything = np.arange(len(corpus))
    fixed = corpus.tagged_sentences if may_cut and not corpus.token_data else everything
    free = np.setdiff1d(everything, fixed)
    if not most_tokens or corpus.lengths[free].sum() + (streamed.tokens if streamed else 0) <= most_tokens:
        return Gathered(_extended(corpus, streamed or ()), None, everything)

    runs = np.array_split(free, 1 + corpus.lengths[free].sum() // PART_TOKENS)
    text = RawText(chain((corpus.select(run) for run in runs), streamed or ()))
    chosen = _most_alike(text, corpus.select(corpus.tagged_sentences), most_tokens // _KEPT_PART)
    kept = np.union1d(fixed, free[chosen[: len(free)]])
    from_stream = chosen.copy()
    from_stream[: len(free)] = False
    whole = _extended(corpus.select(kept), _selected(text, from_stream))
    return Gathered(whole, RawText(_selected(text, ~chosen)), kept)


def _most_alike(text: RawText, labelled: Corpus, most_tokens: int) -> np.ndarray:
    """Whether each sentence is among those whose words the labelled sentences make likeliest."""
    shares = dict(zip(labelled.words, np.bincount(labelled.tokens) / len(labelled.tokens), strict=True))
    ratios = np.array([shares.get(word, 0) for word in text.words]) / (text.counts / text.tokens)
    gains = np.log(_LABELLED_SHARE * ratios + 1 - _LABELLED_SHARE) - np.log(1 - _LABELLED_SHARE)
    scores, lengths = [], []
    for part, own in text.numbered():
        sums = np.bincount(part.sentence_of_token, gains[own][part.tokens], len(part))
        scores.append((sums / (part.lengths + _DOUBT)).astype(np.float32))
        lengths.append(part.lengths.astype(np.int32))
    order, chosen = np.argsort(-np.concatenate(scores), kind="stable"), np.zeros(text.sentences, bool)
    chosen[order] = np.cumsum(np.concatenate(lengths)[order]) <= most_tokens
    return chosen


def _selected(text: RawText, wanted: np.ndarray) -> Iterator[Corpus]:
    for part in text:
        here, wanted = np.split(wanted, [len(part)])
        yield part.select(np.flatnonzero(here))


def _extended(corpus: Corpus, parts: Iterable[Corpus]) -> Corpus:
    numbers = dict(zip(corpus.words, range(len(corpus.words)), strict=True))
    tokens, lengths = [corpus.tokens], [corpus.lengths]
    for part in parts:
        own = np.array([numbers.setdefault(word, len(numbers)) for word in part.words], np.int32)
        tokens.append(own[part.tokens])
        lengths.append(part.lengths)
    if len(tokens) == 1:
        return corpus
    offsets = np.concatenate([[0], np.cumsum(np.concatenate(lengths))])
    tags = np.pad(corpus.tags, (0, offsets[-1] - len(corpus.tags)), constant_values=NO_TAG)
    return Corpus(tuple(numbers), np.concatenate(tokens), offsets, corpus.tagset, tags)
