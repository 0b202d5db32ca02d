"""`prgraph label`."""

import shlex
import threading
import webbrowser
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

import click

from prgraph.base.errors import InputError
from prgraph.cli import options
from prgraph.cli.output import check_writable
from prgraph.cli.terminal import counted
from prgraph.formats import Sentence
from prgraph.formats.choices import Cut
from prgraph.formats.messages import count_of
from prgraph.formats.reading import read_file
from prgraph.formats.running_text import Passage
from prgraph.labelling.project.cutting import read_texts
from prgraph.labelling.project.store import Project
from prgraph.labelling.project.tagsets import listing, read_tagset
from prgraph.labelling.project.texts import add_texts, tags_used
from prgraph.splitting.component import Splitting


class _ManyTexts(click.Command):
    """One --text takes all the names after it, as a shell's `*` gives them. Click's options take one."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        spelt_out: list[str] = []
        for argument in args:
            if spelt_out[-2:-1] == ["--text"] and (argument == "-" or not argument.startswith("-")):
                spelt_out.append("--text")
            spelt_out += argument.split("=", 1) if argument.startswith("--text=") else [argument]
        return super().parse_args(ctx, spelt_out)


@click.command(cls=_ManyTexts)
@click.argument("path", metavar="PROJECT", type=click.Path(dir_okay=False))
@click.option(
    "--text",
    "files",
    multiple=True,
    type=options.FILE_OR_STDIN,
    metavar="FILE...",
    help="Text to add, in any format. Its checked tags count as answers.",
)
@click.option("--tags", metavar="TAGS", help="Tags to add: upos, a list such as N,V,X, or a file.")
@click.option("--ignore-tags", is_flag=True, help="Do not count the text's tags as answers.")
@options.reading
@options.tokenizing
@click.option(
    "--port", type=click.IntRange(0, 65535), metavar="N", help="Port of the page; 0 is any free one."
)
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
@options.threads
def label(
    path: str,
    files: tuple[str, ...],
    tags: str | None,
    ignore_tags: bool,
    port: int | None,
    no_browser: bool,
    threads: int,
    **reading: Any,
) -> None:
    """Open PROJECT's labelling page.

    With --text or --tags, create PROJECT or add to it instead.
    """
    if not (files or Path(path).exists()):
        raise InputError(f"{path}: there is no such project; to create it, add --text FILE --tags upos")
    if files or tags is not None:
        _add(path, files, tags, ignore_tags, options.given(reading))
        return

    from prgraph.labelling.page.server import serve

    def announce(address: str) -> None:
        click.echo(
            f"Labelling {path} at {address}\nEach answer is saved as you give it. Press Ctrl-C to stop."
        )
        if not no_browser:
            # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    with Project(path) as project:
        serve(project, port, threads, announce)


def _add(
    path: str, files: tuple[str, ...], tags: str | None, ignore_tags: bool, reading: dict[str, Any]
) -> None:
    check_writable(path, files)
    if path == "-":
        raise click.UsageError("a project cannot go to standard output; give it a file name")
    tagset = {} if tags is None else read_tagset(tags, reading["encoding"])

    language, letters = reading.pop("language", None), reading.pop("letters", "")

    def read(file: str, cut: Cut) -> Iterable[Sentence | Passage]:
        return counted(read_file(file, cut, **reading), "reading")

    if Path(path).exists():
        with Project(path) as project:
            if (column := reading.setdefault("column", project.column)) != project.column:
                raise InputError(
                    f"{path}: the project's tags are in {project.column.upper()}; leave out --column"
                )
            held = project.sources(range(len(project.state().tokens)))
            texts = read_texts(files, read, held, Splitting.of(language or project.language, (), letters))
            state = project.record(partial(add_texts, texts, tagset, column=column, ignore_tags=ignore_tags))
    else:
        column = reading.get("column", "upos")
        texts = read_texts(files, read, [], Splitting.of(language, (), letters))
        first = partial(add_texts, texts, tagset or tags_used(texts), column=column, ignore_tags=ignore_tags)
        with Project.create(path, first, column, language) as project:
            state = project.state()
    sizes = len(state.tokens), sum(map(len, state.tokens)), len(state.tags), len(state.answers)
    click.echo(f"{path} holds " + ", ".join(map(count_of, sizes, ("sentence", "token", "tag", "answer"))))
    click.echo(f"Its tags: {listing(state.tags)}")
    if state.cells:
        click.echo(f"Its other columns: {' '.join(state.cells).upper()}")
    click.echo(f"Open its page with: prgraph label {shlex.quote(path)}")
