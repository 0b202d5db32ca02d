"""Checking the heads and relations that a person has given."""

import re
from collections import Counter
from collections.abc import Sequence

from prgraph.formats.header import matching
from prgraph.formats.messages import error_at
from prgraph.formats.sentence import GAP, POSITIONS, Sentence, Values
from prgraph.formats.tag_checks import warn_of_slips

TREE_COLUMNS = ("head", "deprel")
ROOT_RELATION, ANY_RELATION = "root", "dep"
WORD_NUMBER = "word_number"
"""A sheet's column, by which a person finds a head."""
_WHOLE_NUMBER = re.compile(r"([0-9]{1,9})(\.0+)?")  # A spreadsheet may add the zeros.


def refuse_half_a_tree(sentence: Sentence) -> None:
    """A lone column `head` may be a tree's or not, and beside a new tree it would be taken for one."""
    headings = list(sentence.headings.values())
    for name, other in TREE_COLUMNS, TREE_COLUMNS[::-1]:
        if name not in sentence.headings and matching(headings, [f"{name}s?"]):
            cause = f"{name} is a tree's only beside {other}; add that, even if it is blank, or rename {name}"
            raise error_at(sentence.file, sentence.line, cause)


def _check_numbering(sentence: Sentence) -> None:
    keys = list(sentence.headings)
    for place in matching(list(sentence.headings.values()), ["(word|token)?(id|number)"]):
        cells = sentence.columns.get(keys[place], [])
        for word, cell in enumerate(cells if cells[:1] == ["1"] else ()):
            if cell and cell.isdecimal() and cell != POSITIONS[word]:
                cause = f"word {cell} stands where word {word + 1} should; renumber the words and their heads"
                raise error_at(sentence.file, sentence.line_of(word), cause)
    for word, row in sentence.other_rows:
        if "-" in row[0] and row[6:8] != [GAP, GAP]:
            cause = f"the token {row[0]} has a HEAD or DEPREL; give them to its words"
            raise error_at(sentence.file, sentence.line_of(word) - bool(word), cause)


def _is_root(relation: str | None) -> bool:
    return (relation or "").lower() == ROOT_RELATION


def checked_heads(sentence: Sentence, cells: Values, relations: Values) -> Values:
    """Plain numbers. They may have gaps, but must be part of some tree with one root."""
    refuse_half_a_tree(sentence)
    if any(cells) or sentence.other_rows:
        _check_numbering(sentence)
    heads: dict[int, int] = {}

    def fault(word: int, cause: str) -> Exception:
        return error_at(sentence.file, sentence.line_of(word - 1), cause)

    for word, (cell, relation) in enumerate(zip(cells, relations, strict=True), 1):
        if not (cell := cell or "0" * _is_root(relation)):
            continue
        if not (found := _WHOLE_NUMBER.fullmatch(cell)) or int(found[1]) > len(cells):
            cause = f"HEAD is {cell[:20]!r}; write a word's number from 1 to {len(cells)}, or 0 for the root"
            raise fault(word, cause)
        heads[word] = int(found[1])
        if heads[word] and _is_root(relation):
            raise fault(word, f"word {word} has the relation {relation}, but its HEAD is {cell} and not 0")
    if len(roots := [word for word, head in heads.items() if not head]) > 1:
        raise fault(roots[1], f"words {roots[0]} and {roots[1]} are both the root; a tree has only one")
    reached_from: dict[int, int] = {}
    for start in heads:
        word = start
        while word in heads and word not in reached_from:
            reached_from[word], word = start, heads[word]
        if reached_from.get(word) == start:
            cycle = [word]
            while len(cycle) == 1 or cycle[-1] != word:
                cycle.append(heads[cycle[-1]])
            raise fault(word, f"the heads form a cycle: {' -> '.join(map(str, cycle[:12]))}; correct one")
    return [str(heads[word]) if word in heads else None for word in range(1, len(cells) + 1)]


def relations_to_learn(sentences: Sequence[Sentence], heads: Values, relations: Values) -> Values:
    """Token after token, each in its commonest letter case. Slips are named, or refused on a root."""
    usual = {name.lower(): name for name, _ in Counter(filter(None, relations)).most_common()[::-1]}
    relations = [name and usual[name.lower()] for name in relations]
    places = [(each.file, each.line_of(word)) for each in sentences for word in range(len(each.tokens))]
    first_use: dict[str, tuple[str, int]] = {}
    for place, head, name in zip(places, heads, relations, strict=True):
        if name and head == "0" and ROOT_RELATION in usual and not _is_root(name):
            raise error_at(
                *place, f"HEAD is 0, so the relation should be {usual[ROOT_RELATION]}, not {name!r}"
            )
        if name and place[0]:
            first_use.setdefault(name, place)
    warn_of_slips(Counter(filter(None, relations)), first_use)
    return relations
