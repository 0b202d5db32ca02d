"""The scikit-learn style estimator."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any, NamedTuple, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from prgraph.corpus import NO_TAG, Corpus, Sentences, Tags
from prgraph.errors import InputError
from prgraph.model import Model, Tagging
from prgraph.model_file import load_model, save_model
from prgraph.numeric.parallel import use_threads
from prgraph.progress import Progress, listening
from prgraph.rules import Lexicon, repair_bio
from prgraph.settings import DEFAULT_METHOD, PARAMETERS, Settings, method_settings, override
from prgraph.storage import StrPath
from prgraph.training import train

_OVERRIDES = (
    "order",
    "sigma",
    "graph_strength",
    "n_neighbors",
    "max_iter",
    "tol",
    "punctuation_tag",
    "encoder",
)
_STORED = ("method", "seed", *_OVERRIDES)


class TaggedSentence(NamedTuple):
    tags: list[str]
    confidences: list[float]
    """The probability of each tag."""
    confidence: float
    """The probability of the whole sequence."""


class Tagger(BaseEstimator):
    """A sequence tagger that learns from tagged, partly tagged and untagged sentences.

    `method` names a row of the result tables. Parameters left at None take that method's values;
    `docs/python.md` explains them.

    >>> X = [["the", "dog", "barks"], ["a", "cat", "sleeps"], ["the", "cat", "barks"]]
    >>> y = [["DET", "NOUN", "VERB"], ["DET", "NOUN", None], None]
    >>> Tagger().fit(X, y).predict([["a", "dog", "barks"]])
    [['DET', 'NOUN', 'VERB']]
    """

    def __init__(
        self,
        method: str = DEFAULT_METHOD,
        *,
        order: int | None = None,
        sigma: float | None = None,
        graph_strength: float | None = None,
        n_neighbors: int | None = None,
        max_iter: int | None = None,
        tol: float | None = None,
        regularizers: Sequence[Any] | None = None,
        lexicon: Lexicon | None = None,
        punctuation_tag: str | None = None,
        vectors: Mapping[str, np.ndarray] | None = None,
        encoder: StrPath | None = None,
        threads: int = 1,
        seed: int = 0,
    ) -> None:
        self.method = method
        self.order = order
        self.sigma = sigma
        self.graph_strength = graph_strength
        self.n_neighbors = n_neighbors
        self.max_iter = max_iter
        self.tol = tol
        self.regularizers = regularizers
        self.lexicon = lexicon
        self.punctuation_tag = punctuation_tag
        self.vectors = vectors
        self.encoder = encoder
        self.threads = threads
        self.seed = seed

    def _settings(self) -> Settings:
        preset = method_settings(self.method)
        changes = {name: getattr(self, name) for name in (*_OVERRIDES, "regularizers", "seed")}
        changes["encoder"] = self.encoder and os.fspath(self.encoder)
        if self.regularizers and "regularizers" not in PARAMETERS[preset.algorithm]:
            raise InputError(f"the method {self.method} takes no regularisers; use joint or joint_plus")
        if preset.algorithm == "gp" and (self.vectors is not None or self.encoder):
            raise InputError("the method gp takes neither word vectors nor an encoder")
        return override(preset, {name: value for name, value in changes.items() if value is not None})

    def _threads(self) -> int:
        if not isinstance(self.threads, Integral) or self.threads < 1:
            raise InputError(f"threads must be a whole number above 0, not {self.threads!r}")
        return int(self.threads)

    def fit(self, X: Sentences, y: Tags, progress: Progress | None = None) -> Self:
        """`X` holds lists of words. `y[i]` is None for raw text, or a list of tags with None in any gaps."""
        settings = self._settings()
        corpus = Corpus.from_sentences(list(X), None if y is None else repair_bio(list(y)))
        with use_threads(self._threads()), listening(progress):
            fit = train(corpus, settings, self.lexicon, self.vectors)
        labelled = np.unique(corpus.tokens[corpus.tags != NO_TAG])
        self._adopt(fit.model, fit.history, [corpus.words[word] for word in labelled], {})
        self.transduction_ = corpus.tag_names(fit.tags)
        self.label_distributions_ = corpus.split(fit.marginals)
        return self

    def _adopt(
        self, model: Model, history: list[dict[str, float]], labelled: list[str], metadata: dict
    ) -> None:
        self._model = model
        self._lexicon_in_model = self.lexicon
        self.classes_ = list(model.rules.tagset)
        self.history_ = history
        self.n_iter_ = int(history[-1].get("round", 0)) if history else 0
        self.labelled_words_ = frozenset(labelled)
        self.metadata_ = metadata

    def _current_model(self) -> Model:
        check_is_fitted(self)
        if self.lexicon is not self._lexicon_in_model:
            self._model = replace(self._model, rules=self._model.rules.with_lexicon(self.lexicon or {}))
            self._lexicon_in_model = self.lexicon
        return self._model

    def _tag(self, X: Sentences, known: Tags | None = None) -> tuple[Corpus, Tagging]:
        model = self._current_model()
        corpus = Corpus.from_sentences(list(X), known, model.rules.tagset)
        with use_threads(self._threads()):
            return corpus, model.tag(corpus)

    def predict(self, X: Sentences) -> list[list[str]]:
        corpus, tagging = self._tag(X)
        return corpus.tag_names(tagging.tags)

    def predict_marginals(self, X: Sentences) -> list[list[dict[str, float]]]:
        corpus, tagging = self._tag(X)
        return corpus.split(
            [dict(zip(self.classes_, row, strict=True)) for row in tagging.marginals.tolist()]
        )

    def tag(self, X: Sentences, known: Tags | None = None) -> list[TaggedSentence]:
        """Tags with their confidences. `known` has the shape of `y`, and its tags are kept."""
        corpus, tagging = self._tag(X, known)
        confidences = tagging.marginals[np.arange(len(tagging.tags)), tagging.tags]
        parts = corpus.tag_names(tagging.tags), corpus.split(confidences.tolist())
        return list(map(TaggedSentence, *parts, tagging.sentence_probabilities(corpus).tolist()))

    def score(self, X: Sentences, y: Tags) -> float:
        """Accuracy on the tokens that `y` tags."""
        gold = Corpus.from_sentences(list(X), list(y))
        if not gold.tagset:
            raise InputError("there are no tags to score against")
        tagged = gold.select(gold.tagged_sentences)
        tags = self._tag(tagged.sentences())[1].tags
        predicted = np.array(self.classes_)[tags]
        return float(np.mean((predicted == np.array(gold.tagset)[tagged.tags])[tagged.tags != NO_TAG]))

    def save(self, path: StrPath, metadata: Mapping[str, Any] | None = None) -> None:
        """Write one file, atomically. `metadata` is any JSON, and comes back as `metadata_`."""
        model, settings = self._current_model(), self._settings()
        given = [
            name
            for name in _STORED[1:]
            if getattr(self, name) is not None and name in PARAMETERS[settings.algorithm]
        ]
        about = {
            "parameters": {"method": self.method} | {name: getattr(settings, name) for name in given},
            "history": self.history_,
            "labelled_words": sorted(self.labelled_words_),
            "metadata": self.metadata_ if metadata is None else metadata,
        }
        save_model(path, model, about)

    @classmethod
    def load(cls, path: StrPath) -> Self:
        """Open a model file. Nothing in it is run."""
        model, about = load_model(path)
        try:
            tagger = cls(
                **{name: value for name, value in about.get("parameters", {}).items() if name in _STORED}
            )
            tagger.lexicon = model.rules.lexicon or None
            tagger._adopt(
                model,
                about.get("history", []),
                about.get("labelled_words", []),
                dict(about.get("metadata", {})),
            )
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            raise InputError(f"{path}: the model's description is damaged") from error
        return tagger
