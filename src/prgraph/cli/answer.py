"""`prgraph answer`."""

import click

from prgraph.base.errors import InputError
from prgraph.cli import guard, options
from prgraph.formats.messages import count_of, warn
from prgraph.labelling.project.edits import sign_in
from prgraph.labelling.project.filled_sheets import FilledSheets
from prgraph.labelling.project.store import Project


@click.command()
@click.argument("path", metavar="PROJECT", type=options.FILE)
@click.argument("sheets", metavar="SHEET...", nargs=-1, required=True, type=options.FILE)
@click.option(
    "--encoding", default="utf-8", show_default=True, metavar="NAME", help="Encoding of a CSV file."
)
@options.replace
@options.author
def answer(path: str, sheets: tuple[str, ...], encoding: str, replace: bool, author: str) -> None:
    """Take the answers in filled spreadsheets into PROJECT."""
    seals = [guard.seal_of(sheet, "ask") for sheet in sheets]
    with Project(path) as project:
        filled = FilledSheets(sheets, encoding, project, replace)
        whole = project.whole()
        asked = filled.handed_to(whole)
        if not author and len(asked) != 1 and len(whole.team.names) > 1:
            raise InputError(
                f"{sheets[0]}: several annotators share {path}; say whose answers these are with --as"
            )
        sign_in(project, author or ("".join(asked) if len(asked) == 1 else ""))
        state, intake = filled.take_in(), filled.intake
    if not (intake.stale or filled.has_other_columns):  # The project has it all, so `ask` may write over it.
        for sheet, seal in zip(sheets, seals, strict=True):
            guard.keep(sheet, seal)
    others = {
        "changed": len(intake.changed),
        "already known": intake.same,
        "corrected since and kept so": intake.outdated,
        "not taken in": len(intake.stale),
        "skipped": filled.skipped,
    }
    if not (intake.new or any(others.values())):
        cause = "the column 'tag' is empty; answers go there, and a suggestion alone is not one"
        if filled.has_sentences:
            cause = "no cell has changed; to accept a sentence as it is, write ok in its column 'done'"
        warn(f"{sheets[0]}: {cause}")
    others["left empty"] = filled.empty
    listed = "".join(f", {count:,} {name}" for name, count in others.items() if count)
    for line in intake.report():
        click.echo(line)
    click.echo(f"{count_of(intake.new, 'new answer')}{listed}; {path} now has {len(state.answers):,}")
