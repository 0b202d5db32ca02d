"""`prgraph export`."""

from pathlib import Path

import click

from prgraph.cli import options
from prgraph.cli.output import check_output, output_format, replacing, write_output
from prgraph.formats import OUTPUT_FORMATS
from prgraph.formats.lines import is_compressed
from prgraph.formats.messages import count_of, warn
from prgraph.labelling.project.export import PARTS, exported, trained, treebank_files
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
@click.option("--split", is_flag=True, help="The finished sentences, as NAME-train, NAME-dev and NAME-test.")
@click.option("--model", is_flag=True, help="The trained model, not the text.  [default: for NAME.model]")
@options.threads
def export(
    path: str,
    output: str,
    to: str | None,
    checked: bool,
    complete: bool,
    split: bool,
    model: bool,
    threads: int,
) -> None:
    """Write PROJECT's text, with machine tags marked as such, or its model."""
    model = model or Path(output).suffix.lower() == ".model"
    if model and (to or complete or split):
        raise click.UsageError("--to, --complete and --split are for text, not for a model")
    if model and output == "-":
        raise click.UsageError("a model cannot go to standard output; give -o a file name")
    if split:
        return _split(path, output, output_format(to, output) or "conllu")
    check_output(output, [path], is_model=model)
    with Project(path) as project:
        if model:
            fitted = trained(project, threads)
            with replacing(output, by_model=True) as temporary:
                fitted.save(temporary)
        else:
            to = output_format(to, output) or "conllu"
            write_output(exported(project, to, checked, complete, threads), output, to, project.column)


def _split(path: str, output: str, to: str) -> None:
    if output == "-":
        raise click.UsageError("--split writes several files; give -o a name such as xx_name-ud.conllu")
    ending = "".join(Path(output).suffixes[-1 - is_compressed(output) :])
    names = {part: f"{output.removesuffix(ending)}-{part}{ending or '.' + to}" for part in PARTS}
    for name in names.values():
        check_output(name, [path])
    with Project(path) as project:
        parts, total = treebank_files(project, to), len(project.whole().tokens)
        for part, name in names.items():
            if part in parts:
                write_output(parts[part], name, to, project.column)
                click.echo(f"Wrote {count_of(len(parts[part]), 'sentence')} to {name}")
            else:
                stale = "; the file that is there is out of date" * Path(name).exists()
                warn(f"{name}: not written, as none of its sentences is finished{stale}")
    if left := total - sum(map(len, parts.values())):
        click.echo(f"Left out as unfinished: {count_of(left, 'sentence')}")
