"""A sentence as mends have left it, with all of its file's columns and comments that still fit."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import groupby

from prgraph.formats.conllu import ID, MISC, with_attribute
from prgraph.formats.sentence import FIELDS, GAP, Sentence, Values, WrittenToken
from prgraph.formats.trees import TREE_COLUMNS, WORD_NUMBER
from prgraph.labelling.project.words import Line, Text, Word, origin_of

_REWRITTEN = re.compile(r"#\s*(sent_id|text)\s*=")
_OPENING = re.compile(r"#\s*(newpar|newdoc|parallel_id|global\.)")


def words_of(sentence: Sentence, ids: tuple[str, ...]) -> list[Word]:
    spaces = sentence.space_after or [True] * len(ids)
    words = list(map(Word, ids, sentence.tokens, spaces))
    for start, stop, form in sentence.multiwords:
        words[start] = words[start]._replace(token=form, span=stop - start)
    return words


def identifier_of(line: Line, source: Sentence, project: str) -> str:
    """The same in every export and every copy. A sentence that was split off adds its first word's id."""
    origin = origin_of(line.id)
    return (source.identifier or f"{project}-{origin}") + line.id.removeprefix(origin)


def assembled(line: Line, text: Text, project: str, source_of: Callable[[str], Sentence]) -> Sentence:
    if not line.words:
        return source_of(line.id)
    sources = {origin: source_of(origin) for origin, _ in groupby(map(origin_of, (line.id, *line.words)))}
    old = {
        word.id: (word, sources[origin], token)
        for origin in sources
        for token, word in enumerate(words_of(sources[origin], text.added[origin].ids))
    }
    first, words = sources[origin_of(line.id)], [text.made.get(name) or old[name][0] for name in line.words]
    is_opening, is_renumbered = line.id in sources, line.words != text.added[origin_of(line.id)].ids
    stale = ("form", *((*TREE_COLUMNS, "deps", WORD_NUMBER) if is_renumbered else ()))

    def cell(word: str, name: str) -> str | None:
        _, source, token = old.get(word, (None, Sentence(), 0))
        return source.columns[name][token] if name in source.columns else None

    names = dict.fromkeys(name for each in sources.values() for name in each.columns if name not in stale)
    others = (comment for each in list(sources.values())[1:] for comment in each.comments)
    comments = [*first.comments * is_opening, *(each for each in others if not _OPENING.match(each))]
    sentence = replace(
        first,
        tokens=line.tokens,
        tags=[None] * len(words),
        identifier=first.identifier if is_opening else identifier_of(line, first, project),
        opens_paragraph=first.opens_paragraph and is_opening,
        space_after=[] if all(word.space for word in words) else [word.space for word in words],
        multiwords=_multiwords(words),
        columns={name: [cell(word.id, name) for word in words] for name in names},
        headings={name: heading for name, heading in first.headings.items() if name in names},
        comments=[each for each in comments if not _REWRITTEN.match(each)],
        other_rows=[],
        record={},  # Its other keys may count words or characters.
    )
    if sentence.from_treebank:
        ranges = {
            (text.added[origin].ids[place], row[1]): row
            for origin, source in sources.items()
            for place, row in source.other_rows
            if "-" in row[ID] and place < len(source.tokens)
        }
        nodes = [] if is_renumbered else [each for each in first.other_rows if "." in each[1][ID]]
        _write_spacing(sentence, words, ranges, nodes)
    return sentence


def _multiwords(words: list[Word]) -> list[WrittenToken]:
    """Less any that two copies' mends have cut through."""
    found: list[WrittenToken] = []
    for start, word in enumerate(words):
        if word.token and start + word.span <= len(words) and not (found and start < found[-1].stop):
            found.append(WrittenToken(start, start + word.span, word.token))
    return found


def _write_spacing(
    sentence: Sentence,
    words: list[Word],
    ranges: dict[tuple[str, str], list[str]],
    nodes: list[tuple[int, list[str]]],
) -> None:
    """A treebank's sentence is written from its own rows and its MISC."""

    def spaced(misc: str | None, has_space: bool) -> str:
        return with_attribute(misc or GAP, "SpaceAfter", None if has_space else "No")

    inside = {token for start, stop, _ in sentence.multiwords for token in range(start, stop)}
    misc: Values = sentence.columns.get("misc") or [None] * len(words)
    sentence.columns["misc"] = [spaced(misc[at], word.space or at in inside) for at, word in enumerate(words)]
    rows = []
    for start, stop, form in sentence.multiwords:
        row = ranges.get((words[start].id, form), [GAP] * len(FIELDS))
        rows.append(
            (start, [f"{start + 1}-{stop}", form, *row[2:MISC], spaced(row[MISC], words[stop - 1].space)])
        )
    sentence.other_rows = sorted([*nodes, *rows], key=lambda each: each[0])
