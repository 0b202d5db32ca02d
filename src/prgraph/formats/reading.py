"""Choosing a reader for a file."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from prgraph.errors import InputError
from prgraph.formats.cells import split_spaces
from prgraph.formats.columns import read_columns
from prgraph.formats.conllu import ROW_ID, TAG_COLUMNS, WIDTH, read_conllu
from prgraph.formats.jsonl import read_jsonl
from prgraph.formats.lines import display_name, peek, read_lines, warn_at
from prgraph.formats.sentence import Sentence
from prgraph.formats.table import read_csv
from prgraph.formats.text import read_running_text, read_text
from prgraph.storage import StrPath

INPUT_FORMATS = ("conllu", "conllx", "tsv", "text", "jsonl", "csv")
_EXTENSIONS = {f".{format}": format for format in INPUT_FORMATS} | {
    ".conll": "conllx",
    ".txt": "text",
    ".tab": "tsv",
    ".bio": "tsv",
    ".iob": "tsv",
    ".ndjson": "jsonl",
    ".json": "jsonl",
}
DOCUMENT_EXTENSIONS = {".xlsx", ".xls", ".ods", ".numbers", ".docx", ".doc", ".odt", ".rtf", ".pdf"}
TAG_LIKE = re.compile(r"[A-Z][A-Z0-9_$:+.-]*|[BI]-\w+|_")


def format_of(path: StrPath) -> str | None:
    """The format that a file's extension stands for, if any."""
    return _EXTENSIONS.get(Path(path).suffix.lower())


def read_sentences(
    path: StrPath,
    format: str | None = None,
    encoding: str = "utf-8",
    column: str = "upos",
    tokenize: bool = False,
) -> Iterator[Sentence]:
    """Stream the sentences of a file, or of standard input for `-`.

    `format` overrides the extension. `column` is "upos" or "xpos", for files that have both.
    `tokenize` splits plain text into sentences and words, and leaves other formats alone.
    """
    name = display_name(path)
    if column not in TAG_COLUMNS:
        raise InputError(f"the tag column is upos or xpos, not {column!r}")
    if Path(path).suffix.lower() in DOCUMENT_EXTENSIONS:
        raise InputError(f"{name}: this kind of file cannot be read; save it as CSV or plain text, in UTF-8")
    sample, lines = peek(read_lines(path, encoding))
    if format is None:
        format = "text" if path == "-" else format_of(path)
        # Corpora in columns are often named .txt, and as raw text their tags would become words.
        if format == "text" and (found := _structured_format([line for _, line in sample])):
            format = found
            if path != "-":
                warn_at(
                    name, 1, f"this looks like {found}, not raw text, and is read so; --format overrides it"
                )
    match format:
        case "conllu" | "conllx":
            sentences = read_conllu(lines, name, format, column)
        case "tsv":
            sentences = read_columns(lines, name, column)
        case "csv":
            sentences = read_csv(lines, name, column)
        case "jsonl":
            sentences = read_jsonl(lines, name, column)
        case "text":
            sentences = read_running_text(lines, name) if tokenize else read_text(lines, name)
        case _:
            raise InputError(f"{name}: the format is unknown; give --format {'|'.join(INPUT_FORMATS)}")
    first = next(sentences, None)
    if first is None:
        raise InputError(f"{name}: the file is empty: it has no sentences")
    yield first
    yield from sentences


def _structured_format(sample: list[str]) -> str | None:
    """The format that lines taken for raw text plainly have instead, if any."""
    lines = [line.strip() for line in sample if line.strip() and not line.startswith("# ")]
    if not lines:
        return None
    if lines[0].startswith('{"'):
        return "jsonl"
    first = lines[0].split("\t")
    if len(first) >= WIDTH and ROW_ID.fullmatch(first[0]):
        return "conllu"
    rows = [line.split("\t") if "\t" in line else split_spaces(line) for line in lines]
    width, count = Counter(map(len, rows)).most_common(1)[0]
    if len(rows) < 2 or count < 0.8 * len(rows):
        return None
    last = [row[-1] for row in rows]
    # Raw text has at most one line between empty lines, or no empty lines at all.
    in_blocks = len(rows) >= 20 and 1 <= sum(not line.strip() for line in sample) <= len(rows) / 3
    if width == 1:
        return "tsv" if in_blocks and sum(map(len, last)) < 10 * len(last) else None
    upper_case = sum(bool(TAG_LIKE.fullmatch(cell)) for cell in last) >= 0.6 * len(rows)
    few_labels = len(set(last)) <= len(rows) / 2 and sum(cell[0].isalpha() for cell in last) >= 0.6 * len(
        rows
    )
    tabbed = width == 2 and all(
        "\t" in line and " " not in cell for line, cell in zip(lines, last, strict=True)
    )
    return "tsv" if (width <= 4 and upper_case) or (in_blocks and few_labels) or tabbed else None
