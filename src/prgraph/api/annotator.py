"""A tagger with a treebank's other columns."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any, Self

from prgraph.api.tagger import Tagger
from prgraph.base.archive import load_arrays, save_arrays
from prgraph.base.errors import InputError
from prgraph.base.progress import Progress, listening
from prgraph.base.storage import StrPath
from prgraph.base.stored import Stored, nested, part
from prgraph.data.corpus import Corpus
from prgraph.formats.annotations import chosen_columns, known_values
from prgraph.formats.sentence import Sentence
from prgraph.formats.tokenizer import Tokenizer, kept_whole
from prgraph.formats.writing import with_tags
from prgraph.morphology.columns import Columns
from prgraph.morphology.scoring import column_scores
from prgraph.numeric.parallel import use_threads
from prgraph.splitting.splitter import Splitter
from prgraph.tagging.model.file import COLUMNS

Text = str | Iterable[Sentence | Sequence[str]]
"""Running text, or sentences: each a `Sentence` or a list of words."""

_SENTENCES_AT_ONCE = 1000


class Annotator:
    """Fills UPOS, and the other columns named in `predict`, and splits running text as the treebank does.

    `tagger` is a `Tagger` with the settings to use, which `fit` trains. `language` is as for `tokenize`.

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
    ) -> None:
        self.columns = chosen_columns(predict)
        self.tagger = Tagger() if tagger is None else tagger
        self._language, self._tokenizer = language, Tokenizer(language)
        self._fitted: tuple[Splitter, Columns] | None = None

    def fit(
        self, labelled: Iterable[Sentence], unlabelled: Text = (), progress: Progress | None = None
    ) -> Self:
        """Any tag or value in `labelled` may be missing. Of `unlabelled`, only the words are read."""
        sentences = _labelled(labelled)
        tagged = [sentence for sentence in sentences if any(sentence.tags)]
        known = {name: _taught(tagged, name) for name in self.columns[1:]}
        tokenizer = Tokenizer(self._language, kept_whole([each.written_forms for each in tagged]))
        tags = [each.tags if any(each.tags) else None for each in sentences]
        sentences += _sentences(unlabelled, tokenizer)
        tags += [None] * (len(sentences) - len(tags))
        pairs = list(zip(sentences, tags, strict=True))
        splitter = Splitter.fit(tagged, [each for each, given in pairs if not given], tokenizer)
        words = [(each if given else splitter(each)).tokens for each, given in pairs]
        self._fitted = None
        found = self.tagger.fit(words, tags, progress).transduction_
        order = sorted(range(len(words)), key=lambda number: not tags[number])
        corpus = Corpus.from_sentences(
            [words[n] for n in order], [found[n] for n in order], self.tagger.classes_
        )
        with use_threads(self.tagger.threads), listening(progress):
            self._fitted = splitter, Columns.fit(corpus, len(tagged), known, self.tagger.seed)
        self._tokenizer, self._tagset = tokenizer, self.tagger.classes_
        return self

    def _models(self) -> tuple[Splitter, Columns]:
        if self._fitted is None or self._tagset != self.tagger.classes_:
            raise InputError("this annotator has not been fitted with its tagger; call fit or load first")
        return self._fitted

    def split(self, text: Text) -> list[Sentence]:
        """Sentences of words. Only running text is split: a string, or what was read with `tokenize`."""
        return list(map(self._models()[0], _sentences(text, self._tokenizer)))

    def annotate(self, text: Text, keep: bool = False, confidence: bool = False) -> list[Sentence]:
        """Copies with `tags` and `columns` filled. `keep` fills only gaps; `confidence` is the tags'."""
        sentences = self.split(text)
        starts = range(0, len(sentences), _SENTENCES_AT_ONCE)
        kept = {name: known_values(sentences, name) for name in self.columns[1:] if keep}
        annotated = []
        for chunk in (slice(start, start + _SENTENCES_AT_ONCE) for start in starts):
            words = [sentence.tokens for sentence in sentences[chunk]]
            results = self.tagger.tag(
                words, [sentence.tags for sentence in sentences[chunk]] if keep else None
            )
            corpus = Corpus.from_sentences(words, [result.tags for result in results], self._tagset)
            with use_threads(self.tagger.threads):
                found = self._models()[1](
                    corpus, {name: list(chain(*rows[chunk])) for name, rows in kept.items()}
                )
            columns = [corpus.split(found[name]) for name in self.columns[1:]]
            for sentence, result, *values in zip(sentences[chunk], results, *columns, strict=True):
                copy = with_tags(sentence, result.tags, keep)
                copy.columns = sentence.columns | dict(zip(self.columns[1:], values, strict=True))
                if confidence:
                    copy.confidences, copy.confidence = result.confidences, result.confidence
                annotated.append(copy)
        return annotated

    def score(self, gold: Iterable[Sentence], tokenize: bool = False) -> dict[str, float]:
        """The F1 of the words and of each column, as in CoNLL 2018. `tokenize` starts from the gold text."""
        sentences = _labelled(gold)
        if not any(any(sentence.tags) for sentence in sentences):
            raise InputError("there are no tags to score against")
        text = (
            "\n\n".join(each.text for each in sentences)
            if tokenize
            else [replace(each, machine_tags=[]) for each in sentences]
        )
        # A column that the gold sentences leave blank cannot be scored.
        names = ["upos", *(name for name in self.columns[1:] if any(map(any, known_values(sentences, name))))]
        return {name: each.f1 for name, each in column_scores(sentences, self.annotate(text), names).items()}

    def save(self, path: StrPath, metadata: Mapping[str, Any] | None = None) -> None:
        """Write one file, atomically. `Tagger.load` opens it too, for the tags alone."""
        splitter, columns = self._models()
        reading = {"language": self._language, "keep_whole": sorted(self._tokenizer.kept)}
        own = nested({"predict": self.columns}, splitter=splitter.stored(), models=columns.stored())
        header, arrays = self.tagger._file_contents(
            {**(self.tagger.metadata_ if metadata is None else metadata), **reading}
        )
        whole = nested(header, **{COLUMNS: own})
        save_arrays(path, whole.header, {**arrays, **whole.arrays}, compress=True)

    @classmethod
    def load(cls, path: StrPath) -> Self:
        """Open a model file. Nothing in it is run."""
        tagger, whole = Tagger.load(path), Stored(*load_arrays(path))
        if COLUMNS not in whole.header and not any(name.startswith(COLUMNS) for name in whole.arrays):
            raise InputError(f"{path}: the model gives only tags; open it with Tagger.load")
        try:
            stored = part(whole, COLUMNS)
            annotator = cls(stored.header["predict"], tagger, language=tagger.metadata_["language"])
            annotator._tokenizer = Tokenizer(annotator._language, tagger.metadata_["keep_whole"])
            splitter = Splitter.restored(part(stored, "splitter"))
            columns = Columns.restored(part(stored, "models"), annotator.columns, tagger.classes_)
            if (
                nested({}, splitter=splitter.stored(), models=columns.stored()).arrays.keys()
                != stored.arrays.keys()
            ):
                raise ValueError("an array belongs to nothing")
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            raise InputError(f"{path}: the model's columns are damaged") from error
        annotator._fitted, annotator._tagset = (splitter, columns), tagger.classes_
        return annotator


