"""The errors that He, Gillenwater and Taskar (CoNLL 2013) publish, and which runs may stand beside them."""

import csv
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from statistics import fmean
from typing import Any

from prgraph.study.datasets.catalogue import DATASETS
from prgraph.study.report.schema import HANDWRITING

_ROWS = list(csv.DictReader(Path(__file__).with_suffix(".csv").read_text(encoding="utf-8").splitlines()))
ERRORS = {(row["language"], row["method"]): float(row["error"]) for row in _ROWS}
SPREADS = {(row["language"], row["method"]): float(row["spread"]) for row in _ROWS}
PAPER_METHODS = tuple(dict.fromkeys(method for _, method in ERRORS))
_SAMPLES = 10


def published_gain(languages: Iterable[str]) -> float:
    """The mean over these languages of the share of the CRF's error that J removes, in percent."""
    return fmean(100 - 100 * ERRORS[name, "joint"] / ERRORS[name, "crf"] for name in languages)


def paper_languages(runs: Iterable[Any], sentences: Mapping[str, int]) -> list[str]:
    """The languages on which both `crf` and `joint` follow the paper's protocol.

    `runs` are the rows of errors.csv, measured or planned, and `sentences` the corpora's sizes as used.
    """
    samples = Counter(
        (run.language, run.method)
        for run in runs
        if run.setting == "transductive" and run.labelled == (110 if run.language == HANDWRITING else 100)
    )
    return [
        name
        for name, size in sentences.items()
        if (name, "crf") in ERRORS
        and min(samples[name, "crf"], samples[name, "joint"]) >= _SAMPLES
        and name in DATASETS
        and size == DATASETS[name].sentences
    ]
