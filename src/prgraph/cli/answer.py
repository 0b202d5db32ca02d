"""`prgraph answer`."""

import click

from prgraph.cli import guard, options
from prgraph.formats.messages import count_of, warn
from prgraph.labelling.project.batches import FilledSheets
from prgraph.labelling.project.store import Project


@click.command()
@click.argument("path", metavar="PROJECT", type=options.FILE)
@click.argument("sheets", metavar="SHEET...", nargs=-1, required=True, type=options.FILE)
@click.option(
    "--encoding", default="utf-8", show_default=True, metavar="NAME", help="Encoding of a CSV file."
)
def answer(path: str, sheets: tuple[str, ...], encoding: str) -> None:
    """Take the answers in filled spreadsheets into PROJECT."""
    seals = [guard.seal_of(sheet, "ask") for sheet in sheets]
    with Project(path) as project:
        batches = FilledSheets(sheets, encoding, project)
        state = project.record(batches)
    if not batches.outdated:  # The project has all their answers, so `ask` may write over them.
        for sheet, seal in zip(sheets, seals, strict=True):
            guard.keep(sheet, seal)
    others = {
        "changed": batches.changed,
        "already known": batches.same,
        "corrected since and kept so": batches.outdated,
        "skipped": batches.skipped,
        "left empty": batches.empty,
    }
    listed = "".join(f", {count:,} {name}" for name, count in others.items() if count)
    click.echo(f"{count_of(batches.new, 'new answer')}{listed}; {path} now has {len(state.answers):,}")
    if not (batches.new or batches.changed or batches.same or batches.outdated or batches.skipped):
        warn(f"{sheets[0]}: the column 'tag' is empty; answers go there, and a suggestion alone is not one")
