"""`prgraph convert`."""

import click

from prgraph.cli import options
from prgraph.cli.output import check_output, open_output, output_format
from prgraph.cli.terminal import counted
from prgraph.formats import read_sentences, write_sentences


@click.command()
@click.argument("file", type=options.FILE_OR_STDIN)
@options.to
@options.output
@options.format
@options.encoding
@options.column
@options.tokenize
def convert(
    file: str, to: str | None, output: str, format: str | None, encoding: str, column: str, tokenize: bool
) -> None:
    """Write FILE in another format.

    A warning lists whatever the new format has no place for.
    """
    check_output(output)
    to = output_format(to, output)
    sentences = read_sentences(file, format, encoding, column, tokenize)
    with open_output(output) as stream:
        write_sentences(counted(sentences, "converting"), stream, to, column, warn_of_losses=True)
