"""`prgraph tag`."""

import click

from prgraph.cli import options
from prgraph.cli.output import check_output, is_same_file, open_output, output_format
from prgraph.cli.tagging import load_tagger, tag_column, tag_sentences
from prgraph.cli.terminal import counted
from prgraph.formats import Sentence, read_sentences, write_sentences
from prgraph.formats.lines import error_at


@click.command()
@click.argument("model", type=options.FILE)
@click.argument("file", type=options.FILE_OR_STDIN)
@options.output
@options.to
@click.option("--confidence", is_flag=True, help="Add the probability of each tag and of each sentence.")
@click.option("--keep-tags", is_flag=True, help="Keep the tags in FILE and fill only the gaps.")
@options.lexicon
@options.format
@options.encoding
@options.model_column
@options.tokenize
@options.threads
def tag(
    model: str,
    file: str,
    output: str,
    to: str | None,
    confidence: bool,
    keep_tags: bool,
    lexicon: str | None,
    format: str | None,
    encoding: str,
    column: str | None,
    tokenize: bool,
    threads: int,
) -> None:
    """Tag the sentences in FILE with MODEL."""
    check_output(output, [model, lexicon])
    to = output_format(to, output)
    tagger = load_tagger(model, threads, lexicon, encoding)
    column = tag_column(tagger, column)
    sentences = read_sentences(file, format, encoding, column, tokenize)
    if is_same_file(output, file) and not keep_tags:
        sentences = map(_untagged, sentences)
    tagged = tag_sentences(tagger, sentences, keep_tags, confidence)
    with open_output(output) as stream:
        # A bar would break up the sentences if they go to the same terminal.
        shown = tagged if stream.isatty() else counted(tagged, "tagging")
        write_sentences(shown, stream, to, column, warn_of_losses=True)


def _untagged(sentence: Sentence) -> Sentence:
    if any(sentence.tags):
        cause = (
            "tagging in place would replace this sentence's tags; add --keep-tags, or write to another file"
        )
        raise error_at(sentence.file, sentence.line, cause)
    return sentence
