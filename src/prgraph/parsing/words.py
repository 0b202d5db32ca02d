"""What the parser knows of each word before it looks at any arc."""

import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from prgraph.base.settings import Settings
from prgraph.base.stored import Stored, nested, numbered, part
from prgraph.data.corpus import Corpus
from prgraph.features.group import Sources
from prgraph.features.lookup import DenseRun
from prgraph.features.spelling import fold
from prgraph.features.states import States
from prgraph.features.vectors import WordVectors
from prgraph.learning.lesson import Lesson

ROOT, EDGE, NOTHING = 1, 2, 3
"""The attributes of the root, of what lies past the sentence, and of what is missing or unknown."""
AGREEING = ("Case", "Number", "Gender", "Person")
_REFINING = ("Case", "VerbForm", "Mood", "PronType", "PartType", "AdpType", "Poss")
_VECTOR_SIZE, _COMMON_WORDS, _MOST_KINDS = 50, 100, 24
_STATE_SCALE = 0.5
_DENSE = (DenseRun("context", 1), DenseRun("context", 1, "ngrams"), DenseRun("context", 0.5, "suffixes"))


def codes(names: Iterable[str]) -> np.ndarray:
    """Numbers that are the same in every text and on every machine."""
    return np.array([zlib.crc32(name.encode(errors="surrogatepass")) for name in names], np.int64)


class Words(NamedTuple):
    corpus: Corpus
    """With its tags."""
    kinds: np.ndarray
    """Each word's tag, numbered by frequency. The rarest of very many tags share a kind."""
    kind_count: int
    attributes: dict[str, np.ndarray]
    vectors: np.ndarray

    def select(self, sentences: np.ndarray) -> "Words":
        rows = self.corpus.token_indices(sentences)
        attributes = {name: values[rows] for name, values in self.attributes.items()}
        return Words(
            self.corpus.select(sentences), self.kinds[rows], self.kind_count, attributes, self.vectors[rows]
        )


@dataclass(frozen=True, eq=False)
class WordReader:
    vectors: WordVectors
    common: Sequence[str]
    """The words that say more than their tags do, even from a few trees."""
    kinds: Sequence[str]
    states: States | None

    @classmethod
    def of(cls, lesson: Lesson) -> Self:
        text, readable = lesson.text, lesson.readable
        settings = Settings(features="paradigms", vector_size=_VECTOR_SIZE, seed=lesson.seed)
        kept = [word for word in text.words if word in readable]
        vectors, uses = WordVectors.of(Sources(text.text()), settings).restricted(kept), Counter[str]()
        for word, count in zip(text.words, np.bincount(text.tokens).tolist(), strict=True):
            uses[word.lower()] += count * (word in readable)
        tags = np.argsort(-np.bincount(text.tags), kind="stable")[:_MOST_KINDS]
        common = [word for word, _ in (+uses).most_common(_COMMON_WORDS)]
        return cls(vectors, common, [text.tagset[tag] for tag in tags], lesson.states)

    def __call__(self, corpus: Corpus, feats: Sequence[str | None] | None) -> Words:
        lower, tag, common = [word.lower() for word in corpus.words], codes(corpus.tagset), set(self.common)
        is_known = self.vectors.vocabulary.locate(corpus.words)[0] < len(self.vectors.vocabulary)
        of_word = {
            "word": np.where(is_known, codes(map(fold, corpus.words)), NOTHING),
            "common": codes(word if word in common else "" for word in lower),
            "end": codes(word[-2:] for word in lower),
        }
        found = {name: values[corpus.tokens] for name, values in of_word.items()} | {"tag": tag[corpus.tags]}
        found |= _feature_codes(feats or [""] * len(corpus.tokens))
        found["fine"] += found["tag"]
        found["like"] = found.pop("common") + found["tag"]
        for name, offset in (("tag", -2), ("tag", 2), *((n, o) for n in ("tag", "like") for o in (-1, 1))):
            found[f"{name}{offset:+}"] = corpus.shifted(found[name], offset, EDGE)
        last = len(self.kinds) - 1
        kinds = np.array([self.kinds.index(tag) if tag in self.kinds else last for tag in corpus.tagset], int)
        vectors = self.vectors.features(corpus.words, _DENSE)[corpus.tokens]
        if self.states:
            vectors = np.hstack([vectors, _STATE_SCALE * self.states.blocks(corpus)["states"].matrix])
        return Words(replace(corpus, token_data={}), kinds[corpus.tags], last + 1, found, vectors)

    def stored(self) -> Stored:
        states = self.states.stored() if self.states else Stored({}, {})
        header = {"common": list(self.common), "kinds": list(self.kinds)}
        return nested(header, vectors=self.vectors.stored(), states=states)

    @classmethod
    def restored(cls, stored: Stored) -> Self:
        vectors = WordVectors.restored(part(stored, "vectors"), lambda _: None)
        common, kinds = (list(numbered(stored.header[name])) for name in ("common", "kinds"))
        if not (vectors and 0 < len(kinds) <= _MOST_KINDS):
            raise ValueError("the parser's words are unusable")
        return cls(vectors, common, kinds, States.restored(part(stored, "states"), lambda _: None))


def _feature_codes(feats: Sequence[str | None]) -> dict[str, np.ndarray]:
    """The whole bundle, the part of it that refines a tag, and each feature that may agree (0 if absent)."""
    numbers: dict[str, int] = {}
    which = np.array([numbers.setdefault(bundle or "", len(numbers)) for bundle in feats], int)
    bundles = [dict(each.partition("=")[::2] for each in bundle.split("|")) for bundle in numbers]
    found = {name: codes(bundle.get(name, "") for bundle in bundles) for name in AGREEING}
    found["fine"] = codes("|".join(bundle.get(name, "") for name in _REFINING) for bundle in bundles)
    return {name: values[which] for name, values in (found | {"feats": codes(numbers)}).items()}
