"""`prgraph ask`."""

import shlex
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import click

from prgraph.base.errors import InputError
from prgraph.cli import options
from prgraph.cli.output import check_output, replacing
from prgraph.formats.messages import count_of, warn
from prgraph.labelling.project.batches import hand_out, still_out, write_batch
from prgraph.labelling.project.database import StorageError
from prgraph.labelling.project.learning import PAGE_QUEUE, Learner, next_questions
from prgraph.labelling.project.store import Project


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
        withdrawn = still_out(output, project, state := project.state())
        state = replace(state, handed_out=state.handed_out - withdrawn)
        labeller = Learner(threads).taught(state)
        # The page keeps its next questions, as far as the text has others to give.
        spare = max(0, sum(map(len, state.tokens)) - len(state.settled) - count)
        reserved = [each[:2] for each in project.queue()[: min(PAGE_QUEUE, spare)]]
        if not (questions := next_questions(labeller, state, count, reserved)):
            cause = "every word has been answered, skipped or handed out"
            raise InputError(f"{path}: {cause}; there is nothing to ask")
        with replacing(output) as temporary:
            write_batch(temporary, project, questions, state)
        try:
            project.record(partial(hand_out, questions, withdrawn=withdrawn))
        except StorageError as error:  # Asking works on a read-only project too.
            warn(f"{error}; these questions may be asked again")
        click.echo(f"Wrote {count_of(len(questions), 'question')} to {output}")
        if withdrawn:
            click.echo("They take the place of those that it held. For more questions, give another name.")
        click.echo(f"Fill in the column 'tag', then run: {shlex.join(['prgraph', 'answer', path, output])}")
        if estimate := labeller.estimate():
            interval = f"{estimate.low:.0%} to {estimate.high:.0%}"
            click.echo(f"Estimated accuracy of the machine tags so far: {estimate.accuracy:.0%} ({interval})")
            with suppress(StorageError):
                project.add_estimate(len(state.answers), estimate.accuracy, estimate.low, estimate.high)
