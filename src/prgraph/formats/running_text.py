"""Running text, with its wrapped lines rejoined. Cutting it is left to `splitting/`."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import regex

from prgraph.base.orthography import ADDRESS, STOPS, UNSPACED
from prgraph.formats.lines import Lines, peek

JOINER = "\u2060"
_STOP = regex.compile(rf"[{STOPS}]|፡፡")
_FINISHED = regex.compile(rf"(?:[{STOPS}]|፡፡)(?:\s?[\p{{Pe}}\p{{Pf}}\p{{Pi}}\"']|\[\w+\]|\p{{No}})*$")
_UNSPACED = regex.compile(rf"[{UNSPACED}]")
_WIDE = regex.compile(r"\p{East_Asian_Width=Wide}")
_ITEM = regex.compile(r"[-*•–—]\s|\(?\d{1,2}\)\s")
_BROKEN_WORD = regex.compile(r"[\p{L}\p{M}\d][-\u2010\u00ad]$")
_WORD = regex.compile(r"[\w\-\u2010]+")
# These follow a hyphen that stands for half of a compound, as in "pre- and post-war".
_CONJUNCTIONS = ("and", "und", "oder", "och", "og", "eller", "és", "vagy")
_LONGEST_PASSAGE = 100_000
_NARROWEST, _SURELY_A_MARGIN = 20, 60
_FULL_SHARE = 0.75


class Passage(NamedTuple):
    """Whole sentences, on one line."""

    text: str
    file: str
    line: int
    opens_paragraph: bool = False


class _Joint(NamedTuple):
    """How a line carries on the one before, which loses its last `dropped` characters."""

    dropped: int = 0
    space: str = " "


def passages(lines: Lines, name: str) -> Iterator[Passage]:
    sample, lines = peek(lines)
    filled = [number for number, line in sample if line.strip()]
    start, last, text, opens = 0, 0, "", any(after > before + 1 for before, after in pairwise(filled))
    for number, line, joint in _joints(lines):
        # An endless paragraph is let go of at the end of a sentence, if it has any.
        if joint and (
            len(text) < _LONGEST_PASSAGE or (len(text) < 2 * _LONGEST_PASSAGE and not _is_finished(text))
        ):
            text = text[: len(text) - joint.dropped] + joint.space + line.strip()
        else:
            if text:
                yield Passage(text, name, start, opens)
                opens = number > last + 1
            start, text = number, line.strip()
        last = number
    if text:
        yield Passage(text, name, start, opens)


def passages_of(text: str) -> Iterator[Passage]:
    return passages(enumerate(re.split(r"\r\n?|\n", text), 1), "the text")


def unwrapped(text: str) -> str:
    """A text of the same length, whose line breaks all end sentences. JOINERs fill a broken word's gap."""
    lines = [(line.start(), line[0]) for line in re.finditer(r"(?:^|(?<=\n)|(?<=\r)(?!\n))[^\r\n]*", text)]
    pieces, done, end = [], 0, 0
    for start, line, joint in _joints(iter(lines)) if lines[1:] else ():
        if joint:
            end, first = end - joint.dropped, start + len(line) - len(line.lstrip())
            pieces += [text[done:end], (JOINER if joint.dropped else " ") * (first - end)]
            done = first
        end = start + len(line.rstrip())
    return "".join([*pieces, text[done:]])


def space_at(text: str, index: int) -> bool:
    """The end of a passage counts as a space."""
    return not text[index : index + 4].strip("\u200b\ufeff")[:1].strip()


def _joints(lines: Lines) -> Iterator[tuple[int, str, _Joint | None]]:
    """Each line that is not blank, and how it joins the one before, if it does."""
    numbered, lines = peek(lines)
    sample = [line.rstrip() for _, line in numbered]
    # In a transcript without punctuation, line ends are the only sentence boundaries.
    is_punctuated = 10 * sum(bool(_STOP.search(line)) for line in sample) >= sum(map(bool, sample))
    usual_margin, words = _margin(sample), Counter[str]()
    for is_filled, paragraph in groupby(lines, lambda each: bool(each[1].strip())):
        if is_filled:
            own, paragraph = peek(paragraph)
            margin, before = _margin([line.rstrip() for _, line in own]) or usual_margin, ""
            for number, line in paragraph:
                joint = None
                if before and _BROKEN_WORD.search(before[-2:]) and line.lstrip()[0].isalnum():
                    words = words or _words_of(sample)
                    joint = _mended(before, line, words) if is_punctuated else None
                elif before and is_punctuated and _carries_on(before, line, margin):
                    joint = _Joint(0, "" if _UNSPACED.match(before[-1]) and _UNSPACED.match(line) else " ")
                yield number, line, joint
                before = line.rstrip()


def _carries_on(before: str, line: str, margin: int) -> bool:
    if line.lstrip()[0].islower() and not _is_finished(before):
        return True
    is_indented = len(line) - len(line.lstrip()) > len(before) - len(before.lstrip())
    is_set_off = _ITEM.match(line.lstrip()) or (is_indented and _is_finished(before))
    return bool(margin) and _is_full(before, line, margin) and not is_set_off


def _margin(lines: Sequence[str]) -> int:
    """The width at which the lines are wrapped, or 0: most of them reach it, and do so in mid-sentence."""
    if not (pairs := [pair for pair in pairwise(lines) if all(pair)]):
        return 0
    widths = sorted(_width(line) for line, _ in pairs)
    width = max(widths[len(widths) * 9 // 10], _width(pairs[-1][1]) * (len(pairs) < 10))
    full = [line for line, after in pairs if _is_full(line, after, width)]
    unfinished = [line for line in full if not _is_finished(line)]
    # One long line without a stop may be a title.
    is_enough = len(unfinished) > 1 or width >= _SURELY_A_MARGIN or any(map(_STOP.search, unfinished))
    is_usual = 2 * len(full) > len(pairs) and 2 * len(unfinished) >= len(full)
    return width if width >= _NARROWEST and is_enough and is_usual and any(map(_is_finished, lines)) else 0


def _is_full(line: str, after: str, width: int) -> bool:
    return _width(line) + 1 + len(after.split(None, 1)[0][:20]) > _FULL_SHARE * width


def _width(line: str) -> int:
    return len(line) if line.isascii() else len(line) + len(_WIDE.findall(line))


def _is_finished(line: str) -> bool:
    return bool(_FINISHED.search(line[-16:]))


def _words_of(lines: Sequence[str]) -> Counter[str]:
    """With "- " before each word that follows a hyphen and a space."""
    text = "\n".join(lines).lower()
    return Counter([*_WORD.findall(text), *regex.findall(r"(?<=\w)- \w+", text)])


def _mended(before: str, line: str, words: Counter[str]) -> _Joint:
    """The hyphen is the typesetter's, unless the word or the rest of the text shows otherwise."""
    last, first = before[-200:].split()[-1], line.split(None, 1)[0]
    head, tail = _WORD.findall(last.replace("\u00ad", "-"))[-1], "".join(_WORD.findall(first[:200])[:1])
    if last.endswith("\u00ad") or words[(head[:-1] + tail).lower()]:
        return _Joint(1, "")
    if tail in _CONJUNCTIONS or words[f"- {tail}"]:
        return _Joint()
    changes_case = tail[:1].isupper() and not head.isupper()
    is_plain = not regex.search(r"[-\u2010\d]", head[:-1] + tail) and not ADDRESS.search(last + first[:200])
    return _Joint(int(is_plain and not changes_case and not words[(head + tail).lower()]), "")
