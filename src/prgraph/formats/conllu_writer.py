"""Writing CoNLL-U that the Universal Dependencies validator accepts: at level 2, given heads and its tags."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, repeat
from typing import Any

from prgraph.base.characters import normalise
from prgraph.base.errors import InputError
from prgraph.formats.annotations import HEAD_CONFIDENCE, UNCHECKED, sorted_features
from prgraph.formats.conllu import FEATS, FORM, ID, LEMMA, MISC, NO_SPACE, SENTENCE_ID, with_attribute
from prgraph.formats.documents import extents
from prgraph.formats.messages import advice, error_at, warn_at
from prgraph.formats.sentence import FIELDS, GAP, MACHINE_COMMENT, MACHINE_TAG, POSITIONS, Sentence

CONFIDENCE = "# confidence ="
IN_MISC = ("Confidence", "HeadConfidence")
_TEXT = re.compile(r"#\s*text\s*=\s*(.*)")
_UNCHECKED = UNCHECKED.upper()


def format_conllu(sentences: Iterable[Sentence], column: str) -> Iterator[str]:
    """They have ids. Each kind of change that they need is told once."""
    told, changes = set[str](), set[str]()
    for sentence in sentences:
        rows = _word_rows(sentence, sentence.conllu_field or column.upper(), changes)
        for place, row in reversed(_checked_rows(sentence) or _ranges(sentence)):
            rows.insert(place, row.copy())
        letters = "".join(map("".join, rows))
        if letters.split() != [letters] and rows != (rows := list(map(_tidied, rows))):
            changes.add("CoNLL-U forbids some white space here, so it is trimmed or written as _")
        text = "\n".join([*_comments(sentence, rows, changes), *map("\t".join, rows), "\n"])
        if "\ufffd" in text:
            cause = "CoNLL-U forbids U+FFFD, the sign of a character lost in decoding; correct it"
            raise error_at(sentence.file, sentence.line, cause + advice(", or use {}", "to", "tsv"))
        for change in sorted(changes - told):
            warn_at(sentence.file, sentence.line, change)
        told |= changes
        yield normalise(text)


def _comments(sentence: Sentence, rows: list[list[str]], changes: set[str]) -> list[str]:
    """The sentence's own, with one id and a text that agrees with the rows."""
    comments = sentence.comments.copy()
    if {"id", "text"} <= sentence.record.keys():
        comments.append(" ".join(f"# newdoc id = {sentence.record['id']}".split()))
    if sentence.opens_paragraph and not any(line.startswith("# newpar") for line in comments):
        comments.append("# newpar")
    place, identifier = _find(comments, SENTENCE_ID)
    if identifier != sentence.identifier:
        comments[place] = f"# sent_id = {sentence.identifier}"
    place, given = _find(comments, _TEXT)
    if rows[len(sentence.tokens) :]:
        inside = {word + 1 for start, stop, _ in sentence.multiwords for word in range(start, stop)}
        rows = [row for row in rows if "-" in row[ID] or (row[ID].isdigit() and int(row[ID]) not in inside)]
    text = "".join([row[FORM] if NO_SPACE in row[MISC] else row[FORM] + " " for row in rows]).rstrip()
    if given != text and given.split() != text.split():
        if places := given and extents([normalise(row[FORM]) for row in rows], normalise(given)):
            # The forms are right, so the text knows better where the spaces were.
            for row, ((_, end), (start, _)) in zip(rows, pairwise(places), strict=False):
                row[MISC] = with_attribute(row[MISC], "SpaceAfter", None if end < start else "No")
        else:
            if given:
                changes.add("this sentence's `# text` disagrees with its words, so it is rewritten")
            comments[place] = f"# text = {text}"
    if sentence.confidences is not None:
        comments = [line for line in comments if not line.startswith(CONFIDENCE)]
        comments.append(f"{CONFIDENCE} {sentence.confidence:.4g}")
    return comments + [MACHINE_COMMENT] * sentence.by_machine


