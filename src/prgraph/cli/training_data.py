"""Reading what `train` learns from, with every check that can be made before training starts."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import Any

from prgraph.base.characters import normalise
from prgraph.base.errors import InputError
from prgraph.cli.options import as_flag
from prgraph.cli.terminal import counted
from prgraph.formats import Sentence, check_tags, options_spelt
from prgraph.formats.choices import Cut
from prgraph.formats.kinds import format_of
from prgraph.formats.messages import advice
from prgraph.formats.reading import read_file
from prgraph.formats.running_text import Passage
from prgraph.splitting.reading import read_sentences


def reading_tags() -> AbstractContextManager[None]:
    """Advice then leaves out --tokenize, which never splits a tagged file."""
    return options_spelt(lambda name, value: None if name == "tokenize" else as_flag(name, value))


def read_labelled(paths: Iterable[str], reading: dict[str, Any], may_lack_tags: bool) -> list[Sentence]:
    sentences: list[Sentence] = []
    with reading_tags():
        for path in paths:
            read = list(read_sentences(path, **reading))
            if not may_lack_tags and not any(any(sentence.tags) for sentence in read):
                raise no_tags_error(read, reading["column"], "; raw text goes after --unlabelled")
            sentences += read
        check_tags(sentences, columns_chosen="tag_column" in reading)
    return sentences


def read_related(paths: Iterable[str], column: str) -> list[Sentence]:
    """Others made these files, so the options that describe the user's own do not apply."""
    sentences: list[Sentence] = []
    with options_spelt(lambda name, value: as_flag(name, value) if name == "column" else None):
        for path in dict.fromkeys(paths):
            read = list(counted(read_sentences(path, column=column), "reading"))
            if not any(any(sentence.tags) for sentence in read):
                raise no_tags_error(read, column, "; --related takes a tagged treebank")
            sentences += read
    return sentences


def read_raw(
    path: str, cut: Cut, labelled: Sequence[str], reading: dict[str, Any], for_raw_text: dict[str, Any]
) -> Iterator[Sentence | Passage]:
    """The options that describe the labelled files count only for a raw file that may be of their kind."""
    kind = "text" if path == "-" else format_of(path)
    shared = {"encoding", "column"}
    if kind is None:
        shared |= {"format", "token_column"}
    elif kind != "text" and kind in map(format_of, labelled):
        shared.add("token_column")

    def spelling(name: str, value: object) -> str | None:
        is_own = name in ("format", "token_column", "tag_column")
        return as_flag(f"unlabelled_{name}" if is_own else name, value)

    with options_spelt(spelling):
        chosen = {name: value for name, value in reading.items() if name in shared} | for_raw_text
        for each in counted(read_file(path, cut, **chosen), "reading"):
            # All else that the file held would only take up memory.
            yield each if isinstance(each, Passage) else Sentence(each.tokens, multiwords=each.multiwords)


def tagset_of(sentences: Iterable[Sentence]) -> set[str]:
    return {normalise(tag) for sentence in sentences for tag in sentence.tags if tag}


def no_tags_error(sentences: Sequence[Sentence], column: str, remedy: str = "") -> InputError:
    first = sentences[0]
    if any(any(sentence.machine_tags) for sentence in sentences):
        return InputError(f"{first.file}: the file has only machine tags, and none that a person has checked")
    if first.from_treebank:
        if first.conllu_field:
            return InputError(f"{first.file}: no tags in the {first.conllu_field} column")
        other = advice("; is it {}?", "column", "xpos" if column == "upos" else "upos")
        return InputError(f"{first.file}: no tags in the {column.upper()} column{other}")
    if first.format == "text":
        columns = advice("; for a token and its tag on each line, add {}", "format", "tsv")
        inline = advice(", or for word/TAG, {}", "format", "inline")
        remedy = f", as it is read as plain text{columns}{inline}{remedy}"
    return InputError(f"{first.file}: the file has no tags{remedy}")
