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
def run_udpipe(
    labelled: StrPath, held_out: StrPath, settings: Mapping[str, Mapping[str, Any]], folder: StrPath
) -> None:
    """Write the held-out words with their columns, once for each named set of the tagger's options."""
    reader, sentences = udpipe.InputFormat.newConlluInputFormat(), udpipe.Sentences()
    reader.setText(Path(labelled).read_text("utf-8"))
    while reader.nextSentence(sentence := udpipe.Sentence()):
        sentences.push_back(sentence)
    Path(folder).mkdir(exist_ok=True)
    for name, options in settings.items():
        spelt = ";".join(f"{key}={value}" for key, value in options.items())
        failure = udpipe.ProcessingError()
        trained = udpipe.Trainer.train(
            "morphodita_parsito", sentences, udpipe.Sentences(), "none", spelt, "none", failure
        )
        if failure.occurred():
            raise InputError(f"morphology.udpipe.{name}: {failure.message}")
        with tempfile.TemporaryDirectory() as scratch:
            Path(scratch, "model").write_bytes(trained)
            model = udpipe.Model.load(str(Path(scratch, "model")))
        pipeline = udpipe.Pipeline(model, "conllu", udpipe.Pipeline.DEFAULT, udpipe.Pipeline.NONE, "conllu")
        annotated = pipeline.process(Path(held_out).read_text("utf-8"))
        Path(folder, f"{name}.columns.conllu").write_text(annotated, "utf-8")
