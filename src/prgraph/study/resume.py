"""A joint fit that saves itself after each round, and picks up where it was stopped."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path

import numpy as np

from prgraph.features.space import Text
from prgraph.graph.graph import Graph
from prgraph.methods.joint import Checkpoint, fit_joint
from prgraph.methods.problem import Fit
from prgraph.model import Model
from prgraph.rules import TagRules
from prgraph.settings import Settings


def checkpoint_path(folder: str, inputs: Iterable[str], settings: Settings) -> Path:
    """Named by everything that the fit reads, code included, so that a stale one is never resumed."""
    digest = hashlib.sha256(json.dumps(asdict(settings), sort_keys=True).encode())
    for path in inputs:
        with Path(path).open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return Path(folder, f"{digest.hexdigest()[:16]}.npz")


def fit_resumably(
    text: Text, rules: TagRules, settings: Settings, start: Model, graph: Graph, path: Path
) -> tuple[Fit, np.ndarray]:
    """The fit, and its tags from p and q at each round."""
    path.parent.mkdir(parents=True, exist_ok=True)
    resume = Checkpoint.load(path) if path.exists() else None
    round_tags = resume.round_tags if resume else []
    if resume:
        print(f"resuming after round {len(resume.history) - 1}")

    def after_round(checkpoint: Checkpoint) -> None:
        checkpoint.save(path)
        round_tags[:] = checkpoint.round_tags
        print(", ".join(f"{name} {value:.6g}" for name, value in checkpoint.history[-1].items()))

    return fit_joint(text, rules, settings, start, graph, resume, after_round), np.stack(round_tags)
