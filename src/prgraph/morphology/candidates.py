"""The lemmas that words may have. All the words that are asked about go through each step together."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np

from prgraph.features.letters import bare
from prgraph.morphology.edits import (
    ANYWHERE,
    DEEPEST,
    LONGEST_EDITED,
    Changes,
    Edits,
    accent_moves,
    edits_between,
    with_accents_moved,
)
from prgraph.morphology.lessons import Lessons, Words
from prgraph.morphology.word_list import WordList
from prgraph.numeric.keys import KeyTable, paired, runs
from prgraph.numeric.strings import Strings

_MOST_CANDIDATES, _MOST_ADDITIONS = 12, 30
_MARGIN = 8
_LONGEST_ENDING = 14


class Lemmas(NamedTuple):
    """Candidates, each with the number of its word."""

    owner: np.ndarray
    lemma: Strings
    edit: Edits

    def take(self, rows: np.ndarray) -> Self:
        return type(self)(self.owner[rows], self.lemma.take(rows), self.edit.take(rows))

    @classmethod
    def stacked(cls, *parts: "Lemmas") -> Self:
        owner, lemma, edit = zip(*parts, strict=True)
        return cls(np.concatenate(owner), Strings.stacked(*lemma), Edits.stacked(*edit))


class _Endings(NamedTuple):
    """Changes to the ends of stems, in which `size` letters from `place` give way to a taught addition."""

    stem: np.ndarray
    place: np.ndarray
    size: np.ndarray
    addition: np.ndarray
    accent: np.ndarray
    turn: np.ndarray
    """A stem's changes come in this order, which breaks ties."""


def _distinct(keys: np.ndarray) -> np.ndarray:
    return KeyTable(keys).firsts


def _shapes(changes: Changes) -> np.ndarray:
    """Their depths and how many letters they remove."""
    return np.unique(np.stack([changes.depth, changes.removed.sizes]), axis=1)


