"""The scikit-learn style estimator."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator

from prgraph.api.trained import TaggedSentence as TaggedSentence
from prgraph.api.trained import TrainedTagger
from prgraph.base.errors import InputError
from prgraph.base.limits import RAW_TOKENS_IN_MEMORY
from prgraph.base.progress import Progress, listening
from prgraph.base.settings import PARAMETERS, Settings
from prgraph.data.corpus import NO_TAG, Corpus, Sequences, Tags
from prgraph.data.gathering import gathered
from prgraph.data.raw import RawText
from prgraph.formats.sentence import Sentence
from prgraph.graph.graph import Graph
from prgraph.numeric.parallel import use_threads
from prgraph.tagging import training
from prgraph.tagging.methods import needs
from prgraph.tagging.methods.registry import method_settings
from prgraph.tagging.methods.task import Fit
from prgraph.tagging.rules import repair_bio


class Tagger(TrainedTagger, BaseEstimator):
    """A sequence tagger that learns from tagged, partly tagged and untagged sentences.

    `method` names a row of the result tables. Parameters left at None take that method's values;
    `docs/parameters.md` explains them.

    >>> X = [["the", "dog", "barks"], ["a", "cat", "sleeps"], ["the", "cat", "barks"]]
    >>> y = [["DET", "NOUN", "VERB"], ["DET", "NOUN", None], None]
    >>> Tagger().fit(X, y).predict([["a", "dog", "barks"]])
    [['DET', 'NOUN', 'VERB']]
    """

    _prepared: training.Prepared

    def _given(self) -> dict[str, Any]:
        return {name: value for name in PARAMETERS if (value := getattr(self, name)) is not None}

    def _settings(self, has_graph: bool) -> Settings:
        settings = method_settings(self.method, self._given())
        if settings.regularizers and "regularizers" not in needs.parameters(settings.recipe):
            raise InputError(f"the method {self.method} takes no regularisers; use joint or joint_plus")
        if has_graph and "graph" not in needs.parameters(settings.recipe):
            raise InputError(
                f"the method {self.method} uses no graph; use joint, or another method that does"
            )
        used = needs.checked(settings)
        if (
            self.vectors is not None and "pretrained" not in needs.inputs(used)
        ) or settings.encoder != used.encoder:
            raise InputError(f"the method {self.method} takes neither word vectors nor an encoder")
        return settings

    def fit(
        self,
        X: Sequences,
        y: Tags | None,
        progress: Progress | None = None,
        *,
        graph: Graph | sparse.sparray | sparse.spmatrix | None = None,
        unlabelled: Iterable[Sequence[str] | Sentence] | RawText | None = None,
    ) -> Self:
        """`y[i]` is None for raw text, or a list of tags with None in any gaps.

        `graph` has a row for each token of `X`, in order, and replaces the graph that the method would build.
        `unlabelled` is more raw text, of any size, which is read once and need not fit in memory.
        """
        if not (progress is None or callable(progress)):
            raise InputError("`progress` must be a function; pass a graph by name, as graph=W")
        settings = self._settings(graph is not None)
        corpus = Corpus.from_sentences(X, None if y is None else repair_bio(list(y)))
        if self.vectors is not None and not corpus.has_words:
            raise InputError("word vectors need words, and these sentences are arrays alone")
        checked = None if graph is None else Graph.given(graph, len(corpus.tokens))
        if checked and unlabelled is not None:
            raise InputError("a graph of your own covers only X; put the raw text there, not in `unlabelled`")
        with use_threads(self._threads()), listening(progress):
            # Only word vectors can gain from text that is not trained on.
            most = RAW_TOKENS_IN_MEMORY if "vectors" in needs.inputs(settings) else 0
            may_cut = not (checked or settings.regularizers)
            text, rest, kept = gathered(corpus, _streamed(unlabelled), most, may_cut)
            prepared = training.Prepared(text, self.vectors, checked, rest)
            if "_prepared" in vars(self) and self._prepared.can_replace(prepared):
                prepared = self._prepared
            fit = training.fit(prepared, text, settings, self.lexicon, calibrate=True)
            labelled = np.unique(corpus.tokens[corpus.tags != NO_TAG])
            self._adopt(fit.model, fit.history, [corpus.words[word] for word in labelled], {})
            self._transduce(replace(corpus, tagset=fit.model.rules.tagset), kept, fit)
        if rest is None:
            self._prepared = prepared
        self._parameters = {name: getattr(settings, name) for name in self._given() if name != "regularizers"}
        return self

    def _transduce(self, corpus: Corpus, kept: np.ndarray, fit: Fit) -> None:
        """Sentences that the fit left out are tagged as new text."""
        trained = corpus.token_indices(kept)
        tags, marginals = fit.tags[: len(trained)], fit.marginals[: len(trained)]
        if len(kept) < len(corpus):
            whole = self._predictor.tag(corpus.without_tags())
            whole.tags[trained], whole.marginals[trained] = tags, marginals
            tags, marginals = whole.tags, whole.marginals
        self.transduction_, self.label_distributions_ = corpus.tag_names(tags), corpus.split(marginals)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in super().__getstate__().items() if name != "_prepared"}


def _streamed(text: Iterable[Sequence[str] | Sentence] | RawText | None) -> RawText | None:
    if text is None or isinstance(text, RawText):
        return text
    if isinstance(text, str | os.PathLike) or not isinstance(text, Iterable):
        raise InputError("`unlabelled` must be sentences; for a file, pass read_sentences(path)")
    return RawText.read(each.tokens if isinstance(each, Sentence) else each for each in text)
