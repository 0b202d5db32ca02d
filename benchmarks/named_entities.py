"""Spanish named entities (CoNLL-2002): span F1 on esp.testb from few labelled sentences.

    python benchmarks/named_entities.py [--nltk-data FOLDER]

Labelled and raw sentences are drawn from esp.train. The test set is never part of the raw text.
"""

import tempfile
import zipfile
from itertools import pairwise
from pathlib import Path

import click
import numpy as np

from prgraph import Tagger
from prgraph.data.evaluation import span_scores
from prgraph.formats import Sentence, read_sentences
from prgraph.study.datasets.obtain import nltk_data_folders
from prgraph.tagging.methods.registry import DEFAULT_METHOD, METHODS


def read_split(folders: list[Path], name: str) -> list[Sentence]:
    for folder in folders:
        if (path := folder / "corpora" / "conll2002" / name).is_file():
            return list(read_sentences(path, "tsv", "latin-1"))
        # NLTK's own downloader leaves some packages zipped.
        if (path := folder / "corpora" / "conll2002.zip").is_file():
            with zipfile.ZipFile(path) as archive, tempfile.TemporaryDirectory() as scratch:
                return list(read_sentences(archive.extract(f"conll2002/{name}", scratch), "tsv", "latin-1"))
    raise click.ClickException("there is no conll2002 corpus; install nltk_data, or give --nltk-data")


def illegal_steps(rows: list[list[str]]) -> int:
    """I-X tags that follow neither B-X nor I-X, counted without the tagger's own rules."""
    return sum(
        tag.startswith("I-") and before[2:] != tag[2:]
        for row in rows
        for before, tag in pairwise(["O", *row])
    )


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option(
    "--nltk-data",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="[default: NLTK_DATA, or an installed copy]",
)
@click.option("--labelled", "sizes", type=click.IntRange(1), multiple=True, default=[100, 1000])
@click.option("--raw", type=click.IntRange(0), default=3000, help="Raw sentences.")
@click.option(
    "--method", "methods", type=click.Choice(list(METHODS)), multiple=True, default=["crf", DEFAULT_METHOD]
)
@click.option("--threads", type=click.IntRange(1), default=1)
@click.option("--seed", type=click.IntRange(0), default=0)
def main(
    nltk_data: Path | None, sizes: list[int], raw: int, methods: list[str], threads: int, seed: int
) -> None:
    folders = [nltk_data] if nltk_data else nltk_data_folders()
    train, test = read_split(folders, "esp.train"), read_split(folders, "esp.testb")
    if max(sizes) + raw > len(train):
        raise click.UsageError(f"esp.train has {len(train):,} sentences; lower --labelled or --raw")
    train = [train[index] for index in np.random.RandomState(seed).permutation(len(train))]
    # Taken from the far end, so that every size has the same raw text.
    raw_text = [sentence.tokens for sentence in train[len(train) - raw :]]
    click.echo("| Labelled | Raw | Method | Precision | Recall | Span F1 | Illegal steps |")
    click.echo("|--:|--:|---|--:|--:|--:|--:|")
    for size in sizes:
        words = [sentence.tokens for sentence in train[:size]] + raw_text
        tags = [*(sentence.tags for sentence in train[:size]), *[None] * raw]
        for method in methods:
            tagger = Tagger(method, threads=threads, seed=seed).fit(words, tags)
            predicted = tagger.predict([sentence.tokens for sentence in test])
            spans, _ = span_scores([sentence.tags for sentence in test], predicted)
            scores = " | ".join(f"{100 * value:.1f}" for value in (spans.precision, spans.recall, spans.f1))
            click.echo(f"| {size:,} | {raw:,} | `{method}` | {scores} | {illegal_steps(predicted)} |")


if __name__ == "__main__":
    main()
