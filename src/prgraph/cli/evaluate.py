"""`prgraph eval`."""

import json
from typing import Any

import click

from prgraph.base.errors import InputError
from prgraph.cli import options
from prgraph.cli.model import open_model
from prgraph.cli.output import check_output, open_output
from prgraph.cli.report import format_report
from prgraph.cli.training_data import no_tags_error, reading_tags, tagset_of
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
    check_output("-")
    pipeline, reading = open_model(model, threads, lexicon, reading)
    if tokenize and not pipeline.columns:
        raise InputError(f"{model}: --tokenize scores only a model that was trained with --predict")
    with reading_tags():
        sentences = list(pipeline.splitting.read(gold, **reading))
    if not (tags := tagset_of(sentences)):
        raise no_tags_error(sentences, reading["column"])
    if unknown := sorted(tags.difference(pipeline.tags.tagset)):
        listed = " ".join(unknown[:10]) + (" ..." if len(unknown) > 10 else "")
        warn(f"{sentences[0].file}: tags that the model never gives: {listed}")
    report = pipeline.score(sentences, tokenize)
    text = json.dumps(report, ensure_ascii=False, indent=2) if as_json else format_report(report)
    with open_output("-") as stream:
        print(text, file=stream)
