"""`prgraph ask`."""

import re
import shlex
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import click

from prgraph.base.errors import InputError
from prgraph.cli import options
from prgraph.cli.output import check_output, replacing
from prgraph.formats.messages import count_of, warn
from prgraph.labelling.project import columns
from prgraph.labelling.project.aids import lent_columns
from prgraph.labelling.project.batches import hand_out, write_batch
from prgraph.labelling.project.database import StorageError
from prgraph.labelling.project.edits import sign_in
from prgraph.labelling.project.export import machine_filled
from prgraph.labelling.project.filled_sheets import still_out
from prgraph.labelling.project.learning import PAGE_QUEUE, Learner, in_turn, next_questions
from prgraph.labelling.project.log import OUT
from prgraph.labelling.project.sentence_sheets import write_sentence_sheet
from prgraph.labelling.project.state import State
from prgraph.labelling.project.store import Project

_QUESTIONS, _SENTENCES = 50, 10


@click.command()
@click.argument("path", metavar="PROJECT", type=options.FILE)
@click.option(
    "-n",
    "count",
    type=click.IntRange(min=1),
    metavar="N",
    help=f"How many.  [default: {_QUESTIONS} questions, or {_SENTENCES} sentences]",
)
@click.option("--sentences", "is_whole", is_flag=True, help="Whole sentences, with every column.")
@click.option("--only", metavar="NUMBERS", help="These sentences, finished or not, as in 3,10-12.")
@click.option("-o", "--output", required=True, metavar="SHEET", help="The .xlsx or .csv file to write.")
@options.author
@options.force
@options.threads
def ask(
    path: str, count: int | None, is_whole: bool, only: str | None, output: str, author: str, threads: int
) -> None:
    """Write PROJECT's most useful questions, or whole sentences, to a spreadsheet."""
    if Path(output).suffix.lower() not in (".xlsx", ".csv"):
        raise InputError(f"{output}: questions go to a spreadsheet; name it .xlsx or .csv")
    check_output(output, [path])
    with Project(path) as project:
        if not author and len(project.whole().team.names) > 1:
            raise InputError(f"{path}: several annotators share it; say who is asked with --as")
        sign_in(project, author)
        withdrawn = still_out(output, project, state := project.state())
        state = replace(state, given={**state.given, OUT: dict.fromkeys(state.handed_out - withdrawn)})
        learner = Learner(project, threads)
        if is_whole or only is not None:
            numbers = (
                _unfinished(state, learner)[: count or _SENTENCES]
                if only is None
                else _listed(only, state)[:count]
            )
            if not numbers:
                raise InputError(
                    f"{path}: every sentence is finished or handed out; to correct some, add --only"
                )
            filled = machine_filled(project, state, numbers, learner, lent_columns(project))
            sentences = dict(zip(numbers, filled, strict=True))
            write = partial(write_sentence_sheet, sentences=sentences)
            words = [word for number in numbers for word in state.text.lines[number].ids]
            what, task = count_of(len(numbers), "sentence"), "Correct them, write ok under 'done' in each"
        else:
            count = count or _QUESTIONS
            # The page keeps its next questions, as far as the text has others to give.
            spare = max(0, sum(map(len, state.tokens)) - len(state.settled) - count)
            reserved = [each[:2] for each in project.queue(state)[: min(PAGE_QUEUE, spare)]]
            if not (questions := next_questions(learner.taught(state), state, count, reserved)):
                cause = "every word has been answered, skipped or handed out"
                raise InputError(f"{path}: {cause}; there is nothing to ask")
            write, words = (
                partial(write_batch, questions=questions),
                [state.text.id(*each[:2]) for each in questions],
            )
            what, task = count_of(len(questions), "question"), "Fill in the column 'tag'"
        with replacing(output) as temporary:
            write(temporary, project, state=state)
        try:
            project.record(partial(hand_out, words, what, withdrawn=[state.text.id(*at) for at in withdrawn]))
        except StorageError as error:  # Asking works on a read-only project too.
            warn(f"{error}; these questions may be asked again")
        click.echo(f"Wrote {what} to {output}")
        if withdrawn:
            click.echo("They take the place of those that it held. For more questions, give another name.")
        command = ["prgraph", "answer", path, output, *(["--as", author] if author else [])]
        click.echo(f"{task}, then run: {shlex.join(command)}")
        if estimate := learner.taught(state).estimate():
            interval = f"{estimate.low:.0%} to {estimate.high:.0%}"
            click.echo(f"Estimated accuracy of the machine tags so far: {estimate.accuracy:.0%} ({interval})")
            with suppress(StorageError):
                project.add_estimate(len(state.answers), estimate.accuracy, estimate.low, estimate.high)


def _unfinished(state: State, learner: Learner) -> list[int]:
    """The sentences that lack a value in any column, the most useful first."""
    done = state.finished.intersection(
        *(state.whole(state.cells.get(name, ())) for name in columns.held(state))
    )
    out = Counter(number for number, _ in state.handed_out)
    ranked = dict.fromkeys(
        [*learner.taught(state).suggest_sentences(len(state.tokens)), *range(len(state.tokens))]
    )
    return in_turn([n for n in ranked if n not in done and out[n] < len(state.tokens[n])], state, done)


def _listed(typed: str, state: State) -> list[int]:
    numbers: list[int] = []
    for part in typed.split(","):
        found = re.fullmatch(r"\s*([0-9]{1,9})\s*(?:[-–]\s*([0-9]{1,9})\s*)?", part)
        if not (found and 0 < int(found[1]) <= int(found[2] or found[1]) <= len(state.tokens)):
            raise InputError(
                f"--only takes sentences from 1 to {len(state.tokens):,}, as in 3,10-12, not {part!r}"
            )
        numbers += range(int(found[1]) - 1, int(found[2] or found[1]))
    return list(dict.fromkeys(numbers))
