"""`prgraph label`."""

import shlex
import threading
import webbrowser
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

import click

from prgraph.base.characters import printable
from prgraph.base.errors import InputError
from prgraph.cli import options
from prgraph.cli.output import check_writable
from prgraph.cli.terminal import counted
from prgraph.cli.training_data import read_related
from prgraph.formats import Sentence, check_tags
from prgraph.formats.choices import Cut
from prgraph.formats.messages import count_of, error_at, warn
from prgraph.formats.reading import read_file
from prgraph.formats.running_text import Passage
from prgraph.labelling.project.aids import ENCODER, RELATED, packed
from prgraph.labelling.project.columns import unchecked
from prgraph.labelling.project.cutting import read_texts
from prgraph.labelling.project.edits import share_out, sign_in
from prgraph.labelling.project.intake import Intake
from prgraph.labelling.project.learning import can_learn
from prgraph.labelling.project.store import Project
from prgraph.labelling.project.tagsets import listing, read_tagset
from prgraph.labelling.project.team import USUAL_OVERLAP, Team, annotator_name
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
@click.option("--trust-tags", is_flag=True, help="Count a tagger's output as answers: it has been checked.")
@options.related
@click.option("--encoder", metavar="NAME", help="A pretrained encoder's name or folder.")
@click.option("--unaided", is_flag=True, help="Stop using the related treebanks and the encoder.")
@options.replace
@options.author
@click.option("--annotators", metavar="NAMES", help="Share the text out among these, as in A,B.")
@click.option(
    "--overlap",
    type=click.IntRange(0, 100),
    metavar="PERCENT",
    help=f"The share that all annotators answer, blind.  [default: {USUAL_OVERLAP}]",
)
@click.option(
    "--merge", "copies", multiple=True, type=options.FILE, metavar="COPY", help="Take in a copy's work."
)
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
    trust_tags: bool,
    related: tuple[str, ...],
    encoder: str | None,
    unaided: bool,
    replace: bool,
    author: str,
    annotators: str | None,
    overlap: int | None,
    copies: tuple[str, ...],
    port: int | None,
    no_browser: bool,
    threads: int,
    **reading: Any,
) -> None:
    """Open PROJECT's labelling page.

    With any option that adds to PROJECT or changes it, such as --text, do that instead.
    """
    if ignore_tags and trust_tags:
        raise click.UsageError("give only one of --ignore-tags and --trust-tags")
    if not (files or Path(path).exists()):
        raise InputError(f"{path}: there is no such project; to create it, add --text FILE --tags upos")
    author, names = author and annotator_name(author), None
    if annotators is not None:
        names = [annotator_name(name) for name in annotators.split(",") if name.strip()]
    is_added, is_shared = bool(files) or tags is not None, names is not None or overlap is not None
    aids = _aids(path, related, encoder, unaided, reading["column"])
    if is_added:
        _add(path, files, tags, ignore_tags, trust_tags, Intake(replace), author, options.given(reading))
    if is_shared or copies or aids:
        with Project(path, author=author) as project:
            for name, (content, message) in aids.items():
                project.set_aid(name, content)
                click.echo(printable(message))
            if related and not can_learn(project, project.whole()):
                warn(
                    f"{path}: its tags are not the relative's, so suggestions will follow your first answers"
                )
            for copy in copies:
                _merge(project, copy)
            if is_shared:
                click.echo(_described(project.record(partial(share_out, names, overlap)).team))
    if is_added or is_shared or copies or aids:
        return

    from prgraph.labelling.page.server import serve

    def announce(address: str, entrance: str) -> None:
        click.echo(
            f"Labelling {path} at {address}\nEach answer is saved as you give it. Press Ctrl-C to stop."
        )
        if not no_browser:
            # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=[entrance], daemon=True).start()

    with Project(path) as project:
        sign_in(project, author)
        if len((team := project.whole().team).names) > 1:
            click.echo(
                _described(team) + ("" if author else " Without --as, you see everyone's answers."), err=True
            )
        serve(project, Path(click.get_app_dir("prgraph"), "secret"), port, threads, announce)


