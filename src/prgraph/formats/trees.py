"""Checking the heads that a person has given."""

from prgraph.formats.messages import error_at
from prgraph.formats.sentence import Sentence, Values

ROOT_RELATION, ANY_RELATION = "root", "dep"


def checked_heads(sentence: Sentence, cells: Values, relations: Values) -> Values:
    """Plain numbers. They may have gaps, but must be part of some tree with one root."""
    heads: dict[int, int] = {}

    def fault(word: int, cause: str) -> Exception:
        return error_at(sentence.file, sentence.line_of(word - 1), cause)

    for word, (cell, relation) in enumerate(zip(cells, relations, strict=True), 1):
        if not (cell := cell or "0" * (relation == ROOT_RELATION)):
            continue
        if not (cell.isdecimal() and int(cell) <= len(cells)):
            cause = f"HEAD is {cell[:20]!r}; write a word's number from 1 to {len(cells)}, or 0 for the root"
            raise fault(word, cause)
        if int(cell) and relation == ROOT_RELATION:
            raise fault(word, f"word {word} has the relation {relation}, but its HEAD is {cell} and not 0")
        heads[word] = int(cell)
    if len(roots := [word for word, head in heads.items() if not head]) > 1:
        raise fault(roots[1], f"words {roots[0]} and {roots[1]} both have HEAD 0; a tree has one root")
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
