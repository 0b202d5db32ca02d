"""From labelled sentences and raw text to a `Pipeline`."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, compress, islice
from typing import Any, NamedTuple

import numpy as np

from prgraph.api.components import Component, classes_for
from prgraph.api.pipeline import Pipeline
from prgraph.base.batches import batched_sentences
from prgraph.base.characters import normalise
from prgraph.base.errors import InputError
from prgraph.base.limits import RAW_TOKENS_IN_MEMORY
from prgraph.base.settings import Settings
from prgraph.data.corpus import Corpus, Sequences, Tags
from prgraph.data.gathering import gathered
from prgraph.data.raw import RawText
from prgraph.features.states import States
from prgraph.features.vectors import WordVectors
from prgraph.formats.annotations import ALL, OTHER_COLUMNS, chosen_columns, taught_values
from prgraph.formats.sentence import Sentence, Values
from prgraph.formats.trees import relations_to_learn
from prgraph.graph.graph import Graph
from prgraph.learning.lesson import Lesson, ParserSettings
from prgraph.learning.trust import Worth
from prgraph.numeric.parallel import use_threads
from prgraph.related.columns import borrowed
from prgraph.related.head_start import Loan
from prgraph.related.treebanks import Related
from prgraph.splitting.component import Splitting, Text
from prgraph.splitting.teaching import kept_whole
from prgraph.splitting.variants import Spelling
from prgraph.tagging import training
from prgraph.tagging.component import TagModel
from prgraph.tagging.methods import needs
from prgraph.tagging.methods.registry import DEFAULT_METHOD, method_settings
from prgraph.tagging.model.forgetting import readable_in, without_rare_words
from prgraph.tagging.model.predictor import Predictor
from prgraph.tagging.rules import Lexicon, repair_bio


class Trained(NamedTuple):
    pipeline: Pipeline
    text: Corpus
    """The sentences that were given, less any that were streamed, with the method's tags."""
    marginals: np.ndarray
    prepared: training.Prepared | None
    """What another fit to the same text can use again."""
    readable: frozenset[str]
    """The words that the model may spell out."""
    held_out: Callable[[], np.ndarray]
    """The marginals of the sentences that have a tag, from taggers that have not seen them."""
    translated: Sequence[Sentence] = ()
    """The relatives' sentences, in the words of the text."""


