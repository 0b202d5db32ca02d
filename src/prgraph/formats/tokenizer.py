"""Running text into sentences and words, by ICU's rules and the habits of taggers' corpora."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

import regex

from prgraph.base.characters import normalise
from prgraph.base.errors import InputError
from prgraph.formats.lines import Lines, peek
from prgraph.formats.messages import options_spelt
from prgraph.formats.sentence import RUNNING_TEXT, Sentence

Extent = tuple[int, int]

# A no-break space between digits groups the thousands of one number.
SPACED_TOKEN = re.compile(r"(?:\S|(?<=\d)[\u00a0\u202f](?=\d))++")
# Scripts without spaces may mark word boundaries with an invisible one.
_PIECE = re.compile(r"(?:[^\s\u200b\ufeff]|(?<=\d)[\u00a0\u202f](?=\d))++")
_UNSPACED = r"\p{Line_Break=ID}\p{Line_Break=CJ}\p{Line_Break=SA}\u3000-\u303f\u30fb\u30fc\uff00-\uffef"
_LETTER = rf"[\w--[{_UNSPACED}]]"
_IN_ADDRESS = rf"[\S--[\u200b{_UNSPACED}]]"
# Unicode's word rules cut these up, but taggers' corpora keep them whole.
_ALWAYS_WHOLE = regex.compile(
    rf"(?:https?://|www\.){_IN_ADDRESS}{{0,2000}}[{_LETTER}/]"
    rf"|(?<![{_LETTER}.+\-])[{_LETTER}.+\-]++@[{_LETTER}\-]++(?:\.[{_LETTER}\-]++){{1,20}}"
    rf"|(?<!{_LETTER}){_LETTER}++(?:[\-\u2010\u2011]{_LETTER}++){{1,20}}"
    r"|\.{2,}|-{2,}",
    regex.V1,
)
_PLAIN_WORD = regex.compile(rf"{_LETTER}+", regex.V1)
_WORD_AND_STOP = regex.compile(rf"(?<![{_LETTER}.])\p{{L}}[\p{{L}}\p{{M}}.]{{0,9}}\.(?=\s)", regex.V1)
_SENTENCE_END = regex.compile(r"\p{Sentence_Terminal}[\p{Pe}\p{Pf}\p{Pi}\"']*$")
_SENTENCE_MARK = regex.compile(r"\p{Sentence_Terminal}")
_LANGUAGE = re.compile(r"[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8}){0,3}")
_LONGEST_PARAGRAPH = 100_000
_LONGEST_KEPT = 30


def tokenize(text: str, *, language: str | None = None, keep_whole: Iterable[str] = ()) -> list[list[str]]:
    """Split running text into sentences of tokens.

    `language` is a code such as "de" or "pt-BR". The tokens in `keep_whole` are never cut up.

    >>> tokenize("Dr. Ade came. She left!", keep_whole=["Dr."])
    [['Dr.', 'Ade', 'came', '.'], ['She', 'left', '!']]
    """
    return [sentence.tokens for sentence in Tokenizer(language, keep_whole).sentences(text)]


def kept_whole(sentences: Sequence[Sequence[str]]) -> list[str]:
    """The tokens that `tokenize` would cut up, but which the sentences have whole more often than not."""
    plain = Tokenizer()
    whole = Counter(normalise(token) for sentence in sentences for token in sentence)
    parts = {
        token: pieces
        for token in whole
        if len(token) <= _LONGEST_KEPT
        and not _PLAIN_WORD.fullmatch(token)
        and len(pieces := plain.words(token)) > 1
    }
    openings = {pieces[:2] for pieces in parts.values()}
    lengths = set(map(len, parts.values()))
    in_parts = Counter(
        tokens[start : start + length]
        for tokens in (tuple(map(normalise, sentence)) for sentence in sentences)
        for start in range(len(tokens))
        if tokens[start : start + 2] in openings
        for length in lengths
        if start + length <= len(tokens)
    )
    return sorted(token for token, pieces in parts.items() if whole[token] > in_parts[pieces])


def is_language(code: object) -> bool:
    return isinstance(code, str) and bool(_LANGUAGE.fullmatch(code))


class Tokenizer:
    def __init__(self, language: str | None = None, keep_whole: Iterable[str] = ()) -> None:
        if language is not None and not is_language(language):
            raise InputError(f"{language!r} is not a language code such as de, el or pt-BR")
        self.locale = language or "und"
        self.kept = set(map(normalise, [keep_whole] if isinstance(keep_whole, str) else keep_whole))
        self._beginnings = {token[:end] for token in self.kept for end in range(1, _LONGEST_KEPT + 1)}

    def read(self, lines: Lines, name: str) -> Iterator[Sentence]:
        for number, paragraph in _paragraphs(lines):
            sentence = Sentence(file=name, format=RUNNING_TEXT)
            for (start, stop), ends_sentence in self.split(paragraph):
                sentence.add(paragraph[start:stop], None, number, space=space_at(paragraph, stop))
                if ends_sentence:
                    yield sentence
                    sentence = Sentence(file=name, format=RUNNING_TEXT)

    def sentences(self, text: str) -> list[Sentence]:
        with options_spelt(lambda name, value: None):
            return list(self.read(enumerate(re.split(r"\r\n?|\n", text), 1), "the text"))

    def words(self, text: str) -> tuple[str, ...]:
        return tuple(text[start:stop] for (start, stop), _ in self.split(text))

    def split(self, text: str, spans: Iterable[Extent] = ()) -> Iterator[tuple[Extent, bool]]:
        """Each token's extent, and whether it ends a sentence. No token or sentence ends across `spans`."""
        from icu4py.breakers import SentenceBreaker, WordBreaker

        # One flag for each place between characters. Sets would be too large for a long paragraph.
        cuts, ends = (_boundaries(kind(text, self.locale), text) for kind in (WordBreaker, SentenceBreaker))
        for match in _ALWAYS_WHOLE.finditer(text):
            _clear(match.start() + 1, match.end(), cuts, ends)
        for start, stop in [*self._kept_in(text, cuts), *self._abbreviations_in(text)]:
            _clear(start + 1, stop, cuts, ends)
            if text[stop - 1] == ".":
                _clear(stop, stop + 3, ends)
        for start, stop in spans:
            cuts[start] = cuts[stop] = True
            _clear(start + 1, stop, ends)
        previous = None
        for token in _tokens(text, cuts, self.kept):
            if previous:
                yield previous, any(ends[previous[1] : token[0] + 1])
            previous = token
        if previous:
            yield previous, True

    def _kept_in(self, text: str, cuts: bytearray) -> Iterator[Extent]:
        """The longest runs of ICU's words that spell a kept token, perhaps with a capital."""
        start = 0 if self.kept else len(text)
        while start < len(text):
            stop = first = longest = cuts.index(True, start + 1)
            while stop > 0 and not self._beginnings.isdisjoint(spellings := _spellings(text[start:stop])):
                longest = longest if self.kept.isdisjoint(spellings) else stop
                stop = cuts.find(True, stop + 1)
            if longest > first:
                yield start, longest
            start = longest

    def _abbreviations_in(self, text: str) -> Iterator[Extent]:
        for match in _WORD_AND_STOP.finditer(text) if self.locale != "und" else ():
            if _is_abbreviation(match[0], self.locale):
                yield match.span()


