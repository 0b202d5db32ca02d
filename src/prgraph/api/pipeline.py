"""A trained model: the components that take text to words, to tags and to the other columns."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from prgraph.api import scoring
from prgraph.api.components import Component, classes_for
from prgraph.base.batches import batched_sentences
from prgraph.base.characters import normalise
from prgraph.base.errors import InputError, PrgraphError
from prgraph.base.storage import StrPath
from prgraph.base.stored import Stored, nested, part
from prgraph.formats.annotations import chosen_columns, known_values
from prgraph.formats.messages import error_at
from prgraph.formats.sentence import Sentence
from prgraph.numeric.parallel import use_threads
from prgraph.splitting.component import Splitting, Text
from prgraph.splitting.cutter import is_language
from prgraph.splitting.variants import Spelling
from prgraph.tagging.component import TagModel
from prgraph.tagging.model.file import COLUMNS, load_model, refusing, save_model
from prgraph.tagging.model.predictor import Predictor
from prgraph.tagging.rules import Lexicon

CHUNK_TOKENS = 20_000


@dataclass(frozen=True, eq=False)
class Pipeline:
    tags: TagModel
    splitting: Splitting = field(default_factory=Splitting)
    later: Mapping[str, Component] = field(default_factory=dict)
    columns: tuple[str, ...] = ()
    """The treebank's columns that it fills, from UPOS on. It has none if its tags may be of any kind."""
    tag_column: str = "upos"
    """Where a CoNLL file keeps its tags."""
    metadata: Mapping[str, Any] = field(default_factory=dict)
    threads: int = 1
    spelling: Spelling = field(default_factory=Spelling)
    related: Mapping[str, Any] = field(default_factory=dict)
    """The related treebanks that it learnt from, as `files`, and their `worth` to each component."""

    def annotate(self, text: Text, keep: bool = False, confidence: bool = False) -> Iterator[Sentence]:
        """Filled copies, a chunk at a time. `keep` fills only gaps; `confidence` is for tags and heads."""
        for chunk in batched_sentences(self.splitting(text), CHUNK_TOKENS, lambda each: each.tokens):
            try:
                yield from self._annotated(chunk, keep, confidence)
            except PrgraphError:
                if keep:
                    self._blame(chunk)
                raise

    def _annotated(self, sentences: list[Sentence], keep: bool, confidence: bool) -> list[Sentence]:
        known = {"upos": [sentence.tags for sentence in sentences]} if keep else {}
        known |= {name: known_values(sentences, name) for name in self.columns[1:] if keep}
        written = [sentence.tokens for sentence in sentences]
        with use_threads(self.threads):
            sentences = self.tags.predict(_worded(sentences, self.for_tags(written)), known, confidence)
            if self.later:
                sentences = _worded(sentences, self.spelling.respelt(written))
            for component in self.later.values():
                sentences = component.predict(sentences, known, confidence)
        return _worded(sentences, written)

    def for_tags(self, sentences: Iterable[Any]) -> list[Any]:
        """As the tags' model reads them. Its features know no dotless I, so such capitals are mended here."""
        return self.spelling.respelt(sentences, self._labelled_in_lower_case)

    @cached_property
    def _labelled_in_lower_case(self) -> frozenset[str]:
        return frozenset(map(str.lower, self.tags.labelled_words) if self.spelling.has_dotless_i else ())

    def with_lexicon(self, lexicon: Lexicon) -> Self:
        return replace(self, tags=self.tags.with_lexicon(self.spelling.lexicon(lexicon)))

    def _blame(self, sentences: Iterable[Sentence]) -> None:
        """The components know nothing of lines, so find the sentence whose own tags cannot be kept."""
        for sentence in (each for each in sentences if each.file):
            try:
                for word, tag in zip(sentence.tokens, sentence.tags, strict=True):
                    if tag and normalise(tag) not in self.tags.tagset:
                        tagset = " ".join(self.tags.tagset)
                        raise InputError(f"the tag {tag!r} of {word!r} is not one of the model's: {tagset}")
                self.tags.tag(self.for_tags([sentence.tokens]), [sentence.tags])
            except PrgraphError as error:
                raise error_at(sentence.file, sentence.line, str(error)) from error

    def score(self, gold: Sequence[Sentence], tokenize: bool = False) -> dict[str, Any]:
        """Every measure, as `eval --json` prints them. `tokenize` scores the columns from the gold text."""
        if not any(any(sentence.tags) for sentence in gold):
            raise InputError("there are no tags to score against")
        predicted = list(self.annotate(replace(each, machine_tags=[]) for each in gold))
        respelt = _worded(gold, self.spelling.respelt(each.tokens for each in gold))
        report = scoring.tag_scores(respelt, predicted, self.tags.labelled_words)
        if self.columns:
            if tokenize:
                predicted = list(self.annotate("\n\n".join(each.text for each in gold)))
            # A column that the gold sentences leave blank cannot be scored.
            names = [name for name in self.columns[1:] if any(map(any, known_values(gold, name)))]
            scores = scoring.column_scores(gold, predicted, ["upos", *names])
            report["columns"] = {name: matches.f1 for name, matches in scores.items()}
        return report

    def save(self, path: StrPath) -> None:
        """Write one file, atomically."""
        cutter = self.splitting.cutter
        reading = {"language": cutter.language, "keep_whole": cutter.keep_whole}
        reading |= {} if self.tag_column == "upos" else {"column": self.tag_column}
        about = {
            "parameters": self.tags.parameters,
            "history": self.tags.history,
            "labelled_words": sorted(self.tags.labelled_words),
            "metadata": {**self.metadata, **{name: value for name, value in reading.items() if value}},
        } | ({"related": self.related} if self.related else {})
        columns = nested({"predict": self.columns}, **self._parts()) if self.columns else None
        entries: dict[str, Any] = {"cuts": cutter.stored(), "spelling": self.spelling.stored()}
        save_model(path, self.tags.predictor.model, about, columns=columns, **entries)

    def _parts(self) -> dict[str, Stored]:
        parts = {"splitter": self.splitting.contractions, **self.later}
        return {name: each.stored() for name, each in parts.items() if each}

    @classmethod
    def load(cls, path: StrPath, tags_only: bool = False) -> Self:
        """Open a model file of any version. Nothing in it is run."""
        model, whole = load_model(path)
        with refusing(path, "the model's description is damaged"):
            about = whole.header["about"]
            words, metadata = frozenset(about.get("labelled_words", [])), dict(about.get("metadata", {}))
            history = [dict(record) for record in about.get("history", [])]
            tags = TagModel(Predictor(model), dict(about.get("parameters", {})), history, words)
            related = dict(about.get("related", {}))
            splitting, spelling = _restored_splitting(whole.header, metadata), Spelling()
            if "spelling" in whole.header:
                spelling = Spelling.restored(whole.header["spelling"])
        tag_column = "xpos" if metadata.get("column") == "xpos" else "upos"
        pipeline = cls(tags, splitting, {}, (), tag_column, metadata, spelling=spelling, related=related)
        if tags_only or not any(name.startswith(COLUMNS) for name in (*whole.header, *whole.arrays)):
            return pipeline
        with refusing(path, "the model's columns are damaged"):
            from prgraph.splitting.splitter import Splitter

            stored = part(whole, COLUMNS)
            columns = chosen_columns(stored.header["predict"])
            splitting = replace(splitting, contractions=Splitter.restored(part(stored, "splitter"), spelling))
            later = {
                name: kind.restored(part(stored, name), columns, tags.tagset)
                for name, kind in classes_for(columns).items()
            }
            pipeline = replace(pipeline, splitting=splitting, later=later, columns=columns)
            if nested({}, **pipeline._parts()).arrays.keys() != stored.arrays.keys():
                raise ValueError("an array belongs to nothing")
        return pipeline


def _restored_splitting(header: Mapping[str, Any], metadata: Mapping[str, Any]) -> Splitting:
    """The language and the kept tokens are among the user's metadata, which may hold anything."""
    language, kept = metadata.get("language"), metadata.get("keep_whole")
    kept = [token for token in kept if isinstance(token, str)] if isinstance(kept, list) else []
    plain = Splitting.of(language if is_language(language) else None, kept)
    return Splitting(plain.cutter.restored(header["cuts"])) if "cuts" in header else plain


def _worded(sentences: Iterable[Sentence], rows: Iterable[list[str]]) -> list[Sentence]:
    pairs = zip(sentences, rows, strict=True)
    return [
        sentence if words is sentence.tokens else replace(sentence, tokens=words) for sentence, words in pairs
    ]
