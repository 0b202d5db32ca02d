"""From a catalogued corpus's raw files to a Corpus with its gold tags."""

import pickle
import pkgutil
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

from prgraph.base.errors import InputError
from prgraph.base.storage import StrPath
from prgraph.data.corpus import Corpus
from prgraph.splitting.reading import read_sentences
from prgraph.study.datasets import tag_maps, treebanks
from prgraph.study.datasets.catalogue import dataset
from prgraph.study.datasets.treebanks import TaggedWords


def _columns(format: str, path: Path) -> Iterator[TaggedWords]:
    for sentence in read_sentences(path, format):
        yield [(word, tag or "_") for word, tag in zip(sentence.tokens, sentence.tags, strict=True)]


_FORMATS: dict[str, tuple[Callable[[Path], Iterator[TaggedWords]], Mapping[str, str]]] = {
    "penn": (treebanks.penn, tag_maps.PENN),
    "conllx": (treebanks.conllx, tag_maps.UNCHANGED),
    "floresta": (treebanks.floresta, tag_maps.FLORESTA),
    "alpino": (treebanks.alpino, tag_maps.ALPINO),
    "multext": (treebanks.multext, tag_maps.MULTEXT),
    "conllu": (partial(_columns, "conllu"), tag_maps.UPOS),
    "tsv": (partial(_columns, "tsv"), tag_maps.UPOS),
}


def read_penn(folder: StrPath) -> Corpus:
    """The English corpus with its 45 original tags."""
    return read_dataset("en", folder, own_tags=True)


def read_dataset(language: str, folder: StrPath, own_tags: bool = False) -> Corpus:
    """Read the files that `obtain` put in `folder`."""
    entry = dataset(language)
    paths = [Path(folder, name) for name in entry.files]
    if missing := [path for path in paths if not path.is_file()]:
        raise InputError(f"{missing[0]}: there is no such file; check the path, or obtain the corpus again")
    try:
        if entry.format not in _FORMATS:
            return pkgutil.resolve_name(entry.format)(paths)
        (reader, tag_map), words, tags = _FORMATS[entry.format], [], []
        for path in paths:
            if not (sentences := list(reader(path))):
                raise InputError(f"{path}: the file has no sentences; check that it is the right one")
            words += [[word for word, _ in pairs] for pairs in sentences]
            mapping = tag_map if entry.universal and not own_tags else None
            tags += [[tag_maps.mapped(tag, mapping, path) for _, tag in pairs] for pairs in sentences]
    except (ElementTree.ParseError, pickle.UnpicklingError, UnicodeDecodeError, LookupError) as error:
        raise InputError(f"{folder}: the {entry.title} corpus is damaged; delete it and run again") from error
    return Corpus.from_sentences(words, tags)
