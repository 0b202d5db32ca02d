"""A treebank as the files that a user would have. Sentences are chosen as in the inductive setting."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from prgraph.base.errors import InputError
from prgraph.base.storage import StrPath, atomic_path
from prgraph.data.corpus import Corpus
from prgraph.formats import Sentence, write_sentences
from prgraph.splitting.reading import read_sentences
from prgraph.study.datasets.catalogue import dataset
from prgraph.study.samples import Split


def read_treebank(
    language: str, folder: StrPath, own: Mapping[str, Any], max_sentences: int | None
) -> list[Sentence]:
    """`own` is the config's entry for a user's corpus; otherwise the files are in `folder`."""
    if not own and dataset(language).format != "conllu":
        raise InputError(f"{language} is not a CoNLL-U treebank, which this run needs")
    files = own["files"] if own else [Path(folder, name) for name in dataset(language).files]
    rest, test = (
        [each for path in paths for each in read_sentences(path, "conllu", own.get("encoding", "utf-8"))]
        for paths in (files, own.get("test", ()))
    )
    return rest[:max_sentences] + test


def save_conllu(sentences: Iterable[Sentence], path: StrPath) -> None:
    with atomic_path(path) as temporary, temporary.open("w", encoding="utf-8", newline="\n") as stream:
        write_sentences(sentences, stream, "conllu")


def one_paragraph(path: StrPath) -> str:
    """The text of a file's sentences, in which nothing but the text shows where they end."""
    return " ".join(sentence.text for sentence in read_sentences(path))


def write_samples(
    treebank: Sequence[Sentence],
    splitting: Mapping[str, Any],
    samples: Iterable[tuple[tuple[int, int], StrPath, StrPath]],
    gold: StrPath,
    held_out: StrPath,
    held_out_size: int | None = None,
) -> None:
    """Each sample, by size and number, has a file of labelled sentences, and the others as running text.

    A fixed test set is held out whatever `held_out_size` says. Without either, a fifth is.
    """
    split = Split(Corpus.from_sentences([sentence.tokens for sentence in treebank]), **splitting)
    training = split.training("inductive")
    if held_out_size and not splitting.get("test"):
        if held_out_size >= len(treebank):
            raise InputError(f"`held_out` leaves none of the {len(treebank)} sentences to train on")
        training = split.training("transductive", len(treebank) - held_out_size)
    test = [treebank[number] for number in np.setdiff1d(np.arange(len(treebank)), training)]
    for (labelled, number), labelled_path, raw_path in samples:
        if labelled * (number + 1) > len(training):
            raise InputError(
                f"{number + 1} samples of {labelled} do not fit in {len(training)} training sentences; "
                "lower `labelled` or `samples`"
            )
        sample = split.sample(labelled, number)
        save_conllu((treebank[each] for each in sample), labelled_path)
        raw = "".join(f"{treebank[each].text}\n\n" for each in np.setdiff1d(training, sample))
        with atomic_path(raw_path) as temporary:
            temporary.write_bytes(raw.encode())
    save_conllu(test, gold)
    blank = (
        Sentence(
            each.tokens, [None] * len(each.tags), space_after=each.space_after, multiwords=each.multiwords
        )
        for each in test
    )
    save_conllu(blank, held_out)