@dataclass(frozen=True, eq=False)
class Trainer:
    method: str = DEFAULT_METHOD
    parameters: Mapping[str, Any] = field(default_factory=dict)
    """Changes to the method."""
    lexicon: Lexicon | None = None
    vectors: Mapping[str, np.ndarray] | None = None
    threads: int = 1
    columns: tuple[str, ...] = ()
    tag_column: str = "upos"
    language: str | None = None
    letters: str = ""
    parsing: ParserSettings = field(default_factory=ParserSettings)
    keeps_rare_words: bool = False
    """For a pipeline that only fills the columns of its own text, and is never saved."""
    related: Related | None = None

    def split(self, labelled: Sequence[Sentence], raw: Text = ()) -> tuple[Splitting, Iterator[Sentence]]:
        """What the tagged sentences and the raw text teach of splitting, and that text, split."""
        tagged = [each for each in labelled if any(each.tags)]
        # With no tagged sentence, the lexicon says which words are whole.
        listed = kept_whole([[word] for word in self.lexicon or () if not tagged])
        splitting, raw = Splitting.of(self.language, listed, self.letters).taught(tagged, raw)
        if not self.columns:
            return splitting, splitting(raw)
        cut, blank = splitting.cut(raw), [each for each in labelled if not any(each.tags)]
        start = next(batched_sentences(cut, RAW_TOKENS_IN_MEMORY, lambda each: each.tokens), [])
        spelling = self._spelling(chain.from_iterable(map(_tagged_words, tagged)))
        splitting = splitting.with_contractions(tagged, blank + start, spelling)
        return splitting, splitting.with_words(chain(start, cut))

    def _spelling(self, labelled: Iterable[str]) -> Spelling:
        return Spelling.of(list(labelled) or self.lexicon or (), self.language)

    def fit(
        self,
        labelled: Sequence[Sentence],
        unlabelled: Text | RawText = (),
        splitting: Splitting | None = None,
    ) -> Trained:
        """Any tag or value in `labelled` may be missing. Of `unlabelled`, only the words are read.

        A `splitting` is one that `split` has given, with the text for `unlabelled`.
        """
        tagged = [each for each in labelled if any(each.tags)]
        lent = self.related.columns if self.related and self.columns else ()
        columns = _given_columns(tagged, lent) if self.columns == (ALL,) else self.columns
        known = {
            name: taught_values(tagged, name) if name in lent else _taught(tagged, name)
            for name in columns[1:]
        }
        if "deprel" in known:
            known["deprel"] = relations_to_learn(tagged, known["head"], known["deprel"])
        if splitting is None:
            splitting, raw = self.split(labelled, () if isinstance(unlabelled, RawText) else unlabelled)
            unlabelled = unlabelled if isinstance(unlabelled, RawText) else raw
        if not isinstance(unlabelled, RawText):
            unlabelled = RawText.read(each.tokens for each in splitting(unlabelled))
        if self.columns:  # They are learnt from the text's first part. Of the rest they take only counts.
            parts = iter(unlabelled)
            rows = [words for part in islice(parts, 1) for words in part.sentences()]
            blank = splitting.with_words(each for each in labelled if not any(each.tags))
            labelled = [each if any(each.tags) else next(blank) for each in labelled]
            labelled, unlabelled = [*labelled, *map(Sentence, rows)], RawText(parts)
        tags = [each.tags if any(each.tags) else None for each in labelled]
        trained = self.fit_tags([each.tokens for each in labelled], tags, unlabelled)
        spelling = trained.pipeline.spelling
        if "lemma" in known:
            known["lemma"] = [lemma and spelling(lemma) for lemma in known["lemma"]]
        is_tagged = [row is not None for row in tags]
        later, worth = self._later(trained, is_tagged, known, unlabelled) if known else ({}, {})
        if related := trained.pipeline.related:
            related = {**related, "worth": related["worth"] | {name: worth[name]._asdict() for name in worth}}
        splitting = splitting.restricted(trained.readable | _written(tagged, trained.readable, spelling))
        own: dict[str, Any] = {"splitting": splitting, "columns": columns, "tag_column": self.tag_column}
        return trained._replace(pipeline=replace(trained.pipeline, later=later, related=related, **own))

    def _later(
        self, trained: Trained, is_tagged: list[bool], known: Mapping[str, Values], rest: RawText
    ) -> tuple[dict[str, Component], dict[str, Worth]]:
        components: dict[str, Component] = {}
        worth: dict[str, Worth] = {}
        states, vectors = map(trained.pipeline.tags.predictor.model.features.get, ("states", "vectors"))
        lesson = Lesson(
            trained.text.select(np.argsort(np.logical_not(is_tagged), kind="stable")),
            sum(is_tagged),
            known,
            self.parameters.get("seed", 0),
            trained.readable,
            trained.held_out,
            partial(_filled, components),
            self.parsing,
            states if isinstance(states, States) else None,
            vectors if isinstance(vectors, WordVectors) else None,
            streamed=list(zip(map(trained.pipeline.spelling, rest.words), rest.counts.tolist(), strict=True)),
        )
        with use_threads(self.threads):
            if trained.translated:
                lesson = lesson._replace(
                    borrowed=borrowed(trained.translated, trained.pipeline.tags, lesson, worth)
                )
            for name, kind in classes_for(known).items():
                components[name] = kind.fit(lesson)
        return components, worth

    def fit_tags(
        self,
        X: Sequences,
        y: Tags | None,
        raw: RawText | None = None,
        graph: Any = None,
        earlier: training.Prepared | None = None,
    ) -> Trained:
        """The tags alone, for any sequences. `graph` replaces the method's own."""
        settings = self._settings(graph is not None)
        corpus = Corpus.from_sentences(X, None if y is None else repair_bio(list(y)))
        spelling = self._spelling(corpus.tagged_words)
        corpus, lexicon = _respelt(corpus, spelling), self.lexicon and spelling.lexicon(self.lexicon)
        if raw and spelling.may_change("".join(raw.words)):
            raw = RawText(_respelt(part, spelling) for part in raw)
        vectors = self.vectors
        if (
            vectors
            and all(isinstance(word, str) for word in vectors)
            and spelling.may_change("".join(vectors))
        ):
            vectors = {spelling(word): vector for word, vector in vectors.items()} | dict(vectors)
        if self.vectors is not None and not corpus.has_words:
            raise InputError("word vectors need words, and these sentences are arrays alone")
        if self.related and not (corpus.has_words and (corpus.words or raw and raw.tokens)):
            raise InputError("a related treebank needs words of your own language; give some raw text")
        graph = None if graph is None else Graph.given(graph, len(corpus.tokens))
        if graph and raw is not None:
            raise InputError("a graph of your own covers only X; put the raw text there, not in `unlabelled`")
        with use_threads(self.threads):
            # Only word vectors can gain from text that is not trained on.
            most = RAW_TOKENS_IN_MEMORY if "vectors" in needs.inputs(settings) else 0
            text, rest, kept = gathered(corpus, raw, most, may_cut=not (graph or settings.regularizers))
            prepared = training.Prepared(text, vectors, graph, rest)
            prepared = earlier if earlier and earlier.can_replace(prepared) else prepared
            loan = Loan.of(self.related, prepared, text, settings, lexicon) if self.related else Loan(text)
            fit = training.fit(prepared, loan.labelled, settings, lexicon, calibrate=True, prior=loan.prior)
            predictor, seen = Predictor(fit.model), corpus.token_indices(kept)
            found = replace(corpus, tagset=fit.model.rules.tagset, tags=fit.tags[: len(seen)])
            marginals = fit.marginals[: len(seen)]
            if len(kept) < len(corpus):  # Sentences that the fit left out are tagged as new text.
                whole = predictor.tag(replace(found, tags=corpus.tags).without_tags())
                whole.tags[seen], whole.marginals[seen] = found.tags, marginals
                found, marginals = replace(found, tags=whole.tags), whole.marginals
            readable = readable_in(corpus, raw, fit.model.rules.lexicon, self.keeps_rare_words)
            predictor = Predictor(
                without_rare_words(fit.model, text.words, rest.words if rest else (), readable)
            )
        changed = {name: getattr(settings, name) for name in self.parameters if name != "regularizers"}
        tags = TagModel(
            predictor, {"method": self.method, **changed}, fit.history, frozenset(corpus.tagged_words)
        )
        return Trained(
            Pipeline(tags, threads=self.threads, spelling=spelling, related=loan.record),
            found,
            marginals,
            None if rest else prepared,
            readable,
            partial(training.held_out, prepared, loan.labelled, settings, lexicon, loan.prior),
            loan.translated,
        )

    def _settings(self, has_graph: bool) -> Settings:
        settings, method = method_settings(self.method, self.parameters), f"the method {self.method}"
        if settings.regularizers and "regularizers" not in needs.parameters(settings.recipe):
            raise InputError(f"{method} takes no regularisers; use joint or joint_plus")
        if has_graph and "graph" not in needs.parameters(settings.recipe):
            raise InputError(f"{method} uses no graph; use joint, or another method that does")
        used = needs.checked(settings)
        if self.related and not (used.recipe in ("crf", "joint") and used.vector_size):
            raise InputError(f"{method} takes no related treebank; use {DEFAULT_METHOD}, or crf_plus")
        takes_vectors = self.vectors is None or "pretrained" in needs.inputs(used)
        if not takes_vectors or settings.encoder != used.encoder:
            raise InputError(f"{method} takes neither word vectors nor an encoder")
        return settings


