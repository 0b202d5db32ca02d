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
    """The pipeline, and the keywords of its splitting's `read`: the command's, or else the model's."""
    from prgraph.api.pipeline import Pipeline

    pipeline = replace(Pipeline.load(path), threads=threads)
    if lexicon is not None:
        allowed = read_lexicon(lexicon, reading["encoding"], list(pipeline.tags.tagset), new_tags=False)
        pipeline = pipeline.with_lexicon(allowed)
    reading = {"column": pipeline.tag_column} | options.given(reading)
    splitting = pipeline.splitting.given(reading.pop("language", None), reading.pop("letters", None))
    pipeline = replace(pipeline, splitting=splitting)
    if pipeline.columns and reading["column"] != "upos":
        raise InputError("the tags of a model trained with --predict are UPOS; leave out --column")
    return pipeline, reading
