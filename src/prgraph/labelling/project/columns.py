"""A treebank's other columns, which a project holds beside the tag, and its multiword tokens."""

import re

from prgraph.characters import normalise, printable
from prgraph.errors import InputError
from prgraph.formats import Sentence
from prgraph.formats.conllu import FORM, ID, get_field, set_field
from prgraph.formats.conllu_writer import _new_rows
from prgraph.formats.sentence import GAP
from prgraph.labelling.project.state import State
from prgraph.limits import MAX_TOKEN_CHARACTERS

FIELDS = ("LEMMA", "UPOS", "XPOS", "FEATS")
_FEATURE = re.compile(r"[^\s=,]+=[^\s=,]+(,[^\s=,]+)*")


def tidied(field: str, typed: str) -> str:
    """A cell as CoNLL-U wants it.

    >>> tidied("FEATS", "Number=Sing  Case=Nom,Acc")
    'Case=Acc,Nom|Number=Sing'
    """
    value = normalise(" ".join(typed.split())) or GAP
    if field not in FIELDS:
        raise InputError(f"the column is one of {', '.join(FIELDS)}, not {field!r}")
    if len(value) > MAX_TOKEN_CHARACTERS:
        raise InputError(f"{field} is over the limit of {MAX_TOKEN_CHARACTERS:,} characters")
    if printable(value) != value or "\ufffd" in value:
        raise InputError(f"CoNLL-U cannot hold a character of {value!r}")
    if field == "FEATS" and value != GAP:
        return _sorted_features(value)
    if field != "LEMMA" and " " in value:
        raise InputError(f"{field} cannot hold a space, as {value!r} does")
    return value


def _sorted_features(typed: str) -> str:
    features: dict[str, str] = {}
    for feature in re.findall(r"[^| ]+", re.sub(r" ?([=,]) ?", r"\1", typed)):
        name, _, values = feature.partition("=")
        if not _FEATURE.fullmatch(feature):
            raise InputError(f"{feature!r} is not a feature; write them as in Case=Nom|Number=Sing")
        if name in features:
            raise InputError(f"the feature {name} is given twice; join its values with a comma")
        features[name] = ",".join(sorted(set(values.split(",")), key=str.lower))
    return "|".join(sorted((f"{name}={values}" for name, values in features.items()), key=str.lower)) or GAP


def apply_corrections(sentence: Sentence, number: int, state: State) -> None:
    corrected = [state.corrections.get((number, token), {}) for token in range(len(sentence.tokens))]
    if any(corrected):
        identifier = sentence.identifier or str(number + 1)
        sentence.conllu_rows = sentence.conllu_rows or _new_rows(sentence, GAP.join(identifier.split()))
        for row, cells in zip(_words(sentence), corrected, strict=True):
            for field, value in cells.items():
                set_field(row, field, value)


def other_columns(sentence: Sentence, column: str) -> dict[str, list[str]]:
    """The cells of each column but the tag's, with an empty string for a gap."""
    words = _words(sentence)
    return {
        field: ["" if (cell := get_field(row, field)) == GAP else cell or "" for row in words]
        or [""] * len(sentence.tokens)
        for field in FIELDS
        if field != (sentence.conllu_field or column.upper())
    }


def multiword_tokens(sentence: Sentence) -> list[tuple[int, int, str]]:
    """The first and last word of each, and its spelling."""
    ranges = ((row[ID].split("-"), row[FORM]) for row in sentence.conllu_rows if len(row) > 1)
    return [(int(ends[0]) - 1, int(ends[1]) - 1, form) for ends, form in ranges if len(ends) == 2]


def _words(sentence: Sentence) -> list[list[str]]:
    return [row for row in sentence.conllu_rows if row[ID].isdigit()]
