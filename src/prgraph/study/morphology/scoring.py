"""The measured table `morphology`, from the systems' files."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path

import pandas as pd

from prgraph.api.scoring import column_scores
from prgraph.formats.annotations import chosen_columns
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
