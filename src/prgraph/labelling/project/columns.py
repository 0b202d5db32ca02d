"""A treebank's other columns, which a project holds beside the tag: lemma, xpos, feats and the tree."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from prgraph.base.characters import normalise, printable
from prgraph.base.errors import InputError
from prgraph.base.limits import MAX_PARSED_WORDS, MAX_TOKEN_CHARACTERS
from prgraph.formats import Sentence
from prgraph.formats.annotations import OTHER_COLUMNS, UNCHECKED, Values, known_values, sorted_features
from prgraph.formats.messages import count_of, warn
from prgraph.formats.sentence import GAP
from prgraph.formats.trees import ROOT_RELATION, TREE_COLUMNS
from prgraph.labelling.project.arcs import checked_arcs
from prgraph.labelling.project.log import HEAD, RELATION, ROOT
from prgraph.labelling.project.state import State
from prgraph.labelling.project.store import Project

if TYPE_CHECKING:
    from prgraph.api.pipeline import Pipeline


COLUMNS = (*OTHER_COLUMNS, *TREE_COLUMNS)


def fields(sentence: Sentence, column: str) -> list[str]:
    """The other columns, less the one that the sentence's tags are in."""
    return [name for name in COLUMNS if name != (sentence.conllu_field or column).lower()]


def tidied(field: str, typed: str | None) -> str | None:
    """A cell as CoNLL-U wants it. Blank features are none; any other blank is no value.

    >>> tidied("feats", "Number=Sing  Case=Nom, Acc"), tidied("feats", ""), tidied("lemma", "")
    ('Case=Acc,Nom|Number=Sing', '_', None)
    """
    if field not in COLUMNS:
        raise InputError(f"the column is one of {', '.join(COLUMNS)}, not {field!r}")
    if typed is None:
        return None
    value = normalise(" ".join(typed.split()))
    if len(value) > MAX_TOKEN_CHARACTERS:
        raise InputError(f"{field.upper()} is over the limit of {MAX_TOKEN_CHARACTERS:,} characters")
    if printable(value) != value or "\ufffd" in value:
        raise InputError(f"CoNLL-U cannot hold a character of {value!r}")
    if field == "feats":
        return sorted_features(re.sub(r"(?<=\w) (?=\w)", "|", value))
    if field != "lemma" and " " in value:
        raise InputError(f"{field.upper()} cannot hold a space, as {value!r} does")
    return None if value == GAP and field != "lemma" else value or None


def cells_of(
    text: Sequence[Sentence], ids: Sequence[Sequence[str]], column: str
) -> Iterator[tuple[int, int, str, str]]:
    """The checked values of a file, each with the number that its sentence has there, its token and field."""
    for name in (name for name in fields(text[0], column) if name in OTHER_COLUMNS):
        try:
            rows = known_values(text, name)
        except InputError as error:  # The text is still good for its tags.
            warn(f"{error}; the project leaves out this file's {name.upper()}")
            continue
        for number, row in enumerate(rows):
            yield from ((number, token, name, value) for token, value in enumerate(row) if value)
    faults = []
    for number, sentence in enumerate(text):
        try:
            yield from ((number, *arc) for arc in checked_arcs(sentence, ids[number]))
        except InputError as error:
            faults.append(error)
    if faults:
        warn(f"{faults[0]}; the project takes {count_of(len(faults), 'such tree')} as unchecked")


def unchecked(sentence: Sentence) -> Sentence:
    """With every value of these columns marked as one that no person has checked."""
    names = [name for name in COLUMNS if set(sentence.columns.get(name, ())) - {None, "", GAP}]
    marks: Values = [",".join(names)] * len(sentence.tokens)
    return replace(sentence, columns=sentence.columns | {UNCHECKED: marks}) if names else sentence


def held(state: State) -> list[str]:
    """The columns that the project has any checked value of. A tree has both its own."""
    names = {*state.cells, *(TREE_COLUMNS if state.cells.keys() & TREE_COLUMNS else ())}
    return [name for name in COLUMNS if name in names]


def checked_sentences(project: Project, state: State, numbers: Sequence[int]) -> list[Sentence]:
    """With the checked tags, and the checked values of each column that the project holds."""
    sentences, names = project.sources(numbers, state), held(state)
    for number, sentence in zip(numbers, sentences, strict=True):
        sentence.tags = state.checked(number)
        own = fields(sentence, project.column)
        sentence.columns = {name: state.values(name, number) for name in names if name in own}
    return sentences


def learnable(sentences: Sequence[Sentence], column: str, lent: Sequence[str] = ()) -> list[str]:
    """The columns that some tagged word has a value in, or that are `lent`. Their models build on UPOS."""

    def is_taught(sentence: Sentence, name: str) -> bool:
        return any(map(all, zip(sentence.tags, sentence.columns.get(name, ()), strict=False)))

    names = [
        name for name in COLUMNS if name in lent or any(is_taught(sentence, name) for sentence in sentences)
    ]
    tree = TREE_COLUMNS if HEAD in names else ()
    return [*(name for name in names if name in OTHER_COLUMNS), *tree] if column == "upos" else []


def to_learn(sentences: Sequence[Sentence]) -> list[Sentence]:
    """Bare, and without the relation of a root that is not `root`, which training would refuse."""
    sentences = list(map(bare, sentences))
    if not any(ROOT_RELATION in each.columns.get(RELATION, ()) for each in sentences):
        return sentences
    for sentence in (each for each in sentences if RELATION in each.columns):
        pairs = zip(sentence.columns[HEAD], sentence.columns[RELATION], strict=True)
        relations = [None if head == ROOT and name != ROOT_RELATION else name for head, name in pairs]
        sentence.columns = sentence.columns | {RELATION: relations}
    return sentences


def filled(pipeline: "Pipeline", tagged: Sequence[Sentence], confidence: bool = False) -> list[Sentence]:
    """With machine values that follow from their tags, of which the pipeline need not know all."""
    known = pipeline.tags.tagset

    def tree(sentence: Sentence) -> dict[str, Values]:
        """Part of a very long tree, which the parser cannot complete."""
        is_stuck = len(sentence.tokens) > MAX_PARSED_WORDS and any(sentence.columns.get(HEAD, ()))
        return {name: sentence.columns[name] for name in TREE_COLUMNS if is_stuck}

    def given(sentence: Sentence) -> Sentence:
        columns = {name: row for name, row in sentence.columns.items() if name not in tree(sentence)}
        return replace(
            sentence, tags=[tag if tag in known else None for tag in sentence.tags], columns=columns
        )

    pairs = zip(tagged, pipeline.annotate(map(given, tagged), keep=True, confidence=confidence), strict=True)
    return [replace(new, tags=old.tags, columns=old.columns | new.columns | tree(old)) for old, new in pairs]


def bare(sentence: Sentence) -> Sentence:
    """Without its file's cells and marks, which the project's replace, and not to be split again."""
    return Sentence(
        sentence.tokens,
        sentence.tags,
        space_after=sentence.space_after,
        multiwords=sentence.multiwords,
        columns=sentence.columns,
    )
