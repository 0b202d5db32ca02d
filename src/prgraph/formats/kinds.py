"""Which format a file has, by its name and by its look."""

import re
from collections import Counter
from itertools import pairwise

from prgraph.base.errors import InputError
from prgraph.base.storage import StrPath
from prgraph.formats.cells import ROW_ID, split_spaces
from prgraph.formats.columns import may_be_markup
from prgraph.formats.conllu import DECLARED_COLUMNS
from prgraph.formats.header import TOKEN_NAMES, matching
from prgraph.formats.lines import extension
from prgraph.formats.messages import advice, choose_columns, display_name, error_at, warn_at
from prgraph.formats.sentence import FIELDS
from prgraph.formats.tag_checks import plainly_tags
from prgraph.formats.text import has_joined_tags
from prgraph.formats.webanno import SIGNATURE

INPUT_FORMATS = ("conllu", "conllx", "tsv", "text", "inline", "jsonl", "csv", "xlsx")
OUTPUT_FORMATS = ("conllu", "tsv", "jsonl", "csv", "xlsx")
_EXTENSIONS = {
    "conllu": ".conllu .conllup .cupt",
    "conllx": ".conll .conllx",
    "tsv": ".tsv .tab .bio .iob .iob2 .bioes .bilou .bmes .vert .vrt",
    "text": ".txt .text",
    "jsonl": ".jsonl .ndjson .json",
    "csv": ".csv",
    "xlsx": ".xlsx",
}
_UNREADABLE = {
    ".xls .ods .numbers": "this kind of spreadsheet cannot be read; save it as XLSX or CSV",
    ".docx .doc .odt .rtf .pdf": "this kind of document cannot be read; save it as plain text, in UTF-8",
    ".zip .tar .tgz .bz2 .xz .7z": "an archive cannot be read; unpack it, or compress its files with gzip",
    ".ann": "brat's standoff format cannot be read; export CoNLL, with brat's anntoconll.py",
    ".xml .xmi .tei": "XML (TEI, UIMA XMI) cannot be read; export CoNLL-U or columns",
    ".eaf .flextext": "ELAN and FLEx files cannot be read; export a table of tokens and tags",
    ".mrg .ptb": "bracketed trees cannot be read; export their leaves as word/TAG",
    ".spacy": "spaCy's DocBin cannot be read; export JSON Lines with a text and its spans",
    ".parquet .arrow": "Parquet and Arrow cannot be read; export JSON Lines with tokens and tags",
}
_MARKER = re.compile(r"\\\w+(\s|$)")
_TIMED_ROW = re.compile(r"([^\t\d][^\t]*)(\t[^\t]*)?(\t\d[\d:.]*){2,12}\t[^\t]*(\t[^\t]*\.eaf)*$")
_DESCRIPTIONS = {"tsv": "columns (tsv)", "inline": "word/TAG or word|TAG (inline)"}


def format_of(path: StrPath) -> str | None:
    """The format that a file's extension stands for, if any."""
    return next((name for name, endings in _EXTENSIONS.items() if extension(path) in endings.split()), None)


def why_unreadable(path: StrPath) -> str | None:
    return next((cause for endings, cause in _UNREADABLE.items() if extension(path) in endings.split()), None)


def choose_format(path: StrPath, sample: list[str], tokenize: bool, columns_chosen: bool) -> str:
    """The extension decides, unless it is one that people give to several layouts."""
    name, named = display_name(path), "text" if path == "-" else format_of(path)
    if named not in (None, "text", "tsv"):
        return named
    _refuse_tiers(sample, name, columns_chosen)
    looks = _looks_like(sample)
    if named == "tsv":
        return looks if looks == "inline" else named
    is_certain = looks in ("conllu", "jsonl")
    has_tabs = sum("\t" in line for line in sample) > sum(bool(line.strip()) for line in sample) / 2
    if tokenize and not is_certain:
        if looks == "tsv" and has_tabs:
            remedy = advice("; for columns, use {}", "format", "tsv")
            warn_at(name, 1, f"this looks like columns, but is read as running text{remedy}")
        return "text"
    if columns_chosen and not is_certain:
        return looks or "tsv"
    if looks is None and named is None:
        remedy = advice(f", or give {{}}, one of {', '.join(INPUT_FORMATS)}", "format")
        raise InputError(f"{name}: the format is unknown; name the file .txt, .tsv or the like{remedy}")
    # Words that are taken for tags are lost, so only a guess that cannot be wrong goes without saying.
    last_cells = [line.rpartition("\t")[2] for line in sample if line.strip()]
    if looks and not (path == "-" and (is_certain or (has_tabs and plainly_tags(last_cells)))):
        cause = f"this looks like {_DESCRIPTIONS.get(looks, looks)}, not raw text, and is read so"
        cause += advice("; {} overrides it", "format", "text")
        warn_at(name, 1, cause + advice(", and {} confirms it", "format", looks))
    return looks or "text"


