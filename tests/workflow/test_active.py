"""The simulated labelling loop, from a config to its published table and figure."""

import pandas as pd
from workflow_runner import Workdir, copy_project

SMALL = {
    "name": "small",
    "languages": ["toy"],
    "samples": 1,
    "methods": [],
    "active": {
        "sentences": 80,
        "batch": 30,
        "budgets": {"random_sentences": [30, 200], "chosen_tokens": [60]},
    },
}


def test_a_run_is_published_and_a_bad_block_is_refused(tmp_path):
    work = Workdir(copy_project(tmp_path / "project"), tmp_path)
    work.run("publish", config=None, cores=1, **SMALL)
    published = tmp_path / "results" / "published" / "small"
    table = pd.read_csv(published / "tables" / "active.csv").set_index(["strategy", "budget", "method"])
    assert len(table) == 6 and table["error"].between(0, 60).all()
    assert table.loc[("chosen_tokens", 60), "sentences_read"].tolist() == [60, 60]
    assert "Chosen tokens" in (published / "tables" / "choosing.md").read_text()
    assert (published / "figures" / "choosing.png").exists()
    wrong = SMALL | {"active": SMALL["active"] | {"budgets": {"random_sentences": [30], "best": [30]}}}
    assert "config, active.budgets" in work.run("--dry-run", config=None, fails=True, **wrong)
