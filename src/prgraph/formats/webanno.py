"""WebAnno TSV 3, which INCEpTION exports: a header lists the layers, and a span's rows share its number."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from prgraph.data.spans import OUTSIDE
from prgraph.formats.cells import cell_at
from prgraph.formats.choices import Choices
from prgraph.formats.header import find
from prgraph.formats.lines import Lines
from prgraph.formats.messages import advice, error_at
from prgraph.formats.sentence import GAP, Sentence
from prgraph.formats.tag_checks import UNIVERSAL

SIGNATURE = "#FORMAT=WebAnno TSV 3"
_FIXED = ["id", "offsets", "token"]
_ROW = re.compile(r"(?P<sentence>\d+)-\d+(?P<part>\.\d+)?\t(?P<start>\d{1,12})-(?P<end>\d{1,12})\t")
_ESCAPED = re.compile(r"\\(.)")
_FIRST_LABEL = re.compile(r"((?:\\.|[^|\[])*)(\[\d+\])?")


def read_webanno(lines: Lines, name: str, choices: Choices) -> Iterator[Sentence]:
    """The file is one document. It is read whole, since any of its rows may show that a layer has spans."""
    names, layers = list(_FIXED), [""] * len(_FIXED)
    rows: list[tuple[int, re.Match[str], list[str]]] = []
    for number, line in lines:
        if line.startswith("#T_SP="):
            names += line.strip().split("|")[1:] or [line.rpartition(".")[2]]
            layers += [line] * (len(names) - len(layers))
        elif line.strip() and not line.startswith("#"):
            if not (row := _ROW.match(line)):
                raise error_at(name, number, "a WebAnno row starts with an id and offsets, like 1-1 and 0-4")
            if not row["part"]:
                rows.append((number, row, line.split("\t")))
    column = _tag_column(names, choices, name, rows[0][0]) if rows else 0
    labels = [_FIRST_LABEL.findall(cell_at(cells, column))[0] for _, _, cells in rows]
    continues = [False, *(bool(label[1]) and label == before for before, label in pairwise(labels))]
    is_pos = cell_at(names, column) in ("PosValue", "coarseValue") or {GAP, *UNIVERSAL} >= dict(labels).keys()
    has_spans = "NamedEntity" in cell_at(layers, column) or (any(continues) and not is_pos)
    for _, words in groupby(range(len(rows)), lambda word: rows[word][1]["sentence"]):
        sentence = Sentence(file=name, format="tsv", skipped={"comments and markup"})
        for word in words:
            (number, row, cells), tag = rows[word], _ESCAPED.sub(r"\1", labels[word][0])
            if has_spans:
                role = "I" if continues[word] and sentence.tokens else "B"
                tag = OUTSIDE if tag == GAP else f"{role}-{tag}"
            space = word + 1 == len(rows) or int(rows[word + 1][1]["start"]) > int(row["end"])
            token = _ESCAPED.sub(r"\1", cells[2])
            sentence.add(token, None if labels[word][0] == "*" else tag, number, space=space)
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
