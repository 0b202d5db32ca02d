"""Error in each of a treebank's columns beside UDPipe's, and the F1 of words split from running text."""

import pandas as pd

from prgraph.study.datasets.catalogue import DATASETS, MORPHOLOGY_TUNING_LANGUAGES
from prgraph.study.report.tables.formats import Document, Section, number, percent, with_spread

_MEASURES = {
    "feats": "FEATS",
    "ufeats": "Universal features",
    "lemma": "Lemma",
    "upos": "UPOS",
    "xpos": "XPOS",
}
_NOTE = (
    "Means in percent on held-out sentences, ± the standard deviation over samples. Columns are scored on "
    "the gold words. Fewer errors is against the best of UDPipe's settings in that row; its average is "
    "that of the rows. † Settings were chosen on this language."
)


def tabulate_columns(morphology: pd.DataFrame) -> Document:
    runs = dict(list(morphology.groupby("measure")))
    sections = [_errors(title, runs[measure]) for measure, title in _MEASURES.items() if measure in runs]
    f1 = 100 - _summary(runs["words"], "mean")[["tokenizer", "prgraph"]]
    f1.loc["Average"] = f1.mean()
    rows = [[_title(name), *(number(value, "{:z.2f}") for value in row)] for name, row in f1.iterrows()]
    header = ["Language", "Without --predict", "With --predict"]
    return Document([*sections, Section("F1 of words from running text", header, rows)], _NOTE)


def _summary(runs: pd.DataFrame, statistic: str) -> pd.DataFrame:
    table = runs.groupby(["language", "system"])["error"].agg(statistic).unstack()
    return table.loc[runs["language"].unique()]


def _errors(title: str, runs: pd.DataFrame) -> Section:
    means, spreads = _summary(runs, "mean"), _summary(runs, "std")
    peers = [system for system in means if system != "prgraph"]
    best = means[peers].min(axis=1)
    gains, systems = 100 * (1 - means["prgraph"] / best.where(best > 0)), [*peers, "prgraph"]
    rows = [
        [
            _title(name),
            *(with_spread(means.at[name, each], spreads.at[name, each]) for each in systems),
            percent(gain),
        ]
        for name, gain in gains.items()
    ]
    rows.append(["Average", *map(number, means[systems].mean()), percent(gains.mean())])
    return Section(f"{title} error", ["Language", *systems, "Fewer errors"], rows)


def _title(language: str) -> str:
    return (DATASETS[language].title if language in DATASETS else language) + " †" * (
        language in MORPHOLOGY_TUNING_LANGUAGES
    )
