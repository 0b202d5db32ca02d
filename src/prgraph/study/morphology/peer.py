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


def _trained(labelled: StrPath, part: str, name: str, options: Mapping[str, Any]) -> Any:
    """A model with only one `part`: the tokenizer or the tagger."""
    reader, sentences = udpipe.InputFormat.newConlluInputFormat(), udpipe.Sentences()
    reader.setText(Path(labelled).read_text("utf-8"))
    while reader.nextSentence(sentence := udpipe.Sentence()):
        sentences.push_back(sentence)
    spelt, failure = ";".join(f"{key}={value}" for key, value in options.items()), udpipe.ProcessingError()
    parts = (spelt if each == part else "none" for each in ("tokenizer", "tagger", "parser"))
    trained = udpipe.Trainer.train("morphodita_parsito", sentences, udpipe.Sentences(), *parts, failure)
    if failure.occurred():
        raise InputError(f"{name}: {failure.message}")
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "model").write_bytes(trained)
        return udpipe.Model.load(str(Path(scratch, "model")))


@_logged()
def run_udpipe(labelled: StrPath, held_out: StrPath, settings: Settings, folder: StrPath) -> None:
    """Write the held-out words with their columns, once for each named set of the tagger's options."""
    Path(folder).mkdir(exist_ok=True)
    for name, options in settings.items():
        model = _trained(labelled, "tagger", f"morphology.udpipe.{name}", options)
        pipeline = udpipe.Pipeline(model, "conllu", udpipe.Pipeline.DEFAULT, udpipe.Pipeline.NONE, "conllu")
        annotated = pipeline.process(Path(held_out).read_text("utf-8"))
        Path(folder, f"{name}.columns.conllu").write_text(annotated, "utf-8")


@_logged()
def cut_with_udpipe(labelled: StrPath, held_out: StrPath, settings: Settings, folder: StrPath) -> None:
    """Write the held-out text as it is cut, once for each named set of the tokeniser's options."""
    Path(folder).mkdir(exist_ok=True)
    for name, options in settings.items():
        model = _trained(labelled, "tokenizer", f"cutting.udpipe.{name}", options)
        pipeline = udpipe.Pipeline(model, "tokenize", udpipe.Pipeline.NONE, udpipe.Pipeline.NONE, "conllu")
        Path(folder, f"{name}.conllu").write_text(pipeline.process(one_paragraph(held_out)), "utf-8")
