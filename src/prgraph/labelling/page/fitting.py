"""Training the page's parser in a process of its own, where it cannot hold up a request."""

import os
import pickle
import signal
import subprocess
import sys
import warnings
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from prgraph.base.errors import PrgraphError
from prgraph.formats import Sentence
from prgraph.labelling.project import columns

if TYPE_CHECKING:
    from prgraph.api.pipeline import Pipeline
    from prgraph.api.trainer import Trainer

Fitted = tuple["Pipeline", list[list[float]]]


class Job(NamedTuple):
    trainer: "Trainer"
    sentences: Sequence[Sentence]
    candidates: Sequence[Sentence] = ()

    def __call__(self) -> Fitted:
        """With how sure it is of each head of the candidates."""
        pipeline = self.trainer.fit(columns.to_learn(self.sentences)).pipeline
        return pipeline, [
            each.head_confidences or [] for each in columns.filled(pipeline, self.candidates, True)
        ]


class Worker:
    """It ends with its input, and so with the page's process, however that ends."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None

    def __call__(self, job: Job) -> Fitted:
        command = [sys.executable, "-P", "-c", f"import {__name__} as own; own.serve()"]
        process = self._process = self._process or subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        assert process.stdin and process.stdout
        try:
            pickle.dump(job, process.stdin)
            process.stdin.flush()
            result = pickle.load(process.stdout)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError) as error:
            self.stop()
            raise PrgraphError("the parser's process ended, perhaps for lack of memory") from error
        if isinstance(result, str):
            raise PrgraphError(result)
        return result

    def stop(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(OSError), process:
                process.kill()


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    warnings.simplefilter("ignore")
    replies, sys.stdout = sys.stdout.buffer, sys.stderr
    if hasattr(os, "nice"):
        os.nice(5)
    with suppress(EOFError, BrokenPipeError):
        while job := pickle.load(sys.stdin.buffer):
            try:
                result = job()
            except (PrgraphError, MemoryError) as error:
                result = str(error) or type(error).__name__
            pickle.dump(result, replies)
            replies.flush()