def _find(comments: list[str], pattern: re.Pattern[str]) -> tuple[int, str]:
    """A comment's place and value. If it is missing, room is made for it."""
    for place, line in enumerate(comments):
        if found := pattern.fullmatch(line):
            return place, found[1]
    comments.append("")
    return len(comments) - 1, ""


def _word_rows(sentence: Sentence, tag_field: str, changes: set[str]) -> list[list[str]]:
    length, (tags, marks) = len(sentence.tokens), sentence.tag_cells()
    fields: dict[str, Sequence[Any]] = {name.upper(): values for name, values in sentence.columns.items()}
    fields = {"ID": POSITIONS[:length], "FORM": sentence.tokens, **fields, tag_field: tags}
    # The mark must still equal its tag once that has been tidied.
    fields[MACHINE_TAG] = [mark and GAP.join(mark.split()) for mark in marks] if any(marks) else marks
    if sentence.confidences is not None:
        fields[IN_MISC[0]] = [f"{value:.4g}" for value in sentence.confidences]
    if HEAD_CONFIDENCE in sentence.columns:
        fields[IN_MISC[1]] = fields.pop(HEAD_CONFIDENCE.upper())
    fields[_UNCHECKED] = unchecked = list(fields.pop(_UNCHECKED, [None] * length))
    given = map(fields.pop, FIELDS, repeat([GAP] * length))
    cells = [[*row] if all(row) else [cell or GAP for cell in row] for row in given]
    if not sentence.from_treebank:
        inside = {word for start, stop, _ in sentence.multiwords for word in range(start, stop)}
        for word, space in enumerate(sentence.space_after):
            cells[MISC][word] = GAP if space or word in inside else NO_SPACE
        for word, bundle in enumerate(cells[FEATS] if "feats" in sentence.columns else ()):
            try:
                cells[FEATS][word] = sorted_features(bundle)
            except InputError:
                changes.add("a word's features are not written like Case=Nom, so they go to MISC")
                cells[FEATS][word] = GAP
                cells[MISC][word] = with_attribute(cells[MISC][word], "Feats", bundle)
                unchecked[word] = ",".join(filter(None, [unchecked[word], "feats"]))
    for name, values in fields.items():
        if any(values) or name in "".join(cells[MISC]):
            cells[MISC] = list(map(with_attribute, cells[MISC], [name] * length, values))
    return list(map(list, zip(*cells, strict=True)))


def _ranges(sentence: Sentence) -> list[tuple[int, list[str]]]:
    spaces, blank = sentence.space_after or [True] * len(sentence.tokens), [GAP] * (MISC - LEMMA)
    return [
        (start, [f"{start + 1}-{stop}", form, *blank, GAP if spaces[stop - 1] else NO_SPACE])
        for start, stop, form in sentence.multiwords
    ]


def _tidied(row: list[str]) -> list[str]:
    """Only a word's form and lemma, and MISC, may hold spaces, and then only single ones inside."""
    row = [*row[:FEATS], "".join(row[FEATS].split()), *row[FEATS + 1 :]]
    spaced = (MISC,) if "-" in row[ID] else (FORM, LEMMA, MISC)
    return [
        (re.sub(r"\s{2,}|[\t\n\r]", " ", cell.strip()) if index in spaced else GAP.join(cell.split())) or GAP
        for index, cell in enumerate(row)
    ]


def _checked_rows(sentence: Sentence) -> list[tuple[int, list[str]]]:
    """Reading ignores ranges and empty nodes, so their ids have not been checked yet."""
    previous = node = covered = 0
    for word, row in sentence.other_rows:
        node, previous = node if word == previous else 0, word
        if "-" in row[ID]:
            last = int(row[ID].partition("-")[2])
            is_in_place = row[ID] == f"{word + 1}-{last}" and covered <= word < last <= len(sentence.tokens)
            node, covered = -1, last
        else:
            is_in_place = node >= 0 and row[ID] == f"{word}.{node + 1}"
            node += 1
        if not is_in_place:
            cause = f"the row {row[ID]} of this sentence is out of place; renumber or delete it"
            raise error_at(sentence.file, sentence.line, cause)
    return sentence.other_rows
