"""Error for each way of choosing what to label, and the tokens of random sentences that match it."""

import pandas as pd

from prgraph.study.report.summaries import language_titles, tuning_note
from prgraph.study.report.tables.formats import Document, Section, number
from prgraph.study.report.tables.sentences_to_match import crossing

STRATEGIES = ("random_sentences", "random_tokens", "chosen_sentences", "chosen_tokens")
_BASELINE = "random_sentences"
_NOTE = (
    "Error is in percent, on sentences that were not in the text. crf_plus has no graph. The error of "
    "joint_plus on random sentences is interpolated linearly in the logarithm of their tokens; where it "
    "does not cross, the largest or smallest size is a bound. Each question is one reading of its sentence. "
)


def strategy_title(strategy: str) -> str:
    return strategy.replace("_", " ").capitalize()


def _worth(runs: pd.DataFrame, error: float) -> str:
    baseline = runs[(runs["strategy"] == _BASELINE) & (runs["method"] == "joint_plus")]
    curve = baseline.groupby("budget")[["answers", "error"]].mean().set_index("answers")["error"]
    bound, tokens = crossing(curve, error)
    return f"{bound} {float(f'{tokens:.2g}'):,.0f}"


def _cells(runs: pd.DataFrame, strategy: str, budget: int) -> list[str]:
    own = runs[(runs["strategy"] == strategy) & (runs["budget"] == budget)]
    errors = own.groupby("method")["error"].mean()
    return [
        strategy_title(strategy),
        *(number(own[cost].mean(), "{:,.0f}") for cost in ("answers", "sentences_read", "tokens_read")),
        *(number(errors[method], "{:.2f}") for method in ("crf_plus", "joint_plus")),
        "–" if strategy == _BASELINE else _worth(runs, errors["joint_plus"]),
    ]


def tabulate_choosing(active: pd.DataFrame, corpora: pd.DataFrame) -> Document:
    """Error on new text for each way of choosing, and the tokens of random sentences that would match it."""
    header = ["Strategy", "Answers", "Sentences read", "Tokens read", "crf_plus", "joint_plus"]
    header.append("Tokens of random sentences to match")
    points = [
        (strategy, budget)
        for strategy in STRATEGIES
        for budget in sorted(set(active.loc[active["strategy"] == strategy, "budget"]))
    ]
    titles = language_titles(corpora)
    parts = [(titles[str(language)], runs) for language, runs in active.groupby("language", sort=False)]
    sections = [
        Section(title, header, [_cells(runs, *point) for point in points])
        for title, runs in [("Mean of the languages", active)] * (len(parts) > 1) + parts
    ]
    return Document(sections, _NOTE + tuning_note(corpora, active["language"]))