def _labelled(given: Iterable[Sentence]) -> list[Sentence]:
    sentences = list(given)
    if not all(isinstance(sentence, Sentence) for sentence in sentences):
        raise InputError("each labelled sentence must be a Sentence, such as read_sentences gives")
    return sentences


def _taught(tagged: Sequence[Sentence], name: str) -> list[str | None]:
    """The column's values, token after token. Only those of tagged words count."""
    rows = zip(tagged, known_values(tagged, name), strict=True)
    values = [
        value if tag else None
        for sentence, row in rows
        for tag, value in zip(sentence.tags, row, strict=True)
    ]
    if not any(values):
        source = f"{tagged[0].file}: " if tagged and tagged[0].file else ""
        is_unnamed = any(sentence.other_cells and not sentence.other_names for sentence in tagged)
        remedy = "name its column in a header row" if is_unnamed else "fill it"
        raise InputError(
            f"{source}no tagged word has a value in {name.upper()}; {remedy}, or do not predict {name}"
        )
    return values


def _sentences(text: Text, tokenizer: Tokenizer) -> list[Sentence]:
    if isinstance(text, str):
        return tokenizer.sentences(text)
    sentences = list(text)
    if not all(isinstance(each, Sentence | list | tuple) for each in sentences):
        raise InputError("give running text as one string, or each sentence as a Sentence or a list of words")
    return [
        each if isinstance(each, Sentence) else Sentence(list(each), [None] * len(each)) for each in sentences
    ]
