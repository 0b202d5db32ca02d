"""`prgraph train`."""

import time
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import chain
from typing import TYPE_CHECKING, Any

import click

from prgraph.base.characters import normalise, printable
from prgraph.base.errors import InputError
from prgraph.base.limits import MAX_SECOND_ORDER_TAGS, VECTORS_KEPT
from prgraph.base.progress import listening
from prgraph.cli import options
from prgraph.cli.output import check_output, replacing
from prgraph.cli.report import describe_related
from prgraph.cli.terminal import stage_bar
from prgraph.cli.training_data import read_labelled, read_raw, read_related, tagset_of
from prgraph.formats import Sentence, read_lexicon, read_vectors
from prgraph.formats.annotations import chosen_columns
from prgraph.formats.messages import count_of
from prgraph.tagging.methods.registry import DEFAULT_METHOD, METHODS

if TYPE_CHECKING:
    from prgraph.data.raw import RawText

_ENCODER_METHOD = "joint_encoder"
_TAGS_LISTED = 20


@click.command()
@click.argument("labelled", nargs=-1, type=options.FILE_OR_STDIN)
@click.option(
    "--unlabelled",
    multiple=True,
    type=options.FILE_OR_STDIN,
    help="Raw text; any tags in it are ignored. Repeat for more files.",
)
@options.related
@click.option("-o", "--output", required=True, metavar="MODEL", help="Where to save the model.")
@options.force
@click.option(
    "--predict",
    metavar="COLUMNS",
    help="CoNLL-U columns to learn, with multiword tokens: upos,feats,lemma,xpos,head,deprel, or all.",
)
@click.option(
    "--method", type=click.Choice(list(METHODS)), help=f"How to train.  [default: {DEFAULT_METHOD}]"
)
@click.option(
    "--order", type=click.IntRange(1, 2), metavar="1|2", help="How many earlier tags a tag depends on."
)
@options.lexicon
@click.option(
    "--punctuation-tag", metavar="TAG", help="The tag of all punctuation marks, or none.  [default: auto]"
)
@click.option("--vectors", type=options.FILE, help="Word vectors, in word2vec or fastText text format.")
@click.option(
    "--max-vectors",
    type=click.IntRange(min=1),
    default=VECTORS_KEPT,
    show_default=True,
    metavar="N",
    help="Past this many vectors, keep only those of words in the training text.",
)
@click.option(
    "--encoder", metavar="NAME", help=f"A pretrained encoder's name or folder; implies {_ENCODER_METHOD}."
)
@click.option("--cross-validate", is_flag=True, help="Also estimate accuracy, by training five more times.")
@options.reading
@click.option(
    "--unlabelled-format",
    type=options.INPUT_FORMAT,
    help="Format of the raw text.  [default: by its extension]",
)
@click.option(
    "--unlabelled-token-column", metavar=options.COLUMN_METAVAR, help="Column with the raw text's tokens."
)
@options.tokenizing
@options.threads
@click.option(
    "--seed", type=click.IntRange(0, 2**32 - 1), default=0, metavar="N", help="Random seed.  [default: 0]"
)
def train(
    labelled: tuple[str, ...],
    unlabelled: tuple[str, ...],
    related: tuple[str, ...],
    output: str,
    predict: str | None,
    method: str | None,
    order: int | None,
    lexicon: str | None,
    punctuation_tag: str | None,
    vectors: str | None,
    max_vectors: int,
    encoder: str | None,
    cross_validate: bool,
    unlabelled_format: str | None,
    unlabelled_token_column: str | None,
    tokenize: bool,
    language: str | None,
    letters: str | None,
    threads: int,
    seed: int,
    **reading: Any,
) -> None:
    """Train a tagger on raw text and any of LABELLED files, a lexicon and a related treebank."""
    if not (labelled or related) and lexicon is None:
        remedy = "Without tagged sentences, give a --lexicon or a --related treebank."
        raise click.UsageError(f"Missing argument 'LABELLED...'. {remedy}")
    started = time.perf_counter()
    if encoder and method not in (None, _ENCODER_METHOD):
        raise click.UsageError(f"--encoder needs --method {_ENCODER_METHOD}, not {method}")
    if [*labelled, *unlabelled].count("-") > 1:
        raise click.UsageError("standard input can be read only once")
    if output == "-":
        raise click.UsageError("a model cannot go to standard output; give -o a file name")
    if predict is not None and (reading["column"] or "upos") != "upos":
        raise click.UsageError(
            "with --predict the tags are UPOS; leave out --column, and list xpos in --predict"
        )
    columns = () if predict is None else chosen_columns(predict)
    method = method or (_ENCODER_METHOD if encoder else DEFAULT_METHOD)
    check_output(output, [*labelled, *unlabelled, *related, lexicon, vectors], is_model=True)

    from prgraph.api.trainer import Trainer
    from prgraph.cli import cross_validation
    from prgraph.data.raw import RawText
    from prgraph.related.treebanks import Related

    reading = {"column": "upos", "language": language, "letters": letters or ""} | options.given(reading)
    encoding = reading["encoding"]
    sentences = read_labelled(labelled, reading, may_lack_tags=bool(related) or lexicon is not None)
    theirs = read_related(related, reading["column"])
    relatives = Related.of(theirs or None)
    tagged = [sentence for sentence in sentences if any(sentence.tags)]
    blank = [sentence for sentence in sentences if not any(sentence.tags)]
    allowed_tags = None if lexicon is None else read_lexicon(lexicon, encoding, tagset_of(tagged))
    tagset = sorted(tagset_of(tagged).union(*(allowed_tags or {}).values()))
    if len(tagset) == 1 and not related:
        source = tagged[0].file if tagged else lexicon
        raise InputError(
            f"{source}: the only tag is {tagset[0]!r}; training needs at least two different tags"
        )
    punctuation_tag = punctuation_tag and normalise(punctuation_tag)
    _check_settings(sorted(tagset_of(theirs).union(tagset)), order, punctuation_tag)
    folds = cross_validation.split_folds(tagged, seed) if cross_validate else []
    changes = options.given(
        {"order": order, "punctuation_tag": punctuation_tag, "encoder": encoder, "seed": seed}
    )
    trainer = Trainer(
        method,
        changes,
        allowed_tags,
        None,
        threads,
        columns,
        reading["column"],
        language,
        reading["letters"],
        related=relatives,
    )
    for_raw_text: dict[str, Any] = {
        "format": unlabelled_format,
        "token_column": unlabelled_token_column,
        "tokenize": tokenize,
    }
    # A document is cut as it is read, and so before the raw text has taught anything.
    cutter = cache(lambda: trainer.split(sentences)[0].cutter)
    untagged = chain.from_iterable(
        read_raw(path, lambda *text: cutter()(*text), labelled, reading, options.given(for_raw_text))
        for path in unlabelled
    )
    splitting, split = trainer.split(sentences, untagged)
    raw = RawText.read(sentence.tokens for sentence in split)
    if not sentences and not raw.sentences:
        raw = RawText.read([word] for word in allowed_tags or ())
    if vectors is not None:
        used = {*map(normalise, chain(*(each.tokens for each in sentences))), *raw.words}
        wanted = used | set(map(str.lower, used))
        trainer = replace(trainer, vectors=read_vectors(vectors, encoding, max_vectors, wanted))
    with stage_bar() as progress, listening(progress):
        pipeline = trainer.fit(sentences, raw, splitting).pipeline
    with replacing(output, by_model=True) as temporary:
        pipeline.save(temporary)
    seconds = time.perf_counter() - started
    click.echo(f"Trained {method} in {seconds:.1f} s and saved it to {printable(output)}")
    click.echo(_describe_data(tagged, blank, raw, pipeline.tags.tagset))
    if columns:
        click.echo(f"Columns:    {' '.join(pipeline.columns).upper()}")
    if related:
        click.echo(describe_related(pipeline.related, related))
    if folds:
        click.echo(cross_validation.cross_validate(trainer, folds, blank, raw))


