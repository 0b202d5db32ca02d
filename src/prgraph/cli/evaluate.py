"""`prgraph eval`."""

import json
import warnings

import click

from prgraph.cli import options
from prgraph.cli.report import build_report, format_report
from prgraph.cli.tagging import load_tagger, tag_column, tag_sentences
from prgraph.cli.terminal import counted
from prgraph.cli.training_data import no_tags_error
from prgraph.corpus import normalise
from prgraph.formats import InputWarning, read_sentences


@click.command("eval")
@click.argument("model", type=options.FILE)
@click.argument("gold", type=options.FILE_OR_STDIN)
@click.option("--json", "as_json", is_flag=True, help="Print the scores as JSON.")
@options.lexicon
@options.format
@options.encoding
@options.model_column
@options.threads
def evaluate(
    model: str,
    gold: str,
    as_json: bool,
    lexicon: str | None,
    format: str | None,
    encoding: str,
    column: str | None,
    threads: int,
) -> None:
    """Score MODEL against the tags in GOLD."""
    tagger = load_tagger(model, threads, lexicon, encoding)
    column = tag_column(tagger, column)
    sentences = list(read_sentences(gold, format, encoding, column))
    tags = {normalise(tag) for sentence in sentences for tag in sentence.tags if tag is not None}
    if not tags:
        raise no_tags_error(sentences[0], column)
    if unknown := sorted(tags.difference(tagger.classes_)):
        listed = " ".join(unknown[:10]) + (" ..." if len(unknown) > 10 else "")
        warnings.warn(
            f"{sentences[0].file}: tags that the model never gives: {listed}", InputWarning, stacklevel=1
        )
    tagged = counted(tag_sentences(tagger, sentences), "tagging")
    predicted = [[str(tag) for tag in sentence.tags] for sentence in tagged]
    report = build_report(sentences, predicted, tagger.labelled_words_)
    click.echo(json.dumps(report, ensure_ascii=False, indent=2) if as_json else format_report(report))
