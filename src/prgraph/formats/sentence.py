"""One sentence of a user's file."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from prgraph.base.limits import MAX_SENTENCE_TOKENS, MAX_TAG_CHARACTERS, MAX_TOKEN_CHARACTERS
from prgraph.formats.messages import advice, error_at

GAP = "_"
MACHINE_TAG = "MachineTag="
RUNNING_TEXT = "running text"


class WrittenToken(NamedTuple):
    """The words `tokens[start:stop]`, as the text spells them."""

    start: int
    stop: int
    form: str


@dataclass(slots=True)
class Sentence:
    """Words as the user spelt them, their tags (`None` for no tag), and whatever else the file held."""

    tokens: list[str] = field(default_factory=list)
    tags: list[str | None] = field(default_factory=list)
    machine_tags: list[str | None] = field(default_factory=list)
    """Empty, or one for each token: the tags that no person has checked. They are never in `tags`."""
    identifier: str | None = None
    opens_paragraph: bool = False
    space_after: list[bool] = field(default_factory=list)
    """Empty if the spacing is unknown."""
    multiwords: list[WrittenToken] = field(default_factory=list)
    """Runs of words that are written as one token, as "de" and "el" are in "del"."""
    columns: dict[str, list[str | None]] = field(default_factory=dict)
    """A value for each token under "feats", "lemma" or "xpos". They replace what the file had there."""

    # Where it was read.
    file: str = ""
    line: int = 0
    format: str = ""

    # Set by the formats that have them, so that a writer can put them back or say that it cannot.
    conllu_rows: list[list[str]] = field(default_factory=list)  # A comment is a row of one cell.
    conllu_field: str | None = None  # Where those rows keep the tag, if the user chose the place.
    other_cells: list[list[str]] = field(default_factory=list)  # Per token.
    other_names: list[str] = field(default_factory=list)
    other_keys: dict[str, Any] = field(default_factory=dict)
    skipped: set[str] = field(default_factory=set)

    # Set by the tagger.
    confidences: list[float] | None = None
    confidence: float | None = None

    @property
    def text(self) -> str:
        spaces = self.space_after or [True] * len(self.tokens)
        return "".join(form + " " * spaces[stop - 1] for _, stop, form in self.written()).rstrip()

    @property
    def written_forms(self) -> list[str]:
        return [token.form for token in self.written()] if self.multiwords else self.tokens

    def written(self) -> Iterator[WrittenToken]:
        """The tokens of the text: each multiword token, and each word outside one."""
        multiwords, start = {each.start: each for each in self.multiwords}, 0
        while start < len(self.tokens):
            token = multiwords.get(start) or WrittenToken(start, start + 1, self.tokens[start])
            yield token
            start = token.stop

    def tags_and_marks(self) -> list[tuple[str | None, str | None]]:
        """What a file holds for each token: its tag, and the same again if that is a machine tag."""
        guesses = self.machine_tags or [None] * len(self.tags)
        return [(tag, None) if tag else (guess, guess) for tag, guess in zip(self.tags, guesses, strict=True)]

    def add(
        self, token: str, tag: str | None, line: int, mark: str | None = None, space: bool = True
    ) -> None:
        """Append a token. Limits are checked here, so that an endless sentence is refused as it is read.

        A tag that differs from its `mark` has been corrected, and so counts as checked.
        """
        tag = tag and tag.strip()
        tag = tag if tag and tag != GAP else None
        if not token:
            cause = "the row has a tag but no token" if tag else "the token is empty"
            raise error_at(self.file, line, f"{cause}; fill it in or delete it")
        if len(token) > MAX_TOKEN_CHARACTERS:
            raise self._too_long("token", token, MAX_TOKEN_CHARACTERS, line)
        if tag and len(tag) > MAX_TAG_CHARACTERS:
            raise self._too_long("tag", tag, MAX_TAG_CHARACTERS, line)
        if not self.tokens:
            self.line = line
        elif len(self.tokens) == MAX_SENTENCE_TOKENS:
            cause = f"the sentence is over the limit of {MAX_SENTENCE_TOKENS:,} tokens"
            raise error_at(self.file, self.line, f"{cause}; {self._how_to_split()}")
        is_guess = mark is not None and mark.strip() == tag
        if mark is not None or self.machine_tags:
            self.machine_tags += [None] * (len(self.tokens) - len(self.machine_tags))
            self.machine_tags.append(tag if is_guess else None)
        if not space or self.space_after:
            self.space_after += [True] * (len(self.tokens) - len(self.space_after))
            self.space_after.append(space)
        self.tokens.append(token)
        self.tags.append(None if is_guess else tag)

    def _too_long(self, what: str, text: str, limit: int, line: int) -> Exception:
        cause = f"the {what} {text[:20]!r}... has {len(text):,} characters; the limit is {limit:,}"
        return error_at(self.file, line, cause)

    def _how_to_split(self) -> str:
        if self.format == "text":
            return "put one sentence on each line" + advice(", or add {}", "tokenize", True)
        return "split it" if self.format in ("jsonl", "inline") else "put an empty line after each sentence"
