"""The generic profile's LSF line, which is a comment there, against an imitation of `bsub`."""

import os
import re
import subprocess
from types import SimpleNamespace

import pytest
import yaml
from workflow_runner import ROOT


@pytest.mark.parametrize(
    ("reply", "status", "job"),
    [
        ("Job <71> is submitted to queue <normal>.", 0, "71"),
        ("Project <lab> is charged.\nJob <71> is submitted to default queue <normal>.", 0, "71"),
        ("Bad queue <long>. Job not submitted.", 255, None),
        ("Request aborted by esub.", 0, None),
    ],
)
def test_lsf_line_prints_the_id_or_fails(tmp_path, reply, status, job):
    profile = (ROOT / "workflow/profiles/generic/config.yaml").read_text()
    block = re.search(r"^# LSF.*\n((?:#.*\n)+)", profile, re.MULTILINE)[1]
    line = yaml.safe_load(re.sub("(?m)^# ", "", block))["cluster-generic-submit-cmd"]
    (tmp_path / "bsub").write_text(f"#!/bin/sh\necho '{reply}'\nexit {status}\n")
    (tmp_path / "bsub").chmod(0o755)
    done = subprocess.run(
        line.format(threads=1, resources=SimpleNamespace(mem_mb=500, runtime=5)) + " job.sh",
        shell=True,
        cwd=tmp_path,
        env={"PATH": f"{tmp_path}:{os.defpath}"},
        capture_output=True,
        text=True,
    )
    assert (done.stdout.strip() if done.returncode == 0 else None) == job
