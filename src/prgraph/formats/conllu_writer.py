"""Writing CoNLL-U that the Universal Dependencies validator accepts at level 1."""

import re

from prgraph.base.characters import normalise
from prgraph.formats.conllu import FIELDS, FORM, ID, LEMMA, MISC, escaped, set_field
from prgraph.formats.messages import advice, error_at
from prgraph.formats.sentence import GAP, MACHINE_TAG, Sentence

_ODD_SPACE = re.compile(r"[^\S\t\n]")


def format_conllu(sentence: Sentence, identifier: str, column: str) -> tuple[str, bool]:
    """The sentence's lines, and whether white space in its cells had to be changed."""
    rows = [row.copy() for row in sentence.conllu_rows] or _new_rows(sentence, identifier)
    comments, rows = [row[ID] for row in rows if len(row) == 1], [row for row in rows if len(row) > 1]
    words = [row for row in rows if row[ID].isdigit()]
    field = sentence.conllu_field or column.upper()
    for row, (tag, mark) in zip(words, sentence.tags_and_marks(), strict=True):
        set_field(row, field, tag if field in FIELDS else tag and escaped(tag))
        if sentence.machine_tags:
            # The mark must still equal its tag once that has been tidied.
            set_field(row, MACHINE_TAG[:-1], mark and escaped(GAP.join(mark.split())))
    for name, values in sentence.columns.items():
        for row, value in zip(words, values, strict=True):
            set_field(row, name.upper(), value)
    if sentence.confidences is not None:
        for row, confidence in zip(words, sentence.confidences, strict=True):
            set_field(row, "Confidence", f"{confidence:.4g}")
        comments = [line for line in comments if not line.startswith("# confidence =")]
        comments.append(f"# confidence = {sentence.confidence:.4g}")
    _check_ids(rows, len(words), sentence)
    tidy = [_tidied(row) if _ODD_SPACE.search("\t".join(row)) else row for row in rows]
    text = "".join(line + "\n" for line in (*comments, *map("\t".join, tidy), ""))
    if "\ufffd" in text:
        cause = "CoNLL-U forbids U+FFFD, the sign of a character lost in decoding; correct it"
        raise error_at(sentence.file, sentence.line, cause + advice(", or use {}", "to", "tsv"))
    return normalise(text), tidy != rows


def _new_rows(sentence: Sentence, identifier: str) -> list[list[str]]:
    rows = [[f"# sent_id = {identifier}"], [f"# text = {sentence.text}"]]
    spaces = sentence.space_after or [True] * len(sentence.tokens)
    blank = [GAP] * (MISC - LEMMA)
    for start, stop, form in sentence.written():
        misc = GAP if spaces[stop - 1] else "SpaceAfter=No"
        if stop == start + 1:
            rows.append([str(stop), form, *blank, misc])
        else:
            rows.append([f"{start + 1}-{stop}", form, *blank, misc])
            rows += ([str(word + 1), sentence.tokens[word], *blank, GAP] for word in range(start, stop))
    return rows


def _tidied(row: list[str]) -> list[str]:
    """Only a word's form and lemma, and MISC, may hold spaces, and then only single ones inside."""
    spaced = (MISC,) if "-" in row[ID] else (FORM, LEMMA, MISC)
    return [
        (re.sub(r"\s{2,}", " ", cell.strip()) if index in spaced else GAP.join(cell.split())) or GAP
        for index, cell in enumerate(row)
    ]


def _check_ids(rows: list[list[str]], length: int, sentence: Sentence) -> None:
    """Reading ignores ranges and empty nodes, so their ids have not been checked yet."""
    word = node = covered = 0
    for row in rows:
        if row[ID].isdigit():
            word, node = word + 1, 0
            row[ID] = str(word)
            continue
        if "-" in row[ID]:
            last = int(row[ID].partition("-")[2])
            is_in_place = row[ID] == f"{word + 1}-{last}" and covered <= word < last <= length
            node, covered = -1, last
        else:
            is_in_place = node >= 0 and row[ID] == f"{word}.{node + 1}"
            node += 1
        if not is_in_place:
            cause = f"the row {row[ID]} of this sentence is out of place; renumber or delete it"
            raise error_at(sentence.file, sentence.line, cause)


def drop_confidences(sentence: Sentence) -> None:
    rows = [row.copy() for row in sentence.conllu_rows if not row[ID].startswith("# confidence =")]
    for row in rows:
        if len(row) > 1:
            set_field(row, "Confidence", None)
    sentence.conllu_rows = rows