def _tagged_words(sentence: Sentence) -> Iterator[str]:
    return compress(sentence.tokens, sentence.tags)


def _respelt(corpus: Corpus, spelling: Spelling) -> Corpus:
    if not spelling.may_change("".join(corpus.words)):
        return corpus
    words: dict[str, int] = {}
    numbers = np.array([words.setdefault(spelling(word), len(words)) for word in corpus.words], np.int32)
    return replace(corpus, words=tuple(words), tokens=numbers[corpus.tokens])


def _written(sentences: Sequence[Sentence], words: frozenset[str], spelling: Spelling) -> set[str]:
    """The multiword tokens that consist of these words."""
    return {
        normalise(form)
        for sentence in sentences
        for start, stop, form in sentence.multiwords
        if words.issuperset(normalise(spelling(word)) for word in sentence.tokens[start:stop])
    }


def _filled(components: Mapping[str, Component], tagged: Corpus) -> list[Sentence]:
    sentences = list(map(Sentence, tagged.sentences(), tagged.tag_names()))
    for component in components.values():
        sentences = component.predict(sentences, {}, False)
    return sentences


def _given_columns(tagged: Sequence[Sentence], lent: Sequence[str]) -> tuple[str, ...]:
    return chosen_columns(
        ["upos", *lent, *(name for name in (*OTHER_COLUMNS, "head") if any(taught_values(tagged, name)))]
    )


def _taught(tagged: Sequence[Sentence], name: str) -> list[str | None]:
    if not any(values := taught_values(tagged, name)) and name != "deprel":  # Heads alone are a tree too.
        source = f"{tagged[0].file}: " if tagged and tagged[0].file else ""
        is_unnamed = any("" in sentence.headings.values() for sentence in tagged)
        remedy = "name its column in a header row" if is_unnamed else "fill it"
        raise InputError(
            f"{source}no tagged word has a value in {name.upper()}; {remedy}, or do not predict {name}"
        )
    return values
