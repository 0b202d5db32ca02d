"""A token on each line, in columns split by tabs or spaces; an empty line after each sentence.

A line holds no token if it is written as a comment or as markup, and lacks the shape of the token rows.
"""

import re
from collections.abc import Callable, Iterator
from statistics import mode

from prgraph.formats.cells import ROW_ID, split_spaces, split_tabs
from prgraph.formats.choices import Choices
from prgraph.formats.conllu import SENTENCE_ID
from prgraph.formats.lines import Lines, Rows, peek
from prgraph.formats.messages import advice, error_at, warn_at
from prgraph.formats.sentence import MACHINE_COMMENT, MACHINE_TAG, Sentence
from prgraph.formats.table import Notes, TableReader

_ELEMENT = re.compile(r"\s*<([/?!]?)([\w:.-]+)((?: [^\t<>]*=[^\t<>]*)? ?[/?]?)>\s*")
_BLOCKS = {"s", "sent", "sentence", "seg", "u", "p", "div", "head", "text", "doc", "document", "corpus"}
_PLAIN_COMMENT = re.compile(
    r"# ?[\w.-]+( \w+)? = [^\t]*|# new(doc|par)|#(begin|end) document.*|#[^\t]*[ \t][\w.]+=[^\t]+|sep="
)
_CHUNK_BRACKET = re.compile(r"[\d.]*\t(\(\(|\)\))(\t.*)?")
_DOCUMENT_START = "-DOCSTART-"


def may_be_markup(line: str) -> bool:
    return line.startswith(("#", "sep=", _DOCUMENT_START)) or ("<" in line and bool(_ELEMENT.fullmatch(line)))


def read_columns(lines: Lines, name: str, choices: Choices) -> Iterator[Sentence]:
    sample, lines = peek(lines)
    notes = Notes()
    return iter(TableReader(_Markup(sample, name).token_rows(lines, notes), name, "tsv", choices, notes))


def _splitter(sample: list[tuple[int, str]], name: str) -> Callable[[str], list[str]]:
    """One separator serves the whole file, since a token may hold a space where tabs split the columns."""
    tabbed = sum("\t" in line.strip() for _, line in sample)
    spaced = [number for number, line in sample if " " in line.strip() and "\t" not in line.strip()]
    if len(spaced) > tabbed and 2 * (len(spaced) + tabbed) > len(sample):
        return split_spaces
    for delimiter in "" if tabbed else ",;":
        if 2 * sum(delimiter in line.strip()[1:] for _, line in sample) > len(sample) > 2:
            cause = f"the columns seem to be split by {delimiter!r}; name the file .csv"
            raise error_at(name, sample[0][0], cause + advice(", or use {}", "format", "csv"))
    if spaced and not tabbed:
        warn_at(name, spaced[0], "most lines have one column, so this is read as a token with a space in it")
    return split_tabs


class _Markup:
    def __init__(self, sample: list[tuple[int, str]], name: str) -> None:
        plain = [(number, line) for number, line in sample if line.strip() and not may_be_markup(line)]
        self.split = _splitter(plain, name)
        rows = [self.split(line.rstrip()) for _, line in plain]
        self.width = mode(map(len, rows)) if rows else 2
        self.tags = {cells[-1] for cells in rows if len(cells) > 1}
        numbered = [cells for cells in rows if len(cells) > 2 and ROW_ID.fullmatch(cells[0])]
        self.is_numbered = len(numbered) > len(rows) / 2
        self.elements = _BLOCKS | {m[2] for _, line in sample if (m := _ELEMENT.fullmatch(line)) and m[1]}
        # The Shakti Standard Format closes each chunk on a row with no number.
        self.has_chunks = any(line.rstrip() == "\t))" for _, line in sample)

    def token_rows(self, lines: Lines, notes: Notes) -> Rows:
        """Token rows and empty rows. What the other lines say goes to `notes`."""
        previous = position = 0
        for number, line in lines:
            if (self.has_chunks or line[:1] in "#<-s \t") and (
                kind := self._kind(line.rstrip(), not previous)
            ):
                if kind == "glue":
                    notes.append((previous, kind, ""))
                elif line.rstrip() == MACHINE_COMMENT:
                    notes.append((number, "machine", ""))
                elif found := SENTENCE_ID.fullmatch(line):
                    notes.append((number, "id", found[1]))
                else:
                    notes.append((number, "skipped", "comments and markup"))
                if kind != "boundary":
                    continue
                line = ""
            cells = self.split(line)
            previous, position = (number, position + 1) if any(cells) else (0, 0)
            if self.has_chunks and previous:  # Elsewhere, an id such as 2.1 is an empty node's.
                cells[0] = str(position)
            if MACHINE_TAG in line and (marks := [c for c in cells[1:-1] if c.startswith(f"{MACHINE_TAG}=")]):
                notes.append((number, "mark", cells.pop(cells.index(marks[-1], 1)).partition("=")[2]))
            yield number, cells

    def _kind(self, line: str, opens_sentence: bool) -> str | None:
        """None for a token's row. Otherwise "boundary", "glue" or "other"."""
        if not may_be_markup(line):
            return "other" if self.has_chunks and _CHUNK_BRACKET.fullmatch(line) else None
        if element := _ELEMENT.fullmatch(line):
            if not (element[1] or element[3] or element[2] in self.elements):
                return None  # Such as <unk>.
            return "boundary" if element[2].lower() in _BLOCKS else "glue" if element[2] == "g" else "other"
        cells, words = self.split(line), line.split()
        if line.startswith(_DOCUMENT_START):
            return "boundary" if words[0] == _DOCUMENT_START and (opens_sentence or "-X-" in words) else None
        has_shape = len(cells) == self.width and " " not in cells[0] and not self.is_numbered
        if has_shape and cells[-1] in self.tags:
            return None
        # Anything that may be the token # with a cell missing is kept, to be reported as such.
        is_phrase = line.startswith(("# ", "## ")) and words[-1] not in self.tags and not has_shape
        is_comment = self.is_numbered or _PLAIN_COMMENT.fullmatch(line) or (opens_sentence and is_phrase)
        return "other" if is_comment else None
