"""The pipeline's steps as jobs, whose cache is files. Inputs and outputs come as mappings by role."""

import hashlib
import json
import shutil
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from prgraph.base.archive import DAMAGED, load_arrays, save_arrays
from prgraph.base.settings import Settings
from prgraph.base.stored import Stored
from prgraph.data.corpus import Corpus
from prgraph.graph.graph import Graph
from prgraph.study.datasets.own import Entry, read_resources
from prgraph.study.predictions import Predictions
from prgraph.tagging import training
from prgraph.tagging.methods import needs
from prgraph.tagging.methods.checkpoint import Checkpoint
from prgraph.tagging.methods.registry import STEPS
from prgraph.tagging.methods.task import Start
from prgraph.tagging.model.file import load_model, save_model
from prgraph.tagging.model.forgetting import as_users_get
from prgraph.tagging.model.predictor import Predictor
from prgraph.tagging.model.weights import Model

Files = Mapping[str, str]


def read_product(step: str, path: str) -> Any:
    stored = Stored(*load_arrays(path))
    return Graph.restored(stored) if step == "graph" else STEPS[step].load().restored(stored, lambda _: None)


def write_product(product: Any, path: str) -> None:
    save_arrays(path, *product.stored())


def read_model(path: str) -> Model:
    return load_model(path, DAMAGED)[0]


def _loaded(prepared: training.Prepared, files: Files, settings: Settings) -> training.Prepared:
    for name, step in needs.stored_inputs(settings).items():
        prepared.products[step] = read_product(name, files[name])
    return prepared


def prepare_job(files: Files, settings: Settings, output: str) -> None:
    prepared = training.Prepared(Corpus.load(files["text"]))
    write_product(_loaded(prepared, files, settings).product(settings), output)


class CheckpointFile:
    """Checkpoints on disk, so that a fit picks up where it was stopped."""

    def __init__(self, folder: Path, inputs: Iterable[str], settings: Settings) -> None:
        """The name follows from all that the fit reads, code included, so a stale file is never resumed."""
        digest = hashlib.sha256(json.dumps(asdict(settings), sort_keys=True).encode())
        for path in inputs:
            with Path(path).open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        self._path = folder / f"{digest.hexdigest()[:16]}.npz"
        self.latest = Checkpoint.load(self._path) if self._path.exists() else None
        if self.latest:
            print(f"resuming after round {len(self.latest.history) - 1}")

    def add(self, checkpoint: Checkpoint) -> None:
        self._path.parent.mkdir(exist_ok=True)
        checkpoint.save(self._path)
        self.latest = checkpoint
        print(", ".join(f"{name} {value:.6g}" for name, value in checkpoint.history[-1].items()))

    def remove(self) -> None:
        shutil.rmtree(self._path.parent, ignore_errors=True)


def fit_job(
    files: Files, everything_read: Iterable[str], settings: Settings, own: Entry, outputs: Files
) -> None:
    """`own` is the config's entry for a user's corpus, which may name a lexicon and vectors."""
    corpus, start = Corpus.load(files["text"]), None
    if "start_model" in files:
        start = Start(read_model(files["start_model"]), Predictions.load(files["start_tags"]).training)
    checkpoints = CheckpointFile(Path(outputs["tags"]).with_suffix(".checkpoints"), everything_read, settings)
    lexicon, vectors = read_resources(own, corpus)
    prepared = _loaded(training.Prepared(corpus, vectors), files, settings)
    fit = training.fit(prepared, corpus, settings, lexicon, start, checkpoints)

    held_out = None
    if "held_out" in files:
        text = Corpus.load(files["held_out"])
        if "held_out_states" in files:
            text = read_product("states", files["held_out_states"]).attached(text)
        is_ours = isinstance(fit.model, Model)  # And not the peer's.
        tagger: Any = Predictor(as_users_get(fit.model, corpus)) if is_ours else fit.model
        held_out = tagger.tag(text).tags
    if "model" in outputs:
        save_model(outputs["model"], fit.model, {"history": fit.history}, compress=False)
    by_round = np.stack(checkpoints.latest.round_tags) if checkpoints.latest else None
    Predictions(fit.model.rules.tagset, fit.history, fit.tags, held_out, by_round).save(outputs["tags"])
    checkpoints.remove()
