"""A project as sentences that any format can write, or as a model."""

from dataclasses import replace
from typing import TYPE_CHECKING

from prgraph.base.errors import InputError
from prgraph.formats import Sentence
from prgraph.formats.annotations import UNCHECKED, Values
from prgraph.formats.messages import warn
from prgraph.formats.writing import identified, without_confidences
from prgraph.labelling.project import columns
from prgraph.labelling.project.cutting import taught_by
from prgraph.labelling.project.learning import Learner
from prgraph.labelling.project.state import State
from prgraph.labelling.project.store import Project

if TYPE_CHECKING:
    from prgraph.api.pipeline import Pipeline
    from prgraph.api.trainer import Trained

_TOO_FEW = "training needs answers with at least two different tags"
_NEED_IDENTIFIERS = ("conllu", "csv", "xlsx")


def trained(project: Project, threads: int = 1) -> "Pipeline":
    from prgraph.splitting.component import Splitting

    state = project.state()
    if len(state.counts()) < 2:
        raise InputError(f"{project.path}: {_TOO_FEW}; answer some questions first")
    sentences = columns.checked_sentences(project, state, range(len(state.tokens)))
    pipeline = (fitted := _fit(project, state, sentences, threads)).pipeline
    splitting = pipeline.splitting
    if not pipeline.columns:  # So that `tag --tokenize` splits text as the project's is split.
        splitting = taught_by(sentences, Splitting.of(project.language)).restricted(fitted.readable)
    return replace(pipeline, splitting=splitting, tag_column=project.column)


def exported(
    project: Project, format: str, checked: bool = False, complete: bool = False, threads: int = 1
) -> list[Sentence]:
    """`checked` leaves gaps in place of machine values. `complete` also drops sentences that lack a tag."""
    state = project.state()
    sentences = columns.checked_sentences(project, state, range(len(state.tokens)))
    for number, sentence in enumerate(sentences := list(map(without_confidences, sentences))):
        if format in _NEED_IDENTIFIERS:
            # The same in every export, whichever sentences it leaves out.
            sentence.identifier = sentence.identifier or f"{project.identifier}-{number + 1}"
        if sentence.from_treebank:
            # So that the writer removes the marks that the rows came with.
            sentence.machine_tags = [None] * len(sentence.tokens)
    if format in _NEED_IDENTIFIERS:
        sentences = list(identified(sentences, format))
    sources = map(without_confidences, project.sources(range(len(state.tokens))))
    kept = [source for source, each in zip(sources, sentences, strict=True) if all(each.tags) or not complete]
    if complete and not (sentences := [sentence for sentence in sentences if all(sentence.tags)]):
        raise InputError(f"{project.path}: no sentence has all its tags checked yet")
    has_gaps = not all(all(row) for each in sentences for row in (each.tags, *each.columns.values()))
    filled = sentences
    if has_gaps and not (checked or complete):
        if len(state.counts()) < 2:
            warn(f"{project.path}: the export has no machine tags, as {_TOO_FEW}")
        else:
            filled = _filled(sentences, _fit(project, state, sentences, threads, keeps_rare_words=True))
    return list(map(_marked, kept, sentences, filled))


def _fit(
    project: Project, state: State, sentences: list[Sentence], threads: int, keeps_rare_words: bool = False
) -> "Trained":
    from prgraph.api.trainer import Trainer

    if names := columns.learnable(sentences, project.column):
        trainer = Trainer(threads=threads, columns=("upos", *names), language=project.language)
        return replace(trainer, keeps_rare_words=keeps_rare_words).fit(list(map(columns.bare, sentences)))
    return Learner(threads).taught(state)._trained()


def _filled(sentences: list[Sentence], trained: "Trained") -> list[Sentence]:
    """The pipeline was fitted to these very sentences."""
    pairs = zip(sentences, trained.text.tag_names(), strict=True)
    tagged = [replace(columns.bare(sentence), tags=tags) for sentence, tags in pairs]
    return list(trained.pipeline.annotate(tagged, keep=True)) if trained.pipeline.columns else tagged


def _marked(source: Sentence, checked: Sentence, filled: Sentence) -> Sentence:
    """With the machine's values in its gaps, each marked as such."""
    sentence = replace(checked, columns=source.columns)
    if filled is not checked:
        sentence.machine_tags = [
            None if old else new for old, new in zip(checked.tags, filled.tags, strict=True)
        ]
    if checked.columns:
        sentence.columns = source.columns | {name: filled.columns[name] for name in checked.columns}
        sentence.columns[UNCHECKED] = _unchecked(checked, filled)
    return sentence


def _unchecked(checked: Sentence, filled: Sentence) -> Values:
    """A gap in a tagged word's features is marked too, as it would otherwise read as no features."""
    return [
        ",".join(
            name
            for name, values in checked.columns.items()
            if not values[token] and (filled.columns[name][token] or (tag and name == "feats"))
        )
        or None
        for token, tag in enumerate(checked.tags)
    ]
