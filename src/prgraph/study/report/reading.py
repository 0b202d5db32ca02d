"""Read a measured table with its declared types, or name the file that is missing or damaged."""

from pathlib import Path

import pandas as pd

from prgraph.base.errors import InputError
from prgraph.base.storage import StrPath
from prgraph.study.report.schema import MEASURED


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
    if declared.verified and (table.empty or table[list(declared.verified)].isna().any(axis=None)):
        raise _damaged(path, "a run has no error")
    return table


def _damaged(path: StrPath, cause: str) -> InputError:
    return InputError(f"{path} is damaged ({cause}); restore it, or delete it and run again")
