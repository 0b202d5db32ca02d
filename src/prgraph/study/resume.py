"""Checkpoints on disk, so that a fit picks up where it was stopped."""

import hashlib
import json
import shutil
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path

from prgraph.base.settings import Settings
from prgraph.tagging.methods.checkpoint import Checkpoint


class CheckpointFile:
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
