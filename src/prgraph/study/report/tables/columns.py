"""Error in a treebank's columns and cuts beside UDPipe's, and the F1 of words split from running text."""

from collections.abc import Collection

import pandas as pd

from prgraph.study.datasets.catalogue import CUTTING_TUNING_LANGUAGES, DATASETS, MORPHOLOGY_TUNING_LANGUAGES
from prgraph.study.report.gains import relative_gain
from prgraph.study.report.summaries import per_language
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
_CUTS_NOTE = (
    "100 less the CoNLL 2018 F1 on the held-out sentences, run together as one paragraph: means ± the "
    "standard deviation over samples. `unlearnt` has neither labels nor raw text. Fewer errors is against "
    "the best of UDPipe's settings in that row; its average is that of the rows. "
    "† Settings were chosen on this language."
)


def tabulate_columns(morphology: pd.DataFrame) -> Document:
    """Error on new text in each of a treebank's columns, beside UDPipe 1 trained on the same sentences."""
    runs = dict(list(morphology.rename(columns={"system": "method"}).groupby("measure")))
    sections = [_errors(title, runs[measure]) for measure, title in _MEASURES.items() if measure in runs]
    f1 = 100 - per_language(runs["words"])[["tokenizer", "prgraph"]]
    f1.loc["Average"] = f1.mean()
    rows = [
        [treebank_title(name), *(number(value, "{:z.2f}") for value in row)] for name, row in f1.iterrows()
    ]
    header = ["Language", "Without --predict", "With --predict"]
    return Document([*sections, Section("F1 of words from running text", header, rows)], _NOTE)


def tabulate_cuts(cutting: pd.DataFrame) -> Document:
    """Token and sentence error on new running text, beside UDPipe 1 trained on the same sentences."""
    runs = cutting.rename(columns={"system": "method"}).groupby("measure")
    titles = {"tokens": "Token", "sentences": "Sentence"}
    sections = [_errors(titles[each], runs.get_group(each), CUTTING_TUNING_LANGUAGES) for each in titles]
    return Document(sections, _CUTS_NOTE)


def _errors(title: str, runs: pd.DataFrame, tuned: Collection[str] = MORPHOLOGY_TUNING_LANGUAGES) -> Section:
    means, spreads = per_language(runs), per_language(runs, statistic="std")
    peers = sorted(name for name in means if name.startswith("udpipe"))
    gains, systems = (
        relative_gain(means[peers].min(axis=1), means["prgraph"]),
        [*peers, *sorted(set(means) - {*peers}, reverse=True)],
    )
    rows = [
        [
            treebank_title(name, tuned),
            *map(with_spread, means.loc[name, systems], spreads.loc[name, systems]),
            percent(gain),
        ]
        for name, gain in gains.items()
    ]
    rows.append(["Average", *map(number, means[systems].mean()), percent(gains.mean())])
    return Section(f"{title} error", ["Language", *systems, "Fewer errors"], rows)


def treebank_title(language: str, tuned: Collection[str] = MORPHOLOGY_TUNING_LANGUAGES) -> str:
    title = DATASETS[language].title if language in DATASETS else language
    return title + " †" * (language in tuned)
