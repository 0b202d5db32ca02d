"""A treebank's other columns, which a project holds beside the tag: lemma, xpos and feats."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from prgraph.base.characters import normalise, printable
from prgraph.base.errors import InputError
from prgraph.base.limits import MAX_TOKEN_CHARACTERS
from prgraph.formats import Sentence
from prgraph.formats.annotations import OTHER_COLUMNS, UNCHECKED, Values, known_values, sorted_features
from prgraph.formats.messages import warn
from prgraph.formats.sentence import GAP
from prgraph.labelling.project.state import Cell, State
from prgraph.labelling.project.store import Project

if TYPE_CHECKING:
    from prgraph.api.pipeline import Pipeline


def fields(sentence: Sentence, column: str) -> list[str]:
    """The other columns, less the one that the sentence's tags are in."""
    return [name for name in OTHER_COLUMNS if name != (sentence.conllu_field or column).lower()]


def tidied(field: str, typed: str | None) -> str | None:
    """A cell as CoNLL-U wants it. Blank features are none; any other blank is no value.

    >>> tidied("feats", "Number=Sing  Case=Nom, Acc"), tidied("feats", ""), tidied("lemma", "")
    ('Case=Acc,Nom|Number=Sing', '_', None)
    """
    if field not in OTHER_COLUMNS:
        raise InputError(f"the column is one of {', '.join(OTHER_COLUMNS)}, not {field!r}")
    if typed is None:
        return None
    value = normalise(" ".join(typed.split()))
    if len(value) > MAX_TOKEN_CHARACTERS:
        raise InputError(f"{field.upper()} is over the limit of {MAX_TOKEN_CHARACTERS:,} characters")
    if printable(value) != value or "\ufffd" in value:
        raise InputError(f"CoNLL-U cannot hold a character of {value!r}")
    if field == "feats":
        return sorted_features(re.sub(r"(?<=\w) (?=\w)", "|", value))
    if field == "xpos" and " " in value:
        raise InputError(f"XPOS cannot hold a space, as {value!r} does")
    return value or None


def cells_of(text: Sequence[Sentence], column: str) -> Iterator[Cell]:
    """The checked values of a file, by the numbers that its sentences have in it."""
    for name in fields(text[0], column):
        try:
            rows = known_values(text, name)
        except InputError as error:  # The text is still good for its tags.
            warn(f"{error}; the project leaves out this file's {name.upper()}")
            continue
        for number, row in enumerate(rows):
            yield from (Cell(number, token, name, value) for token, value in enumerate(row) if value)


def unchecked(sentence: Sentence) -> Sentence:
    """With every value of these columns marked as one that no person has checked."""
    names = [name for name in OTHER_COLUMNS if set(sentence.columns.get(name, ())) - {None, "", GAP}]
    marks: Values = [",".join(names)] * len(sentence.tokens)
    return replace(sentence, columns=sentence.columns | {UNCHECKED: marks}) if names else sentence


def checked_sentences(project: Project, state: State, numbers: Sequence[int]) -> list[Sentence]:
    """With the checked tags, and the checked values of each column that the project has any of."""
    sentences = project.sources(numbers)
    for number, sentence in zip(numbers, sentences, strict=True):
        sentence.tags = state.checked(number)
        sentence.columns = {
            name: state.values(name, number)
            for name in fields(sentence, project.column)
            if name in state.cells
        }
    return sentences


def learnable(sentences: Sequence[Sentence], column: str) -> list[str]:
    """The columns that some tagged word has a value in. Their models build on UPOS."""

    def is_taught(sentence: Sentence, name: str) -> bool:
        return any(map(all, zip(sentence.tags, sentence.columns.get(name, ()), strict=False)))

    names = OTHER_COLUMNS if column == "upos" else ()
    return [name for name in names if any(is_taught(sentence, name) for sentence in sentences)]


def filled(pipeline: "Pipeline", tagged: Sequence[Sentence]) -> list[Sentence]:
    """With machine values that follow from their tags, of which the pipeline need not know all."""
    known = pipeline.tags.tagset
    given = [replace(each, tags=[tag if tag in known else None for tag in each.tags]) for each in tagged]
    pairs = zip(tagged, pipeline.annotate(given, keep=True), strict=True)
    return [replace(new, tags=old.tags) for old, new in pairs]


def bare(sentence: Sentence) -> Sentence:
    """Without its file's cells and marks, which the project's replace, and not to be split again."""
    return Sentence(
        sentence.tokens,
        sentence.tags,
        space_after=sentence.space_after,
        multiwords=sentence.multiwords,
        columns=sentence.columns,
    )
