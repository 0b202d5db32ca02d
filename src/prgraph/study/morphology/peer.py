"""UDPipe 1 (Straka and Straková 2017), trained on the labelled sentences. It has no use for raw text."""

import os
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ufal import udpipe

from prgraph.base.errors import InputError
from prgraph.base.storage import StrPath
from prgraph.study.morphology.samples import one_paragraph

Settings = Mapping[str, Mapping[str, Any]]


@contextmanager
def _logged() -> Iterator[None]:
    """UDPipe reports its progress past Python, straight to the terminal."""
    terminal = os.dup(2)
    try:
        os.dup2(sys.stderr.fileno(), 2)
        yield
    finally:
        os.dup2(terminal, 2)
        os.close(terminal)


@_logged()
def trained_udpipe(labelled: StrPath, name: str, parts: Settings) -> Any:
    """A model with only these `parts`, of tokenizer, tagger and parser, each with its options."""
    reader, sentences = udpipe.InputFormat.newConlluInputFormat(), udpipe.Sentences()
    reader.setText(Path(labelled).read_text("utf-8"))
    while reader.nextSentence(sentence := udpipe.Sentence()):
        sentences.push_back(sentence)
    spelt = {part: ";".join(f"{key}={value}" for key, value in own.items()) for part, own in parts.items()}
    options, failure = (
        (spelt.get(each, "none") for each in ("tokenizer", "tagger", "parser")),
        udpipe.ProcessingError(),
    )
    trained = udpipe.Trainer.train("morphodita_parsito", sentences, udpipe.Sentences(), *options, failure)
    if failure.occurred():
        raise InputError(f"{name}: {failure.message}")
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "model").write_bytes(trained)
        return udpipe.Model.load(str(Path(scratch, "model")))


def run_udpipe(labelled: StrPath, held_out: StrPath, settings: Settings, folder: StrPath) -> None:
    """Write the held-out words with their columns, once for each named set of the tagger's options."""
    Path(folder).mkdir(exist_ok=True)
    for name, options in settings.items():
        model = trained_udpipe(labelled, f"morphology.udpipe.{name}", {"tagger": options})
        pipeline = udpipe.Pipeline(model, "conllu", udpipe.Pipeline.DEFAULT, udpipe.Pipeline.NONE, "conllu")
        annotated = pipeline.process(Path(held_out).read_text("utf-8"))
        Path(folder, f"{name}.columns.conllu").write_text(annotated, "utf-8")


def cut_with_udpipe(labelled: StrPath, held_out: StrPath, settings: Settings, folder: StrPath) -> None:
    """Write the held-out text as it is cut, once for each named set of the tokeniser's options."""
    Path(folder).mkdir(exist_ok=True)
    for name, options in settings.items():
        model = trained_udpipe(labelled, f"cutting.udpipe.{name}", {"tokenizer": options})
        pipeline = udpipe.Pipeline(model, "tokenize", udpipe.Pipeline.NONE, udpipe.Pipeline.NONE, "conllu")
        Path(folder, f"{name}.conllu").write_text(pipeline.process(one_paragraph(held_out)), "utf-8")


def parse_with_udpipe(labelled: StrPath, held_out: StrPath, parts: Settings, path: StrPath) -> None:
    """Write the held-out words with their columns and trees."""
    model = trained_udpipe(labelled, "parsing.udpipe", parts)
    pipeline = udpipe.Pipeline(model, "conllu", udpipe.Pipeline.DEFAULT, udpipe.Pipeline.DEFAULT, "conllu")
    Path(path).write_text(pipeline.process(Path(held_out).read_text("utf-8")), "utf-8")
