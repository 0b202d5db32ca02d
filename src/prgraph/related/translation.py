"""Word-for-word translation between close languages, with no dictionary: by spelling, frequency and use."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from prgraph.data.corpus import Corpus
from prgraph.features.profiles import tag_profiles
from prgraph.related.correspondences import correspondences, distances, outline, rewritten

_MOST_WORDS, _ROWS_AT_ONCE = 20_000, 500
_FREQUENCY_COST, _CASE_COST, _MOST_COST = 0.05, 0.15, 0.45
# For tags that differ, and for neighbours' tags that do. Cognates pay something too, which is refunded.
_TAG_COST, _TAG_REFUND = 0.4, 0.15
_NEIGHBOUR_COST, _NEIGHBOUR_REFUND, _NEIGHBOUR_USES = 0.5, 0.15, 10
_TELLING_LENGTH = 6


def in_true_case(corpus: Corpus) -> Corpus:
    """A sentence's first word keeps its capital only if it mostly has one elsewhere."""
    sentences = corpus.sentences()
    uses = Counter(word for words in sentences for word in words[1:])
    for words in filter(None, sentences):
        words[0] = words[0] if uses[words[0]] > uses[words[0].lower()] else words[0].lower()
    return replace(Corpus.from_sentences(sentences), tagset=corpus.tagset, tags=corpus.tags)


def _capitalised(word: str) -> str:
    return word[:1].upper() + word[1:]


class Lexis:
    """A text's words that have a letter, commonest first."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = cased = in_true_case(corpus)
        uses = np.bincount(cased.tokens) * [any(map(str.isalpha, word)) for word in cased.words]
        self._rows = np.argsort(-uses, kind="stable")[: min(_MOST_WORDS, np.count_nonzero(uses))]
        self.words, self.uses = [cased.words[row] for row in self._rows], uses[self._rows].astype(np.float32)
        self.outlines, self.rarity = list(map(outline, self.words)), -np.log(self.uses / self.uses.sum())
        self.is_capital = np.array([word[0].isupper() for word in self.words], bool)

    def usage(self, marginals: np.ndarray) -> np.ndarray:
        """Roots of the tags of each word and of its two neighbours, whose products measure overlap."""
        return np.sqrt(tag_profiles(self.corpus, self.corpus.tokens, marginals)[:, self._rows])


class Translator:
    def __init__(self, source: Corpus, target: Lexis) -> None:
        self._source, self._own, self._other = source, Lexis(source), target
        rules = correspondences(*(list(dict.fromkeys(each.outlines)) for each in (self._own, target)))
        self._respelt = rewritten(self._own.outlines, rules)

    @property
    def likeness(self) -> float:
        """The share of words that the target has too. Short ones match by chance, and names anywhere."""
        pairs = zip(self._respelt, self._own.is_capital, strict=True)
        telling = {word for word, is_capital in pairs if len(word) >= _TELLING_LENGTH and not is_capital}
        return len(telling.intersection(self._other.outlines)) / max(1, len(telling))

    def _costs(self, rows: slice, usage: tuple[np.ndarray, np.ndarray] | None) -> np.ndarray:
        own, other = self._own, self._other
        costs = np.minimum(*(distances(each[rows], other.outlines) for each in (self._respelt, own.outlines)))
        costs += _FREQUENCY_COST * abs(own.rarity[rows, None] - other.rarity)
        costs += np.float32(_CASE_COST) * (own.is_capital[rows, None] != other.is_capital)
        if usage:
            tags, before, after = 1 - usage[0][:, rows] @ usage[1].swapaxes(1, 2)
            uses = np.minimum(own.uses[rows, None], other.uses)
            costs += _TAG_COST * tags - _TAG_REFUND
            costs += (
                uses / (uses + _NEIGHBOUR_USES) * (_NEIGHBOUR_COST * (before + after) - _NEIGHBOUR_REFUND)
            )
        return costs

    def __call__(self, marginals: np.ndarray | None = None) -> list[list[str]]:
        """Each word becomes its likeliest cognate, or is respelt as if it had one.

        `marginals` are guesses at the target's tags, in the source's tag set.
        """
        own, other, usage = self._own, self._other, None
        if marginals is not None:
            tags = self._source.tags[:, None] == np.arange(marginals.shape[1])
            usage = own.usage(tags.astype(np.float32)), other.usage(marginals)
        words = {
            word: _capitalised(new[1:-1]) if word[0].isupper() else new[1:-1]
            for word, old, new in zip(own.words, own.outlines, self._respelt, strict=True)
            if new != old
        }
        for start in range(0, len(own.words) if other.words else 0, _ROWS_AT_ONCE):
            costs = self._costs(rows := slice(start, start + _ROWS_AT_ONCE), usage)
            best = zip(own.words[rows], costs.argmin(axis=1), costs.min(axis=1), strict=True)
            words |= {word: other.words[nearest] for word, nearest, cost in best if cost < _MOST_COST}
        pairs = zip(own.corpus.sentences(), self._source.sentences(), strict=True)
        return [_in_words(cased, written, words) for cased, written in pairs]


def _in_words(cased: Sequence[str], written: Sequence[str], words: dict[str, str]) -> list[str]:
    first, *rest = (words.get(word) or word for word in cased)
    return [first if cased[0] == written[0] else _capitalised(first), *rest]
