"""The pipeline's steps as jobs, whose cache is files. Inputs and outputs come as mappings by role."""

from collections.abc import Iterable, Mapping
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
from prgraph.study.resume import CheckpointFile
from prgraph.tagging import training
from prgraph.tagging.methods import needs
from prgraph.tagging.methods.registry import STEPS
from prgraph.tagging.methods.task import Start
from prgraph.tagging.model.file import load_model, save_model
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
        tagger = Predictor(fit.model) if isinstance(fit.model, Model) else fit.model  # Or the peer's.
        held_out = tagger.tag(text).tags
    if "model" in outputs:
        save_model(outputs["model"], fit.model, {"history": fit.history}, compress=False)
    by_round = np.stack(checkpoints.latest.round_tags) if checkpoints.latest else None
    Predictions(fit.model.rules.tagset, fit.history, fit.tags, held_out, by_round).save(outputs["tags"])
    checkpoints.remove()
