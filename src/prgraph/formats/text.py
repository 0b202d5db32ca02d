"""A tokenised sentence on each line: plain, or with a tag joined to each word, as in `kettle/NN`."""

import re
from collections.abc import Iterator
from itertools import islice

import regex

from prgraph.formats.annotations import column_keys
from prgraph.formats.choices import Choices
from prgraph.formats.lines import Lines, peek
from prgraph.formats.messages import advice, error_at, warn_at
from prgraph.formats.sentence import Sentence
from prgraph.formats.tag_checks import plainly_tags

# A no-break space between digits groups the thousands of one number.
SPACED_TOKEN = re.compile(r"(?:\S|(?<=\d)[\u00a0\u202f](?=\d))++")
_ATTACHED_MARK = regex.compile(r"[\p{L}\p{M}]{2}\p{Terminal_Punctuation}[\p{Pe}\p{Pf}\"']*(?:\s|$)")
_FREE_MARK = regex.compile(r"(?:^|\s)\p{Terminal_Punctuation}")
_UNSPACED_RUN = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]{12}|\p{Line_Break=Complex_Context}{30}")
_JOINERS = "/|\\_"


def read_text(lines: Lines, name: str) -> Iterator[Sentence]:
    sample, lines = peek(lines)
    _warn_if_untokenised(sample, name)
    for number, line in lines:
        if tokens := SPACED_TOKEN.findall(line):
            sentence = Sentence(file=name, format="text")
            yield sentence.fill(tokens, [None] * len(tokens), [number] * len(tokens))


def _warn_if_untokenised(sample: list[tuple[int, str]], name: str) -> None:
    # Abbreviations keep their full stop in tokenised text too, so attached marks must outnumber free ones.
    suspects = [
        number for number, line in sample if _ATTACHED_MARK.search(line) or _UNSPACED_RUN.search(line)
    ]
    tokenised = sum(bool(_FREE_MARK.search(line)) for _, line in sample)
    if len(suspects) > max(tokenised, len(sample) // 20):
        remedy = advice("; add {} to split sentences, words and punctuation", "tokenize", True)
        warn_at(name, suspects[0], f"the text looks untokenised{remedy}")


def _pieces(lines: list[str]) -> tuple[list[str], str]:
    """The first pieces between spaces, and the joiner that most of them hold."""
    pieces = [piece[0] for piece in islice(SPACED_TOKEN.finditer(" ".join(lines)), 5000)]
    return pieces, max(_JOINERS, key=lambda joiner: sum(joiner in piece[1:-1] for piece in pieces))


def has_joined_tags(lines: list[str]) -> bool:
    pieces, joiner = _pieces(lines)
    tags = [piece.rpartition(joiner)[2] for piece in pieces if joiner in piece[1:-1]]
    return len(tags) >= max(2, 0.8 * len(pieces)) and plainly_tags(tags)


def read_inline(lines: Lines, name: str, choices: Choices) -> Iterator[Sentence]:
    """The fields count from the right, so that a word may hold the joiner, as in `1/2/CD`."""
    sample, lines = peek(lines)
    pieces, joiner = _pieces([line for _, line in sample])
    if not pieces:
        return
    joins = max(1, sorted(piece.count(joiner) for piece in pieces)[len(pieces) // 4])
    token, tag = choices.token_column or 1, choices.tag_column or joins + 1
    if isinstance(token, str) or isinstance(tag, str) or max(token, tag) > joins + 1 or token == tag:
        raise error_at(name, 1, f"the fields of word{joiner}TAG are chosen by number, from 1 to {joins + 1}")
    for number, line in lines:
        words = [piece.rsplit(joiner, joins) for piece in SPACED_TOKEN.findall(line)]
        if short := [joiner.join(fields) for fields in words if len(fields) <= joins]:
            cause = f"{short[0][:40]!r} is not written as word{joiner}TAG; write _ for no tag"
            raise error_at(name, number, cause)
        if columns := dict(enumerate(map(list, zip(*words, strict=True)), 1)):
            sentence = Sentence(file=name, format="inline", headings=column_keys(("",) * (joins - 1)))
            sentence.fill(columns.pop(token), columns.pop(tag), [number] * len(words))
            sentence.columns = dict(zip(sentence.headings, columns.values(), strict=True))
            yield sentence
