"""The table of commands, and the one line that each failure ends with."""

import io
import os
import sys
import warnings
from collections.abc import Sequence
from pkgutil import resolve_name

import click

from prgraph.base.errors import PrgraphError
from prgraph.cli.options import as_flag
from prgraph.cli.terminal import one_line, show_warning
from prgraph.formats import InputWarning, options_spelt

# `--help` loads them all, so each imports the numerical libraries only as it runs.
COMMANDS = {
    "train": "prgraph.cli.train:train",
    "tag": "prgraph.cli.tag:tag",
    "eval": "prgraph.cli.evaluate:evaluate",
    "info": "prgraph.cli.info:info",
    "convert": "prgraph.cli.convert:convert",
    "label": "prgraph.cli.label:label",
    "ask": "prgraph.cli.ask:ask",
    "answer": "prgraph.cli.answer:answer",
    "export": "prgraph.cli.export:export",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return resolve_name(COMMANDS[cmd_name]) if cmd_name in COMMANDS else None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="prgraph", message="%(prog)s %(version)s")
def _prgraph() -> None:
    """Train a tagger from a few tagged sentences and raw text, and use it."""


def run(arguments: Sequence[str] | None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    # If it is closed, messages would otherwise end up among the results.
    sys.stderr = sys.stderr or io.StringIO()
    with warnings.catch_warnings(), options_spelt(as_flag):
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
        except click.Abort as abort:
            raise KeyboardInterrupt(*getattr(abort.__cause__, "args", ())) from None
        except PrgraphError as error:
            _fail(str(error))
        except OSError as error:
            _fail(f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error))
        except MemoryError:
            _fail("out of memory; try less raw text or fewer vectors")


def _fail(message: str, status: int = 1) -> None:
    try:
        if sys.stdout:
            sys.stdout.flush()
    except OSError:
        # Python would try again as it exits, and print a second message.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    click.echo("prgraph: error: " + one_line(message), err=True)
    sys.exit(status)
