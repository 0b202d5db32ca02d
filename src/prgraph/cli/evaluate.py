"""`prgraph eval`."""

import json
from dataclasses import replace
from typing import Any

import click

from prgraph.base.errors import InputError
from prgraph.cli import options
from prgraph.cli.output import check_output, open_output
from prgraph.cli.tagging import as_in_training, check_column, load_tagger, tag_sentences
from prgraph.cli.terminal import counted
from prgraph.cli.training_data import no_tags_error, reading_tags, tagset_of
from prgraph.formats import read_sentences
from prgraph.formats.messages import warn


@click.command("eval")
@click.argument("model", type=options.FILE)
@click.argument("gold", type=options.FILE_OR_STDIN)
@click.option("--json", "as_json", is_flag=True, help="Print the scores as JSON.")
@click.option(
    "--tokenize", is_flag=True, help="Score the columns from GOLD's running text, not from its words."
)
@options.lexicon
@options.reading
@options.threads
def evaluate(
    model: str, gold: str, as_json: bool, tokenize: bool, lexicon: str | None, threads: int, **reading: Any
) -> None:
    """Score MODEL against the tags in GOLD."""
    from prgraph.cli.report import build_report, format_report

    check_output("-")
    tagger, annotator = load_tagger(model, threads, lexicon, reading["encoding"])
    reading = as_in_training(tagger) | options.given(reading)
    check_column(annotator, reading["column"])
    if tokenize and not annotator:
        raise InputError(f"{model}: --tokenize scores only a model that was trained with --predict")
    with reading_tags():
        sentences = list(read_sentences(gold, **reading))
    if not (tags := tagset_of(sentences)):
        raise no_tags_error(sentences, reading["column"])
    if unknown := sorted(tags.difference(tagger.classes_)):
        listed = " ".join(unknown[:10]) + (" ..." if len(unknown) > 10 else "")
        warn(f"{sentences[0].file}: tags that the model never gives: {listed}")
    unmarked = (replace(sentence, machine_tags=[]) for sentence in sentences)
    tagged = counted(tag_sentences(tagger, unmarked), "tagging")
    predicted = [[str(tag) for tag in sentence.tags] for sentence in tagged]
    report = build_report(sentences, predicted, tagger.labelled_words_)
    if annotator:
        report["columns"] = annotator.score(sentences, tokenize)
    with open_output("-") as stream:
        print(
            json.dumps(report, ensure_ascii=False, indent=2) if as_json else format_report(report),
            file=stream,
        )