def _check_settings(tagset: list[str], order: int | None, punctuation_tag: str | None) -> None:
    if order == 2 and len(tagset) > MAX_SECOND_ORDER_TAGS:
        raise InputError(
            f"--order 2 allows {MAX_SECOND_ORDER_TAGS} tags and there are {len(tagset)}; use --order 1"
        )
    if punctuation_tag not in (None, "auto", "none", *tagset):
        raise InputError(f"--punctuation-tag {punctuation_tag!r} is not among the tags: {' '.join(tagset)}")


def _describe_data(
    tagged: Sequence[Sentence], blank: list[Sentence], raw: "RawText", tagset: Sequence[str]
) -> str:
    tokens = sum(len(sentence.tokens) for sentence in tagged)
    gaps = sum(sentence.tags.count(None) for sentence in tagged)
    untagged = f", {gaps:,} without a tag" if gaps else ""
    raw_sentences = raw.sentences + len(blank)
    raw_tokens = raw.tokens + sum(len(sentence.tokens) for sentence in blank)
    listed = " ".join(tagset[:_TAGS_LISTED]) + (" ..." if len(tagset) > _TAGS_LISTED else "")
    return (
        f"Labelled:   {count_of(len(tagged), 'sentence')}, {count_of(tokens, 'token')}{untagged}\n"
        f"Unlabelled: {count_of(raw_sentences, 'sentence')}, {count_of(raw_tokens, 'token')}\n"
        f"Tags:       {len(tagset)} ({printable(listed)})"
    )
