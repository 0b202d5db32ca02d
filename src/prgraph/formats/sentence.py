"""One sentence of a user's file."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple, Self

from prgraph.base.limits import MAX_SENTENCE_TOKENS, MAX_TAG_CHARACTERS, MAX_TOKEN_CHARACTERS
from prgraph.formats.messages import advice, error_at

GAP = "_"
FIELDS = ["ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"]
POSITIONS = list(map(str, range(1, MAX_SENTENCE_TOKENS + 3)))  # Each ID, until a sentence is refused.
MACHINE_TAG = "MachineTag"
BY_MACHINE = "by_machine"
MACHINE_COMMENT = f"# {BY_MACHINE} = yes"
NO_TOKEN = "the row has a tag but no token"
# The formats of sentences that prgraph has cut: by default, which a model may do again, and by a model.
RUNNING_TEXT, SPLIT_TEXT = "running text", "split text"
_LINE_FORMATS = ("text", "inline", "jsonl", RUNNING_TEXT, SPLIT_TEXT)  # A line holds whole sentences.
Values = list[str | None]


@lru_cache(maxsize=1000)
def _as_tag(cell: str | None) -> str | None:
    return cell.strip() if cell and cell.strip() not in ("", GAP) else None


class WrittenToken(NamedTuple):
    """The words `tokens[start:stop]`, as the text spells them."""

    start: int
    stop: int
    form: str


@dataclass(slots=True)
class Sentence:
    """Words as the user spelt them, their tags (`None` for no tag), and whatever else the file held."""

    tokens: list[str] = field(default_factory=list)
    tags: Values = field(default_factory=list)
    machine_tags: Values = field(default_factory=list)
    """Empty, or one for each token: the tags that no person has checked. They are never in `tags`."""
    identifier: str | None = None
    opens_paragraph: bool = False
    space_after: list[bool] = field(default_factory=list)
    """Empty if the spacing is unknown."""
    multiwords: list[WrittenToken] = field(default_factory=list)
    """Runs of words that are written as one token, as "de" and "el" are in "del"."""
    columns: dict[str, Values] = field(default_factory=dict)
    """All else about each token: CoNLL-U's columns, in lower case, and a table's, by their headings."""

    # Where it was read.
    file: str = ""
    line: int = 0
    format: str = ""

    # Set by the formats that have them, so that a writer can put them back or say that it cannot.
    headings: Mapping[str, str] = field(default_factory=dict)  # What the file called its `columns`.
    conllu_field: str | None = None  # Where CoNLL-U keeps the tag, if the user chose the place.
    comments: list[str] = field(default_factory=list)
    other_rows: list[tuple[int, list[str]]] = field(default_factory=list)  # Ranges and empty nodes, by place.
    record: dict[str, Any] = field(default_factory=dict)  # The other keys of a line of JSON.
    skipped: set[str] = field(default_factory=set)

    # Set by the tagger.
    by_machine: bool = False
    """Whether a tagger gave any of `tags` or of the columns' values, with no mark on each. Files keep it."""
    confidences: list[float] | None = None
    confidence: float | None = None
    head_confidences: list[float] | None = None

    @property
    def from_treebank(self) -> bool:
        return self.format in ("conllu", "conllx")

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

    def line_of(self, word: int) -> int:
        if self.format in _LINE_FORMATS:
            return self.line
        return self.line + word + sum(0 < place <= word for place, _ in self.other_rows)

    def tag_cells(self) -> tuple[Values, Values]:
        """What a file holds for each token: its tag, and the same again if that is a machine tag."""
        if not self.machine_tags:
            return self.tags, [None] * len(self.tags)
        pairs = list(zip(self.tags, self.machine_tags, strict=True))
        return [tag or guess for tag, guess in pairs], [None if tag else guess for tag, guess in pairs]

    def fill(
        self,
        tokens: Sequence[str],
        tags: Sequence[str | None],
        lines: Sequence[int],
        marks: Sequence[str | None] = (),
        spaces: Sequence[bool] = (),
    ) -> Self:
        """`add` for an empty sentence's tokens. A tag unlike its mark was corrected, and so is checked."""
        names = list(map(_as_tag, tags))
        longest_tag = max(map(len, filter(None, set(names))), default=0)
        if not all(tokens) or len("".join(tokens)) > MAX_TOKEN_CHARACTERS or longest_tag > MAX_TAG_CHARACTERS:
            for token, tag, line in zip(tokens, names, lines, strict=True):
                self.add(token, tag, line)  # It names the fault, if there is one.
        self.tokens, self.tags, self.line = list(tokens), names, lines[0] if lines else 0
        self.space_after = [] if all(spaces) else list(spaces)
        if marks.count(None) < len(marks):
            self.machine_tags = [t if t == _as_tag(m) else None for t, m in zip(names, marks, strict=True)]
            self.tags = [None if guess else tag for tag, guess in zip(names, self.machine_tags, strict=True)]
        return self

    def add(self, token: str, tag: str | None, line: int, space: bool = True) -> None:
        """Append a token. Limits are checked here, so that an endless sentence is refused as it is read."""
        tag = _as_tag(tag)
        if not token:
            cause = NO_TOKEN if tag else "the token is empty"
            raise error_at(self.file, line, f"{cause}; fill it in or delete it")
        for what, text, limit in (("token", token, MAX_TOKEN_CHARACTERS), ("tag", tag, MAX_TAG_CHARACTERS)):
            if text and len(text) > limit:
                cause = f"the {what} {text[:20]!r}... has {len(text):,} characters; the limit is {limit:,}"
                raise error_at(self.file, line, cause)
        if not self.tokens:
            self.line = line
        elif len(self.tokens) == MAX_SENTENCE_TOKENS:
            cause = f"the sentence is over the limit of {MAX_SENTENCE_TOKENS:,} tokens"
            remedy = advice(", or add {}", "tokenize", True) if self.format == "text" else ""
            how = "split it" if self.format in _LINE_FORMATS else "put an empty line after each sentence"
            raise error_at(self.file, self.line, f"{cause}; {how}{remedy}")
        if not space or self.space_after:
            self.space_after += [True] * (len(self.tokens) - len(self.space_after))
            self.space_after.append(space)
        self.tokens.append(token)
        self.tags.append(tag)
