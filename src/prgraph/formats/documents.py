"""A text and its entities by character offset, to and from the sentences that it was cut into."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain, pairwise, zip_longest
from typing import Any, NamedTuple

from prgraph.base.errors import InputError
from prgraph.data.spans import OUTSIDE, marks_spans, spans
from prgraph.formats.sentence import Sentence

_WRAP = r"(?:[-\u00ad]?\s+)?"
_BLANK = re.compile(r"[\s\u200b\ufeff]*")
# Python counts characters, a browser UTF-16 units, and some programs bytes.
_UNITS = {"utf-16-le": 2, "utf-8": 1}
_KEYS = (("start", "start_offset"), ("end", "end_offset"), ("label", "labels", "type"), ("text",))


class Entity(NamedTuple):
    """`start` and `end` count characters of the document, as a slice does."""

    type: str
    start: int
    end: int
    text: str
    confidence: float | None = None
    """That of its least certain tag."""


def entities(sentences: Sequence[Sentence], text: str) -> list[Entity]:
    """The spans that the tags mark in `text`, which the sentences were cut from.

    >>> entities([Sentence(["See", "Lake", "Umber"], ["O", "B-LOC", "I-LOC"])], "See  Lake Umber")
    [Entity(type='LOC', start=5, end=15, text='Lake Umber', confidence=None)]
    """
    if (places := word_extents(sentences, text)) is None:
        raise InputError("the sentences are not those of this text")
    found = []
    for sentence, words in zip(sentences, places, strict=True):
        for kind, first, stop in spans([tag or OUTSIDE for tag in sentence.tag_cells()[0]]):
            start, end = words[first][0], words[stop - 1][1]
            confidence = min(sentence.confidences[first:stop]) if sentence.confidences else None
            found.append(Entity(kind, start, end, text[start:end], confidence))
    return sorted(found, key=lambda entity: (entity.start, entity.end, entity.type))


def marked_entities(sentences: Sequence[Sentence], text: str) -> list[Entity] | None:
    """None unless every word has a tag of a scheme for spans."""
    tags = {tag or "" for sentence in sentences for tag in sentence.tag_cells()[0]}
    return entities(sentences, text) if tags == {OUTSIDE} or marks_spans(tags) else None


def lay_out(sentences: Sequence[Sentence], text: str) -> bool:
    """Give them the text's spacing and paragraphs, if they spell it."""
    if not (places := word_extents(sentences, text)):
        return False
    gaps = (text[end:start] for (_, end), (start, _) in pairwise(chain(*places)))
    for sentence, following in zip_longest(sentences, sentences[1:]):
        own = [next(gaps, " ") for _ in sentence.tokens]
        sentence.space_after = list(map(bool, own))
        if own[-1].count("\n") > 1:
            sentences[0].opens_paragraph = following.opens_paragraph = True
    return True


def word_extents(sentences: Sequence[Sentence], text: str) -> list[list[tuple[int, int]]] | None:
    """By sentence. The words of a multiword token share its extent."""
    if (places := extents(chain(*(each.written_forms for each in sentences)), text)) is None:
        return None
    following = iter(places)
    pairs = (zip(sentence.written(), following, strict=False) for sentence in sentences)
    return [[place for token, place in own for _ in range(token.start, token.stop)] for own in pairs]


def extents(forms: Iterable[str], text: str) -> list[tuple[int, int]] | None:
    """Where each form stands, or None unless they spell the whole text."""
    places, end = [], 0
    for form in forms:
        start = _BLANK.match(text, end).end()  # type: ignore[union-attr]
        if text.startswith(form, start):
            end = start + len(form)
        # A word may have been joined across the end of a line.
        elif found := re.compile(_WRAP.join(map(re.escape, form.replace(" ", "")))).match(text, start):
            end = found.end()
        else:
            return None
        places.append((start, end))
    return places if _BLANK.fullmatch(text, end) else None


def read_spans(listed: Any, text: str) -> list[Entity] | None:
    """Read `[start, end, type]` or objects with such keys. None if this is a list of something else."""
    if not isinstance(listed, list):
        return None
    found = []
    for item in listed:
        if is_object := isinstance(item, dict):
            fields = item["value"] if isinstance(item.get("value"), dict) else item
            item = [next((fields[key] for key in keys if key in fields), None) for keys in _KEYS]
        match item:
            case [int(start), int(end), str(kind) | [str(kind)], *quote]:
                found.append(Entity(kind, start, end, str(quote[0] or "") if is_object else ""))
            case [int(start), int(end), *_]:
                raise InputError(f'the span from {start} to {end} needs one type, as in "label": "LOC"')
            case _:
                return None
    return _in_characters(found, text)


def _in_characters(found: list[Entity], text: str) -> list[Entity]:
    """The text that the spans quote shows what their offsets count."""
    quoted = [span for span in found if span.text]
    if not (wrong := [span for span in quoted if text[span.start : span.end].strip() != span.text.strip()]):
        return found
    for encoding, size in _UNITS.items():
        units = text.encode(encoding)
        if all(units[span.start * size : span.end * size] == span.text.encode(encoding) for span in quoted):
            at = {n: len(units[: n * size].decode(encoding, "ignore")) for span in found for n in span[1:3]}
            return [span._replace(start=at[span.start], end=at[span.end]) for span in found]
    _, start, end, quote, _ = wrong[0]
    raise InputError(f"the text from {start} to {end} does not match the span's {quote[:40]!r}; correct it")
