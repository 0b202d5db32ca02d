"""Error on words that the labelled sample holds, and on words that it does not."""

import pandas as pd

from prgraph.study.report.schema import HANDWRITING
from prgraph.study.report.summaries import language_titles, per_language, tuning_note
from prgraph.study.report.tables.formats import Document, Section, number, percent


def tabulate_seen_unseen(errors: pd.DataFrame, corpora: pd.DataFrame) -> Document:
    titles = language_titles(corpora)
    sections = []
    for setting, runs in errors[errors["language"] != HANDWRITING].groupby("setting", sort=False):
        seen, unseen = per_language(runs, "error_seen"), per_language(runs, "error_unseen")
        totals = runs.groupby("language")[["unseen_tokens", "tokens"]].sum()
        share = (100 * totals["unseen_tokens"] / totals["tokens"]).loc[seen.index]
        rows = [_row(titles[name], share[name], seen.loc[name], unseen.loc[name]) for name in seen.index]
        rows.append(_row("Average", share.mean(), seen.mean(), unseen.mean()))
        header = ["Language", "Unseen tokens", *seen.columns]
        sections.append(Section(f"Error on seen / unseen words, {setting}", header, rows))
    note = "Mean error in percent. A word is seen if it occurs in the run's labelled sentences. "
    return Document(sections, note + tuning_note(corpora, errors["language"]))


def _row(name: str, share: float, seen: pd.Series, unseen: pd.Series) -> list[str]:
    return [name, percent(share), *(f"{number(seen[key])} / {number(unseen[key])}" for key in seen.index)]
