"""A treebank's columns beside the tag: their names, and which of their values a person has given."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from prgraph.base.characters import normalise
from prgraph.base.errors import InputError
from prgraph.base.limits import MAX_TOKEN_CHARACTERS
from prgraph.formats.header import matching
from prgraph.formats.messages import at_line, error_at
from prgraph.formats.sentence import FIELDS, GAP, Sentence, Values
from prgraph.formats.trees import TREE_COLUMNS, checked_heads

OTHER_COLUMNS = ("lemma", "xpos", "feats")
ALL = "all"
"""Every column that the labelled sentences have."""
HEAD_CONFIDENCE = "head_confidence"
UNCHECKED = "unchecked"
"""Kept like those columns. For each word, it lists the ones that no person has checked: "lemma,feats"."""
NAMED = {
    "lemma": "lemmas?|lemmata",
    "xpos": "xpos(tags?)?",
    "feats": "u?feats|features",
    UNCHECKED: UNCHECKED,
}
"""The columns that pass between formats, with what a sheet's header or a record's key may call each."""
TREEBANK_COLUMNS = {*map(str.lower, FIELDS), UNCHECKED}
_FEATURE = re.compile(
    r"([A-Z][A-Za-z0-9]*(?:\[[a-z0-9]+\])?)=([A-Z0-9][A-Za-z0-9]*(?:,[A-Z0-9][A-Za-z0-9]*)*)"
)


@lru_cache(maxsize=100)
def column_keys(headings: tuple[str, ...]) -> dict[str, str]:
    """The key in `Sentence.columns` for each of a file's headings. "head" is a tree's only beside "deprel".

    >>> column_keys(("Lemmas", "head", ""))
    {'lemma': 'Lemmas', 'other head': 'head', 'column 3': ''}
    """
    tree = {name: f"{name}s?" for name in TREE_COLUMNS}
    named = NAMED | (tree if all(matching(headings, [names]) for names in tree.values()) else {})
    known = {place: key for key, names in named.items() for place in matching(headings, [names])[:1]}
    keys: dict[str, str] = {}
    for place, heading in enumerate(headings):
        key = known.get(place) or heading or f"column {place + 1}"
        while place not in known and (key in keys or key in TREEBANK_COLUMNS):
            key = f"other {key}"
        keys[key] = heading
    return keys


def chosen_columns(names: str | Sequence[str]) -> tuple[str, ...]:
    """In CoNLL-U's order. The others depend on UPOS, so it is always among them. A tree has both its own.

    >>> chosen_columns("FEATS, lemma, head")
    ('upos', 'lemma', 'feats', 'head', 'deprel')
    """
    listed = names.replace(",", " ").split() if isinstance(names, str) else names
    chosen = [str(name).lower() for name in listed] or [""]
    if unknown := [name for name in chosen if name not in ("upos", *OTHER_COLUMNS, *TREE_COLUMNS, ALL)]:
        choices = f"upos, feats, lemma, xpos, head, deprel, {ALL}"
        raise InputError(f"{unknown[0]!r} is not a column to predict; choose from {choices}")
    tree = () if set(chosen).isdisjoint(TREE_COLUMNS) else TREE_COLUMNS
    return (ALL,) if ALL in chosen else ("upos", *(name for name in OTHER_COLUMNS if name in chosen), *tree)


@lru_cache(maxsize=10_000)
def sorted_features(bundle: str) -> str:
    """FEATS as CoNLL-U spells it.

    >>> sorted_features("Number=Sing | Case=Nom,Acc")
    'Case=Acc,Nom|Number=Sing'
    """
    features: dict[str, str] = {}
    for feature in filter(None, "".join(bundle.split()).split("|")) if bundle != GAP else ():
        if not (found := _FEATURE.fullmatch(feature)):
            raise InputError(f"{feature[:40]!r} is not a feature; write each like Case=Nom, with | between")
        values = ",".join(sorted(set(found[2].split(",")), key=lambda value: (value.lower(), value)))
        if features.setdefault(found[1], values) != values:
            raise InputError(f"the feature {found[1]} is given twice; join its values with a comma")
    return "|".join(sorted(map("=".join, features.items()), key=str.lower)) or GAP


def known_values(sentences: Sequence[Sentence], name: str, teaching: bool = False) -> list[Values]:
    """Each word's checked value in a column, or None where nobody has given one.

    A tagged word with a blank in FEATS has no features, unless its file leaves the whole sentence's blank.
    For `teaching`, a slip has no value either, since that would describe the word that was meant.
    """
    rows = []
    for sentence in sentences:
        cells = _checked_cells(sentence, name)
        is_given = not sentence.file or set(cells) != {GAP}
        for word in _slips(sentence) if teaching and name in OTHER_COLUMNS else ():
            cells[word] = None
        row = [_value(sentence, word, name, cell, is_given) for word, cell in enumerate(cells)]
        rows.append(
            checked_heads(sentence, row, *known_values([sentence], "deprel")) if name == "head" else row
        )
    return rows


def taught_values(tagged: Sequence[Sentence], name: str) -> list[str | None]:
    """Token after token. Outside the tree, only those of tagged words count."""
    rows = zip(tagged, known_values(tagged, name, teaching=True), strict=True)
    return [
        value if tag or name in TREE_COLUMNS else None
        for sentence, row in rows
        for tag, value in zip(sentence.tags, row, strict=True)
    ]


def _slips(sentence: Sentence) -> list[int]:
    """The words marked as typos, and all the parts of a word that was split by mistake."""
    feats, relations = (enumerate(sentence.columns.get(name, ())) for name in ("feats", "deprel"))
    parts = [part for word, name in relations if name == "goeswith" for part in (max(word - 1, 0), word)]
    return parts + [word for word, cell in feats if "Typo=Yes" in str(cell)]


def _value(sentence: Sentence, word: int, name: str, cell: str | None, is_given: bool) -> str | None:
    if cell is None or (sentence.machine_tags and sentence.machine_tags[word] and not sentence.tags[word]):
        return None
    if cell == GAP:
        is_meant = name == "feats" or (name == "lemma" and sentence.tokens[word] == GAP)
        return GAP if is_meant and is_given and sentence.tags[word] else None
    with at_line(sentence.file, sentence.line_of(word)):
        if len(cell) > MAX_TOKEN_CHARACTERS:
            raise InputError(f"{name.upper()} is over the limit of {MAX_TOKEN_CHARACTERS:,} characters")
        return sorted_features(cell) if name == "feats" else normalise(cell)


def _checked_cells(sentence: Sentence, name: str) -> Values:
    length = len(sentence.tokens)
    cells = sentence.columns.get(name, [None] * length)
    # A record keeps as its own whatever is not such a list.
    is_misfit = name not in sentence.columns and sentence.headings.get(name) in sentence.record
    if is_misfit or not is_column(cells, length):
        cause = f"{name} should be a list with a string for each of the {length} words"
        raise error_at(sentence.file, sentence.line, cause)
    return [
        None if cell is None or (mark and name in mark.lower()) else cell.strip() or GAP
        for cell, mark in zip(cells, sentence.columns.get(UNCHECKED) or [None] * length, strict=True)
    ]


def is_column(cells: Any, length: int) -> bool:
    is_list = isinstance(cells, list | tuple) and len(cells) == length
    return is_list and all(isinstance(cell, str | None) for cell in cells)
