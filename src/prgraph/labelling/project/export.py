"""A project as sentences that any format can write, or as a model."""

from typing import TYPE_CHECKING

from prgraph.errors import InputError
from prgraph.formats import Sentence, kept_whole
from prgraph.formats.messages import warn
from prgraph.formats.writing import without_confidences
from prgraph.labelling.project.columns import apply_corrections
from prgraph.labelling.project.learning import Learner
from prgraph.labelling.project.state import State
from prgraph.labelling.project.store import Project

if TYPE_CHECKING:
    from prgraph.tagger import Tagger

_TOO_FEW = "training needs answers with at least two different tags"
_NEED_IDENTIFIERS = ("conllu", "csv", "xlsx")


def trained(project: Project, state: State, threads: int = 1) -> "Tagger":
    if len(state.counts()) < 2:
        raise InputError(f"{project.path}: {_TOO_FEW}; answer some questions first")
    tagger = Learner(threads).taught(state).tagger()
    # What `prgraph train` leaves in a model, so that `tag --tokenize` splits text as the project's is split.
    reading = {"column": project.column, "language": project.language, "keep_whole": kept_whole(state.tokens)}
    tagger.metadata_ = tagger.metadata_ | {name: value for name, value in reading.items() if value}
    return tagger


def exported(
    project: Project, format: str, checked: bool = False, complete: bool = False, threads: int = 1
) -> list[Sentence]:
    """`checked` leaves gaps in place of machine tags. `complete` leaves out the sentences that have gaps."""
    state = project.state()
    sentences = list(map(without_confidences, project.sources(range(len(state.tokens)))))
    for number, sentence in enumerate(sentences):
        sentence.tags = state.checked(number)
        if format in _NEED_IDENTIFIERS:
            # The same in every export, whichever sentences it leaves out.
            sentence.identifier = sentence.identifier or f"{project.identifier}-{number + 1}"
        apply_corrections(sentence, number, state)
        if sentence.conllu_rows:
            # So that the writer removes the marks that the rows came with.
            sentence.machine_tags = [None] * len(sentence.tokens)
    if complete:
        sentences = [sentence for sentence in sentences if all(sentence.tags)]
        if not sentences:
            raise InputError(f"{project.path}: no sentence has all its tags checked yet")
    if checked or all(all(sentence.tags) for sentence in sentences):
        return sentences
    if len(state.counts()) < 2:
        warn(f"{project.path}: the export has no machine tags, as {_TOO_FEW}")
    else:
        _fill_gaps(sentences, trained(project, state, threads))
    return sentences


def _fill_gaps(sentences: list[Sentence], tagger: "Tagger") -> None:
    """All that the model adds to an export. The tagger was fitted to these very sentences."""
    for sentence, guesses in zip(sentences, tagger.transduction_, strict=True):
        sentence.machine_tags = [
            None if tag else guess for tag, guess in zip(sentence.tags, guesses, strict=True)
        ]
