"""The front of a pipeline that gives tags alone, as a scikit-learn style estimator."""

import inspect
import os
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Integral
from operator import is_, itemgetter
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from prgraph.api.pipeline import Pipeline
from prgraph.api.trainer import Trained, Trainer
from prgraph.base.errors import InputError
from prgraph.base.progress import Progress, listening
from prgraph.base.settings import PARAMETERS, RegularizerEntry
from prgraph.base.storage import StrPath
from prgraph.data import evaluation
from prgraph.data.corpus import Corpus, Sequences, Tags
from prgraph.data.raw import RawText
from prgraph.data.spans import marks_spans
from prgraph.formats.documents import Entity, entities
from prgraph.formats.sentence import Sentence
from prgraph.graph.graph import Graph
from prgraph.numeric.parallel import use_threads
from prgraph.related.treebanks import Related
from prgraph.tagging.component import TaggedSentence, TagModel
from prgraph.tagging.methods.registry import DEFAULT_METHOD
from prgraph.tagging.rules import Lexicon

_FITTED_WITH = ("method", "vectors", *PARAMETERS)
_values_of = itemgetter(*_FITTED_WITH)


class _Predictions(list[list[str]]):
    """A list that `cross_val_predict` can join to others, though their sentences differ in length."""

    def __array_function__(self, function: Callable[..., Any], _: object, args: Any, kwargs: Any) -> Any:
        if function is np.concatenate:
            return np.fromiter((sentence for part in args[0] for sentence in part), object)
        return np.empty(0).__array_function__(function, (np.ndarray,), args, kwargs)


