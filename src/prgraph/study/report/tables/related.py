"""Error against labels, with and without a related language's treebank."""

import pandas as pd

from prgraph.study.datasets.catalogue import PARSING_TUNING_LANGUAGES
from prgraph.study.related_plan import SYSTEMS
from prgraph.study.report.tables.columns import treebank_title
from prgraph.study.report.tables.formats import Document, Section, number

MEASURES = {"upos": "UPOS", "ufeats": "FEATS", "las": "LAS"}
_NOTE = (
    "Errors in percent on the gold words of held-out sentences, as means over samples. as_it_is is the "
    "relative's own model, pooled trains on both treebanks as one, and no_graph is related with no "
    "graph. † Settings were chosen on this treebank."
)


def mean_errors(related: pd.DataFrame, measure: str) -> pd.DataFrame:
    """A row for each language and system, and a column for each number of labelled sentences."""
    runs = related[related["measure"] == measure]
    means = runs.pivot_table("error", ["language", "system"], "labelled")
    order = [(language, system) for language in runs["language"].unique() for system in SYSTEMS]
    return means.loc[[row for row in order if row in means.index]]


def tabulate_related(related: pd.DataFrame) -> Document:
    """Error on new text for each number of labelled sentences, with and without a related treebank."""
    sections = []
    for measure in filter(set(related["measure"]).__contains__, MEASURES):
        means = mean_errors(related, measure)
        rows = [
            [treebank_title(language, PARSING_TUNING_LANGUAGES), system, *map(number, row)]
            for (language, system), row in zip(means.index, means.to_numpy(), strict=True)
        ]
        sections.append(
            Section(f"{MEASURES[measure]} error", ["Treebank", "System", *map(str, means)], rows, 2)
        )
    return Document(sections, _NOTE)
