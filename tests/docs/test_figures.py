"""The README's figures are those of results/published."""

import re
from pathlib import Path

import pandas as pd
import pytest

from prgraph.tagging.methods.registry import method_settings

ROOT = Path(__file__).parents[2]
README = (ROOT / "README.md").read_text(encoding="utf-8")
METHODS = ["gp", "gp_crf", "crf", "joint_one_round", "joint"]
PAPER = pd.read_csv(ROOT / "results" / "published" / "paper" / "tables" / "paper_table.csv")


def published(run, table, **chosen):
    rows = pd.read_csv(ROOT / "results" / "published" / run / "tables" / f"{table}.csv")
    return rows[(rows[list(chosen)] == pd.Series(chosen)).all(axis=1)]


def test_the_table_is_the_published_one():
    shown = [
        line.strip("| ").split(" | ")[1:] for line in README.splitlines() if re.match(r"\|.*% \|$", line)
    ]
    expected = []
    for run, language in (("paper", "average"), ("handwriting", "ocr")):
        rows = published(run, "paper_table", language=language).set_index("method")
        for source in ("", "published_"):
            errors = [f"{rows.loc[method, f'{source}error']:.1f}" for method in METHODS]
            expected.append([*errors, f"{rows.loc['joint', f'{source}gain']:.1f}%"])
    assert shown == expected


def test_the_verdict_counts_the_published_cells():
    verdicts = PAPER.loc[PAPER["method"] == "joint", "verdict"].dropna()
    assert f"in {(verdicts != 'above').sum()} of the {len(verdicts)} languages" in README


@pytest.mark.parametrize(
    ("run", "method", "baseline", "scope", "phrase"),
    [
        ("paper", "joint", "crf", "average_untuned", "{:.1f}% on the six"),
        ("beyond", "joint_plus", "crf", "mean_errors_untuned", "[{:.1f}% fewer errors]"),
        ("new_text", "joint", "crf", "average", "{:.1f}% fewer errors than the CRF"),
    ],
)
def test_a_quoted_gain_is_the_published_one(run, method, baseline, scope, phrase):
    [gain] = published(run, "comparisons", method=method, baseline=baseline, scope=scope)["gain"]
    assert phrase.format(gain) in " ".join(README.split())


@pytest.mark.parametrize("measure", ["feats", "lemma"])
def test_the_gain_over_udpipe_is_the_published_one(measure):
    errors = published("morphology", "morphology", language="da", measure=measure).groupby("system")["error"]
    ours, peer = errors.mean()["prgraph"], errors.mean().filter(like="udpipe").min()
    assert re.search(
        rf"\[{100 * (1 - ours / peer):.0f}% fewer errors\]\S+ than UDPipe 1 in features and lemmas", README
    )


def test_joint_cv_has_the_strength_that_cross_validation_chose():
    errors = published("cross_validation", "experiments", method="joint").fillna({"value": 1})
    chosen = errors.groupby("value")["error"].mean().idxmin()
    assert sorted(errors["value"].unique()) == [0.1, 0.5, 1, 2]
    assert method_settings("joint_cv", {}).graph_strength == chosen


def test_the_parsers_lead_is_the_published_one():
    rows = published("parsing", "parsing", measure="las", labelled=100)
    errors = rows[~rows["language"].isin(["af", "ga"])].groupby("system")["error"].mean()
    assert f"[{errors['udpipe'] - errors['prgraph']:.1f} points above]" in README
