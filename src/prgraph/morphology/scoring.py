"""The measures of the CoNLL 2018 shared task (Zeman et al. 2018) that concern words and their columns."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from prgraph.base.characters import normalise
from prgraph.data.evaluation import Matches
from prgraph.formats.annotations import known_values
from prgraph.formats.sentence import GAP, Sentence

_UNIVERSAL = {
    *("PronType", "NumType", "Poss", "Reflex", "Foreign", "Abbr", "Gender", "Animacy", "Number", "Case"),
    *("Definite", "Degree", "VerbForm", "Mood", "Tense", "Aspect", "Voice", "Evident", "Polarity"),
    *("Person", "Polite"),
}


def column_scores(
    gold: Sequence[Sentence], predicted: Sequence[Sentence], columns: Sequence[str]
) -> dict[str, Matches]:
    """For two annotations of the same text. Gold words without a tag, and their matches, are left out."""
    pairs = list(_aligned(_words(gold), _words(predicted)))
    truths, guesses = _values(gold, columns), _values(predicted, columns)
    truths["upos"] = [tag and normalise(tag) for sentence in gold for tag in sentence.tags]
    scored = [(word, match) for word, match in pairs if truths["upos"][word]]
    totals = sum(map(bool, truths["upos"])), len(guesses["upos"]) - len(pairs) + len(scored)
    scores = {"words": Matches(len(pairs), len(truths["upos"]), len(guesses["upos"]))}
    for name, truth in truths.items():
        # The shared task accepts any lemma where the gold data has none.
        free = (GAP,) if name == "lemma" else ()
        scores[name] = Matches(sum(truth[i] in (guesses[name][j], *free) for i, j in scored), *totals)
    return scores


def _values(sentences: Sequence[Sentence], columns: Sequence[str]) -> dict[str, list[str | None]]:
    values = {"upos": [tag for sentence in sentences for tag in sentence.tags]}
    for name in columns[1:]:
        values[name] = [value or GAP for row in known_values(sentences, name) for value in row]
    if "feats" in values:
        bundles = (str(bundle).split("|") for bundle in values["feats"])
        values["ufeats"] = [
            "|".join(f for f in each if f.partition("=")[0] in _UNIVERSAL) for each in bundles
        ]
    return values


class _Word(NamedTuple):
    start: int
    stop: int
    """The extent of its written token in the text without spaces."""
    form: str
    in_multiword: bool


def _words(sentences: Sequence[Sentence]) -> list[_Word]:
    words, end = [], 0
    for sentence in sentences:
        for first, stop, form in sentence.written():
            start, end = end, end + len(_visible(form))
            forms = sentence.tokens[first:stop]
            words += [_Word(start, end, _visible(each).lower(), len(forms) > 1) for each in forms]
    return words


def _visible(form: str) -> str:
    return normalise("".join(form.replace("\u200b", "").replace("\ufeff", "").split()))


def _aligned(gold: list[_Word], found: list[_Word]) -> Iterator[tuple[int, int]]:
    """Plain words match by their extents, and those in a stretch of multiword tokens by their forms."""
    i = j = 0
    while i < len(gold) and j < len(found):
        a, b = gold[i], found[j]
        if a.in_multiword or b.in_multiword:
            i += not a.in_multiword and a.start < b.start
            j += not b.in_multiword and b.start < a.start
            stops = _stretch((gold, found), [i, j], a.stop if a.in_multiword else b.stop)
            forms = [word.form for word in gold[i : stops[0]]], [word.form for word in found[j : stops[1]]]
            yield from ((i + left, j + right) for left, right in _common_subsequence(*forms))
            i, j = stops
        elif a[:2] == b[:2]:
            yield i, j
            i, j = i + 1, j + 1
        else:
            i, j = (i + 1, j) if a.start <= b.start else (i, j + 1)


def _stretch(sides: Sequence[list[_Word]], places: list[int], end: int) -> list[int]:
    """Advance on both sides past `end`, and past every multiword token that reaches across it."""
    while True:
        upcoming = {
            side: words[places[side]] for side, words in enumerate(sides) if places[side] < len(words)
        }
        if not any(word.start < end if word.in_multiword else word.stop <= end for word in upcoming.values()):
            return places
        side = min(upcoming, key=lambda each: upcoming[each].start)
        end = max(end, upcoming[side].stop * upcoming[side].in_multiword)
        places[side] += 1


def _common_subsequence(first: list[str], second: list[str]) -> Iterator[tuple[int, int]]:
    longest = [[0] * (len(second) + 1) for _ in range(len(first) + 1)]
    for i, a in reversed(list(enumerate(first))):
        for j, b in reversed(list(enumerate(second))):
            longest[i][j] = longest[i + 1][j + 1] + 1 if a == b else max(longest[i + 1][j], longest[i][j + 1])
    i = j = 0
    while i < len(first) and j < len(second):
        if first[i] == second[j]:
            yield i, j
            i, j = i + 1, j + 1
        else:
            i, j = (i + 1, j) if longest[i][j] == longest[i + 1][j] else (i, j + 1)
