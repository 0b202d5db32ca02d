"""Whether a column looks like tags, and which of its tags look like slips."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from os.path import commonprefix

from prgraph.base.characters import normalise
from prgraph.base.limits import MAX_TAGS
from prgraph.data.spans import is_span_tag, marks_spans
from prgraph.formats.cells import ROW_ID
from prgraph.formats.messages import choose_columns, error_at, warn_at
from prgraph.formats.sentence import GAP, Sentence

TAG_LIKE = re.compile(r"[A-Z]([A-Z0-9_$:+.-]*[A-Z0-9$])?|[BIMELSU]-\S+|_")
UNIVERSAL = set(
    "ADJ ADP ADV AUX CCONJ CONJ DET INTJ NOUN NUM PART PRON PROPN PRT PUNCT SCONJ SYM VERB X".split()  # noqa: SIM905
)
_FRACTION = re.compile(r"\d*\.\d+(e-?\d+)?|\d+-\d+")
SWAPPED = "the token and tag columns seem to be swapped"
_FEW = 20
_SLIPS_NAMED = 10


def spelt_as_tags(cells: Sequence[str]) -> bool:
    return sum(bool(TAG_LIKE.fullmatch(cell)) for cell in cells) >= 0.6 * len(cells)


def plainly_tags(cells: Sequence[str]) -> bool:
    """Whether cells that could as well be running words are spelt like tags, or repeat as only tags do."""
    mostly_words = sum(cell[:1].isalnum() for cell in cells) >= 0.6 * len(cells)
    return spelt_as_tags(cells) or (mostly_words and len(cells) >= 10 and len(set(cells)) <= len(cells) / 2)


def stands_out(cell: str, tags: Sequence[str]) -> bool:
    """Whether a cell is a word that is spelt unlike all these tags, as the name of their column would be."""
    cases = [_letter_case(tag) for tag in tags if tag not in ("", GAP)]
    return _letter_case(cell) not in cases and len(cases) >= 5 and sum(map(str.isalpha, cell)) > 2


def _letter_case(text: str) -> tuple[bool, bool, bool]:
    return text.isupper(), text.islower(), text[:1].isupper()


def looks_like_tags(words: Sequence[str], cells: Sequence[str]) -> bool:
    pairs = [(word, cell) for word, cell in zip(words, cells, strict=True) if cell not in ("", GAP)]
    return bool(pairs) and not (all(map(ROW_ID.fullmatch, cells)) or _are_words(pairs) or _are_no_set(pairs))


def _are_words(pairs: Sequence[tuple[str, str]]) -> bool:
    """Lemmas and glosses share their spelling with the words. Punctuation may be its own tag."""
    words = {word.casefold() for word, _ in pairs}
    spelt = [(word.casefold(), cell.casefold()) for word, cell in pairs if cell[:1].isalpha()]
    shared = {cell for word, cell in spelt if cell in words or (len(cell) > 2 and word[:3] == cell[:3])}
    is_most = sum(cell in shared for _, cell in spelt) > len(spelt) / 2
    return is_most and len(shared) > max(2, len({cell for _, cell in spelt}) / 2)


def _are_no_set(pairs: Sequence[tuple[str, str]]) -> bool:
    """Whether they are too many, or are figures."""
    words, tags = {word for word, _ in pairs}, {tag for _, tag in pairs}
    figures = sum(bool(_FRACTION.fullmatch(tag)) for _, tag in pairs)
    return len(tags) > max(_FEW, 0.8 * len(words), 0.3 * len(pairs)) or figures > len(pairs) / 2


def are_swapped(words: Iterable[str], tags: Iterable[str]) -> bool:
    first, second = [*{*words} - {"", GAP}], [*{*tags} - {"", GAP}]
    return len(second) > len(first) > 0 and spelt_as_tags(first) and not spelt_as_tags(second)


def check_tags(sentences: Sequence[Sentence], columns_chosen: bool = False) -> None:
    """Refuse, or warn of, training sentences whose tags are not what their author meant.

    If the user has chosen the columns, a doubt about them is only a warning.
    """
    remedy = choose_columns("; ")
    first_use: dict[str, tuple[str, int]] = {}
    by_file: dict[str, list[tuple[str, str]]] = {}
    for sentence in sentences:
        for word, tag in zip(sentence.tokens, sentence.tags, strict=True):
            if tag is not None:
                first_use.setdefault(normalise(tag), (sentence.file, sentence.line))
                by_file.setdefault(sentence.file, []).append((word, normalise(tag)))
        if len(first_use) > MAX_TAGS:
            cause = f"over the limit of {MAX_TAGS} different tags; are they read from the right column?"
            raise error_at(sentence.file, sentence.line, cause + remedy.replace(";", "", 1))
    for file, pairs in by_file.items():
        line = next(sentence.line for sentence in sentences if sentence.file == file)
        examples = ", ".join(repr(tag) for tag in islice(dict.fromkeys(tag for _, tag in pairs), 3))
        wrong = "the tags look like words or lemmas" if _are_words(pairs) else None
        wrong = SWAPPED if are_swapped(*zip(*pairs, strict=True)) else wrong
        if wrong and not columns_chosen:
            raise error_at(file, line, f"{wrong} (the first tags are {examples}){remedy}")
        if wrong or _are_no_set(pairs):
            warn_at(file, line, f"the tags ({examples}, ...) do not look like a tag set{remedy}")
            return
    warn_of_slips(Counter(tag for pairs in by_file.values() for _, tag in pairs), first_use)


def warn_of_slips(counts: Counter[str], first_use: Mapping[str, tuple[str, int]]) -> None:
    """Name the tags of `first_use` that look like slips for the others in `counts`."""
    slips = _slips(counts) if len(counts) <= MAX_TAGS else ()
    for tag, cause in islice((slip for slip in slips if slip[0] in first_use), _SLIPS_NAMED):
        warn_at(*first_use[tag], cause)


def _slips(counts: Counter[str]) -> Iterator[tuple[str, str]]:
    tags = sorted(counts, key=lambda tag: (tag not in UNIVERSAL, -counts[tag]))
    span_tags = [tag for tag in tags if is_span_tag(tag)]
    among_spans = marks_spans(span_tags) and len(span_tags) > 1 and _share(span_tags, counts) >= 0.8
    among_capitals = _share(filter(TAG_LIKE.fullmatch, tags), counts) >= 0.8
    is_universal = 2 * len(UNIVERSAL.intersection(tags)) >= len(tags)
    for rank, tag in enumerate(tags):
        meant = (usual for usual in tags[:rank] if _is_near(tag, usual, is_universal))
        if usual := next(meant, None):
            yield tag, f"{tag!r} and {usual!r} count as different tags"
        elif among_spans and not is_span_tag(tag):
            yield tag, f"{tag!r} is a stray among span tags such as O and B-X, and turns off their rules"
        elif among_capitals and counts[tag] == 1 and _is_prose(tag):
            yield tag, f"{tag!r} is used once and looks unlike the other tags; is its row a title or a note?"


def _is_prose(tag: str) -> bool:
    return (len(tag) > 2 and tag.isalpha() and not tag.isupper()) or tag.isdecimal() or " " in tag


def _share(tags: Iterable[str], counts: Counter[str]) -> float:
    return sum(counts[tag] for tag in tags) / max(counts.total(), 1)


def _is_near(tag: str, usual: str, is_universal: bool) -> bool:
    """Many tag sets have tags one letter apart, so that counts only among the Universal tags."""
    typed, meant = (unicodedata.normalize("NFKC", text).casefold().rstrip(".") for text in (tag, usual))
    if typed == meant:
        return bool(typed)
    if tag in UNIVERSAL or len(meant) < 3 or abs(len(typed) - len(meant)) > 1:
        return False
    at = len(commonprefix([typed, meant]))
    typed, meant = typed[at:], meant[at:]
    is_swap = typed[:2].isalpha() and typed == meant[1::-1] + meant[2:]
    if is_universal and usual in UNIVERSAL:
        return is_swap or typed[1:] in (meant, meant[1:]) or typed == meant[1:]
    return is_swap and len(usual) > 3
