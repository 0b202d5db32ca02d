"""All that a tagger does once it is trained. It loads in a fraction of the time that scikit-learn takes."""

import inspect
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any, NamedTuple, Self

import numpy as np

from prgraph.base.archive import save_arrays
from prgraph.base.errors import InputError
from prgraph.base.settings import PARAMETERS, RegularizerEntry
from prgraph.base.storage import StrPath
from prgraph.base.stored import Stored
from prgraph.data import evaluation
from prgraph.data.corpus import Corpus, Sequences, Tags
from prgraph.numeric.parallel import use_threads
from prgraph.tagging.methods.registry import DEFAULT_METHOD
from prgraph.tagging.model.calibration import Calibration
from prgraph.tagging.model.decoding import Tagging
from prgraph.tagging.model.file import file_contents, load_model
from prgraph.tagging.model.predictor import Predictor
from prgraph.tagging.model.weights import Model
from prgraph.tagging.rules import Lexicon

_READ_BY_FIT = ("method", "vectors", *PARAMETERS)


class TaggedSentence(NamedTuple):
    tags: list[str]
    confidences: list[float]
    """The chance that each tag is right."""
    confidence: float
    """The chance that all are right."""


class _Predictions(list[list[str]]):
    """A list that `cross_val_predict` can join to others, though their sentences differ in length."""

    def __array_function__(self, function: Callable[..., Any], _: object, args: Any, kwargs: Any) -> Any:
        if function is np.concatenate:
            return np.fromiter((sentence for part in args[0] for sentence in part), object)
        return np.empty(0).__array_function__(function, (np.ndarray,), args, kwargs)


class TrainedTagger:
    """`Tagger` without `fit`."""

    _parameters: dict[str, Any]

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
        vars(self).update(dict.fromkeys(PARAMETERS) | parameters)
        self.method, self.lexicon, self.vectors = method, lexicon, vectors
        self.threads, self.seed = threads, seed

    def _threads(self) -> int:
        if not isinstance(self.threads, Integral) or self.threads < 1:
            raise InputError(f"threads must be a whole number above 0, not {self.threads!r}")
        return int(self.threads)

    def _adopt(
        self, model: Model, history: list[dict[str, float]], labelled: list[str], metadata: dict[str, Any]
    ) -> None:
        self._predictor = Predictor(model)
        self._lexicon_in_model = self.lexicon
        self._fitted_with = {name: getattr(self, name) for name in _READ_BY_FIT}
        self.classes_ = list(model.rules.tagset)
        self.history_ = history
        self.n_iter_ = int(history[-1].get("round", 0)) if history else 0
        self.labelled_words_ = frozenset(labelled)
        self.metadata_ = metadata

    def _calibrate(self, calibration: Calibration) -> None:
        self._predictor = Predictor(replace(self._predictor.model, calibration=calibration))

    def _current(self) -> Predictor:
        if "_predictor" not in vars(self):
            from sklearn.utils.validation import check_is_fitted

            check_is_fitted(self)
        for name, old in self._fitted_with.items():
            if (new := getattr(self, name)) is not old and (name == "vectors" or new != old):
                warnings.warn(
                    f"`{name}` changed after fitting, and has no effect until you fit again", stacklevel=4
                )
        if self.lexicon is not self._lexicon_in_model:
            model = self._predictor.model
            self._predictor = Predictor(replace(model, rules=model.rules.with_lexicon(self.lexicon or {})))
            self._lexicon_in_model = self.lexicon
        return self._predictor

    def _tag(self, X: Sequences, known: Tags | None = None) -> tuple[Corpus, Tagging]:
        predictor = self._current()
        corpus = Corpus.from_sentences(X, known, predictor.model.rules.tagset)
        with use_threads(self._threads()):
            return corpus, predictor.tag(corpus)

    def predict(self, X: Sequences) -> list[list[str]]:
        predictor, threads = self._current(), self._threads()
        if (
            threads == 1 and predictor.is_tabulated
        ):  # Nothing then starts a thread, and limiting BLAS is slow.
            return _Predictions(predictor.predict(X))
        with use_threads(threads):
            return _Predictions(predictor.predict(X))

    def predict_marginals(self, X: Sequences) -> list[list[dict[str, float]]]:
        corpus, tagging = self._tag(X)
        rows = tagging.probabilities(self._predictor.model.calibration).tolist()
        return corpus.split([dict(zip(self.classes_, row, strict=True)) for row in rows])

    def tag(self, X: Sequences, known: Tags | None = None) -> list[TaggedSentence]:
        """Tags with their confidences. `known` has the shape of `y`, and its tags are kept."""
        corpus, tagging = self._tag(X, known)
        tokens, sentences = tagging.confidences(corpus, self._predictor.model.calibration)
        parts = corpus.tag_names(tagging.tags), corpus.split(tokens.tolist())
        return list(map(TaggedSentence, *parts, sentences.tolist()))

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
        save_arrays(path, *self._file_contents(metadata), compress=True)

    def _file_contents(self, metadata: Mapping[str, Any] | None) -> Stored:
        model = self._current().model
        about = {
            "parameters": {"method": self._fitted_with["method"], **self._parameters},
            "history": self.history_,
            "labelled_words": sorted(self.labelled_words_),
            "metadata": self.metadata_ if metadata is None else metadata,
        }
        return file_contents(model, about)

    @classmethod
    def load(cls, path: StrPath) -> Self:
        """Open a model file. Nothing in it is run."""
        model, about = load_model(path)
        try:
            stored = about.get("parameters", {})
            parameters = {
                name: stored[name] for name in PARAMETERS if name in stored and name != "regularizers"
            }
            tagger = cls(
                stored.get("method", DEFAULT_METHOD), lexicon=model.rules.lexicon or None, **parameters
            )
            tagger._parameters = parameters
            metadata = dict(about.get("metadata", {}))
            tagger._adopt(model, about.get("history", []), about.get("labelled_words", []), metadata)
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            raise InputError(f"{path}: the model's description is damaged") from error
        return tagger


def _spelt_out(signature: inspect.Signature) -> inspect.Signature:
    """With a keyword for each parameter of the methods, which scikit-learn and `help` look for."""
    *own, _ = signature.parameters.values()
    keywords = (
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=field.type | None)  # type: ignore[operator]
        for name, field in PARAMETERS.items()
        if name not in signature.parameters
    )
    return signature.replace(parameters=[*own, *keywords])


TrainedTagger.__init__.__signature__ = _spelt_out(inspect.signature(TrainedTagger.__init__))  # type: ignore[attr-defined]
