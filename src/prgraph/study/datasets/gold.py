"""A language's gold corpus as the workflow uses it, with its row for the table of corpora."""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from prgraph.base.errors import InputError
from prgraph.data.corpus import Corpus
from prgraph.study.datasets.catalogue import TUNING_LANGUAGES, dataset
from prgraph.study.datasets.obtain import checksum
from prgraph.study.datasets.own import own_files, read_own
from prgraph.study.datasets.readers import read_dataset


def read_gold(
    language: str, folder: str, own: Mapping[str, Any] | None, max_sentences: int | None
) -> tuple[Corpus, dict[str, Any]]:
    """`own` is the config's entry for a user's corpus; otherwise the files are in `folder`."""
    if own:
        corpus, title = read_own(own, max_sentences)[0], own.get("title", language)
        digest = hashlib.sha256(b"".join(Path(path).read_bytes() for path in own_files(own))).hexdigest()
    else:
        title, digest = dataset(language).title, checksum(folder)
        # A text file that was cut short after `obtain` would still parse.
        if dataset(language).sha256 not in (None, digest):
            raise InputError(f"{folder}: the {title} corpus is damaged; delete it and run again")
        corpus = read_dataset(language, folder)
        corpus = corpus.select(np.arange(len(corpus))[:max_sentences])
    row = {"language": language, "title": title, "sentences": len(corpus), "tokens": len(corpus.tokens)}
    return corpus, row | {"tuned": not own and language in TUNING_LANGUAGES, "sha256": digest}
