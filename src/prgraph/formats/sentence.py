"""One sentence of a user's file."""

from dataclasses import dataclass, field
from typing import Any

from prgraph.formats.lines import error_at
from prgraph.limits import MAX_SENTENCE_TOKENS, MAX_TOKEN_CHARACTERS

GAP = "_"
_HOW_TO_SPLIT = {"text": "put one sentence on each line, or add --tokenize", "jsonl": "split it"}


@dataclass(slots=True)
class Sentence:
    """Words as the user spelt them, their tags (`None` for no tag), and whatever else the file held."""

    tokens: list[str] = field(default_factory=list)
    tags: list[str | None] = field(default_factory=list)

    # Where it was read.
    file: str = ""
    line: int = 0
    format: str = ""

    # Set by the formats that have them, so that a writer can put them back.
    identifier: str | None = None
    text: str | None = None
    conllu_rows: list[list[str]] = field(default_factory=list)  # A comment is a row of one cell.
    other_cells: list[list[str]] = field(default_factory=list)  # Per token.
    other_keys: dict[str, Any] = field(default_factory=dict)

    # Set by the tagger.
    confidences: list[float] | None = None
    confidence: float | None = None

    def add(self, token: str, tag: str | None, line: int) -> None:
        """Append a token. Limits are checked here, so that an endless sentence is refused as it is read."""
        if not token:
            raise error_at(self.file, line, "the token is empty; fill it in or delete it")
        if len(token) > MAX_TOKEN_CHARACTERS:
            raise error_at(
                self.file,
                line,
                f"the token {token[:20]!r}... has {len(token):,} characters; "
                f"the limit is {MAX_TOKEN_CHARACTERS:,}",
            )
        if not self.tokens:
            self.line = line
        elif len(self.tokens) == MAX_SENTENCE_TOKENS:
            remedy = _HOW_TO_SPLIT.get(self.format, "put an empty line after each sentence")
            raise error_at(
                self.file,
                self.line,
                f"the sentence is over the limit of {MAX_SENTENCE_TOKENS:,} tokens; {remedy}",
            )
        tag = tag and tag.strip()
        self.tokens.append(token)
        self.tags.append(tag if tag and tag != GAP else None)
