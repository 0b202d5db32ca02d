"""The lines of a file in columns that hold no token: comments and markup.

One rule tells them apart: such a line is written as one, and does not have the shape of the token rows.
"""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

from prgraph.formats.layout import ROW_ID

_ELEMENT = re.compile(r"<([/?!]?)([\w:.-]+)((?: [^\t<>]*=[^\t<>]*)? ?[/?]?)>")
_BLOCKS = {"s", "sent", "sentence", "seg", "u", "p", "div", "head", "text", "doc", "document", "corpus"}
_PLAIN_COMMENT = re.compile(
    r"# ?[\w.-]+( \w+)? = [^\t]*|# new(doc|par)|#(begin|end) document.*|#[^\t]*[ \t][\w.]+=[^\t]+|sep="
)
_CHUNK_BRACKET = re.compile(r"[\d.]*\t(\(\(|\)\))(\t.*)?")
_DOCUMENT_START = "-DOCSTART-"


def may_be_markup(line: str) -> bool:
    return line.startswith(("#", "sep=", _DOCUMENT_START)) or bool(_ELEMENT.fullmatch(line.strip()))


@dataclass(frozen=True)
class Markup:
    split: Callable[[str], list[str]]
    width: int
    tags: frozenset[str]
    is_numbered: bool
    elements: frozenset[str]
    has_chunks: bool

    @classmethod
    def of(cls, sample: list[str], split: Callable[[str], list[str]]) -> Self:
        rows = [split(line.rstrip()) for line in sample if line.strip() and not may_be_markup(line)]
        closed = {match[2] for line in sample if (match := _ELEMENT.fullmatch(line.strip())) and match[1]}
        return cls(
            split,
            width=max(Counter(map(len, rows)).most_common(1), default=(2, 0))[0],
            tags=frozenset(cells[-1] for cells in rows if len(cells) > 1),
            is_numbered=sum(len(cells) > 2 and bool(ROW_ID.fullmatch(cells[0])) for cells in rows)
            > len(rows) / 2,
            elements=frozenset(_BLOCKS | closed),
            # The Shakti Standard Format closes each chunk on a row with no number.
            has_chunks=any(line.rstrip() == "\t))" for line in sample),
        )

    def kind(self, line: str, opens_sentence: bool, stands_alone: bool) -> str | None:
        """None for a token's row. Otherwise "comment", "boundary", "glue" or "markup"."""
        if self.has_chunks and _CHUNK_BRACKET.fullmatch(line):
            return "markup"
        if not may_be_markup(line):
            return None
        line = line.strip()
        if element := _ELEMENT.fullmatch(line):
            if not (element[1] or element[3] or element[2] in self.elements):
                return None  # Such as <unk>.
            return "boundary" if element[2].lower() in _BLOCKS else "glue" if element[2] == "g" else "markup"
        cells = self.split(line)
        if line.startswith(_DOCUMENT_START):
            is_marker = stands_alone or not {"-X-", _DOCUMENT_START}.isdisjoint(line.split()[1:])
            return "boundary" if opens_sentence and is_marker and line.split()[0] == _DOCUMENT_START else None
        has_shape = len(cells) == self.width and " " not in cells[0] and not self.is_numbered
        if has_shape and cells[-1] in self.tags:
            return None
        if self.is_numbered or _PLAIN_COMMENT.fullmatch(line):
            return "comment"
        # Anything that may be the token # with a cell missing is kept, to be reported as such.
        is_phrase = line.startswith(("# ", "## ")) and line.split()[-1] not in self.tags
        return "comment" if opens_sentence and is_phrase and not has_shape else None
