"""Cutting a passage into tokens and sentences, one place at a time."""

import math
import re
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, islice, pairwise
from typing import Any, Self

from prgraph.base.errors import InputError
from prgraph.base.limits import MAX_SENTENCE_TOKENS
from prgraph.base.orthography import Extent
from prgraph.splitting.atoms import CHUNK, Atoms, atoms_of, is_plain_word, key
from prgraph.splitting.cues import NAMES_A_WORD, OWN_STOP, PRIORS, TONE, Around, Habits, case_of
from prgraph.splitting.end_cues import LINE_BREAK, Ending, end_cue, end_features, ending_at, is_stop
from prgraph.splitting.token_cues import token_cue, token_features
from prgraph.splitting.variants import alike

LONGEST_KEPT = 30
_LANGUAGE = re.compile(r"[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8}){0,3}")
_REMEMBERED, _LONGEST_REMEMBERED = 200_000, 60
_BATCH, _LOOKAHEAD = 20_000, 50


def is_language(code: object) -> bool:
    return isinstance(code, str) and bool(_LANGUAGE.fullmatch(code))


@dataclass(frozen=True, eq=False)
class Cutter:
    language: str | None = None
    keep_whole: Sequence[str] = ()
    letters: str = ""
    """The marks that the user has named as letters."""
    habits: Habits = field(default_factory=Habits)
    stops: frozenset[str] = frozenset()
    """The marks that end labelled sentences."""
    weights: Mapping[str, float] = field(default_factory=dict)
    """Of the cues and the features. A cue that has none keeps its prior."""

    def __post_init__(self) -> None:
        if self.language is not None and not is_language(self.language):
            raise InputError(f"{self.language!r} is not a language code such as de, el or pt-BR")
        if not isinstance(self.letters, str) or any(map(str.isspace, self.letters)):
            raise InputError(f"give the extra letters as one string with no spaces, not {self.letters!r}")

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        """Without the chunks that it remembers, which are other people's words."""
        return type(self), (
            self.language,
            self.keep_whole,
            self.letters,
            self.habits,
            self.stops,
            self.weights,
        )

    def __call__(self, text: str, spans: Sequence[Extent] = ()) -> Iterator[list[Extent]]:
        """Each sentence's tokens. A line break ends one. The sorted `spans` are whole tokens of one."""
        tokens = self._tokens(text)
        if spans:
            tokens = _cut_at(tokens, sorted(set(chain(*spans))))
        for sentence in self.sentences(text, tokens, lambda ending: self._ends(ending, spans)):
            breaks = _line_breaks(text, sentence, spans)
            yield from (sentence[start:stop] for start, stop in pairwise([0, *breaks, len(sentence)]))

    def words(self, text: str) -> list[str]:
        return [text[start:stop] for start, stop in self._tokens(text)]

    def _score(self, cue: str, features: Callable[[], list[str]]) -> float:
        if not (weights := self.weights):
            return PRIORS[cue]
        return weights.get(cue, PRIORS[cue]) + sum([weights.get(name, 0) for name in features()])

    def chunks(self, text: str) -> Iterator[tuple[int, str, Around]]:
        """Each one's start, and what its cuts depend on."""
        before, has_own_stop = "", not text.isascii() and bool(OWN_STOP.search(text))
        has_tones = not text.isascii() and 2 * len(TONE.findall(text)) > max(2, text.count(" ") + 1)
        alone = Around(has_tones=has_tones)
        for match in CHUNK.finditer(text):
            chunk, around = match[0], alone
            if "." in chunk or chunk[-1] in "-\u2010":
                after = self.habits.case_at(text, match.end())
                around = Around(case_of(before.lstrip("(")[:20]), after, has_own_stop, has_tones)
            yield match.start(), chunk, around
            before = chunk

    def _tokens(self, text: str) -> Iterator[Extent]:
        tokens = self._within_chunks(text)
        return self._with_phrases(text, tokens) if self._phrase_openings else tokens

    def _within_chunks(self, text: str) -> Iterator[Extent]:
        remembered = self._remembered
        for start, chunk, around in self.chunks(text):
            if chunk.isalpha() and (chunk.isascii() or is_plain_word(chunk)):
                yield start, start + len(chunk)
                continue
            if (pieces := remembered.get((chunk, around))) is None:
                pieces = self._pieces(chunk, around)
                if len(remembered) > _REMEMBERED:
                    remembered.clear()
                if len(chunk) <= _LONGEST_REMEMBERED:
                    remembered[chunk, around] = pieces
            for first, stop in pieces:
                yield start + first, start + stop

    def _pieces(self, chunk: str, around: Around) -> list[Extent]:
        atoms = atoms_of(chunk, self.letters, self.language)
        cuts, at = [0], 0
        while (at := self._past_kept(chunk, atoms, at)) < len(atoms.forms):
            cue = token_cue(atoms, at, around, self.habits, self.language)
            if self._score(cue, lambda: token_features(atoms, at, cue, around)) > 0:  # noqa: B023
                cuts.append(at)
        starts, forms = atoms.starts, atoms.forms
        return [(starts[a], starts[b - 1] + len(forms[b - 1])) for a, b in pairwise([*cuts, len(forms)])]

    def _past_kept(self, chunk: str, atoms: Atoms, first: int) -> int:
        """The atom after the longest kept token that starts here, or after this one."""
        extents = (
            (atoms.starts[at], atoms.starts[at] + len(atoms.forms[at]))
            for at in range(first, len(atoms.forms))
        )
        return first + (self._kept_run(chunk, extents) if self.keep_whole else 1)

    def _kept_run(self, text: str, pieces: Iterable[Extent]) -> int:
        """How many of the pieces spell a kept token, perhaps with a capital. At least 1."""
        longest, start = 1, None
        for count, (first, stop) in enumerate(pieces, 1):
            spelt = alike(text[(start := first if start is None else start) : stop])
            if self._beginnings.isdisjoint(spellings := (spelt, spelt.lower())):
                break
            longest = longest if self._kept.isdisjoint(spellings) else count
        return longest

    def _with_phrases(self, text: str, tokens: Iterator[Extent]) -> Iterator[Extent]:
        """A kept token may hold spaces."""
        ahead = list(islice(tokens, LONGEST_KEPT))
        while ahead:
            count = self._kept_run(text, ahead) if key(text[slice(*ahead[0])]) in self._phrase_openings else 1
            yield ahead[0][0], ahead[count - 1][1]
            ahead = [*ahead[count:], *islice(tokens, count)]

    @cached_property
    def _remembered(self) -> dict[tuple[str, Around], list[Extent]]:
        return {}

    @cached_property
    def _kept(self) -> set[str]:
        return set(map(alike, self.keep_whole))

    @cached_property
    def _beginnings(self) -> set[str]:
        return {token[:end] for token in self._kept for end in range(1, len(token[: 4 * LONGEST_KEPT]) + 1)}

    @cached_property
    def _phrase_openings(self) -> set[str]:
        phrases = (token.lower().split() for token in self._kept)
        return {
            first[:end] for first, *rest in filter(None, phrases) if rest for end in range(1, len(first) + 1)
        }

    def sentences(
        self, text: str, tokens: Iterator[Extent], ends: Callable[[Ending], bool]
    ) -> Iterator[list[Extent]]:
        """`ends` is asked about each stop. Only a batch of tokens is held, however long the text."""
        held: list[Extent] = []
        at, is_last = 0, False
        while not is_last:
            held += (batch := list(islice(tokens, _BATCH)))
            is_last, opening = len(batch) < _BATCH, 0
            limit = len(held) - (1 if is_last else _LOOKAHEAD)
            for token in [each for each in range(at, limit) if not text[held[each][1] - 1].isalnum()]:
                start, stop = held[token]
                if token >= at and (text[stop - 1] in self.stops or is_stop(text, start, stop)):
                    ending = ending_at(text, held, opening, token, self.stops)
                    if (at := ending.last + 1) < len(held) and ends(ending):
                        yield held[opening:at]
                        opening = at
            held, at = held[opening:], max(at, limit) - opening
            if held and (is_last or len(held) > 2 * MAX_SENTENCE_TOKENS):
                yield held
                held, at = [], 0

    def _ends(self, ending: Ending, spans: Sequence[Extent]) -> bool:
        cue = end_cue(ending, self.habits)
        is_likely = self._score(cue, lambda: end_features(ending, cue, self.habits)) > 0
        return is_likely and not _is_inside(ending.tokens[ending.last][1], spans)

    def restricted(self, readable: Collection[str]) -> Self:
        """Spelling out nothing that these words do not."""
        words = set(map(key, readable))
        if any(NAMES_A_WORD in name for name in self.weights) or self.habits.abbreviations:
            for word in [word for word in words if not word.isalpha()]:
                words.update(atoms_of(word, self.letters).forms, [word.rstrip(".")])
        own = self.habits
        return replace(
            self,
            keep_whole=[token for token in self.keep_whole if key(token) in words],
            habits=replace(own, abbreviations=own.abbreviations & words, openers=own.openers & words),
            weights={
                name: weight
                for name, weight in self.weights.items()
                if words.issuperset(name.split(NAMES_A_WORD)[1:])
            },
        )

    def stored(self) -> dict[str, Any]:
        """All but the language and the kept tokens, which a model has among its metadata."""
        habits = {name: sorted(words) for name, words in vars(self.habits).items()}
        return {
            "letters": self.letters,
            "habits": habits,
            "stops": sorted(self.stops),
            "weights": self.weights,
        }

    def restored(self, stored: Mapping[str, Any]) -> Self:
        habits = Habits(**{name: _strings(words) for name, words in stored["habits"].items()})
        if not all(map(math.isfinite, stored["weights"].values())):
            raise ValueError("a weight is unusable")
        own = {"letters": stored["letters"], "stops": _strings(stored["stops"]), "weights": stored["weights"]}
        return replace(self, habits=habits, **own)


def _strings(listed: Any) -> frozenset[str]:
    if not isinstance(listed, list) or set(map(type, listed)) - {str}:
        raise ValueError("these are not words")
    return frozenset(listed)


def _cut_at(tokens: Iterable[Extent], edges: Sequence[int]) -> Iterator[Extent]:
    for start, stop in tokens:
        yield from pairwise([start, *edges[bisect_left(edges, start + 1) : bisect_left(edges, stop)], stop])


def _is_inside(position: int, spans: Sequence[Extent]) -> bool:
    before = bisect_left(spans, (position, 0))
    return before > 0 and position < spans[before - 1][1]


def _line_breaks(text: str, tokens: Sequence[Extent], spans: Sequence[Extent]) -> list[int]:
    """The tokens that start a line."""
    if not LINE_BREAK.search(text, tokens[0][0], tokens[-1][1]):
        return []
    gaps = enumerate(((left[1], right[0]) for left, right in pairwise(tokens)), 1)
    return [at for at, gap in gaps if LINE_BREAK.search(text, *gap) and not _is_inside(gap[0], spans)]
