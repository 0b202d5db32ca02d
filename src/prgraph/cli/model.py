"""Opening the model that a command is given."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from prgraph.base.errors import InputError
from prgraph.cli import options
from prgraph.formats import read_lexicon

if TYPE_CHECKING:
    from prgraph.api.pipeline import Pipeline


def open_model(
    path: str, threads: int, lexicon: str | None, reading: dict[str, Any]
) -> tuple["Pipeline", dict[str, Any]]:
    """The pipeline, and the keywords of `read_sentences`: the command's, or else those of its training."""
    from prgraph.api.pipeline import Pipeline

    pipeline = replace(Pipeline.load(path), threads=threads)
    if lexicon is not None:
        allowed = read_lexicon(lexicon, reading["encoding"], list(pipeline.tags.tagset), new_tags=False)
        pipeline = replace(pipeline, tags=pipeline.tags.with_lexicon(allowed))
    reading = {"column": "upos"} | pipeline.reading | options.given(reading)
    if pipeline.columns and reading["column"] != "upos":
        raise InputError("the tags of a model trained with --predict are UPOS; leave out --column")
    return pipeline, reading