class Candidates:
    """A word never counts as evidence for itself, so labelled words look as new ones will."""

    def __init__(self, labelled: Iterable[tuple[str, int, str]], words: WordList) -> None:
        """Each labelled word comes with its tag and lemma. All are in lower case."""
        self.words, entries = words, list(dict.fromkeys(labelled))
        forms, lemmas = Words.of([each[:2] for each in entries]), Strings.of(each[2] for each in entries)
        edits, has_edit = edits_between(forms.spelt, lemmas)
        self.lessons = Lessons(forms, lemmas, edits, has_edit)
        (start, end, accent), tags = edits.take(has_edit), forms.tags[has_edit]
        # The first start changes nothing, and the first addition adds nothing.
        nothing = Changes(np.zeros(1, np.int64), Strings.of([""]), Strings.of([""]))
        start, self._additions = Changes.stacked(nothing, start), Strings.stacked(nothing.added, end.added)
        self._starts = start.take(_distinct(start.keys))
        self._start_table = KeyTable(paired(self._starts.depth, self._starts.removed.keys))
        rows = _distinct(paired(end.keys, accent))
        self._ends, self._accents, self._added = end.take(rows), accent[rows], rows + 1
        self._end_table = KeyTable(paired(self._ends.depth, self._ends.removed.keys))
        self._start_shapes, self._end_shapes = _shapes(self._starts), _shapes(self._ends)
        self._known = Strings.of(sorted({*words.uses, *lemmas.tolist()}))
        self._known_table = KeyTable(self._known.keys)
        self._spellings = KeyTable(self._known.translated(bare).keys)
        self._completions, self._completed_by = self._stems_of_known_words(tags)

    def _stems_of_known_words(self, tags: np.ndarray) -> tuple[KeyTable, np.ndarray]:
        """By stem and tag, those of the tag's commonest additions that make a known word."""
        counts: dict[int, Counter[str]] = defaultdict(Counter)
        texts = self._additions.tolist()
        for tag, added in zip(tags.tolist(), texts[1:], strict=True):
            counts[tag].update(filter(None, [added]))
        numbers = {added: number for number, added in enumerate(texts)}
        common = [
            (tag, numbers[added])
            for tag, own in counts.items()
            for added, _ in own.most_common(_MOST_ADDITIONS)
        ]
        tags, additions = np.array(common, np.int64).reshape(-1, 2).T
        known, sizes = runs(np.minimum(self._known.sizes, self._additions.sizes.max()))
        words = self._known.take(known)
        asked, found = KeyTable(self._additions.keys[additions]).matches(words[-1 - sizes :].keys)
        order = np.argsort(found, kind="stable")
        keys = paired(words[: -1 - sizes].keys[asked], tags[found])
        return KeyTable(keys[order]), additions[found[order]]

    def _is_attested(self, lemmas: Strings, words: Words) -> np.ndarray:
        return (self.words.count(lemmas) > 0) | self.lessons.is_given(lemmas, words)

    def of(self, words: Words) -> Lemmas:
        """For each word in turn: the word itself, and the most promising others."""
        edited = self._edited(words)
        promise = self._promise(edited, words.take(edited.owner))
        least = np.full(len(words.tags), -np.inf)
        np.maximum.at(least, edited.owner, promise - _MARGIN)
        owners, lemmas = self.lessons.lemmas_in_other_tags(words)
        whole = Changes(np.zeros_like(owners), words.spelt.take(owners), lemmas)
        given = Lemmas(owners, lemmas, _unchanged(lemmas)._replace(end=whole))
        itself = Lemmas(np.arange(len(least)), words.spelt, _unchanged(words.spelt))
        found = Lemmas.stacked(itself, edited, given)
        # Each lemma takes the first of its most promising edits.
        promise = np.concatenate([np.full(len(least), np.inf), promise, np.full(len(owners), -np.inf)])
        distinct = KeyTable(paired(found.owner, found.lemma.keys))
        best = np.full(len(distinct), -np.inf)
        np.maximum.at(best, distinct.numbers, promise)
        rows, places = np.full(len(best), len(promise)), np.flatnonzero(promise == best[distinct.numbers])
        np.minimum.at(rows, distinct.numbers[places], places)
        best[distinct.numbers[len(promise) - len(owners) :]] = np.inf
        kept = np.flatnonzero(best >= least[found.owner[rows]])
        rows = rows[kept[np.lexsort((-best[kept], found.owner[rows[kept]]))]]
        return found.take(rows[runs(np.bincount(found.owner[rows]))[1] <= _MOST_CANDIDATES])

    def _promise(self, found: Lemmas, words: Words) -> np.ndarray:
        _, lemma, (start, end, accent) = found
        lessons = self.lessons
        examples = lessons.of_end(words, end, words.tags) + 0.3 * lessons.of_end(words, end)
        promise = np.log(np.minimum(examples, 20) + 0.1)
        promise += 0.5 * np.minimum(end.removed.sizes, 3) * (examples > 0)
        is_given = lessons.is_given(lemma, words)
        promise += 2.5 * (is_given | (self.words.count(lemma) > 0)) + 2 * (is_given & (lemma.sizes > 1))
        rows = np.flatnonzero(start.is_made)
        promise[rows] += np.minimum(0, np.log(lessons.of_start(words.take(rows), start.take(rows)) / 5))
        adds = end.added.sizes > 0
        promise += 0.7 * np.minimum(self.words.continuations(lemma)[1] - 1, 3) * ~adds
        return promise - (accent > 0) - 0.5 * adds

    def _edited(self, words: Words) -> Lemmas:
        owners, starts, stems = self._with_starts(words)
        words = words.take(owners)
        parts = self._as_taught(stems, words), *self._cut(stems, words)
        ends = _Endings(*map(np.concatenate, zip(*parts, strict=True)))
        order = np.argsort(ends.stem * (2 * LONGEST_EDITED + 2) + ends.turn, kind="stable")
        stem, place, size, addition, accent, _ = (each[order] for each in ends)
        stems, words, added = stems.take(stem), words.take(stem), self._additions.take(addition)
        lemmas = Strings.joined(stems[:place], added, stems[place + size :])
        lemmas = with_accents_moved(lemmas, accent, self.words.letters) if accent.any() else lemmas
        end = Changes(stems.sizes - place - size, stems[place : place + size], added)
        is_kept = starts[stem] == 0
        is_kept |= (self.lessons.of_end(words, end) > 0) | (self._known_table.find(lemmas.keys) >= 0)
        # Each is followed by the known words that differ from it only in their accents.
        like, others = self._spellings.matches(lemmas.translated(bare).keys)
        respelt = self._known.take(others)
        is_other = (accent[like] == 0) & (respelt.keys != lemmas.keys[like])
        is_other &= self._is_attested(respelt, words.take(like))
        like, respelt, kept = like[is_other], respelt.take(is_other), np.flatnonzero(is_kept)
        order = np.argsort(rows := np.concatenate([kept, like]), kind="stable")
        accent = np.concatenate([accent[kept], accent_moves(lemmas.take(like), respelt)])[order]
        lemmas, rows = Strings.stacked(lemmas.take(kept), respelt).take(order), rows[order]
        edits = Edits(self._starts.take(starts[stem[rows]]), end.take(rows), accent)
        return Lemmas(owners[stem[rows]], lemmas, edits)

    def _with_starts(self, words: Words) -> tuple[np.ndarray, np.ndarray, Strings]:
        """Each word's number, with each start that suits it and the stem that this makes of it."""
        depths, sizes = self._start_shapes
        shapes, places = runs(np.where(depths == ANYWHERE, LONGEST_EDITED, 1))
        depths, sizes = depths[shapes], sizes[shapes]
        places += np.where(depths == ANYWHERE, DEEPEST + 1, depths)
        lengths = words.spelt.sizes * (words.spelt.sizes <= LONGEST_EDITED)
        owners, tried = np.nonzero(places + sizes < lengths[:, None])
        removed = words.spelt.take(owners)[places[tried] : (places + sizes)[tried]]
        asked, starts = self._start_table.matches(paired(depths[tried], removed.keys))
        rows = np.unique(owners[asked] * len(self._starts.depth) + starts, return_index=True)[1]
        owners, places, starts = owners[asked[rows]], places[tried[asked[rows]]], starts[rows]
        start, own = self._starts.take(starts), words.take(owners)
        # One that only adds would suit any word, so it must have been seen with the tag.
        examples = self.lessons.of_start(own, start, np.where(start.removed.sizes, Lessons.ANY_TAG, own.tags))
        rows = np.flatnonzero((starts == 0) | (examples > 0))
        spelt, start, places = own.spelt.take(rows), start.take(rows), places[rows]
        stems = Strings.joined(spelt[:places], start.added, spelt[places + start.removed.sizes :])
        return owners[rows], starts[rows], stems

    def _as_taught(self, stems: Strings, words: Words) -> _Endings:
        depths, sizes = self._end_shapes
        stem, shape = np.nonzero(depths + sizes < stems.sizes[:, None])
        size = sizes[shape]
        place = stems.sizes[stem] - depths[shape] - size
        removed = stems.take(stem)[place : place + size]
        asked, found = self._end_table.matches(paired(depths[shape], removed.keys))
        words, end = words.take(stem[asked]), self._ends.take(found)
        suits = (size[asked] > 0) | (self.lessons.of_end(words, end, words.tags) > 0)
        suits &= self.lessons.of_accent(words, end, self._accents[found]) > 0
        rows, found = asked[suits], found[suits]
        turn = np.zeros_like(rows)
        return _Endings(stem[rows], place[rows], size[rows], self._added[found], self._accents[found], turn)

    def _cut(self, stems: Strings, words: Words) -> tuple[_Endings, _Endings]:
        """Without any ending, and with any taught one in its place that makes a known word."""
        shortest = np.maximum(2, stems.sizes - _LONGEST_ENDING)
        stem, place = runs(np.maximum(0, stems.sizes + 1 - shortest))
        place += shortest[stem]
        whole, none = stems.take(stem), np.zeros_like(stem)
        bare_cuts = _Endings(stem, place, whole.sizes - place, none, none, place)
        rows, found = self._completions.matches(paired(whole[:place].keys, words.tags[stem]))
        cuts = _Endings(*(each[rows] for each in bare_cuts))._replace(addition=self._completed_by[found])
        whole, words, added = whole.take(rows), words.take(cuts.stem), self._additions.take(cuts.addition)
        is_new = added[:1].keys != whole[cuts.place : cuts.place + 1].keys
        is_new &= self._is_attested(Strings.joined(whole[: cuts.place], added), words)
        is_new &= self.lessons.of_addition(words, added) > 0
        return bare_cuts, _Endings(*(each[is_new] for each in cuts))


def _unchanged(words: Strings) -> Edits:
    none = np.zeros(len(words), np.int64)
    nothing = Changes(none, *[Strings.of([""]).take(none)] * 2)
    return Edits(nothing, nothing, none)
