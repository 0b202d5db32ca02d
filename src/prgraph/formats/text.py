"""Plain text: a sentence on each line, or running text that ICU splits into sentences and words."""

import re
from collections.abc import Iterator

import regex

from prgraph.formats.lines import Lines, peek, warn_at
from prgraph.formats.sentence import Sentence

# A no-break space between digits groups the thousands of one number.
_TOKEN = re.compile(r"(?:\S|(?<=\d)[\u00a0\u202f](?=\d))+")
_SENTENCE_END = regex.compile(r"\p{Sentence_Terminal}[\p{Pe}\p{Pf}\p{Pi}\"']*$")
_SENTENCE_MARK = regex.compile(r"\p{Sentence_Terminal}")
_ATTACHED_MARK = regex.compile(r"[\p{L}\p{M}]{2}\p{Terminal_Punctuation}[\p{Pe}\p{Pf}\"']*(?:\s|$)")
_FREE_MARK = regex.compile(r"(?:^|\s)\p{Terminal_Punctuation}")
_UNSPACED_RUN = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]{12}|\p{Line_Break=Complex_Context}{30}")
# Unicode's word rules cut these up, but taggers' corpora keep them whole.
_KEPT_WHOLE = regex.compile(
    r"(?:https?://|www\.)\S*[\w/]"
    r"|(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+"
    r"|(?<!\w)\w+(?:[-\u2010\u2011]\w+)+"
    r"|\.{2,}|-{2,}"
)
_LONGEST_PARAGRAPH = 100_000


def read_text(lines: Lines, name: str) -> Iterator[Sentence]:
    sample, lines = peek(lines)
    _warn_if_untokenised(sample, name)
    for number, line in lines:
        sentence = Sentence(file=name, format="text")
        for token in _TOKEN.findall(line):
            sentence.add(token, None, number)
        if sentence.tokens:
            yield sentence


def _warn_if_untokenised(sample: list[tuple[int, str]], name: str) -> None:
    # Abbreviations keep their full stop in tokenised text too, so attached marks must outnumber free ones.
    suspects = [
        number for number, line in sample if _ATTACHED_MARK.search(line) or _UNSPACED_RUN.search(line)
    ]
    tokenised = sum(bool(_FREE_MARK.search(line)) for _, line in sample)
    if len(suspects) > max(tokenised, len(sample) // 20):
        cause = "the text looks untokenised; add --tokenize to split sentences, words and punctuation"
        warn_at(name, suspects[0], cause)


def read_running_text(lines: Lines, name: str) -> Iterator[Sentence]:
    from icu4py.breakers import SentenceBreaker

    for number, paragraph in _paragraphs(lines):
        for text in SentenceBreaker(paragraph, "und"):
            sentence = Sentence(file=name, format="text", text=" ".join(_TOKEN.findall(text)))
            for token in _split_words(text):
                sentence.add(token, None, number)
            if sentence.tokens:
                yield sentence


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


def _split_words(text: str) -> Iterator[str]:
    from icu4py.breakers import WordBreaker

    inside = {
        index for match in _KEPT_WHOLE.finditer(text) for index in range(match.start() + 1, match.end())
    }
    start = end = 0
    for piece in WordBreaker(text, "und"):
        end += len(piece)
        if end not in inside:
            # Scripts without spaces mark word boundaries with an invisible one.
            yield from _TOKEN.findall(text[start:end].replace("\u200b", " "))
            start = end
