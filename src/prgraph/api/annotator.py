"""The front of a pipeline that fills a treebank's other columns too."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Self

from prgraph.api.pipeline import Pipeline
from prgraph.api.tagger import Tagger
from prgraph.base.errors import InputError
from prgraph.base.progress import Progress, listening
from prgraph.base.storage import StrPath
from prgraph.formats.annotations import chosen_columns
from prgraph.formats.sentence import Sentence
from prgraph.splitting.component import Splitting, Text


class Annotator:
    """Fills UPOS, and the other columns named in `predict`, and splits running text as the treebank does.

    `tagger` is a `Tagger` with the settings to use, which `fit` trains. `language` and `letters` are as
    for `tokenize`.

    >>> columns = {"lemma": ["cat", "sleep"], "feats": ["Number=Plur", "Tense=Pres"]}
    >>> labelled = [Sentence(["Cats", "sleep"], ["NOUN", "VERB"], columns=columns)]
    >>> Annotator().fit(labelled, "Cats purr. Dogs sleep.").annotate("cats sleep")[0].columns == columns
    True
    """

    def __init__(
        self,
        predict: str | Sequence[str] = "upos,feats,lemma",
        tagger: Tagger | None = None,
        *,
        language: str | None = None,
        letters: str = "",
    ) -> None:
        Splitting.of(language, (), letters)  # Refuses a wrong code now.
        self.columns, self._language, self._letters = chosen_columns(predict), language, letters
        self.tagger = Tagger() if tagger is None else tagger
        self._pipeline: Pipeline | None = None

    def fit(
        self,
        labelled: Iterable[Sentence],
        unlabelled: Text = (),
        progress: Progress | None = None,
        *,
        related: Iterable[Sentence] | None = None,
    ) -> Self:
        """Any tag or value in `labelled` may be missing. Of `unlabelled`, only the words are read.

        `related` is a related language's treebank. With it, `labelled` may be empty.
        """
        trainer = replace(
            self.tagger._trainer(related),
            columns=self.columns,
            language=self._language,
            letters=self._letters,
        )
        with listening(progress):
            trained = trainer.fit(_sentences(labelled), unlabelled)
        self.tagger._take(trained)
        self._pipeline = trained.pipeline
        return self

    def _current(self) -> Pipeline:
        if self._pipeline is None or list(self._pipeline.tags.tagset) != self.tagger.classes_:
            raise InputError("this annotator has not been fitted with its tagger; call fit or load first")
        tags, threads = self.tagger._tags(), self.tagger._threads()
        return replace(self._pipeline, tags=tags, metadata=self.tagger.metadata_, threads=threads)

    def split(self, text: Text) -> list[Sentence]:
        """Sentences of words. Only running text is split: a string, or what was read with `tokenize`."""
        return list(self._current().splitting(text))

    def annotate(self, text: Text, keep: bool = False, confidence: bool = False) -> list[Sentence]:
        """Filled copies. `keep` fills only gaps; `confidence` is for tags and heads."""
        return list(self._current().annotate(text, keep, confidence))

    def score(self, gold: Iterable[Sentence], tokenize: bool = False) -> dict[str, float]:
        """The F1 of the words and of each column, as in CoNLL 2018. `tokenize` starts from the gold text."""
        return self._current().score(_sentences(gold), tokenize)["columns"]

    def save(self, path: StrPath, metadata: Mapping[str, Any] | None = None) -> None:
        """Write one file, atomically. `Tagger.load` opens it too, for the tags alone."""
        (self._current() if metadata is None else replace(self._current(), metadata=metadata)).save(path)

    @classmethod
    def load(cls, path: StrPath) -> Self:
        """Open a model file. Nothing in it is run."""
        if not (pipeline := Pipeline.load(path)).columns:
            raise InputError(f"{path}: the model gives only tags; open it with Tagger.load")
        cutter = pipeline.splitting.cutter
        annotator = cls(
            pipeline.columns, Tagger._of(pipeline), language=cutter.language, letters=cutter.letters
        )
        annotator._pipeline = pipeline
        return annotator


def _sentences(given: Iterable[Sentence]) -> list[Sentence]:
    sentences = list(given)
    if not all(isinstance(sentence, Sentence) for sentence in sentences):
        raise InputError("each labelled sentence must be a Sentence, such as read_sentences gives")
    return sentences
