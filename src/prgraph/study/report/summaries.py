"""What tables and figures share: the order of methods, means per language, and languages' titles."""

from collections.abc import Iterable

import pandas as pd

from prgraph.study.report.paper import paper_languages, published_gain
from prgraph.study.report.schema import HANDWRITING
from prgraph.tagging.methods.registry import WORKFLOW_METHODS


def in_method_order(methods: Iterable[str]) -> list[str]:
    """The distinct methods: built-in ones in a fixed order, then users' variants as they come."""
    present = dict.fromkeys(methods)
    return [name for name in dict.fromkeys([*WORKFLOW_METHODS, *present]) if name in present]


def per_language(runs: pd.DataFrame, column: str = "error", statistic: str = "mean") -> pd.DataFrame:
    """A statistic over samples, with a row per language and a column per method."""
    values = runs.groupby(["language", "method"])[column].agg(statistic).unstack()
    return values.reindex(index=runs["language"].unique(), columns=in_method_order(runs["method"]))


def paper_runs(errors: pd.DataFrame, corpora: pd.DataFrame) -> pd.DataFrame:
    """The rows that the paper's numbers may stand beside."""
    languages = paper_languages(errors.itertuples(), corpora.set_index("language")["sentences"].to_dict())
    return errors[errors["language"].isin(languages) & (errors["setting"] == "transductive")]


def comparable_gain(runs: pd.DataFrame, corpora: pd.DataFrame) -> float:
    """The paper's average gain of J on the languages of `runs`; NaN unless all follow its protocol."""
    follows = len(paper_runs(runs, corpora)) == len(runs)
    return published_gain(runs["language"].unique()) if follows else float("nan")


def sample_title(runs: pd.DataFrame) -> str:
    """The setting of these runs, and the number and size of their labelled samples."""
    first, samples = runs.iloc[0], runs["sample"].nunique()
    unit = "words" if set(runs["language"]) == {HANDWRITING} else "sentences"
    return (
        f"{first['setting'].capitalize()}: {samples} sample{'s' * (samples != 1)} "
        f"of {first['labelled']:,} labelled {unit}"
    )


def tuning_languages(corpora: pd.DataFrame) -> set[str]:
    return set(corpora.loc[corpora["tuned"], "language"])


def language_titles(corpora: pd.DataFrame) -> dict[str, str]:
    """Each language's name for readers, with a dagger on those that settings were tuned on."""
    return {row.language: (row.title or row.language) + "†" * row.tuned for row in corpora.itertuples()}


def tuning_note(corpora: pd.DataFrame, languages: Iterable[str]) -> str:
    """What the dagger means, if one of `languages` has it."""
    return "† Settings were tuned on this language." if tuning_languages(corpora) & set(languages) else ""
