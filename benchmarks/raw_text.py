"""Time and memory of `prgraph train` on up to 50 million raw tokens, beside a bare count of their words.

    python benchmarks/raw_text.py

The labelled sentences are the English treebank's. Raw text is random sentences of Brown, Reuters and
Gutenberg, continued by respelt copies.
"""

import gzip
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from raw_english import read_raw_english
from speed_timing import in_fresh_process, run_python

from prgraph import Corpus
from prgraph.study.datasets.obtain import obtain
from prgraph.study.datasets.readers import read_dataset
from prgraph.study.samples import Split

LABELLED = 100
COUNT_WORDS = "import collections, gzip, sys; collections.Counter(gzip.open(sys.argv[1]).read().split())"
GROWTH_TOKENS = (500_000, 5_000_000, 50_000_000)


def english(folder: Path) -> tuple[Corpus, Split, list[list[str]]]:
    obtain("en", folder / "en", None)
    gold, others = read_dataset("en", folder / "en"), read_raw_english()
    return gold, Split(gold, seed=0), [others[n] for n in np.random.default_rng(0).permutation(len(others))]


def up_to(tokens: int, sentences: Iterator[list[str]]) -> Iterator[list[str]]:
    for sentence in sentences:
        if (tokens := tokens - len(sentence)) < 0:
            return
        yield sentence


def continued(sentences: list[list[str]]) -> Iterator[list[str]]:
    """The text, and then copies of it without end, in which new words come as often as Heaps' law says.

    Each copy respells some of the words that occur once or twice, by a letter pair of its own in the middle.
    """
    yield from sentences
    text = Corpus.from_sentences(sentences)
    counts, random = np.bincount(text.tokens), np.random.default_rng(0)
    exponent = np.log2(len(counts) / len(np.unique(text.tokens[: len(text.tokens) // 2])))
    for copy in range(1, 26**2):
        new = round(len(counts) * ((copy + 1) ** exponent - copy**exponent))
        words, mark = np.array(text.words, object), chr(97 + copy % 26) + chr(97 + copy // 26)
        for number in random.permutation(np.flatnonzero(counts <= 2))[:new]:
            words[number] = words[number][:2] + mark + words[number][2:]
        yield from text.split(words[text.tokens].tolist())


def write_texts(folder: Path) -> list[int]:
    """The labelled sample, and a compressed file of each size. Returns their numbers of word forms."""
    gold, split, others = english(folder)
    labelled, forms = gold.select(split.sample(LABELLED, 0)), []
    pairs = zip(labelled.sentences(), labelled.tag_names(), strict=True)
    (folder / "a.tsv").write_text("\n".join("".join(map("{}\t{}\n".format, *pair)) for pair in pairs))
    for tokens in GROWTH_TOKENS:
        seen, sentences = set(), up_to(tokens, continued(others))
        with gzip.open(folder / f"{tokens}.txt.gz", "wt", compresslevel=1, encoding="utf-8") as file:
            while part := list(islice(sentences, 10_000)):
                seen.update(chain.from_iterable(part))
                file.writelines(" ".join(sentence) + "\n" for sentence in part)
        forms.append(len(seen))
    return forms


def growth(folder: Path) -> None:
    forms, model = in_fresh_process(write_texts, folder), folder / "model"
    train = "-m", "prgraph", "train", folder / "a.tsv", "--threads", 2, "-o", model
    run_python(*train)  # Compiles the kernels.
    print(
        "| Raw tokens | Word forms | Seconds | Times a bare read | Peak GB | Model, MB |\n|--:"
        + "|--:" * 5
        + "|"
    )
    for tokens, words in zip(GROWTH_TOKENS, forms, strict=True):
        path = folder / f"{tokens}.txt.gz"
        reading, (wall, _, peak) = (
            run_python("-c", COUNT_WORDS, path)[0],
            run_python(*train, "--unlabelled", path),
        )
        size = model.stat().st_size / 1e6
        print(
            f"| {tokens:,} | {words:,} | {wall:.0f} | {wall / reading:.0f} | {peak:.2f} | {size:.0f} |",
            flush=True,
        )


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        growth(Path(scratch))
