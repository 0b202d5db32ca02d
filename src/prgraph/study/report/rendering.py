"""From measured tables to one report's files, for the workflow's rules and for `figures` alike."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from pkgutil import resolve_name

import pandas as pd

from prgraph.base.errors import InputError
from prgraph.base.storage import StrPath
from prgraph.study.report.schema import MEASURED


def render(
    function: str, save: str, tables: Iterable[StrPath], arguments: Iterable[str], files: Iterable[StrPath]
) -> None:
    """The two functions come as dotted paths, so that a rule depends on no other report's code."""
    resolve_name(save)(partial(resolve_name(function), *map(read_table, tables), *arguments), files)


def read_table(path: StrPath) -> pd.DataFrame:
    """Read the table that the file's name identifies. A language `nan` or a tag `NA` stays text."""
    declared = MEASURED[Path(path).stem]
    columns = dict(declared.columns)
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
    if declared.verified and (table.empty or table["error"].isna().any()):
        raise _damaged(path, "a run has no error")
    return table


def _damaged(path: StrPath, cause: str) -> InputError:
    return InputError(f"{path} is damaged ({cause}); restore it, or delete it and run again")
