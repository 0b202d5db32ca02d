"""Arguments and options that several commands share, and their spelling in messages."""

from collections.abc import Callable
from typing import Any

import click

from prgraph.cli.guard import force
from prgraph.formats import INPUT_FORMATS, OUTPUT_FORMATS

FILE = click.Path(exists=True, dir_okay=False)
FILE_OR_STDIN = click.Path(exists=True, dir_okay=False, allow_dash=True)
INPUT_FORMAT = click.Choice(INPUT_FORMATS, case_sensitive=False)
COLUMN_METAVAR = "N|NAME"

_READING = [
    click.option("--format", type=INPUT_FORMAT, help="Format of the input.  [default: by its extension]"),
    click.option(
        "--encoding", default="utf-8", show_default=True, metavar="NAME", help="Encoding of the input files."
    ),
    click.option(
        "--column",
        type=click.Choice(["upos", "xpos"], case_sensitive=False),
        help="CoNLL column that holds the tags.  [default: a model's own, else upos]",
    ),
    click.option("--token-column", metavar=COLUMN_METAVAR, help="Column with the tokens, by number or name."),
    click.option("--tag-column", metavar=COLUMN_METAVAR, help="Column with the tags, by number or name."),
]
_TOKENIZING = [
    click.option(
        "--tokenize", is_flag=True, help="Plain text is running text: split it into sentences and words."
    ),
    click.option("--language", metavar="CODE", help="Language of the running text, such as de or pt-BR."),
    click.option(
        "--letters", metavar="MARKS", help='Marks that its alphabet uses as letters, such as "\':".'
    ),
]


def _together(options: list[Callable[[Any], Any]]) -> Callable[[Any], Any]:
    def decorate(command: Any) -> Any:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


# These are named like the keywords of `read_sentences`, so a command can pass them on as they come.
reading = _together(_READING)
tokenizing = _together(_TOKENIZING)
lexicon = click.option("--lexicon", type=FILE, help="A word on each line, then the tags that it may take.")
related = click.option(
    "--related",
    multiple=True,
    type=FILE,
    help="A treebank of a related language, for a head start. Repeat for more files.",
)
threads = click.option(
    "--threads", type=click.IntRange(min=1), default=1, show_default=True, metavar="N", help="Threads to use."
)
replace = click.option(
    "--replace",
    is_flag=True,
    help="Where a file contradicts an answer that it has not seen, take the file's.",
)
author = click.option(
    "--as", "author", default="", metavar="NAME", help="The annotator, where several share the project."
)
output = _together(
    [
        click.option(
            "-o", "--output", default="-", metavar="FILE", help="Write here, not to standard output."
        ),
        force,
    ]
)
to = click.option(
    "--to",
    type=click.Choice(OUTPUT_FORMATS, case_sensitive=False),
    help="Format of the output.  [default: by its extension, else like the input]",
)


def given(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def as_flag(name: str, value: object) -> str | None:
    """Spell an option for a message, if the running command has it and it is not set so already."""
    context = click.get_current_context(silent=True)
    if context is None or context.params.get(name, value) == value:
        return None
    flag = "--" + name.replace("_", "-")
    return flag if value is ... or value is True else f"{flag} {value}"
