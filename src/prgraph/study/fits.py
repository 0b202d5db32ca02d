"""The pipeline's steps as jobs, whose cache is files. Inputs and outputs come as mappings by role."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from prgraph import pipeline
from prgraph.archive import DAMAGED, load_arrays, save_arrays
from prgraph.corpus import Corpus
from prgraph.features.group import Stored
from prgraph.graph.graph import Graph
from prgraph.methods import needs
from prgraph.methods.registry import STEPS
from prgraph.methods.task import Start
from prgraph.model.file import load_model, save_model
from prgraph.model.predictor import Predictor
from prgraph.model.weights import Model
from prgraph.settings import Settings
from prgraph.study.datasets.own import Entry, read_resources
from prgraph.study.predictions import Predictions
from prgraph.study.resume import CheckpointFile

Files = Mapping[str, str]


def read_product(step: str, path: str) -> Any:
    stored = Stored(*load_arrays(path))
    return Graph.restored(stored) if step == "graph" else STEPS[step].load().restored(stored, lambda _: None)


def write_product(product: Any, path: str) -> None:
    save_arrays(path, *product.stored())


def read_model(path: str) -> Model:
    return load_model(path, DAMAGED)[0]


def _loaded(prepared: pipeline.Prepared, files: Files, settings: Settings) -> pipeline.Prepared:
    for name, step in needs.stored_inputs(settings).items():
        prepared.products[step] = read_product(name, files[name])
    return prepared


def prepare_job(files: Files, settings: Settings, output: str) -> None:
    prepared = pipeline.Prepared(Corpus.load(files["text"]))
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
    prepared = _loaded(pipeline.Prepared(corpus, vectors), files, settings)
    fit = pipeline.fit(prepared, corpus, settings, lexicon, start, checkpoints)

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
