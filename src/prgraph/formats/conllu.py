"""CoNLL-U, and CoNLL-X, which has the same first eight columns."""

import re
from collections.abc import Iterator

from prgraph.formats.cells import count_columns, split_tabs, used_width
from prgraph.formats.lines import Lines, error_at, peek, warn_at
from prgraph.formats.sentence import GAP, Sentence

ID, FORM, DEPS, MISC, WIDTH = 0, 1, 8, 9, 10
TAG_COLUMNS = {"upos": 3, "xpos": 4}
ROW_ID = re.compile(r"[0-9]{1,9}(?:[-.][0-9]{1,9})?")


def read_conllu(lines: Lines, name: str, format: str, column: str) -> Iterator[Sentence]:
    """Only syntactic words become tokens; comments, ranges and empty nodes stay in `conllu_rows`."""
    sample, lines = peek(lines)
    # A spreadsheet pads empty lines with tabs. In any other file, quotes are part of the word.
    from_spreadsheet = any(line.startswith("\t" * (WIDTH - 1)) for _, line in sample)
    sentence = Sentence(file=name, format=format)
    for number, line in lines:
        if not line.strip():
            if sentence.tokens:
                yield sentence
                sentence = Sentence(file=name, format=format)
            continue
        cells = split_tabs(line) if from_spreadsheet else line.split("\t")
        if cells[ID].startswith("#"):
            sentence.conllu_rows.append(["\t".join(cells).rstrip("\t")])
            continue
        row = _checked_row(cells, name, number)
        if row[ID].isdigit():
            if int(row[ID]) != len(sentence.tokens) + 1:
                remedy = "put an empty line between sentences" if row[ID] == "1" else "is a row missing?"
                cause = f"word {row[ID]} stands where word {len(sentence.tokens) + 1} should; {remedy}"
                raise error_at(name, number, cause)
            sentence.add(cells[FORM], row[TAG_COLUMNS[column]], number)
        if format == "conllx" and row[DEPS].isdigit():
            # CoNLL-X's projective head and relation would be malformed as DEPS and MISC.
            row[DEPS:] = GAP, f"PHead={row[DEPS]}|PDeprel={row[MISC]}"
        sentence.conllu_rows.append(row)
    if sentence.tokens:
        yield sentence
    elif sentence.conllu_rows:
        warn_at(name, number, "the last lines belong to no sentence and are left out")


def _checked_row(cells: list[str], name: str, number: int) -> list[str]:
    if len(cells) < WIDTH or used_width(cells) > WIDTH:
        found = len(cells) if len(cells) < WIDTH else used_width(cells)
        numbered = ROW_ID.fullmatch(cells[ID].split(" ")[0])
        remedy = (
            "columns are split by tabs"
            if numbered
            else "for a token and its tag on each line, add --format tsv"
        )
        raise error_at(name, number, f"{count_columns(found)} instead of {WIDTH}; {remedy}")
    if not ROW_ID.fullmatch(cells[ID].strip()):
        raise error_at(name, number, f"the first column should be the word's number, not {cells[ID][:20]!r}")
    return [cells[ID].strip(), *(cell or GAP for cell in cells[FORM:WIDTH])]


def format_conllu(sentence: Sentence, number: int, column: str) -> str:
    rows = [row.copy() for row in sentence.conllu_rows] or _new_rows(sentence, number)
    words = [row for row in rows if row[ID].isdigit()]
    for row, tag in zip(words, sentence.tags, strict=True):
        row[TAG_COLUMNS[column]] = tag or GAP
    if sentence.confidences is not None:
        for row, confidence in zip(words, sentence.confidences, strict=True):
            kept = [
                item for item in row[MISC].split("|") if item != GAP and not item.startswith("Confidence=")
            ]
            row[MISC] = "|".join([*kept, f"Confidence={confidence:.4g}"])
        rows = [row for row in rows if not row[ID].startswith("# confidence =")]
        after_comments = next(index for index, row in enumerate(rows) if len(row) > 1)
        rows.insert(after_comments, [f"# confidence = {sentence.confidence:.4g}"])
    return "".join("\t".join(row) + "\n" for row in rows) + "\n"


def _new_rows(sentence: Sentence, number: int) -> list[list[str]]:
    text = sentence.text or " ".join(sentence.tokens)
    rows = [[f"# sent_id = {sentence.identifier or number}"], [f"# text = {text}"]]
    end = 0
    for position, token in enumerate(sentence.tokens, 1):
        end = text.find(token, end) + len(token)
        misc = "SpaceAfter=No" if text[end : end + 1].strip() else GAP
        rows.append([str(position), token, *[GAP] * (WIDTH - 3), misc])
    return rows
