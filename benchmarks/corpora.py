"""A catalogued corpus, for a benchmark that needs none of its files afterwards."""

from pathlib import Path
from tempfile import TemporaryDirectory

from prgraph.base.storage import StrPath
from prgraph.data.corpus import Corpus
from prgraph.study.datasets.obtain import obtain
from prgraph.study.datasets.readers import read_dataset


def gold_corpus(language: str, mirror: StrPath | None = None) -> Corpus:
    with TemporaryDirectory() as scratch:
        obtain(language, Path(scratch, language), mirror)
        return read_dataset(language, Path(scratch, language))
