"""The component that fills each word's tag. It loads in a fraction of the time that scikit-learn takes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

from prgraph.data.corpus import Corpus, Sequences, Tags
from prgraph.formats.sentence import Sentence
from prgraph.formats.writing import with_tags
from prgraph.tagging.model.calibration import Calibration
from prgraph.tagging.model.decoding import Tagging
from prgraph.tagging.model.predictor import Predictor
from prgraph.tagging.rules import Lexicon


class TaggedSentence(NamedTuple):
    tags: list[str]
    confidences: list[float]
    """The chance that each tag is right."""
    confidence: float
    """The chance that all are right."""


@dataclass(frozen=True, eq=False)
class TagModel:
    predictor: Predictor
    parameters: Mapping[str, Any]
    """The method, and what was changed in it."""
    history: list[dict[str, float]]
    labelled_words: frozenset[str]

    @property
    def tagset(self) -> tuple[str, ...]:
        return self.predictor.model.rules.tagset

    def with_lexicon(self, lexicon: Lexicon) -> Self:
        model = self.predictor.model
        return replace(self, predictor=Predictor(replace(model, rules=model.rules.with_lexicon(lexicon))))

    def with_calibration(self, calibration: Calibration) -> Self:
        return replace(self, predictor=Predictor(replace(self.predictor.model, calibration=calibration)))

    def tagging(self, X: Sequences, known: Tags | None = None) -> tuple[Corpus, Tagging]:
        corpus = Corpus.from_sentences(X, known, self.tagset)
        return corpus, self.predictor.tag(corpus)

    def tag(self, X: Sequences, known: Tags | None = None) -> list[TaggedSentence]:
        corpus, tagging = self.tagging(X, known)
        tokens, sentences = tagging.confidences(corpus, self.predictor.model.calibration)
        parts = corpus.tag_names(tagging.tags), corpus.split(tokens.tolist())
        return list(map(TaggedSentence, *parts, sentences.tolist()))

    def predict(
        self, sentences: Sequence[Sentence], known: Mapping[str, Tags], confidence: bool
    ) -> list[Sentence]:
        words, copies = [sentence.tokens for sentence in sentences], []
        if not (known or confidence):
            return list(map(with_tags, sentences, self.predictor.predict(words), [False] * len(words)))
        for sentence, result in zip(sentences, self.tag(words, known.get("upos")), strict=True):
            copies.append(copy := with_tags(sentence, result.tags, bool(known)))
            if confidence:
                copy.confidences, copy.confidence = result.confidences, result.confidence
        return copies
