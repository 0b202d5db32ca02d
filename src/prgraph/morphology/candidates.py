"""The lemmas that a word may have, and the evidence for each in the labels and in the raw text."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from prgraph.morphology.edits import UNCHANGED, Change, Edit, accent_move, edit_between, with_accent_moved
from prgraph.morphology.letters import bare
from prgraph.morphology.word_list import WordList

LONGEST_EDITED = 60
_MOST_CANDIDATES = 16
_LONGEST_ENDING = 14


class Candidate(NamedTuple):
    lemma: str
    edit: Edit


def _level(count: float) -> int:
    """0, 1, 2, then one more for each doubling."""
    return min(int(count + 0.5).bit_length(), 6)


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
        self._ends: dict[tuple[int, str], dict[tuple[Change, str], None]] = defaultdict(dict)
        for word, tag, lemma in dict.fromkeys(labelled):
            self._lemmas[word].append((tag, lemma))
            self._forms[lemma].append((tag, word))
            if max(len(word), len(lemma)) <= LONGEST_EDITED and (edit := edit_between(word, lemma)):
                start, end, accent = edit
                lessons = [
                    ("start", start),
                    ("start", start, tag),
                    (end,),
                    (end, tag),
                    (end, accent),
                    (end.added, tag),
                ]
                self._taught.update(lessons)
                self._lessons[word, tag] += lessons
                starts[start] = self._ends[end.depth, end.removed][end, accent] = None
        self._starts = [start for start in starts if start != UNCHANGED]
        self._additions: dict[int, list[str]] = defaultdict(list)
        for lesson, _ in self._taught.most_common():
            if type(lesson[0]) is str and type(lesson[1]) is int and len(lesson[0]) > 0:
                self._additions[lesson[1]].append(lesson[0])
        self._spellings = {key: found.copy() for key, found in words.spellings.items()}
        for lemma in self._forms:
            if lemma not in words.uses:
                self._spellings.setdefault(bare(lemma), []).append(lemma)

    def _examples(self, word: str, tag: int, *lesson: Any) -> int:
        count = self._taught.get(lesson, 0)
        return count and count - self._lessons.get((word, tag), []).count(lesson)

    def _is_attested(self, lemma: str, word: str) -> bool:
        return lemma in self.words.uses or any(form != word for _, form in self._forms.get(lemma, ()))

    def of(self, word: str, tag: int) -> list[Candidate]:
        """The word itself comes first."""
        best: dict[str, tuple[float, Edit]] = {word: (math.inf, Edit())}
        for lemma, edit in self._edited(word, tag) if len(word) <= LONGEST_EDITED else ():
            examples = self._examples(word, tag, edit.end, tag) + 0.3 * self._examples(word, tag, edit.end)
            promise = math.log(examples + 0.1) + 2.5 * self._is_attested(lemma, word) - bool(edit.accent)
            promise += 0.5 * min(len(edit.end.removed), 3) * (examples > 0) - 0.5 * bool(edit.end.added)
            promise += 2 * (lemma in self._forms and self._is_attested(lemma, word) and len(lemma) > 1)
            if edit.start != UNCHANGED:
                promise += min(0, math.log(self._examples(word, tag, "start", edit.start) / 5))
            if lemma not in best or promise > best[lemma][0]:
                best[lemma] = promise, edit
        for other, lemma in self._lemmas.get(word, ()):
            if other != tag:
                best[lemma] = 99, best.get(lemma, (0, Edit(end=Change(0, word, lemma))))[1]
        ranked = sorted(best, key=lambda lemma: -best[lemma][0])
        return [Candidate(lemma, best[lemma][1]) for lemma in ranked[:_MOST_CANDIDATES]]

    def _edited(self, word: str, tag: int) -> Iterator[Candidate]:
        starts = [(UNCHANGED, word)]
        for start in self._starts:
            lesson = ("start", start) if start.removed else ("start", start, tag)
            if (changed := start.at_start(word)) and self._examples(word, tag, *lesson):
                starts.append((start, changed))
        for start, changed in starts:
            for lemma, end, accent in self._ended(changed, word, tag):
                yield Candidate(lemma, Edit(start, end, accent))
                for other in self._spellings.get(bare(lemma), ()):
                    if other != lemma and not accent and self._is_attested(other, word):
                        yield Candidate(other, Edit(start, end, accent_move(lemma, other)))

    def _ended(self, changed: str, word: str, tag: int) -> Iterator[tuple[str, Change, str]]:
        """By taught changes, by cutting off any ending, and by any swap that gives a known word."""
        for depth in range(min(3, len(changed))):
            end = len(changed) - depth
            for cut in range(max(1, end - _LONGEST_ENDING), end + 1):
                stem, removed = changed[:cut], changed[cut:end]
                for change, accent in self._ends.get((depth, removed), ()):
                    is_taught = self._examples(word, tag, change, accent)
                    if is_taught and (removed or self._examples(word, tag, change, tag)):
                        lemma = stem + change.added + changed[end:]
                        yield (
                            with_accent_moved(lemma, accent, self.words.letters) if accent else lemma,
                            change,
                            accent,
                        )
                if not depth and (cut > 1 or not removed):
                    yield stem, Change(0, removed), ""
                    for added in self._additions.get(tag, [])[:30]:
                        is_word = added[0] != removed[:1] and self._is_attested(stem + added, word)
                        if is_word and self._examples(word, tag, added, tag):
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
