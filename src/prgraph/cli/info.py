"""`prgraph info`."""

import click

from prgraph.base.characters import printable
from prgraph.cli import options
from prgraph.cli.report import describe_related


@click.command()
@click.argument("model", type=options.FILE)
def info(model: str) -> None:
    """Say what MODEL gives, and what it was trained from."""
    from prgraph.api.pipeline import Pipeline

    pipeline = Pipeline.load(model)
    settings = ", ".join(f"{name} {value}" for name, value in pipeline.tags.parameters.items())
    click.echo(f"Settings:   {printable(settings)}\nTags:       {printable(' '.join(pipeline.tags.tagset))}")
    if pipeline.columns:
        click.echo(f"Columns:    {' '.join(pipeline.columns).upper()}")
    if pipeline.related:
        click.echo(describe_related(pipeline.related))
