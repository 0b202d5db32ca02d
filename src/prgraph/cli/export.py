"""`prgraph export`."""

from pathlib import Path

import click

from prgraph.cli import options
from prgraph.cli.output import check_output, output_format, replacing, write_output
from prgraph.formats import OUTPUT_FORMATS
from prgraph.labelling.project.export import exported, trained
from prgraph.labelling.project.store import Project


@click.command()
@click.argument("path", metavar="PROJECT", type=options.FILE)
@options.output
@click.option(
    "--to",
    type=click.Choice(OUTPUT_FORMATS, case_sensitive=False),
    help="Format of the output.  [default: by its extension, else conllu]",
)
@click.option("--checked", is_flag=True, help="Only checked tags, with gaps in place of machine tags.")
@click.option("--complete", is_flag=True, help="Only the sentences in which every tag is checked.")
@click.option("--model", is_flag=True, help="The trained model, not the text.  [default: for NAME.model]")
@options.threads
def export(
    path: str, output: str, to: str | None, checked: bool, complete: bool, model: bool, threads: int
) -> None:
    """Write PROJECT's text, with machine tags marked as such, or its model."""
    model = model or Path(output).suffix.lower() == ".model"
    if model and (to or complete):
        raise click.UsageError("--to and --complete are for text, not for a model")
    if model and output == "-":
        raise click.UsageError("a model cannot go to standard output; give -o a file name")
    check_output(output, [path], is_model=model)
    with Project(path) as project:
        if model:
            fitted = trained(project, threads)
            with replacing(output, by_model=True) as temporary:
                fitted.save(temporary)
        else:
            to = output_format(to, output) or "conllu"
            write_output(exported(project, to, checked, complete, threads), output, to, project.column)
