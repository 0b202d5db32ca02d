"""A user's own corpus, as its entry under `corpora` in a config describes it."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from prgraph.base.errors import InputError
from prgraph.base.limits import VECTORS_KEPT
from prgraph.data.corpus import Corpus
from prgraph.formats import Sentence, check_tags, options_spelt, read_lexicon, read_vectors
from prgraph.formats.kinds import format_of
from prgraph.formats.messages import error_at
from prgraph.splitting.reading import read_sentences
from prgraph.study.datasets import tag_maps
from prgraph.tagging.rules import Lexicon

Entry = Mapping[str, Any]
_READING = ("format", "encoding", "column", "token_column", "tag_column")


def _as_config(name: str, value: object) -> str | None:
    key = f"`{name}`" if value is ... else f"`{name}: {value}`"
    return f"{key} in the corpus's entry" if name in _READING else None


def read_files(entry: Entry, paths: Sequence[str]) -> Corpus:
    """Fully tagged files, joined in the given order."""
    options: dict[str, Any] = {name: entry[name] for name in _READING if name in entry}
    sentences: list[Sentence] = []
    with options_spelt(_as_config):
        for path in paths:
            given = options if format_of(path) else {"format": "conllu"} | options
            sentences += read_sentences(path, **given)
        for sentence in sentences:
            if None in sentence.tags:
                word = sentence.tokens[sentence.tags.index(None)]
                cause = f"{word!r} has no tag; scoring needs every tag, so tag it or choose another column"
                raise error_at(sentence.file, sentence.line, cause)
        check_tags(sentences, columns_chosen="tag_column" in entry)
    mapping = tag_maps.UPOS if entry.get("universal") else None
    tags = [[tag_maps.mapped(str(tag), mapping, each.file) for tag in each.tags] for each in sentences]
    return Corpus.from_sentences([sentence.tokens for sentence in sentences], tags)


def read_own(entry: Entry, max_sentences: int | None) -> tuple[Corpus, int]:
    """The corpus, and how many sentences at its end come from the fixed test files."""
    for path in (*own_files(entry), *resources(entry).values()):
        if not Path(path).is_file():
            raise InputError(f"there is no file {path}; correct its path under `corpora` in the config")
    corpus = read_files(entry, own_files(entry))
    test = len(read_files(entry, entry["test"])) if entry.get("test") else 0
    rest, fixed = np.split(np.arange(len(corpus)), [len(corpus) - test])
    return corpus.select(np.concatenate([rest[:max_sentences], fixed])), test


def own_files(entry: Entry) -> list[str]:
    return [*entry["files"], *entry.get("test", ())]


def resources(entry: Entry) -> dict[str, str]:
    return {name: entry[name] for name in ("lexicon", "vectors") if name in entry}


def read_resources(entry: Entry, corpus: Corpus) -> tuple[Lexicon | None, Mapping[str, np.ndarray] | None]:
    """The lexicon and the word vectors, read as `prgraph train` reads them."""
    encoding, used = entry.get("encoding", "utf-8"), {*corpus.words, *map(str.lower, corpus.words)}
    with options_spelt(_as_config):
        return (
            read_lexicon(entry["lexicon"], encoding, corpus.tagset) if "lexicon" in entry else None,
            read_vectors(entry["vectors"], encoding, VECTORS_KEPT, used) if "vectors" in entry else None,
        )
