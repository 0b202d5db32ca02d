"""`prgraph tag`."""

import gc
from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any

import click

from prgraph.cli import options
from prgraph.cli.model import open_model
from prgraph.cli.output import check_output, is_same_file, output_format, write_output
from prgraph.formats import Sentence
from prgraph.formats.annotations import known_values
from prgraph.formats.messages import error_at
from prgraph.formats.table_writer import spooled, within_a_sheet


@click.command()
@click.argument("model", type=options.FILE)
@click.argument("file", type=options.FILE_OR_STDIN)
@options.output
@options.to
@click.option("--confidence", is_flag=True, help="Add the probability of each tag, head and sentence.")
@click.option("--keep-tags", is_flag=True, help="Keep the tags in FILE and fill only the gaps.")
@options.lexicon
@options.reading
@options.tokenizing
@options.threads
def tag(
    model: str,
    file: str,
    output: str,
    to: str | None,
    confidence: bool,
    keep_tags: bool,
    lexicon: str | None,
    threads: int,
    **reading: Any,
) -> None:
    """Tag the sentences in FILE with MODEL."""
    check_output(output, [model, lexicon], in_place := is_same_file(output, file))
    to = output_format(to, output)
    pipeline, reading = open_model(model, threads, lexicon, reading)
    gc.freeze()  # Else the collector would go through the model again and again.
    sentences = pipeline.splitting.read(file, **reading)
    if in_place and not keep_tags:
        sentences = (_untagged(sentence, pipeline.columns[1:]) for sentence in sentences)
    # Reading is quick, so a text too long for a workbook is refused before any of it is tagged.
    with spooled(within_a_sheet(sentences)) if to == "xlsx" else nullcontext(sentences) as read:
        tagged = pipeline.annotate(read, keep_tags, confidence)
        to, predicted = to or ("conllu" if pipeline.columns else None), ["tag", *pipeline.columns[1:]]
        write_output(tagged, output, to, reading["column"], in_place, "tagging", predicted)


def _untagged(sentence: Sentence, columns: Sequence[str]) -> Sentence:
    if any(sentence.tags) or any(any(known_values([sentence], name)[0]) for name in columns):
        cause = (
            "tagging in place would replace this sentence's labels; add --keep-tags, or write to another file"
        )
        raise error_at(sentence.file, sentence.line, cause)
    return sentence