class Tagger(BaseEstimator):
    """A sequence tagger that learns from tagged, partly tagged and untagged sentences.

    `method` names a row of the result tables. Parameters left at None take that method's values;
    `docs/parameters.md` explains them.

    >>> X = [["the", "dog", "barks"], ["a", "cat", "sleeps"], ["the", "cat", "barks"]]
    >>> y = [["DET", "NOUN", "VERB"], ["DET", "NOUN", None], None]
    >>> Tagger().fit(X, y).predict([["a", "dog", "barks"]])
    [['DET', 'NOUN', 'VERB']]
    """

    def __init__(
        self,
        method: str = DEFAULT_METHOD,
        *,
        lexicon: Lexicon | None = None,
        vectors: Mapping[str, np.ndarray] | None = None,
        threads: int = 1,
        seed: int = 0,
        **parameters: float | StrPath | Sequence[RegularizerEntry] | None,
    ) -> None:
        if unknown := parameters.keys() - PARAMETERS.keys():
            raise TypeError(f"Tagger got an unexpected keyword argument {min(unknown)!r}")
        for name in PARAMETERS:
            setattr(self, name, parameters.get(name))
        self.method, self.lexicon, self.vectors = method, lexicon, vectors
        self.threads, self.seed = threads, seed

    def _threads(self) -> int:
        if not isinstance(self.threads, (int, Integral)) or self.threads < 1:
            raise InputError(f"threads must be a whole number above 0, not {self.threads!r}")
        return int(self.threads)

    def _trainer(self, related: Iterable[Sentence] | None) -> Trainer:
        given = {name: value for name in PARAMETERS if (value := getattr(self, name)) is not None}
        return Trainer(
            self.method, given, self.lexicon, self.vectors, self._threads(), related=Related.of(related)
        )

    def fit(
        self,
        X: Sequences,
        y: Tags | None,
        progress: Progress | None = None,
        *,
        graph: Graph | sparse.sparray | sparse.spmatrix | None = None,
        unlabelled: Iterable[Sequence[str] | Sentence] | None = None,
        related: Iterable[Sentence] | None = None,
    ) -> Self:
        """`y[i]` is None for raw text, or a list of tags with None in any gaps.

        `graph` has a row for each token of `X`, in order, and replaces the graph that the method would build.
        `unlabelled` is more raw text, of any size, which is read once and need not fit in memory.
        `related` is a related language's treebank. With it, `y` need have no tag.
        """
        if isinstance(unlabelled, str | os.PathLike) or not isinstance(unlabelled, Iterable | None):
            raise InputError("`unlabelled` must be sentences; for a file, pass read_sentences(path)")
        with listening(progress):
            raw = None if unlabelled is None else RawText.read(map(_words, unlabelled))
            self._take(self._trainer(related).fit_tags(X, y, raw, graph, vars(self).get("_prepared")))
        return self

    def _take(self, trained: Trained) -> None:
        self._hold(trained.pipeline)
        self._prepared, self.transduction_ = trained.prepared, trained.text.tag_names()
        self.label_distributions_ = trained.text.split(trained.marginals)

    def _hold(self, pipeline: Pipeline) -> None:
        self._pipeline, tags = replace(pipeline, later={}, columns=()), pipeline.tags
        self._lexicon_in_model = self.lexicon
        self._fitted_with = dict(zip(_FITTED_WITH, _values_of(vars(self)), strict=True))
        self.classes_, self.labelled_words_ = list(tags.tagset), tags.labelled_words
        self.history_, self.metadata_ = tags.history, dict(pipeline.metadata)
        self.related_ = dict(pipeline.related)
        self.n_iter_ = int(tags.history[-1].get("round", 0)) if tags.history else 0

    def _tags(self) -> TagModel:
        if "_pipeline" not in vars(self):
            check_is_fitted(self)
        is_unchanged = all(map(is_, _values_of(vars(self)), self._fitted_with.values()))
        for name, old in () if is_unchanged else self._fitted_with.items():
            if (new := getattr(self, name)) is not old and (name == "vectors" or new != old):
                warnings.warn(
                    f"`{name}` changed after fitting, and has no effect until you fit again", stacklevel=3
                )
        if self.lexicon is not self._lexicon_in_model:
            self._pipeline = self._pipeline.with_lexicon(self.lexicon or {})
            self._lexicon_in_model = self.lexicon
        return self._pipeline.tags

    def predict(self, X: Sequences) -> list[list[str]]:
        predictor, threads = self._tags().predictor, self._threads()
        if threads == 1 and predictor.is_tabulated:  # Nothing starts a thread, and limiting BLAS is slow.
            return _Predictions(predictor.predict(X, self._pipeline.for_tags))
        with use_threads(threads):
            return _Predictions(predictor.predict(X, self._pipeline.for_tags))

    def predict_marginals(self, X: Sequences) -> list[list[dict[str, float]]]:
        tags = self._tags()
        with use_threads(self._threads()):
            corpus, tagging = tags.tagging(self._pipeline.for_tags(X))
        rows = tagging.probabilities(tags.predictor.model.calibration).tolist()
        return corpus.split([dict(zip(self.classes_, row, strict=True)) for row in rows])

    def tag(self, X: Sequences, known: Tags | None = None) -> list[TaggedSentence]:
        """Tags with their confidences. `known` has the shape of `y`, and its tags are kept."""
        with use_threads(self._threads()):
            return self._tags().tag(self._pipeline.for_tags(X), known)

    def split(self, text: str) -> list[list[str]]:
        """Running text as sentences of tokens, cut as the model's training text was."""
        self._tags()
        return [sentence.tokens for sentence in self._pipeline.splitting(text)]

    def entities(self, text: str) -> list[Entity]:
        """The spans that its tags mark in running text, in order."""
        tags = self._tags()
        if not isinstance(text, str):
            raise InputError("give the text as one string; for sentences of words, use `tag`")
        if not marks_spans(tags.tagset):
            raise InputError("this tagger's tags mark no spans, as O, B-LOC and I-LOC do; use `tag`")
        pipeline = replace(self._pipeline, threads=self._threads())
        return entities(list(pipeline.annotate(text, confidence=True)), text)

    def score(self, X: Sequences, y: Tags) -> float:
        """Accuracy on the tokens that `y` tags."""
        sentences = list(X)
        gold = Corpus.from_sentences(sentences, list(y))
        predicted = self.predict([sentences[number] for number in gold.tagged_sentences])
        accuracy = evaluation.accuracy(gold.select(gold.tagged_sentences).tag_names(), predicted).value
        if accuracy is None:
            raise InputError("there are no tags to score against")
        return accuracy

    def save(self, path: StrPath, metadata: Mapping[str, Any] | None = None) -> None:
        """Write one file, atomically. `metadata` is any JSON, and comes back as `metadata_`."""
        tags, metadata = self._tags(), self.metadata_ if metadata is None else metadata
        replace(self._pipeline, tags=tags, metadata=metadata).save(path)

    @classmethod
    def load(cls, path: StrPath) -> Self:
        """Open a model file. Nothing in it is run."""
        return cls._of(Pipeline.load(path, tags_only=True))

    @classmethod
    def _of(cls, pipeline: Pipeline) -> Self:
        stored, lexicon = pipeline.tags.parameters, pipeline.tags.predictor.model.rules.lexicon
        given = {name: stored[name] for name in ("method", *PARAMETERS) if name in stored}
        given.pop("regularizers", None)  # A file must not name code to run.
        tagger = cls(lexicon=lexicon or None, **given)
        tagger._hold(pipeline)
        return tagger

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in super().__getstate__().items() if name != "_prepared"}


def _words(sentence: Sequence[str] | Sentence) -> Sequence[str]:
    return sentence.tokens if isinstance(sentence, Sentence) else sentence


def _spelt_out(signature: inspect.Signature) -> inspect.Signature:
    """With a keyword for each parameter of the methods, which scikit-learn and `help` look for."""
    *own, _ = signature.parameters.values()
    keywords = (
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=field.type | None)  # type: ignore[operator]
        for name, field in PARAMETERS.items()
        if name not in signature.parameters
    )
    return signature.replace(parameters=[*own, *keywords])


Tagger.__init__.__signature__ = _spelt_out(inspect.signature(Tagger.__init__))  # type: ignore[attr-defined]
