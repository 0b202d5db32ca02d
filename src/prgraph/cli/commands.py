"""The group of commands, and the one line that each failure ends with."""

import io
import sys
import warnings
from collections.abc import Sequence

import click

from prgraph.cli.convert import convert
from prgraph.cli.evaluate import evaluate
from prgraph.cli.tag import tag
from prgraph.cli.terminal import show_warning
from prgraph.cli.train import train
from prgraph.errors import PrgraphError
from prgraph.formats import InputWarning


@click.group(
    commands=[train, tag, evaluate, convert], context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(package_name="prgraph", message="%(prog)s %(version)s")
def _prgraph() -> None:
    """Train a tagger from a few tagged sentences and raw text, and use it."""


def run(arguments: Sequence[str] | None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    with warnings.catch_warnings():
        warnings.showwarning = show_warning
        warnings.simplefilter("default", InputWarning)
        try:
            # Click itself ends quietly when the reader of standard output has gone.
            _prgraph.main(arguments, prog_name="prgraph", standalone_mode=False)
        except click.exceptions.NoArgsIsHelpError as error:
            error.show()
            sys.exit(error.exit_code)
        except click.ClickException as error:
            _fail(error.format_message(), error.exit_code)
        except click.Abort:
            raise KeyboardInterrupt from None
        except PrgraphError as error:
            _fail(str(error))
        except OSError as error:
            _fail(f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error))
        except MemoryError:
            _fail("out of memory; try less raw text or fewer vectors")


def _fail(message: str, status: int = 1) -> None:
    click.echo("prgraph: error: " + " ".join(line.strip() for line in message.splitlines()), err=True)
    sys.exit(status)
