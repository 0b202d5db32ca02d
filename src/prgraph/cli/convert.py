"""`prgraph convert`."""

from typing import Any

import click

from prgraph.cli import options
from prgraph.cli.output import check_output, is_same_file, output_format, write_output
from prgraph.splitting.reading import read_sentences


@click.command()
@click.argument("file", type=options.FILE_OR_STDIN)
@options.to
@options.output
@options.reading
@options.tokenizing
def convert(file: str, to: str | None, output: str, **reading: Any) -> None:
    """Write FILE in another format.

    A warning lists whatever the new format has no place for.
    """
    check_output(output, in_place=(in_place := is_same_file(output, file)))
    to = output_format(to, output)
    sentences = read_sentences(file, **options.given(reading))
    write_output(sentences, output, to, reading["column"] or "upos", in_place, "converting")