def space_at(text: str, index: int) -> bool:
    """The end of a paragraph counts as a space."""
    return not text[index : index + 4].strip("\u200b\ufeff")[:1].strip()


def _spellings(text: str) -> tuple[str, str]:
    return normalise(text), normalise(text.lower())


def _boundaries(pieces: Iterable[str], text: str) -> bytearray:
    flags, end = bytearray(len(text) + 1), 0
    for piece in pieces:
        end += len(piece)
        flags[end] = True
    return flags


def _clear(start: int, stop: int, *all_flags: bytearray) -> None:
    for flags in all_flags:
        flags[start:stop] = bytes(len(flags[start:stop]))


def _tokens(text: str, cuts: bytearray, kept: set[str]) -> Iterator[Extent]:
    start = 0
    while start < len(text):
        stop = cuts.index(True, start + 1)
        if kept and not kept.isdisjoint(_spellings(text[start:stop])):
            yield start, stop  # It may hold spaces.
        else:
            yield from (match.span() for match in _PIECE.finditer(text, start, stop))
        start = stop


@lru_cache(maxsize=10_000)
def _is_abbreviation(word: str, locale: str) -> bool:
    """Ask ICU about one word, since in running text its German "r." would also excuse every "hier."."""
    from icu4py.breakers import SentenceBreaker

    def ends_no_sentence(word: str) -> bool:
        return len(list(SentenceBreaker(f"x {word} The", f"{locale}@ss=standard"))) == 1

    plainly_short = "." in word[:-1] or (len(word) <= 3 and word[0].isupper())
    return ends_no_sentence(word) and (plainly_short or not ends_no_sentence(word[1:]))


def _paragraphs(lines: Lines) -> Lines:
    """Rejoin wrapped lines: those that stop short of a sentence's end and carry on in lower case."""
    sample, lines = peek(lines)
    # In a transcript without punctuation, line ends are the only sentence boundaries.
    punctuated = 10 * sum(bool(_SENTENCE_MARK.search(line)) for _, line in sample) >= len(sample)
    start, paragraph = 0, ""
    for number, line in lines:
        line = line.strip()
        unfinished = 0 < len(paragraph) < _LONGEST_PARAGRAPH and not _SENTENCE_END.search(paragraph[-8:])
        if punctuated and unfinished and line[:1].islower():
            paragraph += " " + line
        else:
            yield start, paragraph
            start, paragraph = number, line
    yield start, paragraph
