"""WebAnno TSV 3, which INCEpTION exports: a header lists the layers, and a span's rows share its number."""

import re
from collections.abc import Iterator

from prgraph.data.spans import OUTSIDE
from prgraph.formats.cells import cell_at
from prgraph.formats.choices import Choices
from prgraph.formats.header import find
from prgraph.formats.lines import Lines
from prgraph.formats.messages import advice, error_at
from prgraph.formats.sentence import GAP, Sentence

SIGNATURE = "#FORMAT=WebAnno TSV 3"
_FIXED = ["id", "offsets", "token"]
_ROW = re.compile(r"\d+-\d+(\.\d+)?\t(\d{1,12})-(\d{1,12})\t")
_ESCAPED = re.compile(r"\\(.)")
_FIRST_LABEL = re.compile(r"((?:\\.|[^|\[])*)(\[\d+\])?")


def read_webanno(lines: Lines, name: str, choices: Choices) -> Iterator[Sentence]:
    names, column, previous, end = list(_FIXED), None, "", -1
    sentence = Sentence(file=name, format="tsv", skipped={"comments and markup"})
    for number, line in lines:
        if line.startswith("#T_SP="):
            names += line.strip().split("|")[1:] or [line.rpartition(".")[2]]
        elif not line.strip() and sentence.tokens:
            yield sentence
            sentence = Sentence(file=name, format="tsv", skipped={"comments and markup"})
            previous = ""
        elif line.strip() and not line.startswith("#"):
            if not (row := _ROW.match(line)):
                raise error_at(
                    name, number, "a WebAnno row starts with its id and offsets, as in 1-1 and 0-4"
                )
            if row[1]:  # Part of a token.
                continue
            column = column or _tag_column(names, choices, name, number)
            cells = line.split("\t")
            label = _FIRST_LABEL.match(cell_at(cells, column))
            assert label
            tag: str | None = _ESCAPED.sub(r"\1", label[1])
            if column < len(names) and names[column] not in ("PosValue", "coarseValue"):
                continues = label[2] and label[0] == previous
                tag = OUTSIDE if label[1] == GAP else f"{'I' if continues else 'B'}-{tag}"
            if sentence.tokens:
                sentence.space_after[-1] = int(row[2]) > end
            sentence.add(_ESCAPED.sub(r"\1", cells[2]), None if label[1] == "*" else tag, number, space=False)
            sentence.space_after[-1] = True
            previous, end = label[0], int(row[3])
    if sentence.tokens:
        yield sentence


def _tag_column(names: list[str], choices: Choices, name: str, number: int) -> int:
    # Of a named entity's two features, the identifier is not its type.
    features = [index for index in range(len(_FIXED), len(names)) if names[index] != "identifier"]
    found = find(names, choices.tag_column) if choices.tag_column else features or [len(names)]
    if len(found) != 1 or found[0] < len(_FIXED):
        listed = ", ".join(f"{index + 1} ({names[index]})" for index in features)
        remedy = "export one layer" + advice(", or choose one with {}", "tag_column")
        raise error_at(name, number, f"this WebAnno file has tags in the columns {listed}; {remedy}")
    return found[0]
