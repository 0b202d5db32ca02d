"""Regular differences of spelling between two languages, learnt from their vocabularies alone."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np
from anyascii import anyascii
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from prgraph.features.spelling import fold

Rule = tuple[str, str]

_COMPARED_WORDS, _SHORTEST, _FARTHEST = 3000, 6, 0.3
_ROUNDS, _CANDIDATES = 3, 200
_LEAST_GAIN, _LOSS = 3, 3


def outline(word: str) -> str:
    """The word in lower-case ASCII, whatever its script, with its edges marked.

    >>> outline("Ελλάδα"), outline("Één")
    ('<ellada>', '<een>')
    """
    return f"<{''.join(anyascii(fold(word)).lower().split()) or word}>"


def distances(outlines: Sequence[str], others: Sequence[str]) -> np.ndarray:
    """From 0 to 1, with a row for each of the first."""
    return process.cdist(outlines, others, scorer=Levenshtein.normalized_distance)


def rewritten(outlines: Sequence[str], rules: Sequence[Rule]) -> list[str]:
    joined = "\0".join(outlines)
    for old, new in rules:
        joined = joined.replace(old, new)
    return joined.split("\0") if outlines else []


def _edits(old: str, new: str) -> Iterator[Rule]:
    """Each difference, with and without the letter on either side."""
    for edit in Levenshtein.opcodes(old, new):
        start, stop = edit.src_start, edit.src_end
        for before, after in product((0, 1), repeat=2) if edit.tag != "equal" else ():
            if stop - start + before + after:
                left, right = old[start - before : start], old[stop : stop + after]
                yield left + old[start:stop] + right, left + new[edit.dest_start : edit.dest_end] + right


def _candidates(source: Sequence[str], target: Sequence[str]) -> list[Rule]:
    """The commonest edits between words that are nearly the same."""
    shared = set(source) & set(target)
    own, other = (
        [word for word in words if len(word) >= _SHORTEST and word not in shared][:_COMPARED_WORDS]
        for words in (source, target)
    )
    if not (own and other):
        return []
    edits = Counter(
        edit
        for word, row in zip(own, distances(own, other), strict=True)
        if row.min() < _FARTHEST
        for edit in _edits(word, other[row.argmin()])
    )
    return [edit for edit, _ in edits.most_common(_CANDIDATES)]


def correspondences(source: Sequence[str], target: Sequence[str]) -> list[Rule]:
    """Rules that, in order, turn more of the source's outlines into the target's. Common words come first."""
    rules: list[Rule] = []
    wanted = set(target)

    def gain(rule: Rule) -> int:
        changed = [word for word in source if rule[0] in word]
        new = {word.replace(*rule) for word in changed} & missing
        return len(new) - _LOSS * len(wanted.intersection(changed))

    for _ in range(_ROUNDS):
        missing = wanted.difference(source)
        for rule in sorted(_candidates(source, target), key=gain, reverse=True):
            if gain(rule) >= _LEAST_GAIN:
                rules.append(rule)
                source = rewritten(source, [rule])
                missing = wanted.difference(source)
    return rules
