"""The lemmas that a word may have, and the evidence for each in the labels and in the raw text."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, NamedTuple

from prgraph.features.letters import bare
from prgraph.morphology.edits import (
    LONGEST_EDITED,
    UNCHANGED,
    Change,
    Edit,
    accent_move,
    edit_between,
    with_accent_moved,
)
from prgraph.morphology.word_list import WordList

_MOST_CANDIDATES, _MOST_ADDITIONS = 12, 30
_MARGIN = 8
_LONGEST_ENDING = 14


class Candidate(NamedTuple):
    lemma: str
    edit: Edit


def _level(count: int) -> int:
    """0, 1, 2, then one more for each doubling."""
    return min(count.bit_length(), 6)


def _name(change: Change) -> str:
    return f"{change.depth}{change.removed}>{change.added}"


class Candidates:
    """A word never counts as evidence for itself, so labelled words look as new ones will."""

    def __init__(self, labelled: Iterable[tuple[str, int, str]], words: WordList) -> None:
        """Each labelled word comes with its tag and lemma. All are in lower case."""
        self.words = words
        self._taught: Counter[Any] = Counter()
        self._lessons: dict[tuple[str, int], list[Any]] = defaultdict(list)
        self._lemmas: dict[str, list[tuple[int, str]]] = defaultdict(list)
        self._forms: dict[str, list[tuple[int, str]]] = defaultdict(list)
        starts: dict[Change, None] = {}
        additions: dict[int, Counter[str]] = defaultdict(Counter)
        self._ends: dict[tuple[int, str], dict[tuple[Change, str], None]] = defaultdict(dict)
        for word, tag, lemma in dict.fromkeys(labelled):
            self._lemmas[word].append((tag, lemma))
            self._forms[lemma].append((tag, word))
            if edit := edit_between(word, lemma):
                start, end, accent = edit
                lessons: list[Any] = [("start", start), ("start", start, tag)]
                lessons += [(end,), (end, tag), (end, accent), (end.added, tag)]
                self._taught.update(lessons)
                self._lessons[word, tag] += lessons
                starts[start] = self._ends[end.depth, end.removed][end, accent] = None
                additions[tag].update(filter(None, [end.added]))
        self._end_shapes = sorted({(depth, len(removed)) for depth, removed in self._ends})
        self._starts = [start for start in starts if start != UNCHANGED]
        self._additions = {
            tag: [added for added, _ in own.most_common(_MOST_ADDITIONS)] for tag, own in additions.items()
        }
        self._known = {*words.uses, *self._forms}
        self._spellings: dict[str, list[str]] = defaultdict(list)
        for known in sorted(self._known):
            self._spellings[bare(known)].append(known)

    def _examples(self, word: str, tag: int, *lesson: Any) -> int:
        count = self._taught.get(lesson, 0)
        return count and count - self._lessons.get((word, tag), []).count(lesson)

    def _is_attested(self, lemma: str, word: str) -> bool:
        return lemma in self.words.uses or self._is_given(lemma, word)

    def _is_given(self, lemma: str, word: str) -> bool:
        return lemma in self._forms and any(form != word for _, form in self._forms[lemma])

    def of(self, word: str, tag: int) -> list[Candidate]:
        """The word itself, and the most promising others."""
        best: dict[str, tuple[float, Edit]] = {}
        for lemma, edit in self._edited(word, tag) if len(word) <= LONGEST_EDITED else ():
            promise = self._promise(word, tag, lemma, edit)
            if lemma not in best or promise > best[lemma][0]:
                best[lemma] = promise, edit
        least = max((promise for promise, _ in best.values()), default=0) - _MARGIN
        for other, lemma in self._lemmas.get(word, ()):
            if other != tag:
                best[lemma] = math.inf, best.get(lemma, (0, Edit(end=Change(0, word, lemma))))[1]
        best.pop(word, None)
        ranked = sorted(best.items(), key=lambda each: -each[1][0])[:_MOST_CANDIDATES]
        return [
            Candidate(word, Edit()),
            *(Candidate(lemma, edit) for lemma, (promise, edit) in ranked if promise >= least),
        ]

    def _promise(self, word: str, tag: int, lemma: str, edit: Edit) -> float:
        start, end, accent = edit
        in_any_tag = self._examples(word, tag, end)
        examples = in_any_tag and self._examples(word, tag, end, tag) + 0.3 * in_any_tag
        promise = math.log(min(examples, 20) + 0.1) + 0.5 * min(len(end.removed), 3) * (examples > 0)
        promise += 2.5 * self._is_attested(lemma, word) + 2 * (len(lemma) > 1 and self._is_given(lemma, word))
        if start != UNCHANGED:
            promise += min(0, math.log(self._examples(word, tag, "start", start) / 5))
        if not end.added:
            promise += 0.7 * min(self.words.continuations(lemma)[1] - 1, 3)
        return promise - bool(accent) - 0.5 * bool(end.added)

    def _edited(self, word: str, tag: int) -> Iterator[tuple[str, Edit]]:
        for start in (UNCHANGED, *self._starts):
            changed = start.at_start(word)
            lesson = ("start", start) if start.removed else ("start", start, tag)
            if not changed or (start != UNCHANGED and not self._examples(word, tag, *lesson)):
                continue
            endings = chain(self._as_taught(changed, word, tag), self._cut(changed, word, tag))
            for lemma, end, accent in endings:
                if start == UNCHANGED or self._examples(word, tag, end) or lemma in self._known:
                    yield lemma, Edit(start, end, accent)
                for other in () if accent else self._spellings.get(bare(lemma), ()):
                    if other != lemma and self._is_attested(other, word):
                        yield other, Edit(start, end, accent_move(lemma, other))

    def _as_taught(self, changed: str, word: str, tag: int) -> Iterator[tuple[str, Change, str]]:
        for depth, size in self._end_shapes:
            end = len(changed) - depth
            taught = self._ends.get((depth, changed[end - size : end]), ()) if end > size else ()
            for change, accent in taught:
                suits_tag = size or self._examples(word, tag, change, tag)
                if suits_tag and self._examples(word, tag, change, accent):
                    lemma = changed[: end - size] + change.added + changed[end:]
                    yield with_accent_moved(lemma, accent, self.words.letters), change, accent

    def _cut(self, changed: str, word: str, tag: int) -> Iterator[tuple[str, Change, str]]:
        """Without any ending, and with any taught one in its place that makes a known word."""
        known, additions = self._known, self._additions.get(tag, ())
        for cut in range(max(2, len(changed) - _LONGEST_ENDING), len(changed) + 1):
            stem, removed = changed[:cut], changed[cut:]
            yield stem, Change(0, removed), ""
            for added in [added for added in additions if stem + added in known]:
                is_new = added[0] != removed[:1] and self._is_attested(stem + added, word)
                if is_new and self._examples(word, tag, added, tag):
                    yield stem + added, Change(0, removed, added), ""

    def described(self, word: str, tag: int, candidate: Candidate) -> dict[str, float]:
        lemma, (start, end, accent) = candidate
        removed, added, words = end.removed, end.added, self.words
        stem = word[: len(word) - len(removed) - end.depth]
        ending, is_same = _name(end), lemma == word
        uses = _level(words.uses.get(lemma, is_same))
        forms = [other for other, form in self._forms.get(lemma, ()) if form != word]
        known = "as this tag" if tag in forms else "as another" if forms else "not"
        examples = _level(self._examples(word, tag, end, tag)), min(2, self._examples(word, tag, end))
        size = min(len(lemma), 6)
        names = [
            f"end {ending}",
            f"{tag} end {ending}",
            f"end {ending} after {stem[-1:]} of {word[-1:]}",
            f"end {ending} after {stem[-2:]} of {word[-1:]}",
            f"{tag} end {ending} after {stem[-2:]}",
            f"end {ending} after {stem[-3:]}",
            f"{tag} adds {added}",
            f"adds {added} for {removed[:1]}",
            f"{tag} removes {min(len(removed), 5)}",
            f"{tag} ends in {lemma[-1:]}",
            f"{tag} ends in {lemma[-2:]}",
            f"{tag} ends in {lemma[-3:]}",
            f"ends in {lemma[-2:]}",
            f"ends in {lemma[-3:]}",
            f"ends in {lemma[-4:]}",
            f"removes from {removed[:2]}",
            f"{tag} removes from {removed[:1]} after {stem[-1:]}",
            f"{tag} size {size}",
            f"examples {examples} {is_same}",
            f"uses {uses} {is_same}",
            f"{tag} occurs {uses > 0} {is_same}",
            f"occurs {uses > 0} size {size}",
            f"known {known} {is_same}",
            f"known {known} size {size}",
            f"starts with {lemma[:2]}",
        ]
        if start != UNCHANGED:
            opening = _name(start)
            names += [f"start {opening}", f"{tag} start {opening}", f"start {opening} of {word[:2]}"]
            names += [f"start {opening} of {word[:3]}", f"start {opening} occurs {uses > 0}"]
            names.append(f"start examples {_level(self._examples(word, tag, 'start', start, tag))}")
        if accent:
            names += [f"accent {accent}", f"accent {accent} {ending}", f"accent {accent} {uses > 0}"]
        if any(other != tag and given == lemma for other, given in self._lemmas.get(word, ())):
            names.append("given with another tag")
        if not is_same:
            names += [f"{tag} given {given == lemma}" for _, given in self._lemmas.get(lemma, ())[:1]]
        names += [f"removes {removed[i : i + 2]}" for i in range(len(removed) - 1)]
        longer, letters = words.continuations(lemma[: max(1, len(lemma) - len(added))])
        features = dict.fromkeys(names, 1.0)
        features[f"letters {_level(letters - (bool(removed) and word in words.uses))} {is_same}"] = 1.0
        features["longer"] = math.log1p(longer) / 4
        if end != UNCHANGED and not end.depth:
            swaps, stems = words.swaps(removed, added)
            if word in words.uses:
                swaps, stems = max(0, swaps - (stem + added in words.uses)), max(0, stems - 1)
            features |= {"swaps": math.log1p(swaps) / 2, "share of swaps": 2 * math.sqrt(swaps / (stems + 3))}
            features["stems"] = math.log1p(stems) / 3
        return features
