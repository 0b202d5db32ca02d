"""`prgraph ask`."""

import shlex
from contextlib import suppress
from pathlib import Path

import click

from prgraph.base.errors import InputError
from prgraph.cli import options
from prgraph.cli.output import check_output, replacing
from prgraph.formats.messages import count_of
from prgraph.labelling.project.batches import write_batch
from prgraph.labelling.project.learning import Learner, next_questions
from prgraph.labelling.project.store import Project, StorageError


@click.command()
@click.argument("path", metavar="PROJECT", type=options.FILE)
@click.option(
    "-n", "count", type=click.IntRange(min=1), default=50, metavar="N", help="How many.  [default: 50]"
)
@click.option("-o", "--output", required=True, metavar="SHEET", help="The .xlsx or .csv file to write.")
@options.force
@options.threads
def ask(path: str, count: int, output: str, threads: int) -> None:
    """Write PROJECT's most useful questions to a spreadsheet."""
    if Path(output).suffix.lower() not in (".xlsx", ".csv"):
        raise InputError(f"{output}: questions go to a spreadsheet; name it .xlsx or .csv")
    check_output(output, [path])
    with Project(path) as project:
        state = project.state()
        labeller = Learner(threads).taught(state)
        if not (questions := next_questions(labeller, state, count)):
            raise InputError(f"{path}: every word has been answered or skipped; there is nothing to ask")
        with replacing(output) as temporary:
            write_batch(temporary, project, questions, state)
        click.echo(f"Wrote {count_of(len(questions), 'question')} to {output}")
        click.echo(f"Fill in the column 'tag', then run: {shlex.join(['prgraph', 'answer', path, output])}")
        if estimate := labeller.estimate():
            interval = f"{estimate.low:.0%} to {estimate.high:.0%}"
            click.echo(f"Estimated accuracy of the machine tags so far: {estimate.accuracy:.0%} ({interval})")
            with suppress(StorageError):  # Asking works on a read-only project too.
                project.add_estimate(len(state.answers), estimate.accuracy, estimate.low, estimate.high)
