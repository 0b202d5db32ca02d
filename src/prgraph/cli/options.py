"""Arguments and options that several commands share."""

import click

from prgraph.formats import INPUT_FORMATS, OUTPUT_FORMATS

FILE = click.Path(exists=True, dir_okay=False)
FILE_OR_STDIN = click.Path(exists=True, dir_okay=False, allow_dash=True)
INPUT_FORMAT = click.Choice(INPUT_FORMATS, case_sensitive=False)
COLUMN = click.Choice(["upos", "xpos"], case_sensitive=False)

format = click.option("--format", type=INPUT_FORMAT, help="Format of the input.  [default: by its extension]")
encoding = click.option(
    "--encoding", default="utf-8", show_default=True, metavar="NAME", help="Encoding of the input files."
)
tokenize = click.option(
    "--tokenize", is_flag=True, help="Split plain text into sentences, words and punctuation."
)
column = click.option(
    "--column", type=COLUMN, default="upos", show_default=True, help="CoNLL column that holds the tags."
)
model_column = click.option(
    "--column", type=COLUMN, help="CoNLL column that holds the tags.  [default: as in training]"
)
lexicon = click.option("--lexicon", type=FILE, help="A word on each line, then the tags that it may take.")
threads = click.option(
    "--threads", type=click.IntRange(min=1), default=1, show_default=True, metavar="N", help="Threads to use."
)
output = click.option(
    "-o", "--output", default="-", metavar="FILE", help="Write here, not to standard output."
)
to = click.option(
    "--to",
    type=click.Choice(OUTPUT_FORMATS, case_sensitive=False),
    help="Format of the output.  [default: by its extension, else like the input]",
)
