"""Writing CoNLL-U that the Universal Dependencies validator accepts at level 1."""

import re
from collections.abc import Sequence

from prgraph.base.characters import normalise
from prgraph.formats.annotations import UNCHECKED
from prgraph.formats.conllu import FORM, ID, LEMMA, MISC, NO_SPACE, with_attribute
from prgraph.formats.messages import advice, error_at
from prgraph.formats.sentence import FIELDS, GAP, MACHINE_TAG, Sentence

CONFIDENCE = "# confidence ="
_SPACE = re.compile(r"\s")


def format_conllu(sentence: Sentence, identifier: str, column: str) -> tuple[str, bool]:
    """The sentence's lines, and whether white space in its cells had to be changed."""
    comments = sentence.comments
    if not sentence.from_treebank:
        comments = [f"# sent_id = {identifier}", f"# text = {sentence.text}"]
    if sentence.confidences is not None:
        comments = [line for line in comments if not line.startswith(CONFIDENCE)]
        comments.append(f"{CONFIDENCE} {sentence.confidence:.4g}")
    rows = _word_rows(sentence, sentence.conllu_field or column.upper())
    for place, row in reversed(_checked_rows(sentence) or _ranges(sentence)):
        rows.insert(place, row)
    tidy = list(map(_tidied, rows)) if _SPACE.search("".join(map("".join, rows))) else rows
    text = "\n".join([*comments, *map("\t".join, tidy), "\n"])
    if "\ufffd" in text:
        cause = "CoNLL-U forbids U+FFFD, the sign of a character lost in decoding; correct it"
        raise error_at(sentence.file, sentence.line, cause + advice(", or use {}", "to", "tsv"))
    return normalise(text), tidy != rows


def _word_rows(sentence: Sentence, tag_field: str) -> list[list[str]]:
    length, (tags, marks) = len(sentence.tokens), sentence.tag_cells()
    fields: dict[str, Sequence[str | None]] = {"FORM": sentence.tokens, UNCHECKED.upper(): [None] * length}
    fields |= {name.upper(): values for name, values in sentence.columns.items()}
    # The mark must still equal its tag once that has been tidied.
    fields |= {tag_field: tags, MACHINE_TAG: [mark and GAP.join(mark.split()) for mark in marks]}
    if sentence.confidences is not None:
        fields["Confidence"] = [f"{value:.4g}" for value in sentence.confidences]
    fields["ID"] = list(map(str, range(1, length + 1)))
    cells = [
        [cell or GAP for cell in fields.pop(name)] if name in fields else [GAP] * length for name in FIELDS
    ]
    inside = {word for start, stop, _ in sentence.multiwords for word in range(start, stop)}
    for word, space in enumerate(() if sentence.from_treebank else sentence.space_after):
        if not space and word not in inside:
            cells[MISC][word] = NO_SPACE
    for name in sorted(fields, key=lambda name: name == UNCHECKED.upper()):
        if any(fields[name]) or name in "".join(cells[MISC]):
            cells[MISC] = list(map(with_attribute, cells[MISC], [name] * length, fields[name]))
    return list(map(list, zip(*cells, strict=True)))


def _ranges(sentence: Sentence) -> list[tuple[int, list[str]]]:
    spaces, blank = sentence.space_after or [True] * len(sentence.tokens), [GAP] * (MISC - LEMMA)
    return [
        (start, [f"{start + 1}-{stop}", form, *blank, GAP if spaces[stop - 1] else NO_SPACE])
        for start, stop, form in sentence.multiwords
    ]


def _tidied(row: list[str]) -> list[str]:
    """Only a word's form and lemma, and MISC, may hold spaces, and then only single ones inside."""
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
