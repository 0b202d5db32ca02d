"""How well confidence matches accuracy, for tokens and for whole sentences that training never saw.

    python benchmarks/calibration.py [--mirror FOLDER]

Expected calibration error (ECE) is the gap between mean confidence and accuracy within each of ten equal
ranges of confidence, averaged over the items. All figures are in percent.
"""

from pathlib import Path

import click
import numpy as np
from corpora import gold_corpus

from prgraph import Corpus, PrgraphError, Tagger
from prgraph.data.evaluation import calibration_error
from prgraph.study.datasets.catalogue import DATASETS
from prgraph.study.samples import Split
from prgraph.tagging.methods.registry import DEFAULT_METHOD, METHODS

# None of these was used to tune the methods.
LANGUAGES = ("da", "el", "nl", "pt")


def measure(tagger: Tagger, held_out: Corpus) -> list[float]:
    """Accuracy, mean confidence and ECE of the tokens, then of the sentences."""
    results = tagger.tag(held_out.sentences())
    hits = [np.array(result.tags) == gold for result, gold in zip(results, held_out.tag_names(), strict=True)]
    tokens = np.concatenate([result.confidences for result in results]), np.concatenate(hits)
    sentences = np.array([result.confidence for result in results]), np.array([row.all() for row in hits])
    return [
        figure
        for confidence, correct in (tokens, sentences)
        for figure in (correct.mean(), confidence.mean(), calibration_error(confidence, correct))
    ]


def split(gold: Corpus, labelled: int, limit: int, seed: int) -> tuple[Corpus, Corpus]:
    """The training text with a labelled sample, and the held-out fifth, as the workflow draws them."""
    split = Split(gold, seed)
    training = split.training("inductive", limit)
    if labelled > len(training):
        raise click.UsageError(f"--labelled is more than the {len(training):,} training sentences")
    return split.with_sample(training, split.sample(labelled, 0)), gold.select(split.held_out())


def read_corpus(language: str, mirror: Path | None) -> Corpus:
    try:
        return gold_corpus(language, mirror)
    except PrgraphError as error:
        raise click.ClickException(str(error)) from error


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--mirror", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--language", "languages", type=click.Choice(list(DATASETS)), multiple=True, default=LANGUAGES)
@click.option("--labelled", type=click.IntRange(1), default=100)
@click.option("--sentences", type=click.IntRange(1), default=2000, help="Most sentences to train on.")
@click.option(
    "--method", "methods", type=click.Choice(list(METHODS)), multiple=True, default=["crf", DEFAULT_METHOD]
)
@click.option("--threads", type=click.IntRange(1), default=1)
@click.option("--seed", type=click.IntRange(0), default=0)
def main(
    mirror: Path | None,
    languages: list[str],
    labelled: int,
    sentences: int,
    methods: list[str],
    threads: int,
    seed: int,
) -> None:
    splits = {name: split(read_corpus(name, mirror), labelled, sentences, seed) for name in languages}
    figures = [
        f"{unit} {name}" for unit in ("Token", "Sentence") for name in ("accuracy", "confidence", "ECE")
    ]
    click.echo("| " + " | ".join(["Corpus", "Method", *figures]) + " |")
    click.echo("|---|---|" + "--:|" * len(figures))
    for language, (training, held_out) in splits.items():
        for method in methods:
            tagger = Tagger(method, threads=threads, seed=seed)
            tagger.fit(training.sentences(), training.tag_names())
            cells = " | ".join(f"{100 * figure:.1f}" for figure in measure(tagger, held_out))
            click.echo(f"| {DATASETS[language].title} | `{method}` | {cells} |")


if __name__ == "__main__":
    main()
