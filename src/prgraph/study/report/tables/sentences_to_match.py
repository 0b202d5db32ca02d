"""The labelled sentences that CRFsuite needs to match our error, as a table."""

import pandas as pd

from prgraph.study.report.label_efficiency import sentences_to_match
from prgraph.study.report.summaries import language_titles, tuning_note
from prgraph.study.report.tables.formats import Document, Section, number


def tabulate_sentences_to_match(
    errors: pd.DataFrame, experiments: pd.DataFrame, corpora: pd.DataFrame
) -> Document:
    matches, titles = sentences_to_match(errors, experiments), language_titles(corpora)
    sections = []
    for (method, labelled, setting), block in matches.groupby(["method", "labelled", "setting"], sort=False):
        rows = [
            [
                titles[row.language],
                number(row.error, "{:.2f}"),
                f"{row.bound} {row.sentences:,}",
                f"{row.bound} {row.sentences / labelled:.1f}×",
            ]
            for row in block.itertuples()
        ]
        header = ["Language", f"Error of {method}", "Sentences that crfsuite needs", "Ratio"]
        sections.append(Section(f"Matching {method} with {labelled:,} sentences, {setting}", header, rows))
    note = (
        "The mean error of crfsuite is interpolated linearly in the logarithm of the number of labelled "
        "sentences. Where it does not cross within the sizes tried, the largest or smallest is a bound. "
    )
    return Document(sections, note + tuning_note(corpora, matches["language"]), matches)
