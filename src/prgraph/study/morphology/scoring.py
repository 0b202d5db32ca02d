"""The measured tables `morphology`, `parsing` and `related`, from the systems' files."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd

from prgraph.api.scoring import column_scores
from prgraph.data.evaluation import calibration_error
from prgraph.formats.annotations import chosen_columns, known_values
from prgraph.formats.conllu import attribute
from prgraph.formats.conllu_writer import IN_MISC
from prgraph.splitting.reading import read_sentences
from prgraph.study.report.schema import MEASURED


def errors_table(
    gold: Mapping[str, str], runs: Mapping[str, tuple[str, int]], predict: Sequence[str]
) -> pd.DataFrame:
    """`runs` gives the language and sample of each folder of SYSTEM.columns.conllu or SYSTEM.words.conllu."""
    truth, rows = lru_cache(1)(lambda language: list(read_sentences(gold[language]))), []
    for folder, (language, sample) in runs.items():
        for path in sorted(Path(folder).glob("*.conllu")):
            system, kind = path.stem.split(".")
            columns = ("upos",) if kind == "words" else chosen_columns(predict)
            scores = column_scores(truth(language), list(read_sentences(path)), columns)
            for measure, matches in scores.items():
                if (measure == "words") == (kind == "words"):
                    rows.append((language, system, measure, sample, 100 - 100 * matches.f1))
    return pd.DataFrame(rows, columns=list(MEASURED["morphology"].columns))


def trees_table(
    gold: Mapping[str, str], runs: Mapping[str, tuple[str, str, int, int]], measures: Sequence[str]
) -> pd.DataFrame:
    """`runs` gives each file's language, system, number of labelled trees and sample."""
    truth, rows = lru_cache(1)(lambda language: list(read_sentences(gold[language]))), []
    for path, (language, system, labelled, sample) in runs.items():
        found = list(read_sentences(path))
        filled = [name for name in ("feats", "head") if any(map(any, known_values(found, name)))]
        scores = column_scores(truth(language), found, chosen_columns(["upos", *filled]))
        errors: dict[str, float] = {
            measure: 1 - scores[measure].f1 for measure in measures if measure in scores
        }
        notes = [attribute(misc or "", IN_MISC[1]) for each in found for misc in each.columns.get("misc", ())]
        if notes and all(notes):
            heads = [np.array([*chain(*known_values(side, "head"))]) for side in (truth(language), found)]
            errors["confidence"] = calibration_error(np.array(notes, float), np.equal(*heads))
        rows += [(language, system, labelled, name, sample, 100 * error) for name, error in errors.items()]
    return pd.DataFrame(rows, columns=list(MEASURED["parsing"].columns))
