"""A treebank's columns beside the tag, wherever a format keeps them."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from prgraph.base.characters import normalise
from prgraph.base.errors import InputError
from prgraph.base.limits import MAX_TOKEN_CHARACTERS
from prgraph.formats.conllu import ID, get_field
from prgraph.formats.header import matching
from prgraph.formats.messages import error_at
from prgraph.formats.sentence import GAP, Sentence

Values = list[str | None]

# What a sheet's header or a record's key may call each.
_NAMES = {"lemma": ("lemmas?|lemmata",), "xpos": ("xpos(tags?)?",), "feats": ("u?feats|features",)}
OTHER_COLUMNS = tuple(_NAMES)
UNCHECKED = "unchecked"
"""Kept like those columns. For each word, it lists the ones that no person has checked: "lemma,feats"."""
_NAMES[UNCHECKED] = (UNCHECKED,)
_FEATURE = re.compile(
    r"([A-Z][A-Za-z0-9]*(?:\[[a-z0-9]+\])?)=([A-Z0-9][A-Za-z0-9]*(?:,[A-Z0-9][A-Za-z0-9]*)*)"
)


def chosen_columns(names: str | Sequence[str]) -> tuple[str, ...]:
    """In CoNLL-U's order. The others depend on UPOS, so it is always among them.

    >>> chosen_columns("FEATS, lemma")
    ('upos', 'lemma', 'feats')
    """
    listed = names.replace(",", " ").split() if isinstance(names, str) else names
    chosen = [str(name).lower() for name in listed] or [""]
    if unknown := [name for name in chosen if name not in ("upos", *OTHER_COLUMNS)]:
        raise InputError(f"{unknown[0]!r} is not a column to predict; choose from upos, feats, lemma, xpos")
    return ("upos", *(name for name in OTHER_COLUMNS if name in chosen))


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


def known_values(sentences: Sequence[Sentence], name: str) -> list[Values]:
    """Each word's checked value in one of OTHER_COLUMNS, or None where nobody has given one.

    A tagged word with a blank in FEATS has no features, unless the whole column of its file is blank.
    """
    cells = [_checked_cells(sentence, name) for sentence in sentences]
    pairs = list(zip(sentences, cells, strict=True))
    filled = {sentence.file for sentence, row in pairs if any(cell not in (None, GAP) for cell in row)}
    return [
        [
            _value(sentence, word, name, cell, sentence.file in filled or name in sentence.columns)
            for word, cell in enumerate(row)
        ]
        for sentence, row in pairs
    ]


def _value(sentence: Sentence, word: int, name: str, cell: str | None, is_filled: bool) -> str | None:
    if cell is None or (sentence.machine_tags and sentence.machine_tags[word] and not sentence.tags[word]):
        return None
    if cell == GAP:
        is_meant = name == "feats" or (name == "lemma" and sentence.tokens[word] == GAP)
        return GAP if is_meant and is_filled and sentence.tags[word] else None
    try:
        if len(cell) > MAX_TOKEN_CHARACTERS:
            raise InputError(f"{name.upper()} is over the limit of {MAX_TOKEN_CHARACTERS:,} characters")
        return sorted_features(cell) if name == "feats" else normalise(cell)
    except InputError as error:
        if not sentence.file:
            raise
        raise error_at(sentence.file, _line_of(sentence, word), str(error)) from None


def _checked_cells(sentence: Sentence, name: str) -> Values:
    pairs = zip(_cells(sentence, name), _cells(sentence, UNCHECKED), strict=True)
    return [None if mark and name in mark.lower() else cell for cell, mark in pairs]


def _cells(sentence: Sentence, name: str) -> Values:
    keys, cells = list(sentence.other_keys), None
    if name in sentence.columns:
        cells = sentence.columns[name]
    elif sentence.conllu_rows:
        cells = [get_field(row, name.upper()) for row in sentence.conllu_rows if row[ID].isdigit()]
    elif found := matching(sentence.other_names, _NAMES[name]):
        cells = [row[found[0]] for row in sentence.other_cells]
    elif found := matching(keys, _NAMES[name]):
        cells = sentence.other_keys[keys[found[0]]]
    if cells is None:
        return [None] * len(sentence.tokens)
    is_listed = isinstance(cells, list | tuple) and all(isinstance(cell, str | None) for cell in cells)
    if not is_listed or len(cells) != len(sentence.tokens):
        cause = f"{name} should be a list with a string for each of the {len(sentence.tokens)} words"
        raise error_at(sentence.file, sentence.line, cause) if sentence.file else InputError(cause)
    return [None if cell is None else cell.strip() or GAP for cell in cells]


def _line_of(sentence: Sentence, word: int) -> int:
    rows = [number for number, row in enumerate(sentence.conllu_rows) if row[ID].isdigit()]
    return sentence.line + (rows[word] - rows[0] if rows else word if sentence.other_cells else 0)


def with_columns(sentence: Sentence, tag_field: str) -> Sentence:
    """With whatever its file has of these columns moved to `columns`, which every writer has a place for."""
    found = {}
    for name in _NAMES:
        if name not in sentence.columns and name != tag_field:
            with suppress(InputError):  # Then it only shares a name with ours.
                cells = [
                    None if cell == GAP else cell and " ".join(cell.split())
                    for cell in _cells(sentence, name)
                ]
                if any(cells):
                    found[name] = (
                        [cell and sorted_features(cell) for cell in cells] if name == "feats" else cells
                    )
    return replace(sentence, columns=sentence.columns | found) if found else sentence


def not_in_columns(sentence: Sentence, names: Sequence[str]) -> set[int]:
    """The places of those cells' or keys' names that `columns` does not replace."""
    replaced = {place for name in sentence.columns for place in matching(names, _NAMES[name])[:1]}
    return set(range(len(names))) - replaced


def as_cells(sentence: Sentence) -> Sentence:
    """With its `columns` among a table's other cells, in place of any of the same name."""
    if not sentence.columns:
        return sentence
    rows = [row.copy() for row in sentence.other_cells] or [[] for _ in sentence.tokens]
    names = sentence.other_names.copy() or [""] * len(rows[0])
    for name, values in sentence.columns.items():
        place = next(iter(matching(names, _NAMES[name])), len(names))
        names[place:] = names[place:] or [name]
        for row, value in zip(rows, values, strict=True):
            row[place : place + 1] = [value or ""]
    return replace(sentence, other_cells=rows, other_names=names)


def as_keys(sentence: Sentence) -> Sentence:
    """With its `columns` among a record's other keys."""
    if not sentence.columns:
        return sentence
    keys, record = list(sentence.other_keys), dict(sentence.other_keys)
    for name, values in sentence.columns.items():
        record[next((keys[place] for place in matching(keys, _NAMES[name])), name)] = values
    return replace(sentence, other_keys=record)
