"""Reading a fitting job's inputs and writing its outputs. Files come as mappings by role."""

from typing import Any

import numpy as np

from prgraph.corpus import Corpus
from prgraph.features.space import Text
from prgraph.features.states import States
from prgraph.features.vectors import WordVectors
from prgraph.methods.problem import Fit
from prgraph.model import Model
from prgraph.model_file import load_model, save_model
from prgraph.rules import TagRules
from prgraph.settings import Settings
from prgraph.storage import DAMAGED
from prgraph.study.predictions import Predictions


def _optional(kind: Any, path: str | None) -> Any:
    return kind.load(path) if path else None


def read_text(inputs: Any) -> Text:
    return Text(
        Corpus.load(inputs["text"]),
        _optional(WordVectors, inputs.get("vectors")),
        _optional(States, inputs.get("states")),
    )


def read_problem(inputs: Any, parameters: dict[str, Any]) -> tuple[Text, TagRules, Settings]:
    text, settings = read_text(inputs), Settings(**parameters)
    return text, TagRules.of(text.corpus, settings.punctuation_tag), settings


def read_model(path: str) -> Model:
    return load_model(path, DAMAGED)[0]


def write_fit(fit: Fit, inputs: Any, outputs: Any, by_round: np.ndarray | None = None) -> None:
    held_out = None
    if inputs.get("held_out"):
        held_out = fit.model.tag(
            Corpus.load(inputs["held_out"]), _optional(States, inputs.get("held_out_states"))
        ).tags
    save_model(outputs["model"], fit.model, {"history": fit.history}, compress=False)
    Predictions(fit.model.rules.tagset, fit.history, fit.tags, held_out, by_round).save(outputs["tags"])
