"""Runs Snakemake on a private copy of the project, so that a test may edit the library or kill a run."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import yaml

from prgraph.study.predictions import Predictions

ROOT = Path(__file__).parents[1]

# Python loads this in Snakemake and in every job. It forbids downloads, and on request kills a J fit, or
# the whole run, just as the fit saves its third checkpoint.
_SITECUSTOMIZE = """
import os, signal, sys

saved = []

def hook(event, arguments):
    if event == "urllib.Request":
        raise OSError("no network")
    if event == "os.rename" and ".checkpoints" in str(arguments[1]):
        saved.append(arguments[1])
        if len(saved) == 3 and (victim := os.environ.get("KILL")):
            os.kill(os.getpid() if victim == "job" else -os.getpgrp(), signal.SIGKILL)

sys.addaudithook(hook)
"""


def write_conllu(path, sentences):
    rows = ([f"{n}\t{word}\t_\t{tag}" + "\t_" * 6 for n, (word, tag) in enumerate(s, 1)] for s in sentences)
    path.write_text("".join("\n".join(lines) + "\n\n" for lines in rows))


def tag_names(tags_file, part="training"):
    predictions = Predictions.load(tags_file)
    return [predictions.tagset[tag] for tag in getattr(predictions, part)]


def flat(sentences):
    return [tag for sentence in sentences for tag in sentence]


def copy_project(target):
    for name in ("src", "workflow", "config"):
        shutil.copytree(ROOT / name, target / name, ignore=shutil.ignore_patterns("__pycache__"))
    # One cache for the project and its copies, so that no kernel is compiled twice.
    for package in list((target / "src").rglob("__init__.py")):
        cache = package.with_name("__pycache__")
        (shared := ROOT / cache.relative_to(target)).mkdir(exist_ok=True)
        cache.symlink_to(shared)
    for name in ("Snakefile", "environment.yml"):
        shutil.copy2(ROOT / name, target)
    (target / "src" / "sitecustomize.py").write_text(_SITECUSTOMIZE)
    return target


@dataclass
class Workdir:
    project: Path
    path: Path

    def copy(self, path):
        return Workdir(self.project, shutil.copytree(self.path, path, dirs_exist_ok=True))

    def run(self, *arguments, config="toy", cores=2, kill="", fails=False, **changes):
        """Snakemake's output, for a config of the project with `changes` merged over it."""
        files = [self.project / "config" / f"{config}.yaml"] if config else []
        if changes:
            files.append(self.path / "changes.yaml")
            files[-1].write_text(yaml.safe_dump(changes))
        command = [sys.executable, "-m", "snakemake", *arguments, "--snakefile", self.project / "Snakefile"]
        # A session of its own keeps the kill of a whole run away from pytest.
        done = subprocess.run(
            [*command, "--cores", str(cores), *(["--configfile", *files] if files else [])],
            cwd=self.path,
            env=os.environ | {"PYTHONPATH": str(self.project / "src"), "KILL": kill},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )
        assert (done.returncode != 0) == fails, done.stdout[-6000:]
        return done.stdout

    def planned(self, *arguments, **options):
        """How many jobs of each rule a run would start."""
        output = self.run(*arguments, "--dry-run", **options)
        counts = {rule: int(count) for rule, count in re.findall(r"^(\w+) +(\d+)$", output, re.MULTILINE)}
        assert counts or "Nothing to be done" in output, output
        return {rule: count for rule, count in counts.items() if rule != "total"}
