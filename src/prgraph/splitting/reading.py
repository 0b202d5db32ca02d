"""Files and strings as sentences, with running text cut by the priors alone."""

from collections.abc import Iterable, Iterator

from prgraph.base.storage import StrPath
from prgraph.formats.choices import Column
from prgraph.formats.sentence import Sentence
from prgraph.splitting.component import Splitting


def read_sentences(
    path: StrPath,
    format: str | None = None,
    encoding: str = "utf-8",
    *,
    column: str = "upos",
    token_column: Column | None = None,
    tag_column: Column | None = None,
    tokenize: bool = False,
    language: str | None = None,
    keep_whole: Iterable[str] = (),
    letters: str = "",
) -> Iterator[Sentence]:
    """Stream the sentences of a file, or of standard input for `-`.

    `format` overrides the extension. `column` is "upos" or "xpos", for files that have both.
    `token_column` and `tag_column` choose any column, by its name or its number from 1.
    `tokenize` says that plain text is running text, to be split as the function `tokenize` does.
    """
    columns = {"column": column, "token_column": token_column, "tag_column": tag_column}
    splitting = Splitting.of(language, keep_whole, letters)
    return splitting.read(path, format=format, encoding=encoding, tokenize=tokenize, **columns)


def tokenize(
    text: str, *, language: str | None = None, keep_whole: Iterable[str] = (), letters: str = ""
) -> list[list[str]]:
    """Split running text into sentences of tokens.

    `language` is a code such as "de" or "pt-BR". The tokens in `keep_whole` are never cut up, and the marks
    in `letters` count as letters.

    >>> tokenize("Prof. Ade came. She said 'ae!", keep_whole=["Prof."], letters="'")
    [['Prof.', 'Ade', 'came', '.'], ['She', 'said', "'ae", '!']]
    """
    return [sentence.tokens for sentence in Splitting.of(language, keep_whole, letters)(text)]
