"""From a corpus's raw files to a Corpus with its gold tags."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Literal
from xml.etree import ElementTree

from prgraph.corpus import Corpus
from prgraph.errors import InputError
from prgraph.formats import read_sentences
from prgraph.storage import StrPath
from prgraph.study.datasets import tag_maps, treebanks
from prgraph.study.datasets.catalogue import Format, dataset
from prgraph.study.datasets.treebanks import TaggedWords

Reader = Callable[[Path], Iterator[TaggedWords]]


def read_dataset(language: str, folder: StrPath) -> Corpus:
    """Read the files that `obtain` put in `folder`."""
    return _read_catalogued(language, folder, dataset(language).universal)


def read_penn(folder: StrPath) -> Corpus:
    """The English corpus with its 45 original tags."""
    return _read_catalogued("en", folder, universal=False)


def read_user_corpus(
    paths: StrPath | Iterable[StrPath], column: Literal["upos", "xpos"] = "upos", universal: bool = False
) -> Corpus:
    """Read fully tagged CoNLL-U files, in the given order. `universal` maps UPOS to the twelve tags."""
    files = [Path(paths)] if isinstance(paths, str | PathLike) else [Path(path) for path in paths]
    if not files:
        raise InputError("the corpus lists no files; name at least one CoNLL-U file")
    return _read(files, _columns("conllu", column), tag_maps.UPOS if universal else None)


def _columns(format: Literal["conllu", "tsv"], column: Literal["upos", "xpos"] = "upos") -> Reader:
    def read(path: Path) -> Iterator[TaggedWords]:
        for number, sentence in enumerate(read_sentences(path, format=format, column=column), 1):
            pairs = []
            for word, tag in zip(sentence.tokens, sentence.tags, strict=True):
                if tag is None:
                    raise InputError(
                        f"{path}: {word!r} in sentence {number} has no {column} tag; "
                        "scoring needs every tag, so tag it or choose the other column"
                    )
                pairs.append((word, tag))
            if pairs:
                yield pairs

    return read


_FORMATS: dict[Format, tuple[Reader, Mapping[str, str]]] = {
    "penn": (treebanks.penn, tag_maps.PENN),
    "conllx": (treebanks.conllx, tag_maps.UNCHANGED),
    "floresta": (treebanks.floresta, tag_maps.FLORESTA),
    "alpino": (treebanks.alpino, tag_maps.ALPINO),
    "multext": (treebanks.multext, tag_maps.MULTEXT),
    "conllu": (_columns("conllu"), tag_maps.UPOS),
    "tsv": (_columns("tsv"), tag_maps.UPOS),
}


def _read_catalogued(language: str, folder: StrPath, universal: bool) -> Corpus:
    entry = dataset(language)
    reader, tag_map = _FORMATS[entry.format]
    try:
        return _read([Path(folder, name) for name in entry.files], reader, tag_map if universal else None)
    except (ElementTree.ParseError, UnicodeDecodeError, LookupError) as error:
        raise InputError(f"{folder}: the {entry.title} corpus is damaged; delete it and run again") from error


def _read(paths: Iterable[Path], reader: Reader, tag_map: Mapping[str, str] | None) -> Corpus:
    words, tags = [], []
    for path in paths:
        if not path.is_file():
            raise InputError(f"{path}: there is no such file; check the path, or obtain the corpus again")
        sentences = list(reader(path))
        if not sentences:
            raise InputError(f"{path}: the file has no sentences; check that it is the right one")
        for sentence in sentences:
            words.append([word for word, _ in sentence])
            tags.append([tag if tag_map is None else _mapped(tag, tag_map, path) for _, tag in sentence])
    return Corpus.from_sentences(words, tags)


def _mapped(tag: str, tag_map: Mapping[str, str], path: Path) -> str:
    if tag not in tag_map:
        raise InputError(
            f"{path}: the tag {tag!r} has no universal counterpart; correct it, or keep the corpus's own tags"
        )
    return tag_map[tag]
