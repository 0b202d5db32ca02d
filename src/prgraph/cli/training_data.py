"""Reading the labelled files, with every check that can be made before training starts."""

import unicodedata
from collections import Counter
from collections.abc import Iterable

from prgraph.corpus import normalise
from prgraph.errors import InputError
from prgraph.formats import Sentence, read_sentences
from prgraph.formats.lines import error_at, warn_at
from prgraph.formats.reading import TAG_LIKE
from prgraph.limits import MAX_TAGS

_SWAPPED = "are the token and tag columns swapped? The token comes first and its tag last"


def read_labelled(
    paths: Iterable[str], format: str | None, encoding: str, column: str
) -> tuple[list[Sentence], list[str]]:
    """The sentences of all the files, and their sorted tag set."""
    sentences: list[Sentence] = []
    first_use: dict[str, Sentence] = {}
    for path in paths:
        start = len(sentences)
        for sentence in read_sentences(path, format, encoding, column):
            sentences.append(sentence)
            for tag in filter(None, sentence.tags):
                first_use.setdefault(normalise(tag), sentence)
            if len(first_use) > MAX_TAGS:
                raise error_at(
                    sentence.file, sentence.line, f"over the limit of {MAX_TAGS} different tags; {_SWAPPED}"
                )
        if not any(any(sentence.tags) for sentence in sentences[start:]):
            raise no_tags_error(sentences[start], column, "; raw text goes after --unlabelled")
        _check_not_swapped(sentences[start:])
    if len(first_use) == 1:
        [(tag, sentence)] = first_use.items()
        raise InputError(
            f"{sentence.file}: the only tag is {tag!r}; training needs at least two different tags"
        )
    _warn_of_typing_slips(sentences, first_use)
    return sentences, sorted(first_use)


def no_tags_error(sentence: Sentence, column: str, remedy: str = "") -> InputError:
    if sentence.conllu_rows:
        other = "xpos" if column == "upos" else "upos"
        return InputError(f"{sentence.file}: no tags in the {column.upper()} column; is it --column {other}?")
    if sentence.format == "text":
        remedy = (
            f", as it is read as plain text; for a token and its tag on each line, add --format tsv{remedy}"
        )
    return InputError(f"{sentence.file}: the file has no tags{remedy}")


def _check_not_swapped(sentences: list[Sentence]) -> None:
    pairs = [
        pair for sentence in sentences for pair in zip(sentence.tokens, sentence.tags, strict=True) if pair[1]
    ]
    words, tags = {word for word, _ in pairs}, {str(tag) for _, tag in pairs}
    if len(tags) <= len(words):
        return
    first = sentences[0]
    cause = f"{len(tags)} different tags but only {len(words)} different words; {_SWAPPED}"
    if (
        sum(bool(TAG_LIKE.fullmatch(word)) for word in words)
        > len(words) / 2
        > sum(bool(TAG_LIKE.fullmatch(tag)) for tag in tags)
    ):
        raise error_at(first.file, first.line, cause)
    # Tagging letters, not words, can really have more tags than tokens.
    if len(tags) > 2 * len(words):
        warn_at(first.file, first.line, cause)


def _warn_of_typing_slips(sentences: list[Sentence], first_use: dict[str, Sentence]) -> None:
    counts = Counter(normalise(tag) for sentence in sentences for tag in sentence.tags if tag)
    commonest: dict[str, str] = {}
    for tag, _ in counts.most_common():
        usual = commonest.setdefault(unicodedata.normalize("NFKC", tag).casefold().rstrip("."), tag)
        if usual != tag:
            warn_at(
                first_use[tag].file, first_use[tag].line, f"{tag!r} and {usual!r} count as different tags"
            )
            return
