"""The `prgraph` command. The tagger is imported only by the commands that need it, as it is slow to load."""

import sys
from collections.abc import Sequence

from prgraph.cli.interrupts import reliable_interrupts, signal_of


def main(arguments: Sequence[str] | None = None) -> None:
    """Run the command. Every failure that a user can act on ends as one line on standard error."""
    try:
        with reliable_interrupts():
            # Imported here, so that Ctrl-C is also clean while the libraries load.
            from prgraph.cli.commands import run

            run(arguments)
    except KeyboardInterrupt as interrupt:
        print("prgraph: error: interrupted", file=sys.stderr)
        sys.exit(128 + signal_of(interrupt))  # What a shell reports for a signal.