def _refuse_tiers(sample: list[str], name: str, columns_chosen: bool) -> None:
    """Field linguists' tools put each tier on lines of its own, so that tags are not beside their words."""
    lines = [line for line in sample if line.strip()]
    if sum(bool(_MARKER.match(line)) for line in lines) > len(lines) / 2:
        remedy = r"save the \tx lines alone as plain text, as with sed -n 's/^\\tx //p' FILE > text.txt"
        raise error_at(name, 1, f"Toolbox text, with its backslash markers, cannot be read; {remedy}")
    tiers = [found[1] for line in lines if (found := _TIMED_ROW.match(line))]
    by_row = sum(a == b for a, b in pairwise(tiers)) >= max(1, (len(lines) - 1) / 2)
    by_column = [line.split("\t") for line in lines[:5] if line.lstrip('"').startswith("Begin Time")]
    if not columns_chosen and (by_row or (by_column and not matching(by_column[0], TOKEN_NAMES))):
        remedy = 'export it with "Separate column for each tier", and name two tiers token and tag'
        raise error_at(name, 1, f"ELAN's export has tiers, not tokens; {remedy}{choose_columns(', or ')}")


def is_conll_x(sample: list[str]) -> bool:
    """Many shared tasks named their files .conll, whatever their columns."""
    rows = [line.rstrip("\t").split("\t") for line in sample if line.strip() and not line.startswith("#")]
    standard = sum(len(row) == len(FIELDS) and bool(ROW_ID.fullmatch(row[0].strip())) for row in rows)
    return 2 * standard > len(rows) or any(map(DECLARED_COLUMNS.match, sample))


def _looks_like(sample: list[str]) -> str | None:
    """The format that lines plainly have, if they are not raw text."""
    if any(line.startswith((SIGNATURE, "Begin Time - ")) for line in sample[:1]):
        return "tsv"
    written = [line[:10_000] for line in sample if line.strip() and not may_be_markup(line)]
    lines = [line.strip() for line in written]
    if not lines:
        return None
    if re.match(r'\{\s*"[^"]*"\s*:', lines[0]):
        return "jsonl"
    if is_conll_x(sample):
        return "conllu"
    if "\t" in "".join(lines) and len({line.count("\t") for line in written}) == 1:
        lines = written  # A spreadsheet ends an untagged row with an empty cell.
    if "\t" not in "".join(lines) and has_joined_tags(lines):
        return "inline"
    rows = [line.split("\t") if "\t" in line else split_spaces(line) for line in lines]
    width, count = Counter(map(len, rows)).most_common(1)[0]
    if len(rows) < 2 or count < (0.6 if "\t" in lines[len(lines) // 2] else 0.8) * len(rows):
        return None
    # Raw text has at most one line between empty lines, or no empty lines at all.
    filled = "".join("x" if line.strip() and not line.startswith("</") else " " for line in sample)
    in_blocks = 1 < len(filled.split()) <= len(rows) / 2
    if width == 1:
        is_long = len(rows) >= 20 or any(line.startswith("</") for line in sample)
        return "tsv" if in_blocks and is_long and sum(map(len, lines)) < 10 * len(lines) else None
    columns = [[row[index] for row in rows if len(row) == width] for index in range(1, width)]
    if sum("\t" in line for line in lines) >= count:
        has_words = not any(" " in cell for column in columns for cell in column)
        return "tsv" if has_words or any(map(plainly_tags, columns)) else None
    repeats = len(set(columns[-1])) < len(rows)
    return "tsv" if (in_blocks or (width <= 4 and repeats)) and plainly_tags(columns[-1]) else None
