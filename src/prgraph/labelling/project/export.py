"""A project as sentences that any format can write, or as a model."""

from dataclasses import replace
from typing import TYPE_CHECKING

from prgraph.base.errors import InputError
from prgraph.formats import Sentence
from prgraph.formats.annotations import OTHER_COLUMNS, UNCHECKED, Values
from prgraph.formats.messages import count_of, warn
from prgraph.formats.table_writer import within_a_sheet
from prgraph.formats.writing import identified, without_confidences
from prgraph.labelling.project import columns
from prgraph.labelling.project.cutting import taught_by
from prgraph.labelling.project.learning import Learner
from prgraph.labelling.project.stamps import stamped
from prgraph.labelling.project.state import State
from prgraph.labelling.project.store import Project

if TYPE_CHECKING:
    from prgraph.api.pipeline import Pipeline
    from prgraph.api.trainer import Trained

_SHEETS = ("csv", "xlsx")
_NEED_IDENTIFIERS = ("conllu", *_SHEETS)


def trained(project: Project, threads: int = 1) -> "Pipeline":
    from prgraph.splitting.component import Splitting

    state = project.state()
    if len(state.counts()) < 2:
        cause = "training needs answers with at least two different tags"
        raise InputError(f"{project.path}: {cause}; answer some questions first")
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
    numbers = sorted(state.complete) if complete else range(len(state.tokens))
    if format == "xlsx":  # The writer would refuse it only after the training.
        list(within_a_sheet(Sentence(state.tokens[number], []) for number in numbers))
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
    broken = sorted({number for number, _ in state.broken_spans})
    if broken:
        listed = ", ".join(str(number + 1) for number in broken[:10])
        warn(f"{project.path}: an I- tag continues no span in {count_of(len(broken), 'sentence')}: {listed}")
    if not numbers:
        raise InputError(f"{project.path}: no sentence has all its tags checked yet")
    kept, sentences = map(without_confidences, project.sources(numbers)), [sentences[n] for n in numbers]
    has_gaps = not all(all(row) for each in sentences for row in (each.tags, *each.columns.values()))
    filled = sentences
    if has_gaps and not (checked or complete):
        if state.answers:
            filled = _filled(project, state, sentences, threads)
        else:
            warn(f"{project.path}: the export has no machine tags, as there are no answers yet")
    marked = map(_marked, kept, sentences, filled)
    return [stamped(each, project.identifier, state.key) if format in _SHEETS else each for each in marked]


def _fit(
    project: Project, state: State, sentences: list[Sentence], threads: int, keeps_rare_words: bool = False
) -> "Trained":
    from prgraph.api.trainer import Trainer

    if names := columns.learnable(sentences, project.column):
        trainer = Trainer(threads=threads, columns=("upos", *names), language=project.language)
        return replace(trainer, keeps_rare_words=keeps_rare_words).fit(list(map(columns.bare, sentences)))
    return Learner(threads).taught(state)._trained()


def _filled(project: Project, state: State, sentences: list[Sentence], threads: int) -> list[Sentence]:
    """With the machine tags that the page shows."""
    pairs = zip(sentences, Learner(threads).taught(state).predictions(), strict=True)
    tagged = [replace(columns.bare(sentence), tags=list(each.tags)) for sentence, each in pairs]
    if len(state.counts()) < 2 or not columns.learnable(sentences, project.column):
        return tagged
    return columns.filled(_fit(project, state, sentences, threads, keeps_rare_words=True).pipeline, tagged)


def _marked(source: Sentence, checked: Sentence, filled: Sentence) -> Sentence:
    """With the machine's values in its gaps, each marked as such."""
    sentence = replace(checked, columns=source.columns)
    if filled is not checked:
        sentence.machine_tags = [
            None if old else new for old, new in zip(checked.tags, filled.tags, strict=True)
        ]
    if checked.columns:
        sentence.columns = source.columns | {name: filled.columns[name] for name in checked.columns}
        sentence.columns[UNCHECKED] = _unchecked(source, checked, filled)
    return sentence


def _unchecked(source: Sentence, checked: Sentence, filled: Sentence) -> Values:
    """A gap in a tagged word's features is marked too, as it would otherwise read as no features."""

    def is_unchecked(name: str, token: int) -> bool:
        if name not in checked.columns:  # It is written as its file had it.
            return UNCHECKED in source.columns and name in (source.columns[UNCHECKED][token] or "").lower()
        is_shown = filled.columns[name][token] or (checked.tags[token] and name == "feats")
        return bool(is_shown) and not checked.columns[name][token]

    return [
        ",".join(name for name in OTHER_COLUMNS if is_unchecked(name, token)) or None
        for token in range(len(checked.tokens))
    ]
