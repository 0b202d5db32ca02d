"""A project as sentences that any format can write, or as a model."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

from prgraph.base.errors import InputError
from prgraph.formats import Sentence
from prgraph.formats.annotations import UNCHECKED, Values
from prgraph.formats.messages import count_of, warn
from prgraph.formats.sentence import GAP
from prgraph.formats.table_writer import within_a_sheet
from prgraph.formats.trees import TREE_COLUMNS
from prgraph.formats.writing import identified, without_confidences
from prgraph.labelling.project import columns
from prgraph.labelling.project.aids import lent_columns
from prgraph.labelling.project.cutting import mended_among, taught_by, with_contractions
from prgraph.labelling.project.learning import Learner, can_learn, trainer_of
from prgraph.labelling.project.log import HEAD
from prgraph.labelling.project.mended_sentences import identifier_of
from prgraph.labelling.project.stamps import stamped
from prgraph.labelling.project.state import State
from prgraph.labelling.project.store import Project
from prgraph.labelling.project.words import number_of

if TYPE_CHECKING:
    from prgraph.api.pipeline import Pipeline

PARTS = ("train", "dev", "test")
_SHEETS = ("csv", "xlsx")
_NEED_IDENTIFIERS = ("conllu", *_SHEETS)


def trained(project: Project, threads: int = 1) -> "Pipeline":
    from prgraph.splitting.component import Splitting

    state = project.whole()
    if not can_learn(project, state):
        cause = "training needs answers with at least two different tags"
        raise InputError(f"{project.path}: {cause}; answer some questions first")
    sentences = columns.checked_sentences(project, state, range(len(state.tokens)))
    # `tag --tokenize` is to split text as the project's is split, and training reads only tagged sentences.
    mended, plain = mended_among(sentences, state), Splitting.of(project.language)
    if names := columns.learnable(sentences, project.column, lent_columns(project)):
        read = [
            each
            for number, each in enumerate(sentences)
            if state.text.lines[number].words or number in state.complete
        ]
        splitting = with_contractions(sentences, read, taught_by(sentences, read, plain)) if mended else None
        return (
            trainer_of(project, names, threads=threads)
            .fit(columns.to_learn(sentences), (), splitting)
            .pipeline
        )
    fitted = Learner(project, threads).taught(state)._trained()
    splitting = taught_by(sentences, mended, plain).restricted(fitted.readable)
    return replace(fitted.pipeline, splitting=splitting, tag_column=project.column)


def exported(
    project: Project, format: str, checked: bool = False, complete: bool = False, threads: int = 1
) -> list[Sentence]:
    """`checked` leaves gaps in place of machine values. `complete` also drops sentences that lack a tag."""
    state = project.whole()
    numbers = sorted(state.complete) if complete else range(len(state.tokens))
    broken = sorted({number for number, _ in state.broken_spans})
    if broken:
        listed = ", ".join(str(number + 1) for number in broken[:10])
        warn(f"{project.path}: an I- tag continues no span in {count_of(len(broken), 'sentence')}: {listed}")
    if not numbers:
        raise InputError(f"{project.path}: no sentence has all its tags checked yet")
    return _exported(project, state, numbers, format, not (checked or complete), threads)


def treebank(project: Project, state: State, format: str = "conllu") -> dict[str, dict[int, Sentence]]:
    """The finished sentences of each part, by number. None ever moves to another part."""
    numbers = sorted(state.finished)
    parts: dict[str, dict[int, Sentence]] = {name: {} for name in PARTS}
    for number, sentence in zip(numbers, _exported(project, state, numbers, format, False), strict=True):
        turn = number_of(state.text.lines[number].id) % 10
        parts[{9: "dev", 0: "test"}.get(turn, "train")][number] = sentence
    for part in parts.values():
        for sentence, following in pairwise(part.values()):
            if following.opens_paragraph and sentence.space_after:  # What followed it has been left out.
                sentence.space_after = [*sentence.space_after[:-1], True]
    return parts


def treebank_files(project: Project, format: str) -> dict[str, list[Sentence]]:
    """The parts that have any sentence."""
    if not (state := project.whole()).finished:
        raise InputError(f"{project.path}: no sentence is finished yet")
    return {name: list(part.values()) for name, part in treebank(project, state, format).items() if part}


def _exported(
    project: Project, state: State, numbers: Sequence[int], format: str, fills: bool, threads: int = 1
) -> list[Sentence]:
    if format == "xlsx":  # The writer would refuse it only after the training.
        list(within_a_sheet(Sentence(state.tokens[number], []) for number in numbers))
    sentences = columns.checked_sentences(project, state, range(len(state.tokens)))
    for line, sentence in zip(
        state.text.lines, sentences := list(map(without_confidences, sentences)), strict=True
    ):
        if format in _NEED_IDENTIFIERS:
            sentence.identifier = sentence.identifier or identifier_of(line, sentence, project.identifier)
        if sentence.from_treebank:
            # So that the writer removes the marks that the rows came with.
            sentence.machine_tags = [None] * len(sentence.tokens)
    if format in _NEED_IDENTIFIERS:
        sentences = list(identified(sentences, format))
    kept, sentences = (
        map(without_confidences, project.sources(numbers, state)),
        [sentences[n] for n in numbers],
    )
    has_gaps = not all(all(row) for each in sentences for row in (each.tags, *each.columns.values()))
    filled = sentences
    if has_gaps and fills:
        if state.answers or can_learn(project, state):
            filled = machine_filled(project, state, numbers, Learner(project, threads))
        else:
            warn(f"{project.path}: the export has no machine tags, as there are no answers yet")
    marked = map(_marked, kept, sentences, filled)
    return [stamped(each, project.identifier, state.key) if format in _SHEETS else each for each in marked]


def machine_filled(
    project: Project, state: State, numbers: Sequence[int], learner: Learner, lent: Sequence[str] = ()
) -> list[Sentence]:
    """With the machine tags that the page shows, and the other columns that can be learnt or are `lent`."""
    sentences = columns.checked_sentences(project, state, range(len(state.tokens)))
    if not (state.answers or can_learn(project, state)):
        return [sentences[number] for number in numbers]
    predictions = learner.taught(state).predictions()
    tagged = [
        replace(columns.bare(sentences[number]), tags=list(predictions[number].tags)) for number in numbers
    ]
    names = columns.learnable(sentences, project.column, lent)
    if not (names and can_learn(project, state)):
        return tagged
    trainer = trainer_of(project, names, threads=learner.threads, keeps_rare_words=True)
    return columns.filled(trainer.fit(columns.to_learn(sentences)).pipeline, tagged)


def _marked(source: Sentence, checked: Sentence, filled: Sentence) -> Sentence:
    """With the machine's values in its gaps, each marked as such."""
    sentence = replace(checked, columns=source.columns)
    if filled is not checked:
        sentence.machine_tags = [
            None if old else new for old, new in zip(checked.tags, filled.tags, strict=True)
        ]
    if checked.columns:
        sentence.columns = source.columns | {name: filled.columns[name] for name in checked.columns}
        if not any(filled.columns.get(HEAD, ())) and set(source.columns.get(HEAD, ())) - {None, "", GAP}:
            # A file's tree that is not checked is better than none.
            sentence.columns |= {
                name: source.columns[name] for name in TREE_COLUMNS if name in source.columns
            }
        if source.headings and HEAD in checked.columns:  # A table's tree has both its columns.
            sentence.headings = {name: name for name in TREE_COLUMNS} | dict(source.headings)
        sentence.columns[UNCHECKED] = _unchecked(source, checked, sentence)
    return sentence


def _unchecked(source: Sentence, checked: Sentence, filled: Sentence) -> Values:
    """A gap in a tagged word's features is marked too, as it would otherwise read as no features."""

    def is_unchecked(name: str, token: int) -> bool:
        if name not in checked.columns:  # It is written as its file had it.
            return UNCHECKED in source.columns and name in (source.columns[UNCHECKED][token] or "").lower()
        is_shown = filled.columns[name][token] or (checked.tags[token] and name == "feats")
        return bool(is_shown) and not checked.columns[name][token]

    return [
        ",".join(name for name in columns.COLUMNS if is_unchecked(name, token)) or None
        for token in range(len(checked.tokens))
    ]