def _aids(
    path: str, related: tuple[str, ...], encoder: str | None, unaided: bool, column: str | None
) -> dict[str, tuple[bytes | None, str]]:
    """Each one to change, with what to say of it. They are read first, so that a fault changes nothing."""
    aids: dict[str, tuple[bytes | None, str]] = {}
    if unaided:
        aids = {RELATED: (None, "It uses no related treebank"), ENCODER: (None, "It uses no encoder")}
    if related:
        if Path(path).exists():
            with Project(path) as project:
                column = project.column
        sentences = read_related(related, column or "upos")
        aids[RELATED] = packed(sentences), f"It learns from {count_of(len(sentences), 'related sentence')}"
    if encoder is not None:
        from prgraph.features.encoder import check_encoder

        check_encoder(encoder := str(Path(encoder).resolve()) if Path(encoder).is_dir() else encoder)
        aids[ENCODER] = encoder.encode(errors="surrogateescape"), f"It uses the encoder {encoder}"
    return aids


def _described(team: Team) -> str:
    if len(team.names) < 2:
        return f"Once there are two annotators, they answer {team.overlap}% of the text blind."
    return f"The annotators are {', '.join(team.names)}. All answer {team.overlap}% of the text, blind."


def _merge(project: Project, path: str) -> None:
    with Project(path, is_read=True) as copy:
        before, theirs, new = project.whole(), copy.whole(), project.merge(copy)
    state = project.whole()
    click.echo(f"Took in {count_of(len(new), 'change')} from {path}")
    if disputed := {slot[:2] for slot in state.disputes}:
        click.echo(
            f"The annotators disagree on {count_of(len(disputed), 'word')}; settle that under Progress"
        )
    for key in sorted(state.text.clashes - before.text.clashes):
        summary = state.ledger.entries[key].step.summary
        warn(f"set aside, as the other copy mended the same words; undo that mend to have it: {summary}")
    checked = {
        each.text.id(*place)
        for each in (before, theirs)
        for own in (each.answers, *each.cells.values())
        for place in own
    }
    if lost := [word for word in checked if not state.text.place(word)]:
        words = count_of(len(lost), "word")
        warn(f"one copy mended or removed {words} that the other labelled; undo that to have the labels back")


def _add(
    path: str,
    files: tuple[str, ...],
    tags: str | None,
    ignore_tags: bool,
    trust_tags: bool,
    intake: Intake,
    author: str,
    reading: dict[str, Any],
) -> None:
    check_writable(path, files)
    if path == "-":
        raise click.UsageError("a project cannot go to standard output; give it a file name")
    tagset = {} if tags is None else read_tagset(tags, reading["encoding"])

    language, letters = reading.pop("language", None), reading.pop("letters", "")

    def read(file: str, cut: Cut) -> Iterable[Sentence | Passage]:
        return counted(read_file(file, cut, **reading), "reading")

    def checked_texts(project: Project | None, language: str | None) -> list[list[Sentence]]:
        texts = read_texts(files, read, project, Splitting.of(language, (), letters))
        for text in () if ignore_tags else texts:
            check_tags(text, columns_chosen="tag_column" in reading)
        return texts if trust_tags else [_distrusted(text, ignore_tags) for text in texts]

    add = partial(add_texts, ignore_tags=ignore_tags, intake=intake)
    if Path(path).exists():
        with Project(path, author=author) as project:
            if (column := reading.setdefault("column", project.column)) != project.column:
                raise InputError(
                    f"{path}: the project's tags are in {project.column.upper()}; leave out --column"
                )
            texts = checked_texts(project, language or project.language)
            state = project.record(partial(add, texts, tagset, column=column, project=project), is_open=True)
    else:
        column, texts = reading.get("column", "upos"), checked_texts(None, language)
        first = partial(add, texts, tagset or tags_used(texts), column=column)
        with Project.create(path, first, column, language, author) as project:
            state = project.state()
    for line in intake.report():
        click.echo(line)
    sizes = len(state.tokens), sum(map(len, state.tokens)), len(state.tags), len(state.answers)
    click.echo(f"{path} holds " + ", ".join(map(count_of, sizes, ("sentence", "token", "tag", "answer"))))
    click.echo(f"Its tags: {listing(state.tags)}")
    if state.cells:
        click.echo(f"Its other columns: {' '.join(state.cells).upper()}")
    click.echo(f"Open its page with: prgraph label {shlex.quote(path)}")


def _distrusted(text: list[Sentence], ignore_tags: bool) -> list[Sentence]:
    """Only the user knows whether anyone has checked a tagger's output."""
    if not ignore_tags and (first := next((each for each in text if each.by_machine), None)):
        remedy = "add --trust-tags if a person has checked them, or --ignore-tags to take only the words"
        raise error_at(first.file, first.line, f"a machine gave these tags; {remedy}")
    return [unchecked(each) if each.by_machine else each for each in text]
