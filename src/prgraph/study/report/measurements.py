"""The measured tables of a run, from which everything else in this package is derived."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from prgraph.errors import InputError
from prgraph.storage import StrPath

METHODS = (
    "gp",
    "gp_crf",
    "crf",
    "crf_tuned",
    "self_training",
    "alternating",
    "joint",
    "crfsuite",
    "crf_plus",
    "joint_plus",
    "joint_encoder",
)
TERMS = ("likelihood", "prior", "divergence", "penalty")
DEFAULT = "default"
"""The `parameter` of an experiment's reference rows, in which nothing is changed."""

RUN = {"language": str, "method": str, "labelled": int, "sample": int, "setting": str}
VARIATION = {"experiment": str, "parameter": str, "value": str}
_COLUMNS: dict[str, dict[str, type]] = {
    "errors": RUN | dict.fromkeys(["error", "error_seen", "error_unseen", "tokens", "unseen_tokens"], float),
    "experiments": VARIATION | RUN | {"error": float},
    "confusions": dict.fromkeys(["language", "method", "setting", "gold", "predicted"], str) | {"count": int},
    "convergence": {"language": str, "method": str, "sample": int, "setting": str, "round": int}
    | dict.fromkeys(["objective", *TERMS, "error", "error_q"], float),
    "corpora": {"language": str, "title": str, "sentences": int, "tokens": int, "tuned": bool, "sha256": str},
    "timings": {"stage": str, "seconds": float},
    "neighbourhood_vertices": {
        "vertex": int,
        "trigram": str,
        "method": str,
        "tag": str,
        "probability": float,
    },
    "neighbourhood_edges": {"source": int, "target": int, "weight": float},
}


def read_table(path: StrPath) -> pd.DataFrame:
    """Read the table that the file's name identifies. A language `nan` or a tag `NA` stays text."""
    columns = _COLUMNS[Path(path).stem]
    blanks = {name: ["", "nan", "NA"] for name, kind in columns.items() if kind is float}
    try:
        table = pd.read_csv(
            path, usecols=list(columns), dtype=columns, keep_default_na=False, na_values=blanks
        )
    except FileNotFoundError as error:
        raise InputError(f"{path} is missing; restore it, or run the workflow that writes it") from error
    except ValueError as error:
        raise _damaged(path, " ".join(str(error).split())) from error
    if not Path(path).read_bytes().endswith(b"\n"):
        raise _damaged(path, "its last line is cut short")
    if "labelled" in table and (table.empty or table["error"].isna().any()):
        raise _damaged(path, "a run has no error")
    return table


def _damaged(path: StrPath, cause: str) -> InputError:
    return InputError(f"{path} is damaged ({cause}); restore it, or delete it and run again")


def in_method_order(methods: Iterable[str]) -> list[str]:
    """The distinct methods: built-in ones in a fixed order, then users' variants as they come."""
    present = dict.fromkeys(methods)
    return [name for name in METHODS if name in present] + [name for name in present if name not in METHODS]


def per_language(runs: pd.DataFrame, column: str = "error", statistic: str = "mean") -> pd.DataFrame:
    """A statistic over samples, with a row per language and a column per method."""
    values = runs.groupby(["language", "method"])[column].agg(statistic).unstack()
    return values.reindex(index=runs["language"].unique(), columns=in_method_order(runs["method"]))


def tuning_languages(corpora: pd.DataFrame) -> set[str]:
    return set(corpora.loc[corpora["tuned"], "language"])


def language_titles(corpora: pd.DataFrame) -> dict[str, str]:
    """Each language's name for readers, with a dagger on those that settings were tuned on."""
    return {row.language: (row.title or row.language) + "†" * row.tuned for row in corpora.itertuples()}


def tuning_note(corpora: pd.DataFrame, languages: Iterable[str]) -> str:
    """What the dagger means, if one of `languages` has it."""
    return "† Settings were tuned on this language." if tuning_languages(corpora) & set(languages) else ""
